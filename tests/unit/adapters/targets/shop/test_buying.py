"""The reads on which reordering and invoice capture rest."""

from datetime import date, timedelta
from decimal import Decimal

from okayed.bot.buying.model.records import Offer, OpenOrder, OrderLine, Stock
from tests.support.shop import DAIRY, execute, invoice_for, order_of, sell

TODAY = date(2026, 3, 2)


async def test_the_position_holds_stock_terms_supply_and_daily_sales(either):
    buying = either.target.buying("viewer")
    order = await either.submitted()
    await either.received(order, 12)
    await sell(either.shop, "OAT", -5, TODAY + timedelta(1))
    await sell(either.shop, "OAT", 9, TODAY + timedelta(2))
    await execute(
        either.shop, f"INSERT INTO purchases VALUES ('2026-01-05', '{DAIRY}', 'OAT', 12, 1100000)"
    )

    position = await buying.position(as_of=TODAY + timedelta(1), days=3, skus=["oat", "none"])

    sales = position.sales
    assert sorted(zip(sales.days_ago, sales.quantity, strict=True)) == [(0, -5), (1, 2), (2, 1)]
    assert position.stock == [Stock("OAT", "", 14 + 12 + 5 - 9, 2)]
    assert position.offers[0] == Offer("OAT", DAIRY, Decimal("1.30"), 12, 0, 7, 2, 1.2, 0.1)
    line = OrderLine("OAT", "Oat milk", 48, 12, Decimal("1.30"), due_on=date(2026, 3, 9))
    due = TODAY + timedelta(7)
    placed = OpenOrder(order, DAIRY, False, TODAY, due, (line,), takes_excess=True)
    assert position.open_orders == [placed]
    assert (position.first_sale, position.last_sale) == (date(2025, 12, 3), date(2026, 3, 3))

    whole = await buying.position(as_of=TODAY, days=1)
    sold = zip(whole.sales.item, whole.sales.quantity, strict=True)
    expected = {"OAT": 2, "BUTTER": 1, "BEANS": 3, "FLOUR": 2, "TEA": 5}
    assert {whole.items[item].sku: quantity for item, quantity in sold} == expected
    early = await buying.position(as_of=date(2000, 1, 1), days=30)
    assert (len(early.sales.item), early.last_sale) == (0, None)


async def test_items_are_found_by_sku_then_whole_name_then_words(either):
    await execute(
        either.shop,
        "INSERT INTO items (sku, key, name) VALUES ('OAT2', 'oat2', 'Barista oat milk')",
    )
    buying = either.target.buying("clerk")

    for text, skus in {
        " oat ": ["OAT"],
        "OAT MILK": ["OAT"],
        "milk oat": ["OAT", "OAT2"],
        "%": [],
        "": [],
    }.items():
        assert [item.sku for item in await buying.find_items(text)] == skus
    directory = await buying.directory()
    assert (len(directory.items), len(directory.suppliers)) == (6, 3)


async def test_an_order_is_open_until_its_goods_and_invoices_have_come(desk):
    buying = desk.target.buying("accountant")
    await desk.make("cancel_order", {"order": await desk.make("purchase_order", order_of(12))})
    await desk.make("close_order", {"order": await desk.submitted()})
    order = await desk.submitted()
    await desk.received(order)
    await desk.make("supplier_invoice", invoice_for(order, quantity="24", amount="31.20"))

    (waiting,) = (await buying.dealings("northfield dairy")).open_orders
    assert (waiting.number, waiting.closed, waiting.lines[0].invoiced) == (order, True, 24)

    await desk.make(
        "supplier_invoice", invoice_for(order, number="9", quantity="24", amount="31.20")
    )
    dealings = await buying.dealings(DAIRY)
    assert dealings.open_orders == []
    assert [(bill.number, str(bill.total)) for bill in dealings.invoices] == [
        ("3411", "£41.20"),
        ("9", "£41.20"),
    ]
