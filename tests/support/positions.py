"""Positions written as short stories, for testing reordering with no target."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from okayed.bot.buying.model.records import (
    DailySales,
    Item,
    Offer,
    OpenOrder,
    OrderLine,
    Stock,
    StockSnapshot,
)
from okayed.bot.buying.reorder.assessment import HISTORY_DAYS, Calibration, StoredSupply, assess
from okayed.bot.buying.reorder.orders import order_intents
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from tests.benchmarks.simulated_shops import simulate

TODAY = date(2026, 6, 15)
STOCK, COSTS = (Source(Account("shop", "viewer"), query=name) for name in ("stock", "costs"))


def offer(supplier="Northfield", cost="1.30", *, pack=1, least=0, lead=7, paid=()):
    return Offer("", supplier, cost and Decimal(cost), pack, least, lead, *paid)


@dataclass
class Goods:
    sku: str = "OAT"
    sales: list = field(default_factory=lambda: [2] * 60)
    """Each day's, the newest last."""
    on_hand: float | dict = 0
    """One figure, or one for each warehouse."""
    reserved: float = 0
    offers: list = field(default_factory=lambda: [offer()])
    unit: str = ""

    def stock(self):
        places = self.on_hand if isinstance(self.on_hand, dict) else {"": self.on_hand}
        return [
            Stock(self.sku, place, held, 0 if number else self.reserved)
            for number, (place, held) in enumerate(places.items())
        ]


def position(*goods, gap=0, orders=(), priced=True):
    """`gap` is how many days before today the sales end."""
    entries = [
        (row, ago + gap, sold)
        for row, item in enumerate(goods)
        for ago, sold in enumerate(reversed(item.sales))
        if sold and ago + gap < HISTORY_DAYS
    ]
    rows, ago, sold = np.array(entries, dtype=float).reshape(-1, 3).T
    days = max((len(item.sales) for item in goods), default=0)
    last = TODAY - timedelta(gap)
    hidden = {} if priced else {"unit_cost": None, "paid_mean": None, "paid_deviation": None}
    return StockSnapshot(
        as_of=TODAY,
        currency="GBP",
        items=[Item(item.sku, item.sku.title(), item.unit) for item in goods],
        stock=[stock for item in goods for stock in item.stock()],
        offers=[replace(o, sku=item.sku, **hidden) for item in goods for o in item.offers],
        open_orders=list(orders),
        sales=DailySales(rows.astype(np.int32), ago.astype(np.int32), sold),
        first_sale=last - timedelta(days - 1) if days else None,
        last_sale=last if days else None,
        priced=priced,
        stock_sources=(STOCK,),
        cost_sources=(COSTS,) if priced else (),
    )


def open_order(quantity, *, received=0, age=0, due_in=None, draft=False, closed=False):
    due = None if due_in is None else TODAY + timedelta(due_in)
    line = OrderLine("OAT", "Oat", quantity, received, Decimal("1.30"))
    return OpenOrder("PO-1", "Northfield", draft, TODAY - timedelta(age), due, (line,), closed)


def simulated_goods(kind, seed, *, items=80, days=HISTORY_DAYS):
    demand, price = simulate(kind, seed, items=items, days=days)
    random = np.random.RandomState(seed)
    return [
        Goods(
            f"S{row}",
            sales.tolist(),
            on_hand=int(sales.mean() * random.uniform(0, 60)),
            offers=[
                offer("Slow", f"{price[row]:.2f}", pack=6, lead=21),
                offer("Quick", f"{price[row] * random.uniform(0.9, 1.3):.2f}", lead=7),
            ],
        )
        for row, sales in enumerate(demand)
    ]


def assessed(*goods, known=None, calibration=None, **shop):
    return assess(position(*goods, **shop), known or StoredSupply(), calibration or Calibration())


def ordered(assessment):
    return {
        line["sku"]: line["quantity"]
        for intent in order_intents(assessment, "shop")
        for line in intent.arguments["items"]
    }


def only_order(*goods, **shop):
    (intent,) = order_intents(assessed(*goods, **shop), "shop")
    return intent
