"""Gathering what the agent is told besides the question: nearby cards and recent rejections."""

import json
from dataclasses import replace
from datetime import timedelta
from itertools import chain

from okayed.bot.cards.case_view import CaseView
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import proposals_in
from okayed.bot.domain.plans import without_private
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.turns import ContextItem
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.outbox.render import shown_cases
from okayed.store import case_queries, outbox

_MOST_REJECTIONS = 3
_MOST_LINES = 40
"""The most lines that the agent may revise. It might drop one when it copies out more."""


async def cards_nearby(interaction: Interaction) -> list[CaseView]:
    """Return the open proposals that this message may be about, or else the one last rejected.

    Outside a thread these are only the person's own, since anyone's request may have just arrived.
    """
    bot, place = interaction.bot, interaction.place
    if not (interaction.in_reply or place.person):
        return []

    def may_be_meant(case: Case) -> bool:
        return (
            interaction.in_reply
            or case.proposal.origin.requester.chat_id == interaction.person.chat_id
        )

    def nearby(tx: Tx) -> list[Case]:
        messages = (shown_cases(tx, proposals_in(m.content)) for m in outbox.latest(tx, place))
        shown = [[*filter(may_be_meant, cases)] for cases in messages]
        meant = chain(*shown) if place.thread else next(filter(None, shown), ())
        return list({case.proposal.id: case for case in meant}.values())

    cases, now = await bot.store.read(nearby), bot.gate.clock()
    rejected = [case for case in cases if case.status.state is State.REJECTED]
    audience = Audience.of_person(bot, interaction.person)
    wanted = [case for case in cases if case.is_open(now)][:10] or rejected[:1]
    return [shown for case in wanted if (shown := await audience.case_view(case))]


async def context_for(interaction: Interaction, nearby: list[CaseView]) -> list[ContextItem]:
    """Return the nearby cards and a few recent rejections that this person may see."""
    bot = interaction.bot
    since, known = bot.gate.clock() - timedelta(days=30), {s.case.proposal.id for s in nearby}
    rejected = await bot.store.read(lambda tx: case_queries.rejections(tx, since=since, most=6))
    asker, asides = Audience.of_person(bot, interaction.person), []
    for case in rejected:
        shown = None if case.proposal.id in known else await asker.case_view(case)
        if shown and shown.note:
            text = f"{shown.preview.title}. Note: {clipped(shown.note, 400)}"
            asides.append(ContextItem("A recent rejection", text, shown.sources))
    if asides and not interaction.place.person:
        # An aside must not force an answer out of a channel that could have shown it.
        channel = await Audience.of_place(bot, interaction.place)
        asides = [a for a in asides if not channel.accounts or await channel.may_see(a.sources)]
    context = [*(_card(bot, shown) for shown in nearby), *asides[:_MOST_REJECTIONS]]
    if interaction.place.person:
        # No rationale is passed on, so what made one private need not make the next one so.
        return [replace(one, sources=without_private(one.sources)) for one in context]
    return context


def _card(bot: Bot, shown: CaseView) -> ContextItem:
    """Describe a card to the agent, with its arguments and id only if the agent may revise it."""
    proposal, preview = shown.case.proposal, shown.preview
    told = [preview.title, f"Operation: {proposal.operation}"]
    short = len(preview.lines) <= _MOST_LINES
    features = bot.features_in(proposal.target)
    if not shown.priced and any(proposal.operation in f.priced_operations for f in features):
        # Its arguments are its amounts, which this reader may not see.
        short = False
        told.append("Its figures are hidden from this person, so it can't be revised here.")
    elif short:
        told += [f"Arguments: {json.dumps(preview.arguments, ensure_ascii=False)}"]
        told += [line.text for line in preview.lines]
    else:
        told.append("It has too many lines to revise here. The person can press Edit on its card.")
    if not shown.is_open:
        text = "\n".join([*told, f"Note: {shown.note}"])
        return ContextItem("The rejected proposal being replied to", text, shown.sources)
    return ContextItem(
        "A card awaiting a decision here",
        "\n".join(told),
        shown.sources,
        proposal.id if short else "",
    )
