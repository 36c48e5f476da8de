"""Plans give exact answers, and a clerk learns no cost."""

from datetime import date

import pytest
from pydantic_core import to_json

from okayed.adapters.targets.shop.views import COSTS
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Plan, Source
from okayed.bot.domain.refusals import Cause, Refusal
from tests.support.shop import DAIRY, execute, invoice_for, order_of, set_price


def where(column, op, value=None):
    return [{"column": column, "op": op, "value": value}]


def figure(function, column=None):
    return [{"function": function, "column": column}]


async def read(harness, table, login="viewer", **plan):
    return await harness.target.reader(login).read(Plan.model_validate({"table": table, **plan}))


async def test_best_sellers_are_exact_with_an_item_in_two_warehouses(either):
    await execute(either.shop, "INSERT INTO stock VALUES ('BEANS', 'Annex', 4, 0)")

    best = await read(
        either,
        "sales",
        joins=["items"],
        filters=where("date", ">=", "2026-02-19"),
        group_by=["items.name", "items.on_hand"],
        aggregates=figure("sum", "amount"),
        order_by=[{"column": "sum_amount", "descending": True}],
        limit=2,
    )

    assert best.rows == (("Coffee beans", 10, "504.00"), ("Oat milk", 14, "50.40"))
    assert best.truncated
    assert best.title == (
        "Sales: total amount by name and on hand, where date is from 2026-02-19, "
        "highest total amount first"
    )


async def test_periods_filters_and_averages_agree_on_both_databases(either):
    recent = where("sku", "=", "flour") + where("date", ">", "2026-02-21")
    for period, expected in {
        "week": (("2026-02-16", 2), ("2026-02-23", 14), ("2026-03-02", 2)),
        "month": (("2026-02", 14), ("2026-03", 4)),
        "year": (("2026", 18),),
    }.items():
        plan = {"group_by": ["date"], "period": period, "aggregates": figure("sum", "quantity")}
        assert (await read(either, "sales", filters=recent, **plan)).rows == expected

    await execute(
        either.shop, "INSERT INTO items (sku, key, name) VALUES ('RYE', 'rye', 'CRÈME 100% a_b')"
    )
    for filters, skus in [
        (where("name", "contains", "crÈme 100%"), ["RYE"]),
        (where("name", "contains", "%"), ["RYE"]),
        (where("name", "contains", "_"), ["RYE"]),
        (where("name", "=", "x' OR 1=1 --"), []),
        (where("sku", "in", ["tea", "Oat"]), ["OAT", "TEA"]),
        (where("sku", "in", []), []),
        (where("on_hand", "<", 6) + where("sku", "!=", "rye"), ["BUTTER"]),
    ]:
        found = await read(either, "items", columns=["sku"], filters=filters)
        assert [sku for (sku,) in found.rows] == skus

    cheap = await read(
        either, "prices", columns=["unit_cost"], filters=where("unit_cost", "<=", 1.3)
    )
    assert cheap.rows == (("0.0425",), ("0.80",), ("1.30",))
    means = figure("avg", "unit_cost") + figure("avg", "pack_size") + figure("count")
    oat = await read(either, "prices", aggregates=means, filters=where("sku", "=", "OAT"))
    assert oat.rows == (("1.375", "9.00", 2),)


async def test_every_table_and_join_in_the_schema_can_be_read(either):
    order = await either.submitted()
    await either.received(order)
    await either.make("supplier_invoice", invoice_for(order))

    for login in ("viewer", "clerk"):
        for table in (await either.target.reader(login).schema()).tables:
            found = await read(either, table.name, login, joins=list(table.joins))
            assert found.rows
            assert found.columns[: len(table.columns)] == tuple(c.name for c in table.columns)
            assert found.sources[0].plan.columns == list(found.columns)


@pytest.mark.parametrize(
    ("table", "plan", "complaint"),
    [
        ("accounts", {}, "There is no table"),
        ("sales", {"columns": ["cost"]}, "There is no column"),
        ("sales", {"columns": ["items.name"]}, "add 'items' to the joins"),
        ("items", {"joins": ["sales"]}, "can't be joined"),
        ("sales", {"joins": ["items"], "aggregates": figure("sum", "items.on_hand")}, "again"),
        ("sales", {"aggregates": figure("sum", "sku")}, "column of numbers"),
        ("sales", {"columns": ["sku"], "aggregates": figure("count")}, "Add sku to group_by"),
        ("sales", {"group_by": ["sku"], "period": "week"}, "needs a date column"),
        ("sales", {"filters": where("date", ">", "last May")}, "a date"),
        ("sales", {"filters": where("quantity", "=", True)}, "a number"),
        ("sales", {"filters": where("amount", ">", "nan")}, "a number"),
        ("sales", {"filters": where("amount", ">", "1e999999")}, "too large"),
        ("sales", {"filters": where("sku", "=", ["OAT"])}, "with text"),
    ],
)
async def test_a_bad_plan_is_told_what_to_mend(desk, table, plan, complaint):
    assert complaint in (await read(desk, table, **plan)).reason


async def test_a_clerk_cannot_use_a_cost_anywhere_in_a_plan(desk):
    clerk = desk.target.reader("clerk")
    uses = [(table, [], column) for table, column in (name.split(".") for name in COSTS)]
    for table, joins, column in [*uses, ("order_lines", ["orders"], "orders.total")]:
        for plan in (
            {"columns": [column]},
            {"filters": where(column, ">", 1)},
            {"filters": where(column, "is_null")},
            {"order_by": [{"column": column}]},
            {"group_by": [column]},
            {"aggregates": figure("max", column)},
        ):
            refusal = await read(desk, table, "clerk", joins=joins, **plan)
            assert refusal.cause == Cause.FORBIDDEN
            assert not await clerk.may_see((await read(desk, table, joins=joins, **plan)).sources)

    assert await clerk.may_see((await read(desk, "sales")).sources)
    assert not await clerk.may_see([Source(desk.account("viewer"), Plan(table="prices"))])
    assert not await clerk.may_see([Source(Account("other", "clerk"), Plan(table="sales"))])


async def test_all_that_a_clerk_gets_is_the_same_whatever_things_cost(desk):
    clerk = desk.target.reader("clerk")
    draft = await desk.make("purchase_order", order_of(12))
    order = await desk.submitted()
    await desk.received(order, 12)
    await desk.make("supplier_invoice", invoice_for(order))

    async def everything():
        answers = [
            await desk.preview(operation, arguments, "clerk")
            for operation, arguments in [
                ("purchase_order", order_of(99_999_996)),
                ("purchase_order", order_of(1, "TEA")),
                ("submit_order", {"order": draft}),
                ("close_order", {"order": order}),
                ("cancel_order", {"order": order}),
                ("goods_receipt", {"order": order}),
                ("supplier_invoice", invoice_for(order, number="9")),
            ]
        ]
        answers += [await read(desk, t.name, "clerk") for t in (await clerk.schema()).tables]
        answers.append(await desk.target.buying("clerk").dealings(DAIRY))
        for answer in answers:
            assert await clerk.may_see(answer.sources)
        position = await desk.target.buying("clerk").position(as_of=date(2026, 3, 2), days=30)
        assert not position.priced and await clerk.may_see(position.stock_sources)
        undo = await clerk.plan_undo(order, None)
        return to_json([answers, position.offers, position.open_orders, undo])

    before = await everything()
    await set_price(desk.shop, "OAT", "50000")
    await execute(
        desk.shop,
        "UPDATE purchases SET unit_cost = 99000000 - unit_cost",
        "UPDATE order_lines SET unit_cost = 7",
        "UPDATE orders SET total = 7",
        "UPDATE invoices SET total = 7, tax = 1",
    )

    assert await everything() == before
    request = await desk.preview("purchase_order", order_of(48), "clerk")
    assert (request.title, request.amount) == ("Order 48 oat milk from Northfield Dairy", None)
    assert request.unpriced


async def test_a_login_with_no_account_reads_nothing(desk):
    stranger = desk.target.reader("stranger")

    for answer in (
        await stranger.schema(),
        await stranger.read(Plan(table="items")),
        await desk.target.buying("stranger").find_items("oat"),
        await desk.target.buying("stranger").directory(),
        await desk.target.buying("stranger").dealings(DAIRY),
        await desk.target.buying("stranger").position(as_of=date(2026, 3, 2), days=30),
        await stranger.plan_undo("PO-0001", None),
        await desk.preview("purchase_order", order_of(12), "stranger"),
    ):
        assert isinstance(answer, Refusal) and answer.cause == Cause.FORBIDDEN
    assert not await stranger.may_see([])
