"""Sales records as a grid of items by days, with returns netted and sold-out days marked."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import repeat, zip_longest

import numpy as np
from numpy.typing import NDArray

from okayed.bot.buying.model.records import StockSnapshot

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

HISTORY_DAYS = 364
_RETURN_DAYS = 90
"""How far back a return looks for the sale that it reverses."""
_UNSWEPT_DAYS = 7
"""A sold-out item counts as sold out until the next sweep, if that is within this many days."""
_BLOCK = 2_048
"""One grid holds at most this many items, so that memory does not grow with the catalogue."""


@dataclass(frozen=True)
class SalesHistory:
    """Daily sales, with a row for each item and a column for each day, the newest last."""

    sold: Floats
    sold_out: Flags | None = None
    """Marks the days on which nothing sold for lack of stock. No day before a first sale is."""


class Records:
    """A snapshot's sales, from the first recorded day to the last.

    The days after the last record are unknown, not days without demand, so they are left out.
    """

    def __init__(self, snapshot: StockSnapshot, sold_out: Mapping[date, Collection[str]]) -> None:
        self._sales = snapshot.sales
        self._count = len(snapshot.items)
        last = snapshot.last_sale or snapshot.as_of
        self.days_behind = (snapshot.as_of - last).days
        """The number of days between the last recorded sale and the snapshot."""
        covered = (last - (snapshot.first_sale or last)).days + 1
        self.days = max(1, min(covered, HISTORY_DAYS - self.days_behind))
        self._empty = _empty_shelves(snapshot, sold_out, last, self.days)

    def blocks(self) -> Iterator[SalesHistory]:
        """Yield every item's history, in order, a block at a time."""
        block_of = (self._sales.item // _BLOCK).astype(np.uint16)
        entries = np.argsort(block_of, kind="stable")
        ends = np.cumsum(np.bincount(block_of, minlength=self._count // _BLOCK + 1))
        for block, own in enumerate(np.split(entries, ends[:-1])):
            yield self._grid(np.arange(block * _BLOCK, min((block + 1) * _BLOCK, self._count)), own)

    def of(self, items: Ints) -> SalesHistory:
        """Return the history of the items in these rows of the snapshot."""
        wanted = np.zeros(self._count, dtype=bool)
        wanted[items] = True
        return self._grid(items, np.flatnonzero(wanted[self._sales.item]))

    def _grid(self, items: Ints, entries: Ints) -> SalesHistory:
        row_of = np.full(self._count, -1)
        row_of[items] = np.arange(len(items))
        column = self.days - 1 + self.days_behind - self._sales.days_ago[entries]
        inside = (column >= 0) & (column < self.days) & np.isfinite(self._sales.quantity[entries])
        entries = entries[inside]
        sold = np.zeros((len(items), self.days), order="F")
        sold[row_of[self._sales.item[entries]], column[inside]] = self._sales.quantity[entries]
        _net_returns(sold)
        if self._empty is None:
            return SalesHistory(sold)
        launched = np.logical_or.accumulate(sold > 0, axis=1)
        return SalesHistory(sold, self._empty[:, items].T & (sold == 0) & launched)


def _empty_shelves(
    snapshot: StockSnapshot, sold_out: Mapping[date, Collection[str]], last: date, days: int
) -> Flags | None:
    """Mark, by day and item, what sweeps found sold out. Return None if they found nothing."""
    # Today's own finding waits for tomorrow, so that a repeated sweep sees the same history.
    if not (sweeps := sorted(day for day in sold_out if day < snapshot.as_of)):
        return None
    column_of = {item.sku: n for n, item in enumerate(snapshot.items)}
    empty = np.zeros((days, len(column_of) + 1), dtype=bool)  # The last is for any other SKU.
    for day, following in zip_longest(sweeps, sweeps[1:], fillvalue=snapshot.as_of):
        start = days - 1 - (last - day).days
        wait = (following - day).days
        stop = start + (wait if wait <= _UNSWEPT_DAYS else 1)
        found = np.fromiter(map(column_of.get, sold_out[day], repeat(-1)), np.int64)
        empty[max(start, 0) : max(stop, 0), found] = True
    return empty if empty[:, :-1].any() else None


def _net_returns(sold: Floats) -> None:
    """Take each return off the sales that it reverses, so that neither counts as demand."""
    rows, days = np.nonzero(sold < 0)
    returned = -sold[rows, days]
    sold[rows, days] = 0
    # Two returns of one item may claim the same sale, so an item's returns go one at a time.
    turns = np.arange(len(rows)) - np.searchsorted(rows, rows)
    for turn in range(turns.max(initial=-1) + 1):
        now = turns == turn
        _reverse(sold, rows[now], days[now], returned[now])


def _reverse(sold: Floats, rows: Ints, days: Ints, returned: Floats) -> None:
    """Reverse the latest day that sold as much, or else the latest sales that add up to it."""
    columns = days[:, None] - np.arange(1, _RETURN_DAYS + 1)
    before = np.where(columns >= 0, sold[rows[:, None], np.maximum(columns, 0)], 0.0)
    large_enough = before >= returned[:, None]
    before *= large_enough | ~large_enough.any(axis=1, keepdims=True)
    taken = np.clip(returned[:, None] - (before.cumsum(axis=1) - before), 0, before)
    which, back = np.nonzero(taken)
    sold[rows[which], columns[which, back]] -= taken[which, back]
