"""One run of a check: it reads its rows, proposes those that are due, and writes one digest."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Bullets, Card, Entry, Part, Text
from okayed.bot.domain.fields import as_text, fields_of
from okayed.bot.domain.messages import listings
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Origin, Proposal
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import clipped, counted, storable
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.checks import keys
from okayed.bot.flows.checks.options import CheckOptions, column_fault, operation_of, settings_fault
from okayed.bot.flows.checks.rows import Rows, cells_of, intent_of, read_rows
from okayed.bot.flows.feature import SweepKind, SweepResult
from okayed.bot.flows.schedules.sweep import OwnedSweep
from okayed.bot.gate import intake
from okayed.bot.gate.withdraw import withdraw_for_check
from okayed.bot.settings import Sweep
from okayed.store import check_keys, key_values

PROPOSALS_PER_RUN = 50
ROWS_PER_RUN = 200
"""The most rows that one run tries to propose, and the most proposals that it withdraws."""
_BAD_ROWS_LISTED = 5


@dataclass(frozen=True, slots=True)
class _BadRow:
    label: str
    refusal: Refusal


@dataclass(frozen=True, slots=True)
class _Tried:
    """What came of the rows that a run tried to propose, by key."""

    proposed: dict[str, Proposal] = field(default_factory=dict)
    bad: dict[str, _BadRow] = field(default_factory=dict)


def last_check_key(name: str) -> str:
    """Return the key under which a check keeps its count of runs, and then its bad rows' keys."""
    return f"checked/{name}"


async def _run(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    options = sweep.options(CheckOptions)
    if isinstance(operation := operation_of(bot, sweep, options), Refusal):
        return operation
    # A check that is made again in chat keeps its keys, or it would propose every row once more.
    kept_as = sweep.subject if isinstance(sweep, OwnedSweep) else name
    # Before the rows, so that a run which overtakes this one is always noticed.
    last = await bot.store.read(lambda tx: key_values.get(tx, last_check_key(kept_as)))
    runs, *bad_keys = (last or "0").split()
    if isinstance(rows := await read_rows(bot, sweep, options), Refusal):
        return rows
    if rows.result.rows and (fault := column_fault(options, operation, rows.columns)):
        return Refusal(fault, sources=rows.result.sources)
    numbers = await asyncio.to_thread(rows.by_key, options)
    found = await keys.compare(bot, kept_as, numbers, whole=not rows.result.truncated)
    was_bad = (set(bad_keys) & numbers.keys()) - found.held
    # Rows that were bad go last, and take turns, so that they can never hold up the others.
    due = [key for key in numbers if key not in found.held and key not in was_bad]
    again = [key for key in bad_keys if key in was_bad]
    origin = Origin("check", name, sweep.requester)
    first = {key: numbers[key] for key in (due + again)[:ROWS_PER_RUN]}
    if isinstance(tried := await _propose(bot, origin, options, operation, rows, first), Refusal):
        return tried
    untried = [key for key in again if key not in tried.proposed and key not in tried.bad]

    def remember(tx: Tx) -> None:
        check_keys.mark(tx, kept_as, found.gone, gone=True)
        check_keys.mark(tx, kept_as, found.back, gone=False)
        for proposal_id in found.to_withdraw[:ROWS_PER_RUN]:
            withdraw_for_check(bot.gate, tx, proposal_id)
        for key, proposal in tried.proposed.items():
            check_keys.put(tx, kept_as, key=key, proposal_id=proposal.id)
        record = " ".join([str(int(runs) + 1), *untried, *tried.bad])
        key_values.put(tx, last_check_key(kept_as), record)

    waiting = max(0, len(due) - len(tried.proposed) - len(tried.bad))
    listed, sources = await _bad_rows(bot, sweep, origin, list(tried.bad.values()))
    frame = Card(options.title or name, (*_summary(rows, len(tried.proposed), waiting), *listed))
    ids = [proposal.id for proposal in tried.proposed.values()]
    pages = listings(frame, ids, sources=(*rows.result.sources, *sources), approve_all=True)
    return SweepResult(
        [*pages] if ids or tried.bad.keys() - was_bad else [],
        checked=len(rows.result.rows),
        proposals=list(tried.proposed.values()),
        remember=remember,
        heading=frame,
        overtaken=lambda tx: key_values.get(tx, last_check_key(kept_as)) != last,
    )


async def _propose(
    bot: Bot,
    origin: Origin,
    options: CheckOptions,
    operation: Operation,
    rows: Rows,
    numbers: dict[str, int],
) -> _Tried | Refusal:
    """Prepare proposals from these rows until there are enough. An outage refuses the whole run."""
    tried, fields = _Tried(), fields_of(operation.arguments)
    for key, number in numbers.items():
        row = rows.only(number)
        intent = intent_of(row, options, fields)
        made = (
            intent
            if isinstance(intent, Refusal)
            else await intake.prepare(bot.gate, intent, origin)
        )
        if not isinstance(made, Refusal):
            tried.proposed[key] = made
        elif made.cause is Cause.UNAVAILABLE:
            return made
        else:
            value = clipped(storable(as_text(cells_of(row).get(options.key))), 60)
            label = f"{options.key} {value}" if value else f"Row {number + 1:,}"
            tried.bad[key] = _BadRow(label, made)
        if len(tried.proposed) == PROPOSALS_PER_RUN:
            break
        await asyncio.sleep(0)  # A target may answer without waiting, so let a click through.
    return tried


def _summary(rows: Rows, proposed: int, waiting: int) -> Iterator[Part]:
    count = len(rows.result.rows)
    text = f"{counted(proposed, 'new proposal')} from {counted(count, 'row')}."
    if waiting:
        text += f" {counted(waiting, 'more row waits', 'more rows wait')} for a later run."
    yield Text(text)
    if rows.result.truncated:
        cut = (
            f"Only the first {count:,} rows were read, so nothing was withdrawn. Narrow the check."
        )
        yield Text(cut, tone="warning")


async def _bad_rows(
    bot: Bot, sweep: Sweep, origin: Origin, bad: Sequence[_BadRow]
) -> tuple[list[Part], list[Source]]:
    """List the rows that were refused, and return that with the sources of the reasons given.

    A reason that the digest's readers may not see is left out, or it would hide the whole digest.
    """
    if not bad:
        return [], []
    place = sweep.place(bot.settings)
    audience = (
        await Audience.of_place(bot, place) if place and place.platform in bot.chats else None
    )
    entries, sources = [], list[Source]()
    for row in bad[:_BAD_ROWS_LISTED]:
        behind = row.refusal.sources
        behind = (Source(origin.requester.account),) if behind is None else behind
        if audience is None or await audience.may_see(behind):
            entries.append(Entry(row.label, clipped(row.refusal.reason, 200)))
            sources += behind
        else:
            entries.append(Entry(row.label, "The reason is not for everyone here."))
    more = f" Here are the first {len(entries)}." if len(bad) > len(entries) else ""
    lead = Text(f"{counted(len(bad), 'row')} could not be proposed.{more}", tone="warning")
    return [lead, Bullets(tuple(entries))], sources


ROWS = SweepKind(_run, CheckOptions, check=settings_fault)
