"""The policy: the level at which an item is ordered, and how far above it an order goes."""

from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.reorder.forecast import Forecast, best_agility
from okayed.bot.buying.reorder.history import Floats, Ints, SalesHistory

USUAL_SAFETY = 3.0
_MOST_SAFETY_DAYS = 120
_MOST_COVER_DAYS = 150
_TURNOVER_DAYS = 90
_BATCH_DAYS = 12.5
_MOST_BATCH_DAYS = 120
_BATCH_RANGE = (0.44, 4.8)
"""An item's batch lasts from 5½ to 60 days, before the allowance for uneven sales."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """The policy's settings, fitted to one shop by a replay. The defaults serve until then."""

    safety: float = USUAL_SAFETY
    """How many measures of safety stock each item carries."""
    agility: float = 0.5
    """The weight, from 0 to 1, of the last few weeks' sales against the last few months'."""
    turnover: float = 0.0
    """What the typical item's daily sales cost. At 0 it is unknown: all batches last as long."""
    fill_rate: float = 0.95
    """The share of sales that the operator asked to serve from stock."""
    measured_fill_rate: float | None = None
    """What this safety stock served in the replay, or None if the history allowed no replay."""
    replayed_days: int = 0


def reorder_level(expected: Forecast, lead_days: Floats, safety: float | Floats) -> Floats:
    """Return the supply below which an item is ordered.

    That is its sales until a delivery comes, plus safety stock against a wrong rate and uneven
    days.
    """
    wrong_rate = expected.rate * (lead_days + 30) / 25
    uneven_days = expected.spread * np.sqrt(lead_days + 7) / 2
    # Stock kept for a rare seller waits longer for each sale that it saves.
    measure = (wrong_rate + uneven_days) * expected.frequency**0.2
    spare = np.minimum(safety * measure, _MOST_SAFETY_DAYS * expected.rate)
    # Whatever it once sold, nothing is ordered that has months of cover at its present pace.
    most = expected.plain_rate * (lead_days + _MOST_COVER_DAYS)
    # Rounded, so that the last bit of a float cannot decide an order.
    level = np.round(np.minimum(expected.rate * lead_days + spare, most), 6)
    # A dormant item is not topped up, but only a shelf with something on it can show a revival.
    return np.where(expected.dormant, np.minimum(level, 1), level)


def batch(
    expected: Forecast, unit_value: Floats, turnover: float, safety: float | Floats
) -> Floats:
    """Return how many pieces above the reorder level an order goes.

    Items that tie up much money come in short batches, and the rest in long ones.
    """
    own = expected.rate * unit_value
    relative = np.divide(turnover, own, out=np.ones_like(own), where=own * turnover > 0)
    days = _BATCH_DAYS * np.clip(np.sqrt(relative), *_BATCH_RANGE)
    pieces = expected.rate * days + expected.spread * (1.8 + safety / 5)
    bounded: Floats = np.minimum(pieces, _MOST_BATCH_DAYS * expected.rate)
    return bounded


def shortfall(supply: Floats, level: Floats, batch: Floats) -> Floats:
    """Return the whole pieces to order.

    That is none until supply is below the level, and then enough to reach a batch above it.
    """
    return np.where(supply < level, np.ceil(level + batch - supply - 1e-6), 0.0)


def sample(sales_value: Floats, most: int) -> tuple[Ints, Floats]:
    """Pick about `most` selling items, favouring big ones, with how many items each stands for.

    Each item draws the same number every day, so the sample changes only as the sales do.
    """
    size = np.maximum(sales_value, 0) ** 0.75
    chance = np.sign(size)
    if chance.sum() > most:
        chance = np.minimum(size * most / size.sum(), 1)
        # One item that dwarfs the rest would otherwise use up their share.
        rest = chance < 1
        chance[rest] = np.minimum(size[rest] * (most - (~rest).sum()) / size[rest].sum(), 1)
    lots = (np.arange(1, len(size) + 1) * (np.sqrt(5) - 1) / 2) % 1
    items = np.flatnonzero(lots < chance)
    return items, 1 / chance[items]


def adapt(history: SalesHistory, unit_value: Floats, stands_for: Floats) -> Calibration:
    """Fit the shop's agility and turnover to a sample of its items."""
    roots = np.sqrt(history.sold[:, -_TURNOVER_DAYS:].mean(axis=1) * unit_value)
    turnover = float(np.average(roots, weights=stands_for) ** 2)
    return Calibration(agility=best_agility(history), turnover=turnover)
