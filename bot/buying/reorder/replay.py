"""Replaying past sales against a rule, to see what it would have held and served."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.reorder import order_levels
from okayed.bot.buying.reorder.forecast import forecast
from okayed.bot.buying.reorder.history import Floats, SalesHistory

WARM_UP_DAYS = 56
"""The first days of a history are not replayed. They give the first order its forecast."""
RUN_IN_DAYS = 28
"""The next days are replayed but not scored, so that opening stock does not flatter a rule."""

_REVIEW_DAYS = 3
"""Levels are worked out this often, and supply is checked against them daily."""

Rule = Callable[[int], tuple[Floats, Floats]]
"""Takes a review's number, and returns reorder levels and batches by setting and item."""


@dataclass(frozen=True)
class ReplayItems:
    """A sample of items to replay, each weighted by how many items it stands for."""

    history: SalesHistory
    lead_days: Floats
    unit_value: Floats
    stands_for: Floats

    @property
    def scored_days(self) -> int:
        return int(self.history.sold.shape[1]) - WARM_UP_DAYS - RUN_IN_DAYS


@dataclass(frozen=True)
class Frontier:
    """A rule's results, with an entry for each setting, from the least stock to the most."""

    settings: Floats
    fill_rate: Floats
    """The share of sales, by value, served from the shelf."""
    stock_value: Floats
    orders_per_item: Floats

    def at(self, fill_rate: float, figures: Floats) -> float:
        """Interpolate `figures`, one of these arrays, where the fill rate is first met.

        If every setting meets it or none does, return the figure at the nearer end.
        """
        met = np.flatnonzero(self.fill_rate >= fill_rate)
        if not len(met) or not met[0]:
            return float(figures[0 if len(met) else -1])
        around = slice(met[0] - 1, met[0] + 1)
        return float(np.interp(fill_rate, self.fill_rate[around], figures[around]))


def replay_policy(
    shop: ReplayItems, calibration: order_levels.Calibration, safeties: Floats
) -> Frontier:
    """Replay okayed's policy once for each safety setting."""
    ends = np.arange(WARM_UP_DAYS, shop.history.sold.shape[1], _REVIEW_DAYS) + 1
    forecasts = forecast(shop.history, calibration.agility, ends)
    safety = safeties[:, None]

    def rule(review: int) -> tuple[Floats, Floats]:
        expected = forecasts.at(review)
        level = order_levels.reorder_level(expected, shop.lead_days, safety)
        return level, order_levels.batch(expected, shop.unit_value, calibration.turnover, safety)

    return _replay(shop, rule, safeties)


def replay_min_max(shop: ReplayItems, spare_days: Floats) -> Frontier:
    """Replay a min/max rule once for each number of spare days.

    The minimum is set once from the warm-up's sales, and the maximum is 14 days' sales above it.
    """
    rate = shop.history.sold[:, :WARM_UP_DAYS].mean(axis=1)
    limits = rate * (shop.lead_days + spare_days[:, None]), rate * 14
    return _replay(shop, lambda _: limits, spare_days)


def _replay(shop: ReplayItems, rule: Rule, settings: Floats) -> Frontier:
    """Simulate each day: deliveries come, sales are served or lost, and then the rule orders."""
    demand = shop.history.sold.T[WARM_UP_DAYS:]
    worth = shop.unit_value * shop.stands_for
    waits = np.clip(shop.lead_days, 1, len(demand)).astype(np.int64)
    items = np.arange(len(waits))
    level, batch = rule(0)
    on_hand = np.ceil(level + batch / 2)
    supply = on_hand.copy()
    arrivals = np.zeros((waits.max() + 1, *on_hand.shape))
    served, held, orders = np.zeros((3, len(settings)))
    for day, asked in enumerate(demand):
        on_hand += arrivals[day % len(arrivals)]
        sold = np.minimum(on_hand, asked)
        on_hand -= sold
        supply -= sold
        if day % _REVIEW_DAYS == 0:
            level, batch = rule(day // _REVIEW_DAYS)
        ordered = order_levels.shortfall(supply, level, batch)
        supply += ordered
        arrivals[(day + waits) % len(arrivals), :, items] = ordered.T
        if day >= RUN_IN_DAYS:
            served += sold @ worth
            held += on_hand @ worth
            orders += np.sign(ordered) @ shop.stands_for
    wanted = demand[RUN_IN_DAYS:].sum(axis=0) @ worth
    fill_rate = np.minimum(served / wanted, 1)
    return Frontier(settings, fill_rate, held / shop.scored_days, orders / shop.stands_for.sum())
