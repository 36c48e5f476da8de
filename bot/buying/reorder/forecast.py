"""What each item is expected to sell, and how unevenly, judged from its own history.

How often an item sells is weighed apart from how much it sells each time. Amounts are averaged
as square roots, so that a freak day counts for little.
"""

from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.reorder.history import Flags, Floats, Ints, SalesHistory

USUAL_DAYS = 30
"""The period of the plain rate, which is the one that people are shown."""
DEAD_DAYS = 90
"""An item that has not sold for this long is no longer ordered."""
_QUIET_DAYS = 42
_UNLIKELY = 8
"""A silence that should have held this many selling days is no accident."""
_SHORT_MEMORY, _LONG_MEMORY = 20, 160
_MONTH = 28
_TINY = 1e-9


@dataclass(frozen=True)
class Forecast:
    """In pieces a day. Each array has a row for each day of judging, and a column for each item."""

    rate: Floats
    spread: Floats
    frequency: Floats
    """The share of days on which it sells."""
    dormant: Flags
    """It has not sold for an unlikely long time, though not yet for long enough to be dead."""
    sold: Floats
    days: Ints
    """The last 30: fewer for a new item, and 90 for one that sold nothing in them."""
    sold_out_days: Floats
    """Of those days."""

    @property
    def plain_rate(self) -> Floats:
        plain: Floats = self.sold / np.maximum(self.days - self.sold_out_days, 1)
        return plain

    def at(self, day: int, items: Ints | slice = slice(None)) -> "Forecast":
        return Forecast(*(figures[day, items] for figures in vars(self).values()))


def forecast(history: SalesHistory, agility: float, ends: Ints | None = None) -> Forecast:
    """Judge from the first `end` days, for each of `ends`: by default, once, from all of them.

    `agility`, from 0 to 1, is the weight of the last few weeks against the last few months.
    """
    sold = history.sold.T
    ends = np.array([len(sold)]) if ends is None else ends
    sells = (sold > 0).astype(float)
    selling_days = _sums(sells, ends, len(sold))
    launch = _launches(sold, selling_days, ends)
    weights = _memories(len(sold), ends)
    counted = np.maximum(_weight_on_sale(history, weights, launch), _TINY)
    frequency, root = (weights @ days / counted for days in (sells, np.sqrt(sold)))
    mean, square = (weights[1] @ days / counted[1] for days in (sold, np.square(sold)))

    often = agility * frequency[0] + (1 - agility) * frequency[1]
    usual = np.square(agility * root[0] + (1 - agility) * root[1]) / (often + _TINY)
    pieces, days, sold_out_days = _lately(history, launch, ends)
    one_off = (selling_days == 1) & (ends[:, None] >= 2 * _MONTH)
    rate = np.maximum(usual, _dependable(sold, ends)) * ((pieces > 0) & ~one_off)
    # Variance for each piece sold, measured twice: with freak days tamed, and with them in full.
    tamed = np.maximum(mean - np.square(root[1]), 0) / (frequency[1] + _TINY)
    whole = np.maximum(square - np.square(mean), 0) / (mean + _TINY)
    spread = np.sqrt(rate * tamed**0.7 * whole**0.3)
    dormant = _dormant(history, selling_days, launch, ends)
    return Forecast(rate, spread, often, dormant, pieces, days, sold_out_days)


def best_agility(history: SalesHistory) -> float:
    """The blend of memories that best foretold the next three weeks, week after week."""
    root = np.sqrt(history.sold.T)
    horizon = 21
    ends = np.arange(len(root) - horizon, _MONTH - 1, -7)
    weights = _memories(len(root), ends)
    short, long = weights / weights.sum(axis=2, keepdims=True) @ root
    came = _sums(root, ends + horizon, horizon) / horizon
    # Busy items vary more, and would otherwise decide for all.
    lean = (short - long) / (root.mean(axis=0) + 0.05)
    fitted = (lean * (came - long)).sum() / ((lean * (short - long)).sum() + _TINY)
    return float(np.clip(fitted, 0.1, 0.9))


def _launches(sold: Floats, selling_days: Floats, ends: Ints) -> Ints:
    """The day of a new item's first sale, and 0 for an item that may always have been on sale."""
    first = (sold > 0).argmax(axis=0)
    unlikely = first * selling_days >= _UNLIKELY * (ends[:, None] - first)
    launch: Ints = first * (unlikely & (selling_days >= 4) & (first >= _MONTH))
    return launch


def _lately(history: SalesHistory, launch: Ints, ends: Ints) -> tuple[Floats, Ints, Floats]:
    """The pieces sold in the plain rate's period, its days, and how many were sold out."""
    periods = (USUAL_DAYS, DEAD_DAYS)
    short, long = (_sums(history.sold.T, ends, days) for days in periods)
    sold_out = (_sold_out_days(history, ends, days) for days in periods)
    days = np.minimum(np.where(short > 0, *periods), ends[:, None] - launch)
    return np.where(short > 0, short, long), days, np.where(short > 0, *sold_out)


def _dormant(history: SalesHistory, selling_days: Floats, launch: Ints, ends: Ints) -> Flags:
    stocked = _QUIET_DAYS - _sold_out_days(history, ends, _QUIET_DAYS)
    earlier = np.maximum(ends[:, None] - _QUIET_DAYS - launch, 1)
    silent = _sums(history.sold.T, ends, _QUIET_DAYS) == 0
    dormant: Flags = silent & (stocked * selling_days >= _UNLIKELY * earlier)
    return dormant


def _sold_out_days(history: SalesHistory, ends: Ints, days: int) -> Floats | float:
    return 0.0 if history.sold_out is None else _sums(history.sold_out.T, ends, days)


def _memories(days: int, ends: Ints) -> Floats:
    """Each day's weight, by memory (short, then long), day of judging and day."""
    age = ends[:, None] - 1 - np.arange(days)
    fading = 1 - 1 / np.array([[_SHORT_MEMORY], [_LONG_MEMORY]])
    weights: Floats = (fading ** np.arange(days))[:, np.maximum(age, 0)] * (age >= 0)
    return np.ascontiguousarray(weights)


def _weight_on_sale(history: SalesHistory, weights: Floats, launch: Ints) -> Floats:
    """The weight of the days on which an item could have sold: launched, and not sold out."""
    onwards = np.cumsum(weights[..., ::-1], axis=2)[..., ::-1]
    launched = np.take_along_axis(onwards, launch[None], axis=2)
    if history.sold_out is None:
        return launched
    in_stock: Floats = launched - weights @ history.sold_out.T.astype(float)
    return in_stock


def _dependable(sold: Floats, ends: Ints) -> Floats:
    """The lowest of the last three months' plain rates: large sales that recur are no freaks."""
    month = np.clip(ends // 3, 1, _MONTH)
    totals = [_sums(sold, ends - n * month, month) for n in range(3)]
    lowest: Floats = np.min(totals, axis=0) / month[:, None]
    return lowest


def _sums(daily: Floats | Flags, ends: Ints, days: Ints | int) -> Floats:
    """Each item's total over the `days` before each end. A product is quicker than a cumsum."""
    starts = ends - days
    first = max(starts.min(initial=len(daily)), 0)
    day = np.arange(first, len(daily))
    inside = (day >= starts[:, None]) & (day < ends[:, None])
    totals: Floats = inside.astype(float) @ daily[first:]
    return totals
