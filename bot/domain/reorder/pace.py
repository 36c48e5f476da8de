"""The plain sales rate that people are shown, which anyone can check by adding up."""

from dataclasses import dataclass

import numpy as np

from okayed.bot.domain.reorder.forecast import DEAD_DAYS, launches
from okayed.bot.domain.reorder.history import Floats, History, Ints

USUAL_DAYS = 30
RECENT_DAYS = 56


@dataclass(frozen=True)
class Pace:
    sold: Floats
    days: Ints
    """The last 30: fewer for a new item, and more for one that sold nothing in them."""
    sold_out_days: Ints
    """Of those days. They are left out of the rate."""
    recent: Floats
    """Each of the last days' sales, for sparklines and charts."""


def pace(history: History) -> Pace:
    count, recorded = history.sold.shape
    sells = history.sold.T > 0
    age = recorded - launches(sells, sells.sum(axis=0), np.array([recorded]))[0]
    sold, days, sold_out = np.zeros(count), np.zeros(count, np.int64), np.zeros(count, np.int64)
    for period in (USUAL_DAYS, DEAD_DAYS):
        silent = sold == 0
        sold[silent] = history.sold[silent, -period:].sum(axis=1)
        days[silent] = np.minimum(period, age[silent])
        if history.sold_out is not None:
            sold_out[silent] = history.sold_out[silent, -period:].sum(axis=1)
    return Pace(sold, days, sold_out, history.sold[:, -RECENT_DAYS:].copy())
