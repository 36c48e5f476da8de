"""Each account reads only its own rows and fields, and is shown only what it could read."""

from datetime import date

import pytest

from okayed.bot.domain.plans import Plan
from okayed.bot.domain.refusals import Cause
from tests.support.erpnext import APPROVER, BUYER, CLERK, MANAGER, PEOPLE, SALES, SCOPED, day
from tests.support.erpnext_double import ORDER
from tests.support.erpnext_frappe import Fields
from tests.support.selects import Asker, open_engine


async def read(harness, login, table, **plan):
    return await harness.target.reader(login).read(Plan.model_validate({"table": table, **plan}))


def about_oats(erp, *more):
    return [{"column": "sku", "value": erp.oat}, *more]


async def hide(erp, doctype, field):
    named = {"doc_type": doctype, "field_name": field, "doctype_or_field": "DocField"}
    await erp.for_this_test(
        "Property Setter", property="permlevel", property_type="Int", value="1", **named
    )


@pytest.fixture
async def hidden_rates(erp):
    await hide(erp, "Purchase Order Item", "rate")


async def test_every_offered_table_can_be_read(erp, harness):
    await erp.receive(await erp.order(), 1)
    schema = await harness.target.reader(MANAGER).schema()

    answers = {t.name: await read(harness, MANAGER, t.name, limit=1) for t in schema.tables}

    assert len(answers) == 16 and all(answer.columns for answer in answers.values())
    assert "Purchase Manager" in schema.rights
    narrow = await harness.target.reader(SALES).schema()
    assert not {"orders", "prices", "suppliers"} & {table.name for table in narrow.tables}


async def test_sums_joins_and_sorting_are_worked_out_exactly(erp, harness):
    await erp.order(1, rate=0.1)
    await erp.order(2, rate=0.1)
    await erp.order(5, supplier=erp.rival)

    evidence = await read(
        harness,
        MANAGER,
        "order_lines",
        joins=["items"],
        filters=about_oats(erp),
        group_by=["supplier", "items.name"],
        aggregates=[{"function": "sum", "column": "amount"}],
        order_by=[{"column": "sum_amount"}],
    )

    assert evidence.rows[0] == (erp.dairy, f"Oat milk {erp.tag}", "0.3")


async def test_a_select_has_the_askers_rows_and_fields(erp, hidden_rates):
    await erp.order(1, rate=0.1)
    await erp.order(2, rate=0.1)
    await erp.order(5, supplier=erp.rival)
    await erp.hold_to(SCOPED, "Supplier", erp.rival)
    target = (await erp.open(price_list=None)).target
    spend = f"""
        SELECT i.name, count(*), sum(amount) FROM order_lines JOIN items i USING (sku)
        WHERE sku = '{erp.oat}' AND supplier = '{erp.dairy}' AND date <= '{day(0)}' GROUP BY 1
    """

    async with open_engine() as engine:
        manager, scoped, buyer = (Asker(engine, target.reader(n)) for n in (MANAGER, SCOPED, BUYER))
        result = await manager.result(spend)

        assert result.as_evidence().rows == ((f"Oat milk {erp.tag}", 2, "0.30"),)
        assert result.columns[-1].currency == target.currency
        assert await scoped.rows(spend) == []
        assert not await target.reader(SCOPED).may_see(result.sources)
        assert "'rate' could not be resolved" in await buyer.refusal("SELECT rate FROM order_lines")


async def test_a_document_type_outside_the_list_cannot_be_named(harness):
    for table in ("User", "Purchase Order Item", "Okayed Receipt"):
        assert (await read(harness, MANAGER, table)).cause is Cause.INVALID


async def test_lines_and_counts_obey_user_permissions(erp, harness):
    await erp.order()
    await erp.order(supplier=erp.rival)
    await erp.hold_to(SCOPED, "Supplier", erp.rival)

    lines = await read(
        harness, SCOPED, "order_lines", columns=["supplier"], filters=about_oats(erp)
    )
    count = await read(harness, SCOPED, "orders", aggregates=[{"function": "count"}])

    assert (lines.rows, count.rows) == (((erp.rival,),), ((1,),))


async def test_a_hidden_field_is_neither_zero_nor_a_filter(erp, hidden_rates):
    await erp.order()
    harness = await erp.open(price_list=None)
    dear = about_oats(erp, {"column": "rate", "op": ">", "value": 1})
    buying = harness.target.buying(BUYER)

    whole = await read(harness, BUYER, "order_lines", filters=about_oats(erp))
    probing = await read(harness, BUYER, "order_lines", columns=["order"], filters=dear)
    managers = await read(harness, MANAGER, "order_lines", columns=["order"], filters=dear)
    position = await buying.position(as_of=date.fromisoformat(day(0)), days=7, skus=[erp.oat])

    assert "rate" not in whole.columns and "rate" in probing.reason
    assert not await harness.target.reader(BUYER).may_see(managers.sources)
    assert not position.priced and position.offers[0].unit_cost is None


async def test_whoever_may_only_select_an_item_reads_no_more_than_its_names(erp, harness):
    await erp.give_roles(CLERK, [APPROVER])
    erp.cleanup.push_async_callback(erp.give_roles, CLERK, PEOPLE["clerk"])
    minimums = await read(harness, MANAGER, "items", columns=["min_order"], filters=about_oats(erp))

    whole = await read(harness, CLERK, "items", filters=about_oats(erp))

    assert whole.columns == ("sku", "name", "group")
    assert not await harness.target.reader(CLERK).may_see(minimums.sources)


async def test_what_was_read_is_shown_only_to_who_may_read_its_rows(erp, harness):
    await erp.order()
    await erp.order(supplier=erp.rival)
    await erp.hold_to(SCOPED, "Supplier", erp.rival)
    theirs = [{"column": "supplier", "value": erp.rival}]
    everyones = (await read(harness, BUYER, "order_lines", filters=about_oats(erp))).sources
    rivals = (await read(harness, BUYER, "orders", filters=theirs)).sources
    scoped, clerk = harness.target.reader(SCOPED), harness.target.reader(CLERK)

    assert not await scoped.may_see(everyones)
    assert await scoped.may_see(rivals) and await clerk.may_see(everyones)

    await erp.disable(BUYER)
    assert not await scoped.may_see(everyones)
    assert await clerk.may_see(everyones)


async def test_what_someone_types_is_not_for_those_who_see_fewer_rows(erp, harness):
    await erp.order()
    buyer, manager, scoped = map(harness.target.reader, (BUYER, MANAGER, SCOPED))
    everything = (await buyer.schema()).everything(buyer.account)

    assert await manager.may_see(everything) and await scoped.may_see(everything)
    await erp.hold_to(SCOPED, "Supplier", erp.rival)
    assert not await scoped.may_see(everything)


async def test_one_open_order_is_read_by_its_number(erp, harness):
    numbers = [await erp.order() for _ in range(2)]
    buying = harness.target.buying(BUYER)

    book = await buying.open_orders(numbers[0].lower())

    assert [order.number for order in book.orders] == numbers[:1]
    assert book.sources and book.cost_sources
    assert {*numbers} <= {order.number for order in (await buying.open_orders()).orders}


@pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])
@pytest.mark.parametrize("held_to", ["Supplier", "Warehouse"])
async def test_an_approver_held_to_other_rows_writes_nothing(erp, held_to):
    await erp.order()
    harness, before = await erp.open(price_list=None), await erp.documents()
    approved_change = await harness.approved_change("purchase_order", harness.ordering(), SCOPED)
    await erp.hold_to(
        SCOPED, held_to, erp.rival if held_to == "Supplier" else "Finished Goods - AT"
    )

    assert (await harness.writer.commit(approved_change)).cause is Cause.FORBIDDEN
    assert await erp.documents() == before
    assert await erp.audit_rows(approved_change.proposal.id) == []


async def test_items_are_found_by_code_name_or_words(erp, harness):
    find = harness.target.buying(CLERK).find_items

    for text in (erp.oat.lower(), f"oat milk {erp.tag}", f"{erp.tag} MILK"):
        assert [item.sku for item in await find(text)] == [erp.oat]
    assert await find(f"{erp.tag} o%k") == await find("'); -- `") == []


@pytest.mark.parametrize("site", ["double"])
async def test_a_read_goes_on_past_the_first_page(erp, harness):
    for n in range(10_050):
        erp.double.put(Fields(doctype="Supplier", name=f"S{n}", creation="2020"))
    await erp.hold_to(SCOPED, "Warehouse", "Stores - AT")

    count = await read(harness, BUYER, "suppliers", aggregates=[{"function": "count"}])

    assert count.rows == ((10_052,),)
    assert await harness.target.reader(CLERK).may_see(count.sources)
    assert not await harness.target.reader(SCOPED).may_see(count.sources)


@pytest.mark.parametrize("site", ["double"])
async def test_version_16s_sums_and_masks_are_understood(erp, harness):
    await erp.move(50)
    await erp.sell(7, days_ago=2)
    order = erp.double.get(ORDER, await erp.order())
    order["items"][0]["rate"] = "XXXXXXXX"
    erp.double.put(order)
    erp.double.version = "16.0.0"
    buying = harness.target.buying(MANAGER)

    position = await buying.position(as_of=date.fromisoformat(day(0)), days=7)

    assert list(position.sales.quantity) == [7]
    assert not position.priced and position.open_orders[0].lines[0].unit_cost is None


async def test_an_item_hidden_from_one_approver_does_not_fail_the_proposal(erp):
    await erp.order()
    await erp.add_item(f"TEA-{erp.tag}", "Tea")
    harness, before = await erp.open(price_list=None), await erp.documents()
    approved_change = await harness.approved_change("purchase_order", harness.ordering(), SCOPED)
    await erp.hold_to(SCOPED, "Item", f"TEA-{erp.tag}")

    assert (await harness.writer.commit(approved_change)).cause is Cause.FORBIDDEN
    assert await erp.documents() == before


async def test_a_name_with_a_comma_is_one_name(erp, harness):
    name = f"Hay, Oats and {erp.tag}"
    await erp.insert("Supplier", supplier_name=name)
    wanted = [{"column": "name", "op": "in", "value": name}]

    found = await read(harness, BUYER, "suppliers", columns=["name"], filters=wanted)

    assert found.rows == ((name,),)


async def test_a_hidden_name_cannot_be_guessed_by_searching_for_it(erp, harness):
    await hide(erp, "Item", "item_name")
    find = harness.target.buying(CLERK).find_items

    right, wrong = await find(f"milk {erp.tag}"), await find(f"cream {erp.tag}")

    assert right == wrong and right.cause is Cause.FORBIDDEN


async def test_whoever_cannot_read_rates_can_see_their_card_for_a_new_item(erp, hidden_rates):
    await erp.order()
    await erp.add_item(tea := f"TEA-{erp.tag}", "Tea")
    harness = await erp.open(price_list=None)
    order = {"supplier": erp.dairy, "items": [{"sku": tea, "quantity": 12}]}

    preview = await harness.preview("purchase_order", order, BUYER)

    assert await harness.target.reader(BUYER).may_see(preview.sources)
    assert preview.unpriced
