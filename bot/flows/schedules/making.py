"""Turning a table and a wish to repeat it into the proposal of a schedule."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.cards.results import table_parts
from okayed.bot.domain.cards import Grid
from okayed.bot.domain.chat_schedules import SCHEDULE, Definition, Repetition
from okayed.bot.domain.people import Account, platform_of
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import WORDS, Source
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.results import TitledResult
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.record_tables import RECORD
from okayed.bot.flows.schedules.previews import try_today

ME, HERE = "me", "here"
_ROWS_ON_THE_CARD = 6
_CLOSED_TO_THE_CHANNEL = Refusal(
    "I worked that out with data which that channel may not see. Have it sent to your direct "
    "chat, or ask for it afresh in that channel.",
    sources=(),
)


def places_for(interaction: Interaction) -> dict[str, Place]:
    """Return where this person can ask for a schedule to post: ME, HERE and channels by name."""
    me, here = Place(person=interaction.person.chat_id), interaction.place
    named = {
        name: Place(channel.id)
        for name, channel in interaction.bot.settings.channels.items()
        if platform_of(channel.id) in interaction.bot.chats
    }
    return {**named, ME: me, HERE: me if here.person else Place(here.channel)}


async def schedule_intent(
    interaction: Interaction,
    results: Sequence[TitledResult],
    wish: Repetition,
    *,
    title: str = "",
    sources: Sequence[Source] = (),
) -> Intent | Refusal:
    """Return the intent to repeat these results for this person, with today's rows as its grounds.

    `sources` lie behind the wish itself.
    """
    if isinstance(definition := _definition(interaction, results, wish, title), Refusal):
        return definition
    if isinstance(today := await try_today(interaction.bot, definition), Refusal):
        return today
    first = today[0].result
    if await _would_leak(interaction.bot, definition.place, read=first.sources, behind=sources):
        return _CLOSED_TO_THE_CHANNEL
    shown = replace(first, rows=first.rows[:_ROWS_ON_THE_CARD]).as_evidence()
    grounds = Grounds(
        comparison=next((part for part in table_parts(shown) if isinstance(part, Grid)), None),
        sources=(*sources, *first.sources),
    )
    return Intent(RECORD, SCHEDULE.name, definition.model_dump(mode="json"), grounds)


async def _would_leak(
    bot: Bot, place: Place, *, read: Sequence[Source], behind: Sequence[Source]
) -> bool:
    """Return whether a channel may see what a query reads, but not all that its writer had read.

    A model can copy anything into a title or a query, and a run is judged only by what it reads.
    """
    others = [source for source in behind if source.query != WORDS and source not in read]
    if place.person or not others:
        return False
    audience = await Audience.of_place(bot, place)
    return await audience.may_see(read) and not await audience.may_see(others)


def _definition(
    interaction: Interaction, results: Sequence[TitledResult], wish: Repetition, title: str
) -> Definition | Refusal:
    person, places, read = interaction.person, places_for(interaction), results[0].read
    if RECORD in interaction.bot.targets:
        taken = f"Schedules can't be made in chat while the settings name a target {RECORD}."
        return Refusal(taken, code=Code.NOT_OFFERED)
    if (place := places.get(wish.to.removeprefix("#"))) is None:
        return Refusal(f"I can send it to {listed(list(places), joiner='or', most=30)}.")
    if isinstance(propose := _operation(interaction, wish), Refusal):
        return propose
    title = clipped(title.strip() or results[0].title, 140)
    reports = tuple(one.report or Report("", title, one.read.query) for one in results)
    by_plan = not reports[0].query
    return Definition(
        title=title,
        when=clipped(wish.when.strip(), 100) or "never",
        place=place,
        owner=person.chat_id,
        owner_name=person.name,
        accounts=_accounts(person.accounts, results, propose),
        asked_in=places[HERE].channel,
        reports=() if by_plan else reports,
        plan=read.sources[0].plan if by_plan else None,
        units={name: unit for name, unit in zip(read.columns, read.units, strict=False) if unit},
        chart=results[0].drawing,
        only_new=wish.only_new and not propose,
        propose=propose,
        key=wish.key if wish.only_new or propose else "",
    )


def _operation(interaction: Interaction, wish: Repetition) -> str | Refusal:
    """Return the full name of the operation that a check is to propose, or "" for a report."""
    if not wish.propose:
        return ""
    found = [
        f"{account.target}.{name}"
        for account in interaction.person.accounts
        for name, operation in interaction.bot.targets[account.target].operations.items()
        if operation.on_request
        and wish.propose.removeprefix("propose_")
        in (name, f"{account.target}.{name}", f"{account.target}_{name}")
    ]
    unknown = f"{clipped(wish.propose, 60)} is not one operation that is offered to you."
    return found[0] if len(found) == 1 else Refusal(unknown, code=Code.NOT_OFFERED)


def _accounts(
    accounts: Sequence[Account], results: Sequence[TitledResult], propose: str
) -> tuple[Account, ...]:
    """Return only the accounts that a schedule needs, so that losing another does not stop it."""
    targets = {source.account.target for one in results for source in one.read.sources}
    targets.add(propose.partition(".")[0])
    return tuple(account for account in accounts if account.target in targets) or tuple(accounts)
