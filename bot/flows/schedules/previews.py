"""Checking a schedule before it exists, and saying what it will do."""

import re
from collections.abc import Iterator, Sequence

from okayed.bot.domain.chat_schedules import MOST_PER_PERSON, TOO_MANY, Definition, timing_of
from okayed.bot.domain.operations import Line, Operation, Preview
from okayed.bot.domain.places import Place
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.results import ReportResult
from okayed.bot.domain.wording import counted, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.checks.options import CheckOptions, column_fault
from okayed.bot.flows.schedules.reading import lapse, read_pinned
from okayed.store import schedules

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def place_name(bot: Bot, place: Place, *, owner_name: str) -> str:
    """Name where a schedule posts, to follow the word "to"."""
    if place.person:
        return f"{owner_name}'s direct chat"
    names = (name for name, channel in bot.settings.channels.items() if channel.id == place.channel)
    return next((f"the {name} channel" for name in names), "the channel where it was asked for")


async def try_today(bot: Bot, definition: Definition) -> list[ReportResult] | Refusal:
    """Return what a schedule would read now, or why it cannot be made."""
    try:
        timing_of(definition.when)
    except ValueError as error:
        return Refusal(f"That is not a time that I can use: {error}.", sources=())
    owned = await bot.store.read(lambda tx: schedules.count_owned(tx, definition.owner))
    if owned >= MOST_PER_PERSON:
        return TOO_MANY
    if refusal := await lapse(bot, definition):
        return refusal
    if isinstance(results := await read_pinned(bot, definition), Refusal):
        return results
    fault = _fault(bot, definition, results)
    return Refusal(fault) if fault else results


def _fault(bot: Bot, definition: Definition, results: Sequence[ReportResult]) -> str:
    first, watches = results[0].result, definition.only_new or definition.propose
    columns = [column.name for column in first.columns]
    sources = (source for one in results for source in one.result.sources)
    if definition.place.channel and any(source.is_direct_only for source in sources):
        return "That reads okayed's own record, so it can be sent only to your direct chat."
    if watches and len(results) > 1:
        return "Only a single table can be watched for new rows."
    if watches and first.truncated:
        return "That has too many rows to watch. Narrow it first."
    if definition.key and definition.key not in columns:
        return f"There is no column named {definition.key}. Use {listed(columns, joiner='or')}."
    if operation := _proposed(bot, definition):
        options = CheckOptions(query=first.query, propose=definition.propose, key=definition.key)
        if fault := column_fault(options, operation, columns):
            return f"That can't be a check. There is a fault in its {fault}"
    return ""


def _proposed(bot: Bot, definition: Definition) -> Operation | None:
    target, _, name = definition.propose.partition(".")
    return bot.gate.operation(target, name)


async def preview(bot: Bot, definition: Definition) -> Preview | Refusal:
    if isinstance(results := await try_today(bot, definition), Refusal):
        return results
    timing, zone = timing_of(definition.when), bot.settings.timezone
    where = place_name(bot, definition.place, owner_name=definition.owner_name)
    accounts = listed([str(account) for account in definition.accounts])
    lines = [
        Line("what", f"What: {_what(bot, definition)}"),
        Line("when", f"When: {timing} ({zone})"),
        Line("where", f"Where: {where}"),
        Line("as", f"As: {definition.owner_name} ({accounts}), for as long as their rights last"),
    ]
    queries = [
        f"the report {one.name}, as it is defined now" if one.name else one.query
        for one in definition.reports
    ] or [results[0].result.title]
    lines += [Line(f"reads {n}", f"Reads: {query}") for n, query in enumerate(queries)]
    return Preview(
        title=f"Schedule the {definition.noun} “{definition.title}”, {timing}",
        afterwards="it runs until it is stopped. “schedules” lists it, with a Stop button.",
        arguments=definition.model_dump(mode="json"),
        sources=tuple(source for one in results for source in one.result.sources),
        lines=tuple(lines),
        notes=tuple(_notes(bot, definition, results)),
        flags=_flags(definition),
    )


def _what(bot: Bot, definition: Definition) -> str:
    if operation := _proposed(bot, definition):
        return f"a request to {operation.title} for each row, once for each {definition.key}"
    if definition.only_new:
        new = f"rows with a new {definition.key}" if definition.key else "new or changed rows"
        return f"every row at first, then only {new}, and otherwise nothing"
    return "the table and its chart" if definition.chart else "the table"


def _notes(bot: Bot, definition: Definition, results: Sequence[ReportResult]) -> Iterator[str]:
    first, place = results[0].result, definition.place
    rows = f"{'more than ' if first.truncated else ''}{counted(len(first.rows), 'row')}"
    of_many = f", in the first of {len(results)} tables" if len(results) > 1 else ""
    yield f"Today's result has {rows}{of_many}."
    if place.channel and all(one.id != place.channel for one in bot.settings.channels.values()):
        yield "That channel is not in the settings, so each reader must ask for a private copy."
    if definition.needs_operator:
        yield "An operator must approve this."


def _flags(definition: Definition) -> tuple[str, ...]:
    asked = [report.query for report in definition.reports]
    asked += [str(one.value) for one in definition.plan.filters] if definition.plan else []
    dates = listed(sorted(set(_DATE.findall(" ".join(asked)))))
    return (f"It names {dates}, which will not move on as time passes.",) if dates else ()
