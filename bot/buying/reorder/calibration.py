"""Fitting the policy to one shop by replaying that shop's own history."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from okayed.bot.buying.model.records import StockSnapshot
from okayed.bot.buying.reorder import order_levels, suppliers
from okayed.bot.buying.reorder.forecast_table import StoredSupply, by_sku
from okayed.bot.buying.reorder.history import Records, SalesHistory
from okayed.bot.buying.reorder.order_levels import Calibration
from okayed.bot.buying.reorder.replay import RUN_IN_DAYS, WARM_UP_DAYS, ReplayItems, replay_policy

SAFETIES = np.array([0.5, 1, 2, 3.5, 5.5, 8, 11, 15, 20, 26])
"""The safety settings that a replay tries.

The least leaves room for a late delivery. Past the most, stock buys next to no sales.
"""
LEAST_DAYS = WARM_UP_DAYS + RUN_IN_DAYS + 28
_SAMPLE = 500
_ESTABLISHED = 3
"""An item is replayed only if it sold on this many days of the warm-up.

No rule could have stocked an item before it first sold.
"""
_TRUSTED_SALES = 500
"""A replay is trusted once it has this many selling days, added up over all items.

With fewer, it measures mostly luck.
"""


def calibrate(snapshot: StockSnapshot, stored: StoredSupply, *, fill_rate: float) -> Calibration:
    """Find the least safety stock that would have served `fill_rate` of this shop's sales."""
    shop = replayable(snapshot, stored, most=_SAMPLE)
    if shop is None or np.count_nonzero(shop.history.sold[:, -shop.scored_days :]) < _TRUSTED_SALES:
        caution = NormalDist().inv_cdf(fill_rate) / NormalDist().inv_cdf(0.95)
        safety = max(round(order_levels.USUAL_SAFETY * caution, 2), SAFETIES.item(0))
        return Calibration(safety=safety, fill_rate=fill_rate)
    adapted = order_levels.adapt(shop.history, shop.unit_value, shop.stands_for)
    frontier = replay_policy(shop, adapted, SAFETIES)
    return replace(
        adapted,
        safety=round(frontier.at(fill_rate, frontier.settings), 2),
        turnover=adapted.turnover if snapshot.priced else 0.0,
        fill_rate=fill_rate,
        measured_fill_rate=round(frontier.at(fill_rate, frontier.fill_rate), 4),
        replayed_days=shop.scored_days,
    )


def replayable(snapshot: StockSnapshot, stored: StoredSupply, *, most: int) -> ReplayItems | None:
    """Return a sample of about `most` established items, or None if there is nothing to score."""
    records = Records(snapshot, stored.sold_out)
    if records.days < LEAST_DAYS:
        return None
    offers = by_sku(snapshot.offers)
    cheapest = [suppliers.cheapest(offers.get(item.sku, ())) for item in snapshot.items]
    costs = [suppliers.unit_value(offer) for offer in cheapest]
    value = np.array(costs) if snapshot.priced else np.zeros(len(costs))
    # An unknown cost only weighs an item in the replay. Nothing is ever ordered at this figure.
    value[value <= 0] = np.median(value[value > 0]) if (value > 0).any() else 1
    sold = np.bincount(snapshot.sales.item, snapshot.sales.quantity, len(value))
    items, stands_for = order_levels.sample(np.nan_to_num(sold, posinf=0, neginf=0) * value, most)
    history = records.of(items)
    keep = np.count_nonzero(history.sold[:, :WARM_UP_DAYS], axis=1) >= _ESTABLISHED
    if not history.sold[keep, WARM_UP_DAYS + RUN_IN_DAYS :].any():
        return None
    sold_out = None if history.sold_out is None else history.sold_out[keep]
    return ReplayItems(
        SalesHistory(np.asfortranarray(history.sold[keep]), sold_out),
        lead_days=np.array([suppliers.lead_days(cheapest[row]) for row in items[keep]], float),
        unit_value=value[items[keep]],
        stands_for=stands_for[keep],
    )
