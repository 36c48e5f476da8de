"""An owner's questions about orders, bills and customers, against figures worked out by hand."""

from datetime import date
from decimal import Decimal

import pytest

from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.reports.finding import Reports, runnable
from okayed.bot.flows.reports.running import find_report, run_report
from okayed.bot.flows.selecting import schemas_of, select_as, try_out
from tests.support.cli import CommandLine
from tests.support.shop import DAIRY, ROASTERS, WHOLESALE, ShopHarness, invoice_for, order_of

pytestmark = pytest.mark.parametrize("setting", ["slack-http"])
VIEWER = [Account("shop", "viewer")]


async def report(world, name):
    [one] = await run_report(world.bot, VIEWER, await find_report(world.bot, VIEWER, name))
    return list(one.result.rows)


async def select(world, query):
    return list((await select_as(world.bot, VIEWER, query)).rows)


@pytest.mark.settings(audited=False)  # The harness writes with no gate.
async def test_what_is_on_order_late_unbilled_and_owed(world):
    shop = ShopHarness(world.shop)
    # Placed on 6 January. Oat milk takes 7 days at 1.30, beans 5 at 8.75, and flour 3 at 0.80.
    oats, beans = await shop.submitted(48), await shop.submitted(20, "BEANS", ROASTERS)
    flour = await shop.make("purchase_order", order_of(10, "FLOUR", WHOLESALE))
    world.clock.advance(days=9)
    await shop.received(oats, 36)
    await shop.received(beans)
    bill = invoice_for(oats, quantity="24", amount="31.20", issued_on="2027-01-08")
    number = await shop.make("supplier_invoice", bill | {"due_on": "2027-01-12"})
    placed, billed, due = (date(2027, 1, day) for day in (6, 8, 12))
    total = Decimal("41.20")

    assert await report(world, "open-orders") == [
        (oats, DAIRY, "submitted", placed, Decimal("62.40"), Decimal("15.60")),
        (flour, WHOLESALE, "draft", placed, 8, 8),
    ]
    assert await report(world, "late") == [
        (oats, DAIRY, "OAT", "Oat milk", 12, date(2027, 1, 13), 2)
    ]
    assert await report(world, "received-not-billed") == [
        (oats, DAIRY, "OAT", "Oat milk", 12, Decimal("1.30"), Decimal("15.60")),
        (beans, ROASTERS, "BEANS", "Coffee beans", 20, Decimal("8.75"), 175),
    ]
    assert await report(world, "bills-due") == [(DAIRY, "3411", due, 3, total, number)]
    assert await report(world, "bills") == [
        (DAIRY, "3411", billed, due, Decimal("31.20"), 10, total, total, number)
    ]
    # Each item was also bought once, 60 at a time, from each supplier of it.
    assert await report(world, "spend") == [
        (ROASTERS, 80 * Decimal("8.75")),
        (DAIRY, 96 * Decimal("1.30") + 60 * Decimal("1.85")),
        (WHOLESALE, 60 * Decimal("2.2925")),
    ]
    on_order = """
        SELECT o.supplier, sum((l.quantity - l.received) * l.unit_cost)
        FROM orders o JOIN order_lines l ON l."order" = o.number
        WHERE o.status = 'submitted' GROUP BY 1"""
    assert await select(world, on_order) == [(DAIRY, Decimal("15.60"))]
    worst_for_lateness = """
        SELECT o.supplier, avg(r.date - o.placed_on - o.lead_time_days)
        FROM orders o JOIN goods_receipts r ON r."order" = o.number
        WHERE r.status = 'posted' GROUP BY 1 ORDER BY 2 DESC"""
    assert await select(world, worst_for_lateness) == [(ROASTERS, 4), (DAIRY, 2)]


@pytest.mark.settings(audited=False)
async def test_neither_a_credit_nor_a_bill_with_no_due_date_is_overdue(world):
    shop = ShopHarness(world.shop)
    await shop.make("supplier_invoice", invoice_for())
    await shop.make("supplier_invoice", invoice_for(number="C1", amount="-62.40"))

    assert [row[3] for row in await report(world, "bills-due")] == [None, None]


async def test_customers_lost(world, tmp_path):
    (sales := tmp_path / "sales.csv").write_text(
        "date,sku,quantity,price,customer\n2026-03-02,OAT,5,2.10,Gone Ltd\n"
        "2026-03-03,OAT,2,2.10,Loyal Ltd\n2026-12-20,TEA,9,0.10,Loyal Ltd\n"
    )
    await CommandLine(world.site.config)("shop", "import", "sales", sales, "--channel", "trade")

    lost = """
        SELECT customer, sum(amount) FROM sales WHERE customer <> ''
        GROUP BY 1 HAVING max(date) < current_date - 90"""
    assert await select(world, lost) == [("Gone Ltd", Decimal("10.50"))]


async def test_a_clerk_is_offered_exactly_the_ready_reports_that_read_no_cost(world):
    clerk = [Account("shop", "clerk")]
    offered, schemas = await runnable(world.bot, clerk), await schemas_of(world.bot, clerk)

    for name, ready in Reports.of(world.bot, clerk).by_name.items():
        if query := ready.query.replace("{day}", "current_date"):
            refused = isinstance(await try_out(world.bot, query, schemas), Refusal)
            assert refused is (name not in offered), name
            assert "cost" in ready.note.lower()
