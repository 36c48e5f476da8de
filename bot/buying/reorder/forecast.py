"""What each item is expected to sell, and how unevenly, judged from its own history.

How often an item sells is weighed apart from how much it sells each time. Amounts are averaged
as square roots, so that a freak day counts for little.
"""

from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.reorder.history import Flags, Floats, Ints, SalesHistory

USUAL_DAYS = 30
"""The period of the plain rate: the simple average of daily sales that people are shown."""
DEAD_DAYS = 90
"""An item that has not sold for this long is no longer ordered."""
_QUIET_DAYS = 42
_UNLIKELY = 8
"""A stretch without sales is taken as no accident if this many selling days were expected."""
_SHORT_MEMORY, _LONG_MEMORY = 20, 160
_MONTH = 28
_TINY = 1e-9


@dataclass(frozen=True)
class Forecast:
    """Items' expected sales, in pieces a day.

    Each array has a row for each day on which a forecast is made, and a column for each item.
    """

    rate: Floats
    spread: Floats
    """How much one day's sales stray from the rate."""
    frequency: Floats
    """The share of days on which it sells."""
    dormant: Flags
    """Whether it has gone unsold for an unlikely long time, though not yet for `DEAD_DAYS`."""
    sold: Floats
    """The pieces sold in the plain rate's period."""
    days: Ints
    """The length of that period: 30, fewer for a new item, or 90 if none sold in the last 30."""
    sold_out_days: Floats
    """The days of that period on which it was sold out."""

    @property
    def plain_rate(self) -> Floats:
        """The pieces sold for each day of the period on which the item was in stock."""
        plain: Floats = self.sold / np.maximum(self.days - self.sold_out_days, 1)
        return plain

    def at(self, day: int, items: Ints | slice = slice(None)) -> "Forecast":
        """Return one day's forecast for these items."""
        return Forecast(*(figures[day, items] for figures in vars(self).values()))


def forecast(history: SalesHistory, agility: float, ends: Ints | None = None) -> Forecast:
    """Forecast from the first `end` days, for each of `ends`, or by default once from all days.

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
    """Return the weight of recent sales that best foretold the next three weeks, week by week."""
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
    """Return the day of a new item's first sale, or 0 if it may always have been on sale."""
    first = (sold > 0).argmax(axis=0)
    unlikely = first * selling_days >= _UNLIKELY * (ends[:, None] - first)
    launch: Ints = first * (unlikely & (selling_days >= 4) & (first >= _MONTH))
    return launch


def _lately(history: SalesHistory, launch: Ints, ends: Ints) -> tuple[Floats, Ints, Floats]:
    """Return the pieces sold in the plain rate's period, its length, and its sold-out days."""
    periods = (USUAL_DAYS, DEAD_DAYS)
    short, long = (_sums(history.sold.T, ends, days) for days in periods)
    sold_out = (_sold_out_days(history, ends, days) for days in periods)
    days = np.minimum(np.where(short > 0, *periods), ends[:, None] - launch)
    return np.where(short > 0, short, long), days, np.where(short > 0, *sold_out)


def _dormant(history: SalesHistory, selling_days: Floats, launch: Ints, ends: Ints) -> Flags:
    """Mark the items that were in stock and yet went unsold for an unlikely long time."""
    stocked = _QUIET_DAYS - _sold_out_days(history, ends, _QUIET_DAYS)
    earlier = np.maximum(ends[:, None] - _QUIET_DAYS - launch, 1)
    silent = _sums(history.sold.T, ends, _QUIET_DAYS) == 0
    dormant: Flags = silent & (stocked * selling_days >= _UNLIKELY * earlier)
    return dormant


def _sold_out_days(history: SalesHistory, ends: Ints, days: int) -> Floats | float:
    return 0.0 if history.sold_out is None else _sums(history.sold_out.T, ends, days)


def _memories(days: int, ends: Ints) -> Floats:
    """Return how much each past day counts, fading with age.

    The axes are the memory (short, then long), the day of the forecast and the past day.
    """
    age = ends[:, None] - 1 - np.arange(days)
    fading = 1 - 1 / np.array([[_SHORT_MEMORY], [_LONG_MEMORY]])
    weights: Floats = (fading ** np.arange(days))[:, np.maximum(age, 0)] * (age >= 0)
    return np.ascontiguousarray(weights)


def _weight_on_sale(history: SalesHistory, weights: Floats, launch: Ints) -> Floats:
    """Add up the weights of the days on which an item was launched and not sold out."""
    onwards = np.cumsum(weights[..., ::-1], axis=2)[..., ::-1]
    launched = np.take_along_axis(onwards, launch[None], axis=2)
    if history.sold_out is None:
        return launched
    in_stock: Floats = launched - weights @ history.sold_out.T.astype(float)
    return in_stock


def _dependable(sold: Floats, ends: Ints) -> Floats:
    """Return the lowest of the last three months' plain rates.

    It is a floor for the forecast, since large sales that recur are not freak days.
    """
    month = np.clip(ends // 3, 1, _MONTH)
    totals = [_sums(sold, ends - n * month, month) for n in range(3)]
    lowest: Floats = np.min(totals, axis=0) / month[:, None]
    return lowest


def _sums(daily: Floats | Flags, ends: Ints, days: Ints | int) -> Floats:
    """Return each item's total over the `days` before each end.

    It uses a matrix product, which is quicker than a cumulative sum.
    """
    starts = ends - days
    first = max(starts.min(initial=len(daily)), 0)
    day = np.arange(first, len(daily))
    inside = (day >= starts[:, None]) & (day < ends[:, None])
    totals: Floats = inside.astype(float) @ daily[first:]
    return totals
