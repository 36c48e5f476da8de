"""The stock ledger's edges: dates, warehouses, channels, undoing and upgrading."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.listing import list_orders, list_stock
from okayed.adapters.targets.shop.migrations import v0001_first
from okayed.adapters.targets.shop.opening import open_shop, shop_schema
from okayed.bot.database.opening import connect
from okayed.bot.ports.write import Stale
from tests.support.importing import Importer
from tests.support.shop import ShopHarness, order_of, return_of, set_role, shop_context

SUNDAY, MONDAY, TUESDAY, WEDNESDAY = (date(2026, 3, day) for day in range(1, 5))
WEB = "Order Date,Item Code,Qty\n"


class Mugs(ShopHarness):
    """A shop with one item, on a clock that starts on Monday."""

    now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def __init__(self, shop: Shop, folder):
        super().__init__(shop)
        shop.clock, self.files = lambda: self.now, Importer(shop, folder)

    def wait(self, days=1):
        self.now += timedelta(days)

    async def counted(self, figure, **choices):
        return await self.files.load("items", stock_file(figure), **choices)

    async def sold(self, day, quantity, header="date,sku,quantity\n", **choices):
        return await self.files.load("sales", f"{header}{day},MUG,{quantity}\n", **choices)

    async def delivered(self, quantity):
        order = await self.make("purchase_order", order_of(quantity, "MUG", "Pottery"))
        return await self.received(await self.make("submit_order", {"order": order}))

    async def plan(self, number):
        return await self.target.reader("manager").plan_undo(number, None)

    async def undo(self, number):
        """Return the card's words."""
        intent = await self.plan(number)
        preview = await self.preview(intent.operation, intent.arguments)
        await self.carry_out(intent.operation, intent.arguments)
        return " ".join([preview.afterwards, *(line.text for line in preview.lines)])

    async def stock(self):
        held = {row["warehouse"]: row["on_hand"] for row in await list_stock(self.shop)}
        return held.get("", held)


def stock_file(figure):
    return f"sku,name,on_hand\nMUG,Mug,{figure}\n"


@pytest.fixture
async def mugs(tmp_path):
    """100 mugs, counted on Monday, which cost £2 each."""
    async with open_shop(shop_context(tmp_path)) as shop:
        mugs = Mugs(shop, tmp_path)
        await set_role(shop, "manager", "manager")
        await mugs.counted(100)
        await mugs.files.load("prices", "supplier,sku,unit_cost\nPottery,MUG,2\n")
        yield mugs


async def test_only_later_days_sales_lower_a_count_and_only_once(mugs):
    mugs.wait(2)
    for day, quantity in [(SUNDAY, 7), (MONDAY, 9), (TUESDAY, 30), (TUESDAY, 30)]:
        await mugs.sold(day, quantity)
    assert await mugs.stock() == 70

    await mugs.sold(TUESDAY, 20, allow_shrink=True)
    assert await mugs.stock() == 80
    assert "More was sold than was in stock of MUG" in (await mugs.sold(WEDNESDAY, 90)).notes[-1]


@pytest.mark.parametrize("sales_first", [True, False])
async def test_a_fresh_count_with_each_days_sales_is_the_stock(mugs, sales_first):
    mugs.wait()
    await mugs.delivered(50)
    for step in ("sales", "count") if sales_first else ("count", "sales"):
        await (mugs.sold(TUESDAY, 12) if step == "sales" else mugs.counted(138))

    assert await mugs.stock() == 138


async def test_an_undated_file_cannot_erase_a_delivery(mugs):
    mugs.wait()
    await mugs.delivered(500)
    await mugs.delivered(20)

    for stale in (100, 600):
        refusal = await mugs.files.refusal("items", stock_file(stale))
        assert f"MUG ({stale} in the file; 620 in stock, with 520 delivered)" in refusal
    await mugs.counted(90, as_of=str(MONDAY))
    assert await mugs.stock() == 610
    await mugs.counted(90, as_of="now")
    assert await mugs.stock() == 90


async def test_a_true_count_that_comes_before_its_sales_is_told_to_follow_them(mugs):
    mugs.wait()
    await mugs.delivered(10)

    assert "import those first" in await mugs.files.refusal("items", stock_file(102))


async def test_a_dated_file_again_leaves_what_was_posted_since(mugs):
    await mugs.counted(90, as_of=str(MONDAY))
    await mugs.delivered(50)
    await mugs.counted(90, as_of=str(MONDAY))

    assert await mugs.stock() == 140


async def test_a_later_count_stands_whatever_arrives_after_it(mugs):
    report = await mugs.files.load(
        "items", "sku,name,on_hand,reserved\nMUG,Mug,5,3\n", as_of=str(SUNDAY)
    )

    assert report.notes == ["A later count stands for 1 item: MUG."]
    assert await mugs.files.rows("stock") == [("MUG", "", 100, 0)]
    await mugs.counted(5, as_of=str(SUNDAY), warehouse="Leeds")
    assert await mugs.stock() == 100


@pytest.mark.parametrize(
    ("kind", "choices", "complaint"),
    [
        ("items", {"as_of": str(TUESDAY)}, "is in the future"),
        ("items", {"as_of": "yesterday"}, "is not a day"),
        ("items", {"channel": "web"}, "--channel is for sales"),
        ("sales", {"as_of": "now"}, "it is for items"),
    ],
)
async def test_a_wrong_option_changes_nothing(mugs, kind, choices, complaint):
    text = stock_file(1) if kind == "items" else f"date,sku,quantity\n{MONDAY},MUG,1\n"

    assert complaint in await mugs.files.refusal(kind, text, **choices)


async def test_a_files_difference_is_valued(mugs):
    await mugs.files.load("items", "sku,name,on_hand\nBOWL,Bowl,5\n")

    report = await mugs.files.load("items", stock_file(40) + "BOWL,Bowl,6\nJUG,Jug,9\n")

    assert report.difference.value.amount == Decimal(-120)
    assert report.notes == [
        "The count differs from the record for 2 items: £120.00 less, at cost. "
        "No cost is known for 1 of them."
    ]


async def test_a_sale_lowers_its_own_warehouse_or_else_the_fullest_first(mugs):
    await mugs.counted(60, warehouse="Leeds")
    await mugs.counted(40, warehouse="York")
    mugs.wait(2)

    await mugs.sold(TUESDAY, 5, warehouse="York")
    await mugs.sold(WEDNESDAY, 70)
    assert await mugs.stock() == {"Leeds": 0, "York": 25}

    await mugs.counted(3, warehouse="Leeds")
    assert await mugs.stock() == {"Leeds": 3, "York": 25}


async def test_an_earlier_count_that_names_warehouses_keeps_a_later_delivery(mugs):
    mugs.wait()
    receipt = await mugs.delivered(50)

    await mugs.counted(90, warehouse="Leeds", as_of=str(MONDAY))
    assert await mugs.stock() == {"Leeds": 140}
    await mugs.undo(receipt)
    assert await mugs.stock() == {"Leeds": 90}


async def test_a_delivery_counts_although_the_clock_was_put_back(mugs):
    mugs.wait(-1)
    await mugs.delivered(50)

    assert await mugs.stock() == 150


async def test_channels_add_up_and_another_layout_asks(mugs):
    mugs.wait()
    await mugs.sold(TUESDAY, 10)

    assert "--channel NAME" in await mugs.files.refusal("sales", f"{WEB}{TUESDAY},MUG,30\n")
    await mugs.sold(TUESDAY, 30, WEB, channel="Web")
    await mugs.sold(TUESDAY, 35, WEB, channel="web")
    await mugs.sold(TUESDAY, 11)
    assert await mugs.stock() == 54
    assert await mugs.files.rows("daily_sales") == [("MUG", TUESDAY.toordinal(), 46)]


async def test_naming_a_channel_late_or_forgetting_it_doubles_nothing(mugs):
    mugs.wait()
    await mugs.sold(TUESDAY, 10)
    await mugs.sold(TUESDAY, 10, channel="till")
    assert await mugs.stock() == 90

    again = f"date,sku,quantity\n{TUESDAY},MUG,10\n"
    assert "already stored under the channel 'till'" in await mugs.files.refusal("sales", again)
    await mugs.sold(TUESDAY, 10, channel="market")
    assert await mugs.stock() == 80


async def test_undoing_what_came_before_a_count_leaves_the_count(mugs):
    receipt = await mugs.delivered(50)
    spoilt = await mugs.make("write_off", {"sku": "MUG", "quantity": 4})
    first = await mugs.make("stock_count", {"sku": "MUG", "quantity": 145})
    last = await mugs.make("stock_count", {"sku": "MUG", "quantity": 140})

    assert "stays as last counted" in await mugs.undo(receipt)
    assert "stays at 140" in await mugs.undo(first)
    assert await mugs.stock() == 140
    assert "goes from 140 to 96" in await mugs.undo(last)
    assert "goes from 96 to 100" in await mugs.undo(spoilt)


async def test_a_count_that_waits_for_approval_keeps_its_day(mugs):
    waiting = await mugs.approved_change("stock_count", {"sku": "MUG", "quantity": 95})
    mugs.wait()
    await mugs.delivered(50)
    await mugs.sold(TUESDAY, 10)

    await mugs.writer.commit(waiting)

    assert await mugs.stock() == 135


async def test_a_delivery_on_the_day_of_a_waiting_count_flags_it(mugs):
    waiting = await mugs.approved_change("stock_count", {"sku": "MUG", "quantity": 95})
    await mugs.delivered(50)

    stale = await mugs.writer.commit(waiting)

    assert isinstance(stale, Stale)
    assert "some of the 50 delivered" in stale.current.flags[0]
    assert await mugs.stock() == 150


async def test_a_count_of_goods_on_a_draft_receipt_is_flagged(mugs):
    await mugs.make("goods_receipt", {"order": await mugs.submitted(50, "MUG", "Pottery")})

    preview = await mugs.preview("stock_count", {"sku": "MUG", "quantity": 149})

    assert "GR-0001 will add 50" in preview.flags[0]


async def test_a_return_and_its_replacement_are_undone_in_order_or_with_their_order(mugs):
    first = await mugs.delivered(50)
    sent = await mugs.make("supplier_return", return_of("PO-0001", 10, "MUG"))
    [order] = await list_orders(mugs.shop)
    assert (order["status"], order["lines"][0]["received"]) == ("submitted", 40)
    assert "RT-0001 returned some" in (await mugs.plan(first)).reason

    replacement = await mugs.received("PO-0001")
    assert f"Undo {replacement} first" in (await mugs.plan(sent)).reason
    assert "putting 10 mug back in stock" in await mugs.undo("PO-0001")
    assert await mugs.stock() == 100


async def test_fractions_stay_exact(mugs):
    await mugs.files.load("items", "sku,name,on_hand,unit\nTEA,Tea,0.6,kg\n")
    for _ in range(3):
        await mugs.make("write_off", {"sku": "TEA", "quantity": 0.2})

    assert ("TEA", "", 0, 0) in await mugs.files.rows("stock")


# 100 were counted. The first delivery was then counted over, and the second was not.
FIRST_FORMAT = """
CREATE TABLE alembic_version (version_num VARCHAR(32));
INSERT INTO alembic_version VALUES ('v0001_first');
INSERT INTO accounts VALUES ('manager', 'manager');
INSERT INTO items VALUES ('MUG', 'mug', 'Mug');
INSERT INTO stock VALUES ('MUG', '', 150, 0);
INSERT INTO suppliers VALUES ('Pottery', 'pottery');
INSERT INTO sales VALUES ('2026-03-01', 'MUG', 30, NULL, '');
INSERT INTO daily_sales VALUES ('MUG', 739676, 30);
INSERT INTO orders (id, number, status, created_by, date, supplier, total, submitted_on)
VALUES (1, 'PO-0001', 'received', 'manager', '2026-02-01', 'Pottery', 140000000, '2026-02-01');
INSERT INTO order_lines VALUES ('MUG', 1, 0, 70, 2000000, 70);
INSERT INTO goods_receipts VALUES
(1, 'GR-0001', 'posted', 'manager', '2026-02-10', 1, '', '2026-02-10'),
(2, 'GR-0002', 'posted', 'manager', '2026-02-20', 1, '', '2026-02-20');
INSERT INTO goods_receipt_lines VALUES (1, 'MUG', 20, '', 5), (2, 'MUG', 50, '', 100)
"""


async def test_an_upgraded_shop_keeps_its_stock_through_the_same_files_again(
    tmp_path, database_url
):
    def write(tx):
        if old.dialect == "postgresql":
            tx.connection.execute(sa.schema.CreateSchema(schema))
        v0001_first.upgrade(Operations(MigrationContext.configure(tx.connection)))
        for statement in FIRST_FORMAT.split(";"):
            tx.connection.exec_driver_sql(statement)

    schema = shop_schema("shop")
    old = connect(database_url, folder=tmp_path, schema=schema, key="url", environ={})
    await old.write_alone(write)
    await old.close()

    async with open_shop(shop_context(tmp_path, clock=lambda: Mugs.now, url=database_url)) as shop:
        mugs = Mugs(shop, tmp_path)
        await mugs.sold(SUNDAY, 30)
        await mugs.sold(MONDAY, 5)
        assert "with 50 delivered" in await mugs.files.refusal("items", stock_file(100))
        assert await mugs.stock() == 150

        mugs.wait()
        await mugs.sold(TUESDAY, 8)
        await mugs.undo("GR-0002")
        assert await mugs.stock() == 92
        await mugs.counted(60, as_of=str(SUNDAY))
        assert await mugs.stock() == 47
