"""What each item is expected to sell, and how unevenly, judged from its own history.

How often an item sells is weighed apart from how much it sells each time. Amounts are averaged
as square roots, so that a freak day counts for little.
"""

from dataclasses import dataclass

import numpy as np

from okayed.bot.domain.reorder.history import Flags, Floats, History, Ints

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
    """Pieces a day. Each array has a row for each day of judging, and a column for each item."""

    rate: Floats
    spread: Floats
    frequency: Floats
    """The share of days on which it sells."""
    dormant: Flags
    """It has not sold for an unlikely long time, though not yet for long enough to be dead."""

    def at(self, day: int, items: Ints | slice = slice(None)) -> "Forecast":
        return Forecast(*(figures[day, items] for figures in vars(self).values()))


def forecast(history: History, agility: float, ends: Ints | None = None) -> Forecast:
    """Judge from the first `end` days, for each of `ends`: by default, once, from all of them.

    `agility`, from 0 to 1, is the weight of the last few weeks against the last few months.
    """
    sold = history.sold.T
    ends = np.array([len(sold)]) if ends is None else ends
    sells = sold > 0
    selling_days = _span(len(sold), np.zeros_like(ends), ends) @ (ones := sells.astype(float))
    launch = launches(sells, selling_days, ends)
    weights = _memories(len(sold), ends)
    counted = np.maximum(_weight_on_sale(history, weights, launch), _TINY)
    frequency, root = (weights @ days / counted for days in (ones, np.sqrt(sold)))
    dead, dormant = _silences(history, selling_days, launch, ends)
    mean, square = (weights[1] @ days / counted[1] for days in (sold, np.square(sold)))

    often = agility * frequency[0] + (1 - agility) * frequency[1]
    usual = np.square(agility * root[0] + (1 - agility) * root[1]) / (often + _TINY)
    rate = np.maximum(usual, _dependable(sold, ends)) * ~dead
    # Variance for each piece sold, measured twice: with freak days tamed, and with them in full.
    tamed = np.maximum(mean - np.square(root[1]), 0) / (frequency[1] + _TINY)
    whole = np.maximum(square - np.square(mean), 0) / (mean + _TINY)
    return Forecast(rate, np.sqrt(rate * tamed**0.7 * whole**0.3), often, dormant)


def best_agility(history: History) -> float:
    """The blend of memories that best foretold the next three weeks, week after week."""
    root = np.sqrt(history.sold.T)
    horizon = 21
    ends = np.arange(len(root) - horizon, _MONTH - 1, -7)
    weights = _memories(len(root), ends)
    short, long = weights / weights.sum(axis=2, keepdims=True) @ root
    came = _span(len(root), ends, ends + horizon) @ root / horizon
    # Busy items vary more, and would otherwise decide for all.
    lean = (short - long) / (root.mean(axis=0) + 0.05)
    fitted = (lean * (came - long)).sum() / ((lean * (short - long)).sum() + _TINY)
    return float(np.clip(fitted, 0.1, 0.9))


def launches(sells: Flags, selling_days: Floats, ends: Ints) -> Ints:
    """The day of a new item's first sale, and 0 for an item that may always have been on sale."""
    first = sells.argmax(axis=0)
    unlikely = first * selling_days >= _UNLIKELY * (ends[:, None] - first)
    launch: Ints = first * (unlikely & (selling_days >= 4) & (first >= _MONTH))
    return launch


def _silences(
    history: History, selling_days: Floats, launch: Ints, ends: Ints
) -> tuple[Flags, Flags]:
    """Which items are dead, and which are dormant."""
    sold = history.sold.T
    one_off = (selling_days == 1) & (ends[:, None] >= 2 * _MONTH)
    dead = one_off | (_span(len(sold), ends - DEAD_DAYS, ends) @ sold == 0)
    lately = _span(len(sold), ends - _QUIET_DAYS, ends)
    stocked = _QUIET_DAYS - (0 if history.sold_out is None else lately @ history.sold_out.T)
    earlier = np.maximum(ends[:, None] - _QUIET_DAYS - launch, 1)
    return dead, (lately @ sold == 0) & (stocked * selling_days >= _UNLIKELY * earlier)


def _memories(days: int, ends: Ints) -> Floats:
    """Each day's weight, by memory (short, then long), day of judging and day."""
    age = ends[:, None] - 1 - np.arange(days)
    fading = 1 - 1 / np.array([[_SHORT_MEMORY], [_LONG_MEMORY]])
    weights: Floats = (fading ** np.arange(days))[:, np.maximum(age, 0)] * (age >= 0)
    return np.ascontiguousarray(weights)


def _weight_on_sale(history: History, weights: Floats, launch: Ints) -> Floats:
    """The weight of the days on which an item could have sold: launched, and not sold out."""
    onwards = np.cumsum(weights[..., ::-1], axis=2)[..., ::-1]
    launched = np.take_along_axis(onwards, launch[None], axis=2)
    if history.sold_out is None:
        return launched
    return launched - weights @ history.sold_out.T.astype(float)


def _dependable(sold: Floats, ends: Ints) -> Floats:
    """The lowest of the last three months' plain rates: large sales that recur are no freaks."""
    month = np.clip(ends // 3, 1, _MONTH)
    spans = [_span(len(sold), ends - (n + 1) * month, ends - n * month) for n in range(3)]
    lowest: Floats = (np.array(spans) @ sold).min(axis=0) / month[:, None]
    return lowest


def _span(days: int, starts: Ints, stops: Ints) -> Floats:
    day = np.arange(days)
    return ((day >= starts[:, None]) & (day < stops[:, None])).astype(float)
