"""The kind of sweep that puts a question to the agent, and posts its answer or proposals."""

from __future__ import annotations

from datetime import date

from pydantic import Field

from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.messages import listings
from okayed.bot.domain.people import Actor
from okayed.bot.domain.proposals import Origin
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.turns import Intents, Request, TurnFailed
from okayed.bot.domain.wording import clipped, counted
from okayed.bot.flows.assistant.turns import explain, run_agent
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import SweepKind, SweepResult
from okayed.bot.flows.results import answer_replies
from okayed.bot.gate import intake
from okayed.bot.settings import Section, Sweep


class _Options(Section):
    question: str = Field(min_length=1)


async def _question(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    question = sweep.options(_Options).question
    request = Request(question, day)
    turn = await run_agent(bot, [sweep.run_as], request)
    if isinstance(turn.outcome, TurnFailed):
        return Refusal(turn.outcome.text)
    title = clipped(question, 140)
    if not isinstance(turn.outcome, Intents):
        return SweepResult(answer_replies(turn.outcome, turn, request, title=title))
    model = bot.model.name if bot.model else ""
    origin = Origin("scheduled-question", name, Actor(sweep.run_as), turn=question, model=model)
    intents = [await explain(bot, [sweep.run_as], intent) for intent in turn.outcome.intents]
    prepared = [await intake.prepare(bot.gate, intent, origin) for intent in intents]
    proposals = [proposal for proposal in prepared if not isinstance(proposal, Refusal)]
    refusals = [refusal for refusal in prepared if isinstance(refusal, Refusal)]
    for refusal in refusals:
        if refusal.cause is Cause.UNAVAILABLE or not proposals:
            return refusal
    for feature in bot.features_in(sweep.run_as.target):
        if feature.check_swept:
            proposals = await feature.check_swept(bot, sweep, proposals)
    # Only how many: the reasons may hold more than the channel may see.
    remark = Text(f"Left out: {counted(len(refusals), 'change')} that the system refused.")
    frame = Card(title, (remark,) if refusals else ())
    digest = listings(frame, [p.id for p in proposals], sources=turn.sources)
    return SweepResult([*digest], proposals=proposals)


QUESTION = SweepKind(_question, _Options)
