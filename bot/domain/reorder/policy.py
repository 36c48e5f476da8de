"""The policy: from each item's history to the level at which it is ordered, and how much."""

from dataclasses import dataclass

import numpy as np

from okayed.bot.domain.reorder.history import Floats, History


@dataclass(frozen=True, slots=True)
class Calibration:
    """What a replay of one shop's history settled. The defaults serve until there is one."""

    safety: float = 1.0


@dataclass(frozen=True)
class Forecast:
    rate: Floats
    spread: Floats


def forecast(history: History, calibration: Calibration) -> Forecast:
    recent = history.sold[:, -60:]
    return Forecast(recent.mean(axis=1), recent.std(axis=1))


def reorder_level(expected: Forecast, lead_days: Floats, calibration: Calibration) -> Floats:
    safety = 7 * expected.rate + expected.spread * np.sqrt(lead_days)
    return expected.rate * lead_days + calibration.safety * safety


def batch(expected: Forecast, unit_value: Floats, calibration: Calibration) -> Floats:
    return 14 * expected.rate


def shortfall(supply: Floats, level: Floats, batch: Floats) -> Floats:
    """Whole pieces to order: none until supply is below the level, then up to a batch above it."""
    return np.where(supply < level, np.ceil(level + batch - supply), 0.0)
