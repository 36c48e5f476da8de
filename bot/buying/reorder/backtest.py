"""Comparing the policy with a min/max rule, by replaying both on one shop's history."""

from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.model.records import StockSnapshot
from okayed.bot.buying.reorder.calibration import SAFETIES, calibrate, replayable
from okayed.bot.buying.reorder.forecast_table import StoredSupply
from okayed.bot.buying.reorder.order_levels import Calibration
from okayed.bot.buying.reorder.replay import Frontier, replay_min_max, replay_policy
from okayed.bot.domain.cards import Chart, Series

_SAMPLE = 4_000
_SPARE_DAYS = np.array([0, *np.geomspace(1, 1_000, 22)])
_USUAL_FILL_RATES = (0.8, 0.9, 0.95, 0.98)


@dataclass(frozen=True, slots=True)
class Need:
    """What a rule held, on average, to serve at least some share of sales."""

    stock: float
    orders_per_item: float


@dataclass(frozen=True)
class Backtest:
    """How much stock the policy and a min/max rule each needed over the same history."""

    items: int
    days: int
    currency: str | None
    """The currency in which stock is valued at cost. With no costs it is None: pieces count."""
    calibration: Calibration
    """The calibration that a sweep would find, which comes from a smaller sample."""
    policy: Frontier
    min_max: Frontier

    @property
    def served(self) -> float:
        """The share of sales served with the safety stock that a sweep would use."""
        return float(
            np.interp(self.calibration.safety, self.policy.settings, self.policy.fill_rate)
        )

    def rows(self) -> list[tuple[float, Need | None, Need | None]]:
        """Return fill rates, each with what the policy and min/max need to reach it.

        A need is None where that rule cannot reach the rate.
        """
        rates = sorted({*_USUAL_FILL_RATES, self.calibration.fill_rate})
        return [(rate, _need(self.policy, rate), _need(self.min_max, rate)) for rate in rates]

    def chart(self) -> Chart:
        percents = range(80, 100)

        def held(frontier: Frontier) -> tuple[float | None, ...]:
            needs = (_need(frontier, percent / 100) for percent in percents)
            return tuple(round(need.stock) if need else None for need in needs)

        return Chart(
            f"Stock held ({self.currency or 'pieces'}) against the share of sales served",
            tuple(f"{percent}%" for percent in percents),
            (Series("Min/max", held(self.min_max), "dashed"), Series("okayed", held(self.policy))),
        )


def backtest(snapshot: StockSnapshot, stored: StoredSupply, *, fill_rate: float) -> Backtest | None:
    """Replay both rules, or return None if the history is too short or too empty."""
    if (shop := replayable(snapshot, stored, most=_SAMPLE)) is None:
        return None
    calibration = calibrate(snapshot, stored, fill_rate=fill_rate)
    priced = snapshot.priced and any(offer.unit_cost for offer in snapshot.offers)
    return Backtest(
        items=round(shop.stands_for.sum()),
        days=shop.scored_days,
        currency=snapshot.currency if priced else None,
        calibration=calibration,
        policy=replay_policy(shop, calibration, np.union1d(SAFETIES, [calibration.safety])),
        min_max=replay_min_max(shop, _SPARE_DAYS),
    )


def _need(frontier: Frontier, fill_rate: float) -> Need | None:
    if frontier.fill_rate.max() < fill_rate:
        return None
    return Need(
        frontier.at(fill_rate, frontier.stock_value),
        frontier.at(fill_rate, frontier.orders_per_item),
    )
