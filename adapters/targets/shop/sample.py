"""The demo's invented café and grocer: the same year of trade every time, ending yesterday."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.buying.model.records import round_up_to_packs
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx

Row = dict[str, Any]

_SEED = 7
_DAYS = 364
_DAYS_BETWEEN_DELIVERIES = 28
_WEEK = (0.8, 0.8, 0.9, 0.95, 1.1, 1.45, 1.0)
"""Trade on each weekday from Monday, as a share of an average day's."""


@dataclass(frozen=True)
class _Product:
    sku: str
    name: str
    daily: float
    pence: int
    pack: int
    min_order: int = 1
    on_hand: int | None = None
    """Given for what is low, or soon will be. The rest have weeks of cover."""
    reserved: int = 0


# The minimum orders keep each of the first digest's totals on its own side of the demo's rule
# and promotion, whatever the reorder policy suggests.
_RANGE = {
    "Northfield Dairy": (
        _Product("OAT-1L", "Oat milk", 2.1, 130, 12, 48, on_hand=14, reserved=2),
        _Product("SOY-1L", "Soya milk", 0.9, 115, 12),
        _Product("ALM-1L", "Almond milk", 0.7, 145, 12, on_hand=16),
        _Product("BUT-250", "Salted butter 250 g", 1.6, 185, 20),
        _Product("CHE-200", "Mature cheddar 200 g", 1.3, 240, 12),
        _Product("HAL-225", "Halloumi 225 g", 0.8, 210, 10),
    ),
    "Harbour Roasters": (
        _Product("ESP-1K", "Espresso beans 1 kg", 1.9, 1450, 6, 36, on_hand=17),
        _Product("DEC-1K", "Decaf beans 1 kg", 0.5, 1580, 6, 12, on_hand=2),
        _Product("ETH-250", "Ethiopian filter coffee 250 g", 1.1, 520, 12),
        _Product("COL-250", "Colombian filter coffee 250 g", 0.9, 470, 12),
        _Product("COC-500", "Drinking chocolate 500 g", 0.5, 430, 6),
    ),
    "Millrace Wholefoods": (
        _Product("GRA-500", "Maple granola 500 g", 1.4, 235, 8, 24, on_hand=6),
        _Product("HON-340", "Wildflower honey 340 g", 0.7, 360, 6, 12, on_hand=3),
        _Product("POR-1K", "Porridge oats 1 kg", 1.2, 140, 10),
        _Product("FLO-15", "Strong white flour 1.5 kg", 1.5, 125, 5),
        _Product("PEA-280", "Peanut butter 280 g", 0.9, 195, 6),
        _Product("JAM-340", "Raspberry jam 340 g", 0.8, 205, 6),
        _Product("MAR-340", "Seville marmalade 340 g", 0.5, 195, 6),
        _Product("OIL-500", "Olive oil 500 ml", 0.8, 560, 6),
        _Product("PAS-500", "Rigatoni 500 g", 1.7, 110, 12),
        _Product("TOM-400", "Plum tomatoes 400 g", 2.8, 62, 24),
        _Product("CHI-400", "Chickpeas 400 g", 1.9, 55, 24),
        _Product("CHO-90", "Dark chocolate 90 g", 2.6, 145, 15),
        _Product("SHO-160", "Shortbread 160 g", 1.5, 150, 12),
        _Product("CRI-40", "Sea salt crisps 40 g", 5.2, 42, 24),
    ),
    "Orchard Lane Drinks": (
        _Product("APP-750", "Cloudy apple juice 750 ml", 1.8, 170, 12),
        _Product("GIN-330", "Ginger beer 330 ml", 3.4, 78, 24, on_hand=42),
        _Product("LEM-330", "Lemonade 330 ml", 2.9, 74, 24),
        _Product("SPA-500", "Sparkling water 500 ml", 4.1, 38, 24),
        _Product("ELD-500", "Elderflower cordial 500 ml", 0.5, 230, 6),
        _Product("TEA-80", "Breakfast tea, 80 bags", 1.2, 215, 6),
        _Product("EAR-40", "Earl Grey tea, 40 bags", 0.6, 180, 6),
    ),
    "Paper & Twine": (
        _Product("CAN-12", "Birthday candles", 0.4, 55, 12),
        _Product("TOT-1", "Canvas tote bag", 0.4, 260, 10),
        _Product("FIL-100", "Coffee filter papers", 0.5, 190, 10),
        _Product("CUP-12", "Reusable cup", 0.3, 480, 6),
    ),
}
_LEAD_DAYS = {
    "Northfield Dairy": 7,
    "Harbour Roasters": 10,
    "Millrace Wholefoods": 5,
    "Orchard Lane Drinks": 4,
    "Paper & Twine": 6,
    "County Cash & Carry": 6,
}
_DEARER_SUPPLIER = "County Cash & Carry"
_ALSO_SOLD_THERE = ("OAT-1L", "SOY-1L", "BUT-250", "TOM-400", "CRI-40", "SPA-500", "TEA-80")


async def stock_sample(shop: Shop) -> None:
    """Fill a new shop."""
    today = shop.today()

    def fill(tx: Tx) -> None:
        suppliers = [{"name": name, "key": tables.key_of(name)} for name in _LEAD_DAYS]
        tx.run_many(insert_into(tables.suppliers, omit=tables.SUPPLIER_DETAILS), suppliers)
        chance = random.Random(_SEED)
        for supplier, products in _RANGE.items():
            for product in products:
                for table, rows in _records(product, supplier, today, chance).items():
                    tx.run_many(insert_into(table, omit=tables.SALE_DETAILS.values()), rows)
        count_stored_stock(tx, today)

    await shop.database.write_alone(fill)


def count_stored_stock(tx: Tx, day: date) -> None:
    """Enter in the ledger, as a count on this day, figures that were put straight into `stock`."""
    rows = tx.connection.execute(tables.stock.select())
    entries = [Entry(sku, day, Kind.COUNT, place, as_quantity(n)) for sku, place, n, _ in rows]
    writing.enter(tx, "opening", entries)


async def reserve_the_candles(shop: Shop) -> None:
    """A customer wants them all, which leaves the next sweep one small order to propose."""
    stock = tables.stock
    reserve = sa.update(stock).where(stock.c.sku == "CAN-12").values(reserved=stock.c.on_hand)
    await shop.database.write(lambda tx: tx.run(reserve))


def _records(
    product: _Product, supplier: str, today: date, chance: random.Random
) -> dict[sa.Table, list[Row]]:
    sku = product.sku
    days = [today - timedelta(days=ago) for ago in range(_DAYS, 0, -1)]
    sold = {day: _sold_on(day, product, chance) for day in days}
    plenty = round(product.daily * chance.uniform(55, 75))
    stock = {"on_hand": product.on_hand or plenty, "reserved": product.reserved, "warehouse": ""}
    sale = {"sku": sku, "unit_price": _stored(round(product.pence * 1.7, -1) - 5), "warehouse": ""}
    sale["channel"] = ""
    return {
        tables.items: [{"sku": sku, "key": tables.key_of(sku), "name": product.name, "unit": ""}],
        tables.stock: [{"sku": sku, **stock}],
        tables.prices: list(_offers(product, supplier)),
        tables.purchases: list(_purchases(product, supplier, sold)),
        tables.sales: [
            {**sale, "date": d.isoformat(), "quantity": n} for d, n in sold.items() if n
        ],
        tables.daily_sales: [
            {"sku": sku, "day": d.toordinal(), "quantity": n} for d, n in sold.items() if n
        ],
    }


def _sold_on(day: date, product: _Product, chance: random.Random) -> int:
    """Weekends are busy, and summer is a little busier than winter."""
    season = 1 - 0.1 * math.cos(math.tau * day.timetuple().tm_yday / 365)
    expected = product.daily * _WEEK[day.weekday()] * season
    customers = 20
    return sum(chance.random() < expected / customers for _ in range(customers))


def _offers(product: _Product, supplier: str) -> Iterator[Row]:
    pence = {supplier: product.pence}
    if product.sku in _ALSO_SOLD_THERE:
        pence[_DEARER_SUPPLIER] = round(product.pence * 1.2)
    for name, cost in pence.items():
        yield {
            "sku": product.sku,
            "supplier": name,
            "unit_cost": _stored(cost),
            "pack_size": product.pack,
            "min_order": product.min_order,
            "lead_time_days": _LEAD_DAYS[name],
        }


def _purchases(product: _Product, supplier: str, sold: dict[date, int]) -> Iterator[Row]:
    """Each delivery covers the weeks up to the next. Costs crept up over the year."""
    days, quantities = list(sold), list(sold.values())
    left = 0
    for start in range(0, _DAYS, _DAYS_BETWEEN_DELIVERIES):
        left -= sum(quantities[start : start + _DAYS_BETWEEN_DELIVERIES])
        if left < 0:
            bought = int(
                round_up_to_packs(-left, pack_size=product.pack, min_order=product.min_order)
            )
            left += bought
            yield {
                "date": days[start].isoformat(),
                "supplier": supplier,
                "sku": product.sku,
                "quantity": bought,
                "unit_cost": _stored(product.pence * (0.97 + 0.03 * start / _DAYS)),
            }


def _stored(pence: float) -> int:
    return to_stored(Decimal(round(pence)) / 100)
