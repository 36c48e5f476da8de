"""A small fixed shop, and ways to change it behind the bot's back.

Oat milk, butter and coffee beans are low; flour and tea are not.
"""

from datetime import date, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.accounts import remove_account, set_role
from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.listing import list_orders
from okayed.bot.domain.clock import utc_now
from tests.support.memory import DictMemory

__all__ = ["list_orders", "remove_account", "set_role"]

DAIRY, WHOLESALE, ROASTERS = "Northfield Dairy", "Valley Wholesale", "Harbour Roasters"
ACCOUNTS = {"buyer": "buyer", "buyer2": "buyer", "manager": "manager", "accountant": "accountant"}
HISTORY_DAYS = 90
# SKU, name, on hand, reserved, selling price, and the daily sales, which repeat.
ITEMS = [
    ("OAT", "Oat milk", 14, 2, "2.10", [2, 1, 3, 2]),
    ("BUTTER", "Salted butter", 5, 0, "3.20", [1]),
    ("BEANS", "Coffee beans", 6, 0, "14.00", [3, 2, 4]),
    ("FLOUR", "Bread flour", 400, 0, "1.50", [2]),
    ("TEA", "Breakfast tea", 900, 10, "0.10", [5, 0]),
]
# Supplier, SKU, unit cost, pack size, minimum order and lead time.
PRICES = [
    (DAIRY, "OAT", "1.30", 12, 0, 7),
    (WHOLESALE, "OAT", "1.45", 6, 0, 7),
    (DAIRY, "BUTTER", "1.85", 10, 0, 7),
    (ROASTERS, "BEANS", "8.75", 1, 20, 5),
    (WHOLESALE, "FLOUR", "0.80", 1, 0, 3),
    (WHOLESALE, "TEA", "0.0425", 100, 0, 3),
]


def shop_context(folder, *, clock=utc_now, environ=None, name="shop", **table):
    """For `open_shop` and `open_target`."""
    table = {"currency": "GBP", **table}
    return TargetContext(name, table, folder, environ or {}, clock, ZoneInfo("UTC"), DictMemory)


async def fill_shop(shop, until: date | None = None):
    """Stock an empty shop, with sales up to and including `until`, which is today by default."""
    until = until or shop.today()
    stored = lambda text: to_stored(Decimal(text))  # noqa: E731
    sold = [
        (sku, until - timedelta(ago), pattern[ago % len(pattern)], stored(price))
        for sku, _, _, _, price, pattern in ITEMS
        for ago in range(HISTORY_DAYS)
        if pattern[ago % len(pattern)]
    ]
    bought = (until - timedelta(30)).isoformat()
    rows = {
        tables.accounts: ACCOUNTS.items(),
        tables.items: [(sku, tables.key_of(sku), name) for sku, name, *_ in ITEMS],
        tables.stock: [(sku, "", on_hand, reserved) for sku, _, on_hand, reserved, *_ in ITEMS],
        tables.suppliers: [(name, tables.key_of(name)) for name in (DAIRY, WHOLESALE, ROASTERS)],
        tables.prices: [(sku, who, stored(cost), *terms) for who, sku, cost, *terms in PRICES],
        tables.purchases: [(bought, who, sku, 60, stored(cost)) for who, sku, cost, *_ in PRICES],
        tables.sales: [(day.isoformat(), sku, n, price, "") for sku, day, n, price in sold],
        tables.daily_sales: [(sku, day.toordinal(), n) for sku, day, n, _ in sold],
    }

    def fill(tx):
        for table, values in rows.items():
            named = [dict(zip(table.c.keys(), row, strict=True)) for row in values]
            tx.connection.execute(table.insert(), named)

    await shop.database.write(fill)


async def execute(shop, *statements):
    def run(tx):
        for statement in statements:
            tx.connection.execute(sa.text(statement) if isinstance(statement, str) else statement)

    await shop.database.write(run)


async def select(shop, statement):
    return await shop.database.read(lambda tx: [tuple(r) for r in tx.connection.execute(statement)])


async def set_price(shop, sku, unit_cost, supplier=DAIRY):
    offer = (tables.prices.c.sku == sku) & (tables.prices.c.supplier == supplier)
    cost = to_stored(Decimal(unit_cost))
    await execute(shop, tables.prices.update().where(offer).values(unit_cost=cost))


async def set_stock(shop, sku, on_hand):
    await execute(
        shop, tables.stock.update().where(tables.stock.c.sku == sku).values(on_hand=on_hand)
    )


async def on_hand(shop, sku):
    total = sa.select(sa.func.sum(tables.stock.c.on_hand)).where(tables.stock.c.sku == sku)
    return (await select(shop, total))[0][0]


async def sell(shop, sku, quantity, day):
    """As an import of a day that had no sales would, leaving the stock as it is."""
    await execute(
        shop,
        tables.sales.insert().values(
            date=day.isoformat(), sku=sku, quantity=quantity, warehouse=""
        ),
        tables.daily_sales.insert().values(sku=sku, day=day.toordinal(), quantity=quantity),
    )


async def count_receipts(shop):
    return (await select(shop, sa.select(sa.func.count()).select_from(tables.receipts)))[0][0]
