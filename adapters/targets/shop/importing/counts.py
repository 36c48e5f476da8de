"""What files do to the stock: a stock file is a count, and later days' sales lower it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.importing.report import Difference, ImportReport
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.costs import unit_costs
from okayed.adapters.targets.shop.ledger.levels import levels_of
from okayed.adapters.targets.shop.ledger.replay import UNPLACED, Entry, Kind, Levels, total
from okayed.bot.buying.model.operations.counting import seems_to_omit
from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import counted, listed

NOW = "now"
_NAMED = 10
"""A message names this many items, and counts the rest."""

_entry, _stock, _import = tables.stock_entries.c, tables.stock.c, tables.imports.c
_COUNTED_AS_OF = (
    sa.select(_entry.sku, _entry.warehouse, _entry.quantity)
    .join_from(tables.imports, tables.stock_entries, _entry.document == _import.number)
    .where(_import.as_of == sa.bindparam("day"), _entry.cancelled == 0)
    .where(_entry.kind == Kind.COUNT.value)
    .order_by(_entry.id)
)
_RESERVED_UNPLACED = sa.select(_stock.sku, _stock.reserved).where(
    one_of(_stock.sku, "skus"), _stock.warehouse == UNPLACED
)
_RESERVE = (
    tables.stock.update()
    .where(_stock.sku == sa.bindparam("item"), _stock.warehouse == sa.bindparam("place"))
    .values(reserved=sa.bindparam("held"))
)


class Figure(NamedTuple):
    """What a file says of one item in one warehouse."""

    on_hand: float
    reserved: float | None
    """None if the file has no such column."""


Figures = Mapping[tuple[str, str], Figure]
"""By SKU and warehouse."""


@dataclass(frozen=True)
class FileCount:
    """What a stock file would change. Working it out writes nothing."""

    entries: list[Entry]
    before: dict[str, Levels]
    after: dict[str, Levels]
    reserved: dict[tuple[str, str], float]
    outdated: list[str]
    """The items that have been counted on a later day, which that count decides."""
    difference: Difference


def compare_count(tx: Tx, shop: Shop, figures: Figures, as_of: str | None) -> FileCount:
    """Work out what a count would change. Raises ChoiceNeeded if it needs a date."""
    dated = day_of(as_of, shop.today())
    day = dated or writing.now(tx, shop.today())
    found: defaultdict[str, dict[str, Decimal]] = defaultdict(dict)
    for (sku, warehouse), figure in figures.items():
        found[sku][warehouse] = as_quantity(figure.on_hand)
    before = levels_of(tx, found)
    if as_of is None:
        _refuse_to_erase_deliveries(found, before)
    entries = [e for sku in found for e in _entries(sku, day, found[sku], before[sku])]
    if dated:
        entries = _not_yet_entered(tx, dated, entries)
    after = levels_of(tx, found, adding=entries)
    current = {
        (sku, place): figure
        for (sku, place), figure in figures.items()
        if place in after[sku] and after[sku][place].counted_on <= day
    }
    outdated = sorted({sku for sku, _ in figures.keys() - current.keys()})
    reserved = _reserved(tx, current, placed=[e.sku for e in entries if e.kind == Kind.PLACED])
    return FileCount(entries, before, after, reserved, outdated, _valued(tx, shop, before, after))


def apply_count(tx: Tx, count: FileCount, report: ImportReport) -> None:
    """Enter a count that was compared in this transaction, under the import's number."""
    writing.enter(tx, report.number, count.entries)
    rows = [{"item": s, "place": place, "held": n} for (s, place), n in count.reserved.items()]
    tx.run_many(_RESERVE, rows)
    report.difference = count.difference
    report.replaced = sum(entry.warehouse in count.before[entry.sku] for entry in count.entries)
    if count.difference.items:
        report.notes.append(count.difference.sentence)
    if count.outdated:
        report.notes.append(
            f"A later count stands for {counted(len(count.outdated), 'item')}: "
            f"{listed(count.outdated, most=_NAMED)}."
        )


def lower_stock(tx: Tx, report: ImportReport) -> None:
    """Take the sales that have just been stored off the stock, and say what that did."""
    if not report.last_day:
        return
    moved = writing.follow_sales(tx, last_day=date.fromisoformat(report.last_day))
    report.notes.append(
        f"These sales change the stock of {counted(len(moved), 'item')}."
        if moved
        else "The stock is unchanged: only new sales of days after an item's last count lower it."
    )
    if negative := [sku for sku, levels in moved.items() if total(levels) < 0]:
        report.notes.append(
            f"More was sold than was in stock of {listed(negative, most=_NAMED)}. Post any "
            "deliveries that are missing, or count them."
        )


def day_of(as_of: str | None, today: date) -> date | None:
    """Return the day that --as-of names, or None for a count that is taken now."""
    if as_of in (None, NOW):
        return None
    try:
        day = date.fromisoformat(str(as_of))
    except ValueError:
        problem = f"--as-of {as_of!r} is not a day. Write it like {today}, or pass --as-of now."
        raise ChoiceNeeded(problem, option="as_of") from None
    if day > today:
        problem = f"--as-of {day} is in the future: today is {today} in the shop's time zone."
        raise ChoiceNeeded(problem, option="as_of")
    return day


def _places(found: Mapping[str, Decimal], levels: Levels) -> bool:
    """Whether the file puts in warehouses the stock that had none."""
    return UNPLACED in levels and UNPLACED not in found


def _entries(sku: str, day: date, found: Mapping[str, Decimal], levels: Levels) -> Iterator[Entry]:
    if _places(found, levels):
        if levels[UNPLACED].counted_on > day:
            return  # The later count holds these same goods, which would then be there twice.
        yield Entry(sku, day, Kind.PLACED, UNPLACED, Decimal(0))
    for warehouse, quantity in found.items():
        yield Entry(sku, day, Kind.COUNT, warehouse, quantity)


def _not_yet_entered(tx: Tx, day: date, entries: list[Entry]) -> list[Entry]:
    """Drop what an earlier file said of this day, so that a repeat erases nothing posted since."""
    rows = tx.rows(_COUNTED_AS_OF, day=day.isoformat())
    known = {(sku, warehouse): as_quantity(quantity) for sku, warehouse, quantity in rows}
    return [
        e for e in entries if e.kind != Kind.COUNT or known.get((e.sku, e.warehouse)) != e.quantity
    ]


def _refuse_to_erase_deliveries(
    found: Mapping[str, Mapping[str, Decimal]], before: Mapping[str, Levels]
) -> None:
    """Compare each item's warehouses together, since a delivery may have gone to any of them."""
    doubts = []
    for sku, figures in found.items():
        placing = _places(figures, before[sku])
        held = {w: level for w, level in before[sku].items() if w in figures or w == UNPLACED}
        figure = sum((n for w, n in figures.items() if placing or w in held), Decimal(0))
        deliveries = [quantity for level in held.values() for quantity in level.deliveries]
        if seems_to_omit(deliveries, figure=figure, stock=total(held)):
            said, stock, came = (with_unit(n, "") for n in (figure, total(held), sum(deliveries)))
            doubts.append(f"{sku} ({said} in the file; {stock} in stock, with {came} delivered)")
    if doubts:
        raise ChoiceNeeded(
            f"it seems to leave out deliveries posted since the last count, for "
            f"{listed(doubts, most=_NAMED)}. If sales explain the gap, import those first. "
            "Otherwise pass --as-of DAY with the day at whose end it was counted, and later "
            "deliveries are added to it. If it is right as of this moment, pass --as-of now.",
            option="as_of",
        )


def _reserved(tx: Tx, figures: Figures, *, placed: list[str]) -> dict[tuple[str, str], float]:
    """Return the file's reservations. If it has none, stock that it places keeps its own."""
    carried = dict(map(tuple, tx.rows(_RESERVED_UNPLACED, skus=as_list(placed))))
    return {
        (sku, place): carried.pop(sku) if figure.reserved is None else figure.reserved
        for (sku, place), figure in figures.items()
        if figure.reserved is not None or sku in carried
    }


def _valued(
    tx: Tx, shop: Shop, before: Mapping[str, Levels], after: Mapping[str, Levels]
) -> Difference:
    """Value the change in each item's total. A new item has nothing to differ from."""
    changes = {sku: total(after[sku]) - total(held) for sku, held in before.items() if held}
    changes = {sku: change for sku, change in changes.items() if change}
    costs = unit_costs(tx, changes)
    values = [changes[sku] * cost for sku, cost in costs.items()]
    over = sum((value for value in values if value > 0), Decimal(0))
    short = -sum((value for value in values if value < 0), Decimal(0))
    return Difference(
        items=len(changes),
        over=Money(over, shop.currency).rounded(),
        short=Money(short, shop.currency).rounded(),
        uncosted=len(changes) - len(costs),
    )
