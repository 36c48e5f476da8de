"""Answering a message in a person's own words with one turn of the agent."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source, without_private
from okayed.bot.domain.proposals import Case, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.turns import Answer, Exchange, Intents, Request, Turn, TurnFailed
from okayed.bot.flows import propose
from okayed.bot.flows.assistant.context import cards_nearby, context_for
from okayed.bot.flows.assistant.turns import NO_MODEL, explain, run_agent
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.results import answer_replies
from okayed.bot.flows.schedules.making import schedule_intent
from okayed.store import conversations


async def converse(interaction: Interaction) -> None:
    """Run the agent on a message, and reply with its answer or with a card for each intent."""
    bot, person = interaction.bot, interaction.person
    if bot.model is None:
        return await interaction.reply([Note.public(NO_MODEL)])
    nearby = await cards_nearby(interaction)
    context = await context_for(interaction, nearby)
    history = await _history(interaction)
    request = Request(interaction.text, bot.gate.today(), history, tuple(context))
    turn = await run_agent(bot, person.accounts, request)
    outcome = turn.outcome
    if isinstance(outcome, TurnFailed):
        return await interaction.reply([Note.public(outcome.text)])
    if isinstance(outcome, Answer) and outcome.result and outcome.repeat:
        behind = (*turn.sources, *_words(interaction, person.accounts))
        wish = await schedule_intent(interaction, [outcome.result], outcome.repeat, sources=behind)
        if not isinstance(wish, Refusal):
            card = await propose.draft(interaction, wish, "agent", model=bot.model.name)
            return await _reply_with_cards(interaction, turn, [card])
        return await _reply_with_cards(interaction, turn, [wish])
    if not isinstance(outcome, Intents):
        replies = answer_replies(outcome, turn, request)
        return await interaction.commit_and_reply(
            lambda tx: _remember(interaction, tx, turn, outcome.text, replies)
        )
    cases = [shown.case for shown in nearby if shown.is_open]
    drafts = [
        await _draft(interaction, intent, cases, bot.model.name) for intent in outcome.intents
    ]
    return await _reply_with_cards(interaction, turn, drafts)


async def _reply_with_cards(
    interaction: Interaction, turn: Turn, drafts: Sequence[propose.Draft | Refusal]
) -> None:
    previews = [entry[1].preview for entry in drafts if not isinstance(entry, Refusal)]
    said = (
        " ".join(f"Proposed: {preview.title}." for preview in previews) or "Nothing was proposed."
    )
    # Only titles are remembered. Approvers see those whatever lay behind them; a channel may not.
    behind = without_private(turn.sources) if interaction.place.person else turn.sources
    turn = replace(turn, sources=(*behind, *(s for p in previews for s in p.sources)))
    return await interaction.commit_and_reply(
        lambda tx: _remember(interaction, tx, turn, said, propose.store(interaction, tx, drafts))
    )


async def _history(interaction: Interaction) -> tuple[Exchange, ...]:
    """Return this person's earlier turns here, less any that they may no longer read."""
    bot, person = interaction.bot, interaction.person
    since = bot.gate.clock() - timedelta(days=bot.settings.conversation_days)
    earlier = await bot.store.read(
        lambda tx: conversations.recent(tx, person.chat_id, interaction.place, since=since)
    )
    audience = Audience.of_person(bot, person)
    readable = [turn for turn in earlier if await audience.may_see(turn.sources)]
    # The question that this message answers is needed, whatever it rests on.
    asked = [turn for turn in readable[-1:] if turn.reply.endswith("?")]
    return (*map(_without_private_reply, readable[: len(readable) - len(asked)]), *asked)


def _without_private_reply(exchange: Exchange) -> Exchange:
    """Leave out a reply that only its asker may see, or it would hide every later rationale."""
    if (sources := without_private(exchange.sources)) == exchange.sources:
        return exchange
    return Exchange(exchange.question, "(This reply was not kept.)", sources)


def _remember(
    interaction: Interaction, tx: Tx, turn: Turn, said: str, replies: list[Content]
) -> list[Content]:
    """Add this exchange to the conversation's history, and return `replies` unchanged."""
    sources = tuple({repr(source): source for source in turn.sources}.values())
    exchange = Exchange(interaction.text, said, sources)
    conversations.add(
        tx, interaction.person.chat_id, interaction.place, exchange, interaction.bot.gate.clock()
    )
    return replies


def _words(interaction: Interaction, accounts: Sequence[Account]) -> list[Source]:
    """Return the sources of the question, which a proposal keeps and its rationale may repeat."""
    channel = "" if interaction.place.person else interaction.place.channel
    return [Source.words_of(account, channel=channel) for account in accounts]


async def _draft(
    interaction: Interaction, intent: Intent, nearby: list[Case], model: str
) -> propose.Draft | Refusal:
    """Check an agent's intent as an edit of a nearby card, or else as a new proposal."""
    words = _words(
        interaction, [a for a in interaction.person.accounts if a.target == intent.target]
    )
    intent = replace(
        intent, grounds=replace(intent.grounds, sources=(*intent.grounds.sources, *words))
    )
    revised = [case for case in nearby if case.proposal.id == intent.replaces]
    if not revised and interaction.in_reply:
        # Left beside the old card, a second one for the same thing would invite approving both.
        revised = [case for case in nearby if _overlaps(case, intent)]
    if len(revised) != 1:
        intent = await explain(interaction.bot, interaction.person.accounts, intent)
        return await propose.draft(interaction, intent, "agent", model=model)
    old = revised[0].proposal.grounds
    grounds = replace(
        intent.grounds,
        evidence=(*old.evidence, *intent.grounds.evidence),
        sources=(*old.sources, *intent.grounds.sources),
        flags=old.flags,
        files=old.files,
        memo={**old.memo, "revised_in_words": interaction.text, "revised_by_model": model},
    )
    return await propose.draft_edit(interaction, revised[0], intent.arguments, grounds)


def _overlaps(case: Case, intent: Intent) -> bool:
    """Return whether a card has one line, and the intent asks for that line and no other."""
    proposal = case.proposal
    keys = {line.key for line in proposal.preview.lines}
    lists = (value for value in intent.arguments.values() if isinstance(value, list))
    lines = [line for value in lists for line in value if isinstance(line, dict)]
    same = (proposal.target, proposal.operation) == (intent.target, intent.operation)
    return same and len(keys) == 1 and bool(lines) and all(min(keys) in x.values() for x in lines)
