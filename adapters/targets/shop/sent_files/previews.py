"""The cards of an import and of its undo. However large the file, they stay small."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import POSTED
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.ledger.costs import unit_costs
from okayed.adapters.targets.shop.ledger.replay import Kind
from okayed.adapters.targets.shop.sent_files.changes import (
    ITEMS,
    ON_HAND,
    PRICES,
    PURCHASES,
    RESERVED,
    SALES,
    SUPPLIERS,
    Change,
    Subject,
)
from okayed.adapters.targets.shop.sent_files.questions import in_form_terms
from okayed.adapters.targets.shop.sent_files.undoing import Undo
from okayed.adapters.targets.shop.sent_files.wording import Item, Telling, Wording
from okayed.adapters.targets.shop.sources import Reads
from okayed.bot.buying.model.operations.importing import FileImport
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Line, Preview
from okayed.bot.domain.wording import clipped, counted, listed

_MOST_LINES, _MOST_FACTS = 50, 10
_ITEMS = sa.select(*tables.items.c["sku", "name", "unit"])

_NO_COSTS = Reads(items="sku name on_hand warehouse", sales="date sku quantity unit_price")
_WITH_COSTS = Reads(
    items="sku name on_hand reserved warehouse",
    prices="supplier sku unit_cost pack_size min_order lead_time_days",
    purchases="date supplier sku quantity unit_cost",
    order_lines="order sku unit_cost",
    suppliers="name min_order_value carriage_paid",
)
_AFTERWARDS = {
    "items": "each item in the file has been counted as it says. Other items stay as they are.",
    "prices": "new orders use these prices. Orders already made keep theirs.",
    "suppliers": "each supplier in the file has the details that it gives.",
    "sales": "these are those days' sales. Any since an item's last count come off its stock.",
    "purchases": "these are the past purchases of those days. The stock stays as it is.",
}
_entry = tables.stock_entries.c
_DELIVERED_ON = sa.select(_entry.sku).where(
    _entry.day == sa.bindparam("on"), _entry.kind == Kind.DELIVERY.value, _entry.cancelled == 0
)
_first, _later = tables.imports.c, tables.imports.alias().c
_IMPORTED_SINCE = (
    sa.select(_later.number)
    .where(_first.number == sa.bindparam("number"), _later.id > _first.id)
    .where(_later.kind == _first.kind, _later.status == POSTED)
    .order_by(_later.id)
)


def may_compare(desk: Desk, kind: str) -> bool:
    """Whether this account may learn how a file differs from the shop, which can betray costs."""
    return desk.role.sees_costs or kind in ("items", "sales")


def import_preview(
    desk: Desk, sent: FileImport, report: ImportReport, changes: Sequence[Change]
) -> Preview:
    kind, amount = report.kind, _value_of_count(desk, report)
    tellings = _tellings(desk, kind, changes)
    phrases = [phrase for telling in tellings.values() for phrase in telling.phrases]
    flags = [flag for telling in tellings.values() for flag in telling.flags]
    if kind == "items":
        differing = {change.key[0] for change in _moved_stock(changes)}
        by = f" by {amount}" if amount else ""
        if differing or not phrases:
            verdict = f"differs{by} on {counted(len(differing), 'item')}" if differing else "agrees"
            phrases.insert(0, f"the count {verdict}")
        flags += _doubts_of_a_late_count(desk, sent, differing)
    summary = "; ".join(phrases) or f"{counted(report.imported, 'line')} of {kind}"
    preview = Preview(
        title=f"Import {sent.name}: {summary}",
        afterwards=_AFTERWARDS[kind],
        arguments=sent.model_dump(mode="json", exclude_defaults=True) | {"kind": kind},
        sources=(),
        amount=amount,
        notes=tuple(map(in_form_terms, _notes(report, priced=desk.role.sees_costs))),
        flags=tuple(flags),
    )
    return _with_changes(desk, preview, kind, tellings, changes)


def _value_of_count(desk: Desk, report: ImportReport) -> Money | None:
    """Add up the differences both ways, so that one item's surplus hides no other's loss."""
    if report.difference is None or not desk.role.sees_costs:
        return None
    value = report.difference.over.amount + report.difference.short.amount
    return Money(value, desk.shop.currency) if value else None


def _doubts_of_a_late_count(desk: Desk, sent: FileImport, differing: set[str]) -> Iterator[str]:
    """Flag the deliveries that may have come after the file, on the day when it was sent."""
    if day := sent.overdue_count(desk.shop.today()):
        delivered = {sku for (sku,) in desk.tx.rows(_DELIVERED_ON, on=day)} & differing
        if delivered:
            yield (
                f"This counts as of the end of {day}, when it was sent. Does it include that "
                f"day's delivery of {listed(sorted(delivered), most=5)}?"
            )


def undo_preview(desk: Desk, undo: Undo, changes: Sequence[Change]) -> Preview:
    number, kind = undo.number, undo.kind
    preview = Preview(
        title=f"Undo import {number} of {undo.name}",
        afterwards=f"what that file replaced is back, and what it added is gone. {number} is "
        "cancelled, and stays on record.",
        arguments={"number": number},
        sources=(),
        undoes=(number,),
        flags=tuple(_doubts_of_an_undo(desk, undo)),
    )
    return _with_changes(desk, preview, kind, _tellings(desk, kind, changes), changes)


def _doubts_of_an_undo(desk: Desk, undo: Undo) -> Iterator[str]:
    """Flag later imports, since one that repeats a value leaves no sign of having done so."""
    if later := [number for (number,) in desk.tx.rows(_IMPORTED_SINCE, number=undo.number)]:
        yield (
            f"More {undo.kind} were imported since, as {listed(later, most=5)}. Whatever a later "
            "file repeated from this one is undone too."
        )


def _with_changes(
    desk: Desk,
    preview: Preview,
    kind: str,
    tellings: Mapping[str, Telling],
    changes: Sequence[Change],
) -> Preview:
    """Add the lines and the pinned facts, and say who may see them."""
    priced = desk.role.sees_costs and kind != "sales"
    # Sales lower whatever stock there is, so a delivery in the meantime leaves their card true.
    loose = ON_HAND.name if kind == "sales" else ""
    told = [line for telling in tellings.values() for line in telling.lines]
    texts = [str(line) for line in told[:_MOST_LINES]]
    if told[_MOST_LINES:]:
        texts.append(f"And {counted(len(told) - _MOST_LINES, 'more change')}, not listed here.")
    named = (line for name, telling in tellings.items() if name != loose for line in telling.lines)
    facts = [Fact(line.what, line.before or "absent") for line in islice(named, _MOST_FACTS)]
    if may_compare(desk, kind):
        facts.append(_version([change for change in changes if change.subject.name != loose]))
    return replace(
        preview,
        sources=desk.sources(_WITH_COSTS if priced else _NO_COSTS),
        lines=tuple(Line(str(place), text) for place, text in enumerate(texts)),
        facts=tuple({fact.label: fact for fact in facts}.values()),
        unpriced=not (priced or kind == "sales"),
    )


def _version(changes: Sequence[Change]) -> Fact:
    """Pin every value that would be replaced, in one short fact."""
    digest = hashlib.sha256()
    for change in changes:
        digest.update(f"{change.subject.name}{change.key}{change.old}".encode())
    return Fact("The version of the data to be replaced", digest.hexdigest()[:12])


def _moved_stock(changes: Sequence[Change]) -> list[Change]:
    """Return the changes of stock, less those of items that are themselves added or removed."""
    whole = {c.key[0] for c in changes if c.subject is ITEMS and c.had_rows != c.has_rows}
    return [c for c in changes if c.subject is ON_HAND and c.key[0] not in whole]


def _tellings(desk: Desk, kind: str, changes: Sequence[Change]) -> dict[str, Telling]:
    if not may_compare(desk, kind):
        return {}
    wording = Wording(desk.shop, _catalogue(desk, changes, priced=kind != "sales"))
    stock = [change for change in changes if change.subject is ON_HAND]
    moved = _moved_stock(changes)
    tell: dict[Subject, Callable[[Sequence[Change]], Telling]] = {
        SALES: wording.sales,
        PURCHASES: wording.purchases,
        PRICES: wording.prices,
        ON_HAND: wording.on_hand,
        SUPPLIERS: wording.suppliers,
        ITEMS: partial(wording.items, stock=stock),
        RESERVED: wording.reserved,
    }
    return {
        subject.name: words(own)
        for subject, words in tell.items()
        if (own := moved if subject is ON_HAND else [c for c in changes if c.subject is subject])
    }


def _catalogue(desk: Desk, changes: Sequence[Change], *, priced: bool) -> dict[str, Item]:
    """Return the shop's items and those that the changes add, with costs where stock moves."""
    moved = {c.key[0] for c in _moved_stock(changes)} if priced and desk.role.sees_costs else ()
    costs = unit_costs(desk.tx, moved)
    added = (c for c in changes if c.subject is ITEMS and not c.had_rows)
    new = ((c.key[0], item["name"], item["unit"]) for c in added for item in c.after)
    return {
        sku: Item(name, unit, costs.get(sku)) for sku, name, unit in (*desk.tx.rows(_ITEMS), *new)
    }


def _notes(report: ImportReport, *, priced: bool) -> Iterator[str]:
    """Say how the file was read, and what was left out."""
    source = f" as an export of {report.layout}" if report.layout else ""
    yield f"A trial run read {counted(report.imported, 'line')} of {report.kind}{source}."
    for reason in report.summary()["reasons"]:
        examples = f" ({listed(reason['examples'])})" if reason["examples"] else ""
        yield f"Skipped {counted(reason['lines'], 'line')}: {reason['explanation']}{examples}."
    if priced or report.kind == "sales":  # The importer's other notes may give costs.
        yield from report.notes
    columns = report.columns.items()
    if renamed := [
        f"{name} from “{clipped(title, 60)}”" for name, title in columns if name != title
    ]:
        yield f"Took {listed(renamed, most=20)}."
