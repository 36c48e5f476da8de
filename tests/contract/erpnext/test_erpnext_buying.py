"""Orders, receipts and invoices arrive in ERPNext as their cards said."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause
from okayed.bot.ports.write import Stale
from tests.support.erpnext import ACCOUNTS, BUYER, COMPANY, MANAGER, STORES, day
from tests.support.erpnext_double import INVOICE, ORDER, RECEIPT

BOTH_ROUTES = pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])


async def position(harness, login=MANAGER, days=30):
    buying = harness.target.buying(login)
    return await buying.position(
        as_of=date.fromisoformat(day(0)), days=days, skus=[harness.erp.oat]
    )


@BOTH_ROUTES
async def test_forty_pieces_are_four_boxes_of_twelve(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering(40))
    made = (await harness.writer.commit(approved_change)).document

    (shown,) = approved_change.proposal.preview.lines
    assert shown.text.startswith("48 × Oat milk")
    assert shown.text.endswith(", as 4 × Box of 12 at £30.00 = £120.00")
    order = await erp.get(ORDER, made.number)
    (line,) = order["items"]
    assert (line["qty"], line["uom"], line["stock_qty"], line["rate"]) == (4, "Box", 48, 30)
    assert (line["warehouse"], line["schedule_date"]) == (STORES, day(5))
    assert (order["owner"], order["okayed_proposal"]) == (MANAGER, approved_change.proposal.id)
    assert (made.state, made.url) == ("draft", f"{erp.line_url}/app/purchase-order/{made.number}")


async def test_a_minimum_that_is_no_whole_number_of_packs_gives_both_reasons(erp, harness):
    await erp.change("Item", erp.oat, min_order_qty=30)

    preview = await harness.preview("purchase_order", harness.ordering(5))

    assert preview.notes[0].endswith(
        ": rounded up from 5 to 36, as the minimum order is 30 and it comes in packs of 12."
    )


async def test_only_an_item_that_is_stocked_by_weight_takes_a_fraction(erp, harness):
    refusal = await harness.preview("purchase_order", harness.ordering(12.6))
    assert "is counted in whole pieces" in refusal.reason
    sku = f"CHED-{erp.tag}"
    await erp.add_item(
        sku,
        "Cheddar",
        stock_uom="Kg",
        purchase_uom="Kg",
        uoms=[{"uom": "Kg", "conversion_factor": 1}],
    )
    await erp.price(sku, 9.5, uom="Kg")

    def weighing(kilos):
        return [{"sku": sku, "quantity": kilos}]

    asked = {"supplier": erp.dairy, "items": weighing(12.6)}
    order = (await harness.carry_out("purchase_order", asked)).document.number
    await harness.carry_out("submit_order", {"order": order})
    made = await harness.carry_out("goods_receipt", {"order": order, "items": weighing(2.25)})

    (ordered,) = (await erp.get(ORDER, order))["items"]
    (arrived,) = (await erp.get(RECEIPT, made.document.number))["items"]
    assert (ordered["qty"], ordered["uom"], arrived["qty"]) == (12.6, "Kg", 2.25)


async def test_a_missing_factor_is_asked_about_and_never_taken_as_one(erp, harness):
    await erp.change("Item", erp.oat, purchase_uom="Kg")

    refusal = await harness.preview("purchase_order", harness.ordering())

    assert refusal.reason.startswith(f"How many of Oat milk {erp.tag} ({erp.oat}) are in a Kg?")
    assert [offer.pack_size for offer in (await position(harness)).offers] == [None]


async def test_a_price_for_one_piece_is_scaled_to_the_box(erp, harness):
    await erp.price(erp.oat, 2.25, uom="Nos", supplier=erp.rival)
    await erp.price(erp.oat, 1, uom="Nos", supplier=erp.rival, valid_from=day(9))

    preview = await harness.preview("purchase_order", harness.ordering(12, supplier=erp.rival))

    assert preview.amount.amount == 27
    costs = {offer.supplier: offer.unit_cost for offer in (await position(harness)).offers}
    assert costs == {erp.dairy: Decimal("2.50"), erp.rival: Decimal("2.25")}


async def test_without_a_price_list_the_last_submitted_order_gives_the_price(erp):
    harness = await erp.open(price_list=None)
    unknown = await harness.preview("purchase_order", harness.ordering(12), BUYER)
    await erp.order(rate=31)
    await erp.order(rate=99, submit=False)

    preview = await harness.preview("purchase_order", harness.ordering(12), BUYER)

    assert "has no price" in unknown.reason
    assert preview.amount.amount == 31


async def test_whoever_cannot_read_prices_asks_unpriced_and_cannot_approve(erp, harness):
    preview = await harness.preview("purchase_order", harness.ordering(), BUYER)
    approved_change = await harness.approved_change("purchase_order", harness.ordering(), BUYER)

    assert preview.unpriced and "£" not in f"{preview.title}{preview.lines}{preview.facts}"
    assert (await harness.writer.commit(approved_change)).cause is Cause.FORBIDDEN
    assert await erp.documents() == []


@BOTH_ROUTES
async def test_a_changed_price_makes_the_card_stale(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await erp.change("Item Price", erp.oat_price, price_list_rate=33)

    stale = await harness.writer.commit(approved_change)

    assert isinstance(stale, Stale)
    assert f"The price of {erp.oat} was £30.00, now £33.00" in stale.changes
    assert await erp.documents() == await erp.audit_rows(approved_change.proposal.id) == []


async def test_the_default_tax_is_added_and_the_card_says_so(erp, harness):
    vat = {"charge_type": "On Net Total", "rate": 20, "description": "VAT", "category": "Total"}
    vat["account_head"] = erp.settings()["tax_account"]
    template = {"title": erp.tag, "company": COMPANY, "is_default": 1, "taxes": [vat]}
    made = await erp.insert("Purchase Taxes and Charges Template", **template)
    erp.cleanup.push_async_callback(erp.change, made["doctype"], made["name"], is_default=0)

    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await harness.writer.commit(approved_change)

    assert "With tax it comes to £144.00." in approved_change.proposal.preview.notes
    assert [total for *_, total in await erp.documents()] == [144]


@BOTH_ROUTES
async def test_a_pricing_rule_never_moves_the_total_unnoticed(erp, harness, scripted):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    rule = {"title": erp.tag, "apply_on": "Item Code", "items": [{"item_code": erp.oat}]}
    rule |= {"buying": 1, "price_or_product_discount": "Price", "currency": "GBP"}
    await erp.insert(
        "Pricing Rule", rate_or_discount="Discount Percentage", discount_percentage=50, **rule
    )

    answer = await harness.writer.commit(approved_change)

    if scripted:
        assert "pricing or tax rules make the total" in answer.reason
        assert await erp.documents() == []
    else:
        assert answer.document.state == "draft, but at a different total: check it"


@BOTH_ROUTES
async def test_a_complaint_arrives_in_erpnexts_own_words_as_plain_text(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await erp.change("Item", erp.oat, end_of_life="2020-01-01")
    operation = harness.target.operations["purchase_order"]

    rehearsed = await harness.writer.rehearse(MANAGER, operation, approved_change.proposal.preview)
    refusal = await harness.writer.commit(approved_change)

    assert refusal == rehearsed and refusal.cause is Cause.INVALID
    assert (
        refusal.reason == f"ERPNext says: Item {erp.oat} has reached its end of life on 01-01-2020."
    )
    assert await erp.documents() == await erp.audit_rows(approved_change.proposal.id) == []


async def test_only_what_customers_took_counts_as_demand(erp, harness):
    await erp.move(100)
    await erp.move(40, source=STORES, target="Work In Progress - AT", days_ago=20)
    await erp.move(40, source="Work In Progress - AT", target="Finished Goods - AT", days_ago=19)
    sale = await erp.sell(30, days_ago=10, warehouse="Finished Goods - AT")
    sold = (await position(harness)).sales.quantity.sum()
    await erp.sell(-6, days_ago=3, against=sale)
    await erp.ask("cancel", doctype="Delivery Note", name=await erp.sell(9))

    now = await position(harness)

    assert (sold / 30, now.sales.quantity.sum() / 30) == (1.0, 0.8)
    assert sorted(zip(now.sales.days_ago, now.sales.quantity, strict=True)) == [(3, -6), (10, 30)]
    assert sum(stock.on_hand for stock in now.stock) == 76


async def test_drafts_count_as_supply_in_pieces(erp, harness):
    draft, placed = await erp.order(2, submit=False), await erp.order(10)
    await erp.receive(placed, 4)

    orders = (await position(harness)).open_orders

    assert [(o.number, o.draft, o.lines[0].quantity, o.lines[0].received) for o in orders] == [
        (draft, True, 24, 0),
        (placed, False, 120, 48),
    ]
    assert orders[1].lines[0].unit_cost == Decimal("2.50")


async def test_unreadable_sales_are_refused_and_not_taken_for_none(harness):
    refusal = await position(harness, ACCOUNTS)

    assert refusal.cause is Cause.FORBIDDEN and "may not read" in refusal.reason


@BOTH_ROUTES
async def test_a_part_delivery_keeps_its_link_unit_and_rate(erp, harness):
    order = await erp.order(10, rate=28)

    def arriving(pieces, reference=""):
        items = [{"sku": erp.oat.lower(), "quantity": pieces}]
        return {"order": order, "items": items, "reference": reference}

    broken = await harness.preview("goods_receipt", arriving(40))
    made = (await harness.carry_out("goods_receipt", arriving(48, "DN 7"))).document
    twice = await harness.preview("goods_receipt", arriving(12, "dn 7"))
    too_many = await harness.preview("goods_receipt", arriving(84))

    (line,) = (await erp.get(RECEIPT, made.number))["items"]
    assert (line["qty"], line["stock_qty"], line["rate"]) == (4, 48, 28)
    assert line["purchase_order"] == order
    assert broken.reason.endswith("so 40 can't be received; 48 can.")
    assert f"already recorded as {made.number}" in twice.reason
    assert "has 72 of" in too_many.reason


@pytest.mark.parametrize("sign", ["", "-"], ids=["invoice", "credit note"])
async def test_an_invoice_adds_up_to_the_penny(erp, harness, sign):
    lines = [
        {"description": "Oat milk", "quantity": "3", "amount": f"{sign}10.00", "sku": erp.oat},
        {"description": "Sample", "quantity": "1", "amount": "0", "sku": erp.oat},
        {"description": "Delivery <b>", "quantity": "2.5", "amount": f"{sign}4.99"},
    ]
    bill = harness.bill(lines=lines, tax=f"{sign}3.00", total=f"{sign}17.99")
    approved_change = await harness.approved_change("supplier_invoice", bill, ACCOUNTS)

    made = (await harness.writer.commit(approved_change)).document

    invoice = await erp.get(INVOICE, made.number)
    assert invoice["grand_total"] == float(f"{sign}17.99")
    booked = [(abs(line["qty"]), line["rate"]) for line in invoice["items"]]
    assert booked == [(2, 3.33), (1, 3.34), (1, 0), (1, 4.99)]
    assert (invoice["bill_no"], invoice["bill_date"]) == (bill["number"], day(-1))


async def test_an_invoice_against_an_order_is_booked_in_its_boxes(erp, harness):
    order = await erp.order(10)

    made = (await harness.carry_out("supplier_invoice", harness.bill(order=order))).document

    (line,) = (await erp.get(INVOICE, made.number))["items"]
    assert (line["qty"], line["uom"], line["stock_qty"], line["rate"]) == (2, "Box", 24, 30)
    dealings = await harness.target.buying(MANAGER).dealings(erp.dairy)
    assert dealings.open_orders[0].lines[0].invoiced == 24
    assert [(i.document, i.total.amount) for i in dealings.invoices] == [(made.number, 72)]


async def test_one_bill_is_not_booked_twice(erp, harness):
    second = await harness.approved_change("supplier_invoice", harness.bill(number="inv 003411"))
    first = await harness.carry_out("supplier_invoice", harness.bill(number="INV-3411"))

    refusal = await harness.writer.commit(second)

    assert f"already booked as {first.document.number}" in refusal.reason
    assert len(await erp.documents()) == 1


@BOTH_ROUTES
async def test_the_original_is_attached_privately_and_once(erp, harness):
    scan = Original("../bill.txt", "text/plain", erp.tag.encode())
    approved_change = replace(
        await harness.approved_change("supplier_invoice", harness.bill()), originals=[scan]
    )

    receipt = await harness.writer.commit(approved_change)
    await harness.writer.commit(approved_change)

    files = await erp.find(
        "File", "is_private", "file_size", attached_to_name=receipt.document.number
    )
    assert files == [{"is_private": 1, "file_size": 6}]


@BOTH_ROUTES
async def test_tax_that_the_site_adds_to_an_untaxed_bill_is_noticed(erp, scripted):
    harness = await erp.open(tax_account=None)
    approved_change = await harness.approved_change(
        "supplier_invoice", harness.bill(tax="0", total="60.00")
    )
    rates = [{"tax_type": erp.settings()["tax_account"], "tax_rate": 20}]
    template = await erp.insert("Item Tax Template", title=erp.tag, company=COMPANY, taxes=rates)
    await erp.change("Item", erp.oat, taxes=[{"item_tax_template": template["name"]}])

    answer = await harness.writer.commit(approved_change)

    if scripted:
        assert "tax rules make the total 72" in answer.reason
        assert await erp.documents() == []
    else:
        assert answer.document.state == "draft, but at a different total: check it"


async def test_an_item_on_two_lines_of_an_order_is_billed_where_it_is_still_due(erp, harness):
    draft = await erp.get(ORDER, await erp.order(2, submit=False))
    (line,) = draft["items"]
    kept = {key: line[key] for key in ("item_code", "qty", "uom", "conversion_factor", "rate")}
    lines = [kept | {"warehouse": STORES, "schedule_date": day(n)} for n in (5, 9, 12)]
    head = {key: draft[key] for key in ("supplier", "company", "currency", "transaction_date")}
    order = await erp.post(ORDER, items=lines, **head)
    one = harness.bill(order=order["name"])
    two = harness.bill(order=order["name"], lines=one["lines"] * 2, total="132.00")

    made = [(await harness.carry_out("supplier_invoice", bill)).document for bill in (one, two)]

    booked = [n["po_detail"] for m in made for n in (await erp.get(INVOICE, m.number))["items"]]
    assert booked == [line["name"] for line in order["items"]]


async def test_goods_that_arrive_during_a_read_are_not_lost_from_supply(erp, harness):
    order = await erp.order(10)

    async def deliver_after_stock_is_read(request, forward):
        if (await request.json())["doctype"] != "Bin":
            return await forward()
        reply = await forward()
        await erp.receive(order, 10)
        return reply

    erp.line.lasting["get_list"] = deliver_after_stock_is_read

    now = await position(harness)

    awaited = sum(n.quantity - n.received for order in now.open_orders for n in order.lines)
    assert awaited + sum(stock.on_hand for stock in now.stock) == 120
