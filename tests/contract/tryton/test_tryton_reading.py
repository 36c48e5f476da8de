"""What each account reads in a real Tryton, and who may be shown it."""

from okayed.bot.buying.model.records import Item, Offer, Stock
from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.plans import Plan
from okayed.bot.domain.refusals import Cause
from tests.support.selects import Asker, open_engine
from tests.support.tryton import PURCHASE, bill_of, open_tryton, order_of
from tests.support.tryton_server import ON_ONE_SERVER, line_to

pytestmark = ON_ONE_SERVER


def plan(table, column, value, **more):
    filters = [{"column": column, "value": value}]
    return Plan.model_validate({"table": table, "filters": filters, **more})


async def position(harness, login, *skus):
    buying = harness.target.buying(login)
    return await buying.position(as_of=utc_now().date(), days=30, skus=skus or None)


async def test_only_what_reached_a_customer_is_demand(harness, office):
    goods, viewer = await office.goods(), harness.target.reader("viewer")
    await office.take_in(goods, 44, "supplier", ago=40)
    await office.sell(goods, 30, ago=9)
    await office.take_in(goods, 6, "customer", ago=2)
    await office.sell(goods, 50, steps="wait cancel")
    await office.sell(goods, 18, steps="wait")

    found = await position(harness, "viewer", goods.sku.lower())

    assert sorted(zip(found.sales.days_ago, found.sales.quantity, strict=True)) == [
        (2, -6),
        (9, 30),
    ]
    assert found.stock == [Stock(goods.sku, "Warehouse", 20, 18)]
    totals = [{"function": "sum", "column": name} for name in ("quantity", "revenue")]
    sold = await viewer.read(plan("sales", "sku", goods.sku.lower(), aggregates=totals))
    assert sold.rows == (("24", "96.00"),)


async def test_a_select_joins_tables_with_the_askers_rights(harness, office):
    goods = await office.goods()
    await office.take_in(goods, 44, "supplier", ago=40)
    await office.sell(goods, 30, ago=9)
    await office.take_in(goods, 6, "customer", ago=2)
    margin = f"""
        SELECT sum(revenue - quantity * unit_cost) FROM sales JOIN prices USING (sku)
        WHERE sku = '{goods.sku}' AND date > '2020-01-01'
    """

    async with open_engine() as engine:
        viewer, clerk = harness.target.reader("viewer"), harness.target.reader("clerk")
        result = await Asker(engine, viewer).result(margin)

        assert result.rows == ((36,),)
        assert await viewer.may_see(result.sources) and not await clerk.may_see(result.sources)
        assert "36" not in await Asker(engine, clerk).refusal(margin)


async def test_offers_are_by_the_piece_and_drafts_count_as_supply(harness, office):
    goods, crated = await office.goods(least=2), await office.goods(unit="crate")
    confirmed = await harness.order(goods, 24, confirmed=True)
    draft = await harness.order(goods)

    found = await position(harness, "viewer", goods.sku, crated.sku)

    assert found.offers == [
        Offer(goods.sku, goods.supplier, 2.5, 12, 24, 7, 1, 2.5, 0),
        Offer(crated.sku, crated.supplier, None, None, 0, 7),
    ]
    assert [
        (o.number, o.draft, o.lines[0].quantity, o.lines[0].invoiced) for o in found.open_orders
    ] == [
        (confirmed, False, 24, 0),
        (draft, True, 48, 0),
    ]


async def test_supply_that_cannot_be_read_is_not_taken_for_none(harness, office):
    goods = await office.goods()

    assert (await position(harness, "clerk", goods.sku)).cause == Cause.FORBIDDEN
    unpriced = await harness.preview("purchase_order", order_of(goods), "clerk")
    assert unpriced.unpriced and "£" not in repr(unpriced)


async def test_names_and_dealings_serve_invoice_capture(harness, office):
    goods, accountant = await office.goods(), harness.target.buying("accountant")
    number = await harness.order(goods, confirmed=True)
    bill = bill_of(goods)
    await harness.carry_out("supplier_invoice", bill)

    directory, dealings = await accountant.directory(), await accountant.dealings(goods.supplier)

    item = Item(goods.sku, goods.name)
    assert item in directory.items and goods.supplier in directory.suppliers
    assert "Corner Shop" not in directory.suppliers
    assert await accountant.find_items(goods.name.upper()) == [item]
    assert await accountant.find_items("%") == []
    assert [(o.number, o.lines[0].invoiced) for o in dealings.open_orders] == [(number, 48)]
    assert [(b.number, str(b.total)) for b in dealings.invoices] == [(bill["number"], "£120.00")]


async def test_every_table_can_be_read_whole(harness, office):
    goods, manager = await office.goods(), harness.target.reader("manager")
    await harness.carry_out("goods_receipt", {"order": await harness.order(goods, confirmed=True)})
    await office.take_in(goods, 1, "customer", ago=0)

    for table in (await manager.schema()).tables:
        evidence = await manager.read(Plan(table=table.name))
        assert evidence.rows and len(evidence.columns) == len(table.columns), table.name


async def test_a_hidden_field_cannot_be_read_filtered_or_shown(harness, office):
    goods, buyer2 = await office.goods(), harness.target.reader("buyer2")
    viewer = harness.target.reader("viewer")
    costs = await viewer.read(plan("prices", "sku", goods.sku))
    terms = await viewer.read(plan("prices", "sku", goods.sku, columns=["pack_size"]))
    hidden = {"model": "purchase.product_supplier.price", "field": "unit_price", "perm_read": False}

    async with (
        office.group_of("buyer2") as group,
        office.keeping("ir.model.field.access", group=group, **hidden),
    ):
        refusal = await buyer2.read(plan("prices", "unit_cost", "2.50", columns=["sku"]))
        found = await position(harness, "buyer2", goods.sku)
        shown = [await buyer2.may_see(evidence.sources) for evidence in (costs, terms)]

    assert "There is no column 'unit_cost'" in refusal.reason
    assert (found.priced, found.offers[0].unit_cost, found.cost_sources) == (False, None, ())
    assert shown == [False, True]


async def test_record_rules_decide_who_is_shown_which_rows(harness, office):
    secret, usual = await office.goods(), await office.goods()
    for goods in (secret, usual):
        await harness.order(goods)
    viewer, buyer2 = map(harness.target.reader, ("viewer", "buyer2"))
    reads = [await viewer.read(plan("order_lines", "sku", g.sku)) for g in (secret, usual)]
    sources = [
        *(evidence.sources for evidence in reads),
        (await position(harness, "viewer")).stock_sources,
    ]

    async with office.rule("buyer2", PURCHASE, [["party", "!=", secret.party]]):
        own = await buyer2.read(plan("orders", "supplier", secret.supplier))
        assert [await buyer2.may_see(behind) for behind in sources] == [False, True, False]

    assert own.rows == () and await viewer.may_see(own.sources)
    assert await buyer2.may_see(sources[2])


async def test_what_someone_types_is_not_for_those_who_see_fewer_rows(harness, office):
    buyer, buyer2 = map(harness.target.reader, ("buyer", "buyer2"))
    everything, secret = (await buyer.schema()).everything(buyer.account), await office.goods()

    assert await buyer2.may_see(everything)
    async with office.rule("buyer2", PURCHASE, [["party", "!=", secret.party]]):
        assert not await buyer2.may_see(everything)


async def test_one_open_order_is_read_by_its_number(harness, office):
    numbers = [await harness.order(await office.goods()) for _ in range(2)]
    buying = harness.target.buying("buyer")

    book = await buying.open_orders(numbers[0].lower())

    assert [order.number for order in book.orders] == numbers[:1]
    assert book.sources and book.cost_sources
    assert {*numbers} <= {order.number for order in (await buying.open_orders()).orders}


async def test_small_pages_give_the_same_position(tryton, harness, office):
    for returned in (1, 2, 3):
        await office.take_in(await office.goods(), returned, "customer", ago=1)

    def figures(found):
        sold = zip(found.sales.item, found.sales.days_ago, found.sales.quantity, strict=True)
        return found.items, found.stock, found.offers, found.open_orders, sorted(sold)

    async with open_tryton(tryton, page_size=2) as paged:
        small = await position(paged, "viewer")

    assert figures(small) == figures(await position(harness, "viewer"))


async def test_an_item_without_a_code_is_found_wherever_it_stands_in_a_list(harness, office):
    goods = await office.goods(coded=False)

    found = await position(harness, "viewer", *map(str, range(30)), goods.sku)

    assert found.items == [Item(goods.sku, goods.name)]
    assert (await harness.preview("purchase_order", order_of(goods))).lines[0].name == goods.name


async def test_a_read_by_number_or_name_fetches_only_those_rows(tryton, harness, office):
    for _ in range(3):
        number = await harness.order(goods := await office.goods())
    plans = [
        plan("orders", "number", number.lower(), columns=["supplier"]),
        plan("order_lines", "order", number, columns=["supplier"]),
        plan("prices", "name", goods.name, columns=["supplier"]),
    ]

    async with line_to(tryton.url) as line, open_tryton(tryton, url=line.url, page_size=2) as erp:
        answers = [await erp.target.reader("viewer").read(one) for one in plans]

    assert [answer.rows for answer in answers] == [((goods.supplier,),)] * 3
    assert line.calls.count("rows") == 3


async def test_showing_a_whole_position_takes_one_request(tryton, harness):
    found = await position(harness, "viewer")

    async with line_to(tryton.url) as line, open_tryton(tryton, url=line.url) as opened:
        buyer = opened.target.reader("buyer")
        assert await buyer.may_see([*found.stock_sources, *found.cost_sources])

    assert line.calls == ["may_see"]
