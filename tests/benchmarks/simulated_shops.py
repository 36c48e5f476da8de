"""Invented shops for checking that the reorder policy is not fitted to one business.

python -m tests.benchmarks.simulated_shops KIND SEED > sales.csv
"""

import argparse
import csv
import sys
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

FIRST_DAY = date(2025, 1, 1)


@dataclass(frozen=True)
class Kind:
    customers: float
    """A day, for the middle item."""
    basket: float = 1.3
    """Pieces that the usual customer takes."""
    bulk: float = 0.2
    """How widely that varies: the deviation of its logarithm."""
    drift: float = 0.1
    """How far an item's popularity wanders over a few months, likewise."""
    promoted: float = 0.0
    """The share of weeks in which the middle item is on promotion."""
    season: float = 0.05


KINDS = {
    "steady": Kind(customers=3),
    "slow": Kind(customers=0.2),
    "promotions": Kind(customers=1.5, drift=0.2, promoted=0.1),
    "seasonal": Kind(customers=1, drift=0.6, season=0.5),
    "wholesale": Kind(customers=0.4, basket=8, bulk=1.0, drift=0.4, season=0.2),
}


def simulate(kind, seed, *, items=600, days=374):
    """Pieces asked for by item and day, and each item's price."""
    shop = KINDS[kind]
    random = np.random.RandomState(seed)
    day = np.arange(days)
    popularity = shop.customers * random.lognormal(0, 1, (items, 1))
    weekday = random.uniform(0.7, 1.3, 7)[day % 7]
    peak = random.uniform(0, 365) + random.normal(0, 45, (items, 1))
    season = np.exp(shop.season * np.cos(2 * np.pi * (day - peak) / 365))
    wander = np.exp(shop.drift * _wander(random, items, days))
    lift = _promotions(random, shop.promoted, items, days)
    customers = random.poisson(popularity * weekday * season * wander * lift)
    sale = np.repeat(np.arange(items * days), customers.ravel())
    taken = np.maximum(np.round(shop.basket * random.lognormal(0, shop.bulk, len(sale))), 1)
    demand = np.bincount(sale, taken, items * days).reshape(items, days)
    return demand, np.round(random.lognormal(1.2, 0.8, items), 2) + 0.1


def _wander(random, items, days, memory=0.99):
    path = random.normal(size=(items, days))
    for day in range(1, days):
        path[:, day] = memory * path[:, day - 1] + np.sqrt(1 - memory**2) * path[:, day]
    return path


def _promotions(random, share, items, days):
    weeks = days // 7 + 1
    promoted = random.rand(items, weeks) < share * random.uniform(0, 2, (items, 1))
    lift = 1 + random.lognormal(1.1, 0.5, (items, 1)) * random.lognormal(0, 0.4, (items, weeks))
    return np.repeat(np.where(promoted, lift, 1), 7, axis=1)[:, :days]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("seed", type=int)
    asked = parser.parse_args()
    demand, price = simulate(asked.kind, asked.seed)
    writer = csv.writer(sys.stdout)
    writer.writerow(["date", "sku", "quantity", "unit_price"])
    for item, day in zip(*np.nonzero(demand), strict=True):
        when = FIRST_DAY + timedelta(days=int(day))
        writer.writerow([when, f"S{item:04}", int(demand[item, day]), f"{price[item]:.2f}"])


if __name__ == "__main__":
    main()
