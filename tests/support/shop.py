"""A small fixed shop, and ways to change it behind the bot's back.

Oat milk, butter and coffee beans are low; flour and tea are not.
"""

from contextlib import asynccontextmanager
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import count
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.contract import Harness, Sample
from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.accounts import remove_account, set_role
from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind
from okayed.adapters.targets.shop.listing import list_invoices, list_orders
from okayed.adapters.targets.shop.opening import as_target
from okayed.adapters.targets.shop.sample import count_stored_stock
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.files import Original
from tests.support.memory import DictMemory

__all__ = ["list_invoices", "list_orders", "remove_account", "set_role"]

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
        tables.items: [(sku, tables.key_of(sku), name, "") for sku, name, *_ in ITEMS],
        tables.stock: [(sku, "", on_hand, reserved) for sku, _, on_hand, reserved, *_ in ITEMS],
        tables.suppliers: [
            (name, tables.key_of(name), None, None) for name in (DAIRY, WHOLESALE, ROASTERS)
        ],
        tables.prices: [(sku, who, stored(cost), *terms) for who, sku, cost, *terms in PRICES],
        tables.purchases: [(bought, who, sku, 60, stored(cost)) for who, sku, cost, *_ in PRICES],
        tables.sales: [(day.isoformat(), sku, n, price, "", "") for sku, day, n, price in sold],
        tables.daily_sales: [(sku, day.toordinal(), n) for sku, day, n, _ in sold],
    }

    def fill(tx):
        for table, values in rows.items():
            named = [dict(zip(table.c.keys(), row, strict=False)) for row in values]
            tx.connection.execute(table.insert(), named)
        count_stored_stock(tx, shop.today())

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


async def set_stock(shop, sku, on_hand, warehouse=""):
    """Count an item now."""

    def enter(tx):
        day = writing.now(tx, shop.today())
        writing.enter(tx, "test", [Entry(sku, day, Kind.COUNT, warehouse, as_quantity(on_hand))])

    await shop.database.write(enter)


async def on_hand(shop, sku):
    total = sa.select(sa.func.sum(tables.stock.c.on_hand)).where(tables.stock.c.sku == sku)
    return (await select(shop, total))[0][0]


async def sell(shop, sku, quantity, day):
    """As an import of a day that had no sales would."""
    await execute(
        shop,
        tables.sales.insert().values(
            date=day.isoformat(), sku=sku, quantity=quantity, warehouse=""
        ),
        tables.daily_sales.insert().values(sku=sku, day=day.toordinal(), quantity=quantity),
    )
    await shop.database.write(partial(writing.follow_sales, last_day=day))


async def count_receipts(shop):
    return (await select(shop, sa.select(sa.func.count()).select_from(tables.receipts)))[0][0]


def order_of(quantity, sku="OAT", supplier=DAIRY):
    return {"supplier": supplier, "items": [{"sku": sku, "quantity": quantity}]}


def return_of(order, quantity, sku="OAT"):
    return {"order": order, "items": [{"sku": sku, "quantity": quantity}]}


def invoice_for(order=None, *, number="3411", quantity="48", amount="62.40", **changes):
    return {
        "supplier": DAIRY,
        "number": number,
        "issued_on": "2026-03-02",
        "lines": [{"description": "Oat 1l", "sku": "oat", "quantity": quantity, "amount": amount}],
        "tax": "10.00",
        "total": str(Decimal(amount) + 10),
        "order": order,
        **changes,
    }


class ShopHarness(Harness):
    """Drives a filled shop through its ports, with no gate."""

    allowed, denied, blind = "manager", "viewer", "clerk"

    def __init__(self, shop):
        super().__init__(as_target(shop))
        self.shop = shop
        self._serials = count(1)
        self.originals = []

    def file(self, content, name="export.csv", **options):
        """The arguments that import this file."""
        content = content.encode() if isinstance(content, str) else content
        self.originals.append(sent := Original(name, "text/csv", content))
        return {"digest": sent.digest, "name": name, "sent_on": self.shop.today(), **options}

    async def make(self, operation, arguments):
        return (await self.carry_out(operation, arguments)).document.number

    async def submitted(self, quantity=48, sku="OAT", supplier=DAIRY):
        order = await self.make("purchase_order", order_of(quantity, sku, supplier))
        return await self.make("submit_order", {"order": order})

    async def received(self, order, quantity=None, sku="OAT"):
        items = [{"sku": sku, "quantity": quantity}] if quantity else []
        receipt = await self.make("goods_receipt", {"order": order, "items": items})
        return await self.make("post_receipt", {"receipt": receipt})

    async def sample(self, operation):
        serial, nowhere = next(self._serials), {"order": "PO-9999"}
        match operation:
            case "purchase_order":
                raise_price = partial(set_price, self.shop, "OAT", serial + 2)
                return Sample(order_of(40), order_of(40, "NOPE"), raise_price)
            case "submit_order":
                before = await self.snapshot()
                order = await self.make("purchase_order", order_of(48))
                return Sample({"order": order}, nowhere, undone=before)
            case "close_order":
                order = await self.submitted()
                return Sample({"order": order}, nowhere, partial(self.received, order, 12))
            case "goods_receipt":
                return Sample({"order": await self.submitted()}, nowhere)
            case "post_receipt":
                order = await self.submitted()
                before = await self.snapshot()
                receipt = await self.make("goods_receipt", {"order": order})
                return Sample({"receipt": receipt}, {"receipt": "GR-9999"}, undone=before)
            case "supplier_invoice":
                order = await self.submitted()
                await self.received(order)
                rival = invoice_for(order, number=f"{serial}b")
                return Sample(
                    invoice_for(order, number=str(serial)),
                    invoice_for(total="1.00"),
                    partial(self.make, "supplier_invoice", rival),
                )
            case "add_supplier":
                return Sample({"name": f"Swift Couriers {serial}"}, {"name": DAIRY.lower()})
            case "stock_count":
                count = {"sku": "BUTTER", "quantity": 100 + serial}
                recount = partial(set_stock, self.shop, "BUTTER", 50 + serial)
                return Sample(count, count | {"quantity": 1.5}, recount)
            case "write_off":
                spoilt = {"sku": "FLOUR", "quantity": 2, "reason": "Damp"}
                raise_price = partial(set_price, self.shop, "FLOUR", serial + 2, WHOLESALE)
                return Sample(spoilt, spoilt | {"quantity": 9_999}, raise_price)
            case "supplier_return":
                order = await self.submitted()
                await self.received(order, 24)
                return Sample(
                    return_of(order, 6), return_of(order, 25), partial(self.received, order, 12)
                )
            case "import_file":
                header = "supplier,sku,unit_cost\n"
                good = self.file(f"{header}{ROASTERS},BEANS,9.{serial:03}0\nHill Farm,OAT,1.25\n")
                raise_price = partial(set_price, self.shop, "BEANS", serial + 20, ROASTERS)
                return Sample(good, self.file(f"{header}{DAIRY},OAT,dear\n"), raise_price)
            case "message_supplier":
                message = {"supplier": DAIRY, "text": "Where is our oat milk?"}
                return Sample(message, message | {"supplier": "Nobody"})

    @asynccontextmanager
    async def revoked(self):
        await set_role(self.shop, "manager", "viewer")
        yield
        await set_role(self.shop, "manager", "manager")

    async def snapshot(self):
        return await self.shop.database.read(
            lambda tx: [sorted(map(tuple, tx.rows(statement)), key=str) for statement in _STATE]
        )


_STATE = [
    sa.select(tables.suppliers).where(tables.suppliers.c.removed_on.is_(None)),
    sa.select(tables.stock),
    sa.select(tables.prices),
    *(
        sa.select(head, lines).join_from(head, lines).where(head.c.status != "cancelled")
        for head, lines in (
            (tables.orders, tables.order_lines),
            (tables.goods_receipts, tables.goods_receipt_lines),
            (tables.invoices, tables.invoice_lines),
        )
    ),
]
