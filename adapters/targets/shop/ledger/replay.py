"""Working out one item's stock from its entries and its sales, with no I/O."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

UNPLACED = ""
"""The warehouse of stock, or of a sale, that names none."""


class Kind(StrEnum):
    COUNT = "count"
    PLACED = "placed"
    """The stock that had no warehouse is gone, since a count has put it in warehouses."""
    DELIVERY = "delivery"
    WRITE_OFF = "write-off"
    RETURN = "return"


class Entry(NamedTuple):
    """One line of the ledger."""

    sku: str
    day: date
    kind: str
    warehouse: str
    quantity: Decimal
    """What a count found, or else the change, which is negative for goods that leave."""
    sold_to: date | None = None
    """For an opening count, the last day whose sales it allows for, if later than `day`."""


class Sold(NamedTuple):
    day: date
    warehouse: str
    quantity: Decimal


@dataclass(slots=True)
class Level:
    """An item's stock in one warehouse."""

    on_hand: Decimal = Decimal(0)
    counted_on: date = date.min
    sold_to: date = date.min
    """Sales up to this day are in the last count already."""
    deliveries: list[Decimal] = field(default_factory=list)
    """The quantity of each delivery since the last count."""


Levels = dict[str, Level]
"""One item's stock, by warehouse."""


def replay(entries: Sequence[Entry], sales: Iterable[Sold]) -> Levels:
    """Return the stock after these entries, which are in the order in which they were made.

    A day's sales come before its entries, so a count is lowered only by the sales of later days.
    """
    first = min((entry.day for entry in entries), default=None)
    levels = {e.warehouse: Level() for e in entries if e.day == first and e.kind == Kind.COUNT}
    events: list[Sold | Entry] = [*sales, *entries]
    for event in sorted(events, key=lambda event: event.day):
        if isinstance(event, Sold):
            _sell(levels, event)
        else:
            _enter(levels, event)
    return levels


def _enter(levels: Levels, entry: Entry) -> None:
    if entry.kind == Kind.COUNT:
        levels[entry.warehouse] = Level(entry.quantity, entry.day, entry.sold_to or entry.day)
    elif entry.kind == Kind.PLACED:
        levels.pop(UNPLACED, None)
    else:
        warehouse = entry.warehouse
        if warehouse == UNPLACED and UNPLACED not in levels and levels:
            warehouse = fullest_first(levels)[0]  # A count dated earlier has placed the item.
        level = levels.setdefault(warehouse, Level())
        level.on_hand += entry.quantity
        if entry.kind == Kind.DELIVERY:
            level.deliveries.append(entry.quantity)


def _sell(levels: Levels, sale: Sold) -> None:
    """Lower the sale's own warehouse. If the item is not kept there, empty the fullest first."""
    named = sale.warehouse != UNPLACED and sale.warehouse in levels
    warehouses = [sale.warehouse] if named else fullest_first(levels)
    sources = [levels[name] for name in warehouses if levels[name].sold_to < sale.day]
    left = sale.quantity
    for level in sources:
        taken = min(left, max(level.on_hand, Decimal(0)))
        level.on_hand -= taken
        left -= taken
    if sources:
        sources[0].on_hand -= left


def total(levels: Levels) -> Decimal:
    """Return an item's stock in all warehouses."""
    return sum((level.on_hand for level in levels.values()), Decimal(0))


def fullest_first(levels: Levels) -> list[str]:
    return sorted(levels, key=lambda warehouse: (-levels[warehouse].on_hand, warehouse))
