"""The sweep's reorder policy, as a function of arrays for an outside replay to call.

The replay's `service` knob stands in for the safety stock that a sweep finds by its own replay.
As for its baselines, 1 means none, and less runs a very steady shop short on purpose, so that
methods can be compared at the same fill rate. A sweep always keeps some.
"""

from okayed.bot.buying.reorder.forecast import forecast
from okayed.bot.buying.reorder.history import HISTORY_DAYS, SalesHistory
from okayed.bot.buying.reorder.order_levels import adapt, batch, reorder_level, sample, shortfall


def policy(history, position, lead_time, service, unit_value):
    safety = service - 1
    sold = history[:, -HISTORY_DAYS:]
    items, stands_for = sample(sold.sum(axis=1) * unit_value, 300)
    shop = adapt(SalesHistory(sold[items]), unit_value[items], stands_for)
    expected = forecast(SalesHistory(sold), shop.agility).at(0)
    level = reorder_level(expected, lead_time, safety)
    return shortfall(position, level, batch(expected, unit_value, shop.turnover, safety))
