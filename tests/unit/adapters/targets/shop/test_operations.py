"""What each acceptor says, and what its commit writes."""

from dataclasses import replace
from decimal import Decimal

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.database.errors import DatabaseRefused
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause
from okayed.bot.ports.write import Receipt
from tests.support.shop import (
    ROASTERS,
    WHOLESALE,
    count_receipts,
    execute,
    invoice_for,
    list_orders,
    on_hand,
    order_of,
    select,
    set_price,
    set_role,
    set_stock,
)


async def test_an_order_is_rounded_to_packs_and_made_as_the_approver(either):
    twice = [{"sku": "oat", "quantity": 30}, {"sku": "Oat", "quantity": 10}]
    asked = {"supplier": "northfield DAIRY", "items": twice}
    approved_change = await either.approved_change("purchase_order", asked, "buyer")

    await either.writer.commit(approved_change)

    preview = approved_change.proposal.preview
    assert preview.title == "Order 48 oat milk from Northfield Dairy for £62.40"
    assert preview.notes[0] == "Oat milk: rounded up from 40 to 48, as it comes in packs of 12."
    (order,) = await list_orders(either.shop)
    assert (order["number"], order["status"], order["created_by"]) == ("PO-0001", "draft", "buyer")
    assert order["total"] == Decimal("62.40")
    assert order["lines"] == [
        {"sku": "OAT", "quantity": 48, "unit_cost": Decimal("1.30"), "received": 0}
    ]


async def test_a_minimum_that_is_no_whole_number_of_packs_gives_both_reasons(desk):
    await execute(desk.shop, "UPDATE prices SET min_order = 30 WHERE sku = 'OAT'")

    preview = await desk.preview("purchase_order", order_of(5))

    said = "rounded up from 5 to 36, as the minimum order is 30 and it comes in packs of 12."
    assert preview.notes == (f"Oat milk: {said}",)


async def test_minimums_fine_costs_unknown_packs_and_tight_dates_are_shown(desk):
    beans = order_of(3, "BEANS", ROASTERS) | {"needed_by": "2026-03-04"}
    assert (await desk.preview("purchase_order", beans)).notes == (
        "Coffee beans: rounded up from 3 to 20, as the minimum order is 20.",
        "It is needed by 2026-03-04, but delivery takes 5 days.",
    )
    await execute(desk.shop, "UPDATE prices SET pack_size = NULL WHERE sku = 'TEA'")
    tea = await desk.preview("purchase_order", order_of(50, "TEA", WHOLESALE))
    assert tea.lines[0].text == "50 × Breakfast tea (TEA) at £0.0425 = £2.13"
    assert tea.notes[0].startswith("No pack size is known for Breakfast tea")


@pytest.mark.parametrize(
    ("operation", "arguments", "complaint"),
    [
        ("purchase_order", order_of(1, supplier="Northfeld"), "Did you mean Northfield Dairy?"),
        ("purchase_order", order_of(1, "oat milk"), "Did you mean OAT (Oat milk)?"),
        ("purchase_order", order_of(1, "TEA"), "Order it from Valley Wholesale."),
        ("purchase_order", order_of(100_000_000), "at most 100,000,000"),
        ("submit_order", {"order": "po-0002"}, "already been submitted"),
        ("goods_receipt", {"order": "PO-0001"}, "Submit it first"),
        ("goods_receipt", {"order": "PO-0002", "items": order_of(4.5)["items"]}, "whole pieces"),
        ("goods_receipt", {"order": "PO-0002", "items": order_of(1, "TEA")["items"]}, "is not on"),
        ("supplier_invoice", invoice_for(total="72.41"), "come to £72.40"),
        ("supplier_invoice", invoice_for(currency="EUR"), "books only GBP"),
        ("supplier_invoice", invoice_for("PO-0002", supplier=ROASTERS), "was ordered from"),
    ],
)
async def test_a_complaint_says_what_would_do(desk, operation, arguments, complaint):
    await desk.make("purchase_order", order_of(12))
    await desk.submitted()
    before = await desk.snapshot()

    refusal = await desk.preview(operation, arguments)

    assert complaint in refusal.reason
    assert refusal.sources
    assert await desk.snapshot() == before


async def test_a_sale_a_delivery_and_a_cancellation_do_not_spoil_a_card(desk):
    arriving, unwanted = await desk.submitted(), await desk.submitted()
    approved_change = await desk.approved_change("purchase_order", order_of(48))
    await set_stock(desk.shop, "OAT", 13)
    await desk.received(arriving)
    await desk.make("cancel_order", {"order": unwanted})

    assert (await desk.writer.commit(approved_change)).document.number == "PO-0003"


async def test_another_order_or_a_new_price_spoils_a_card(desk):
    large = await desk.make("purchase_order", order_of(480))
    approved_change = await desk.approved_change("purchase_order", order_of(48))
    await desk.make("cancel_order", {"order": large})
    await desk.make("purchase_order", order_of(6, supplier=WHOLESALE))
    await set_price(desk.shop, "OAT", "1.35")

    assert (await desk.writer.commit(approved_change)).changes == (
        "The latest order for OAT was PO-0001, now PO-0002",
        "The unit cost of OAT was £1.30, now £1.35",
        "The total was £62.40, now £64.80",
    )
    assert len(await list_orders(desk.shop)) == 2


async def test_without_its_receipt_there_is_no_order(either):
    approved_change = await either.approved_change("purchase_order", order_of(48))
    await execute(either.shop, "ALTER TABLE receipts RENAME COLUMN login TO broken")

    assert (await either.writer.commit(approved_change)).cause == Cause.UNAVAILABLE
    assert await list_orders(either.shop) == []

    await execute(either.shop, "ALTER TABLE receipts RENAME COLUMN broken TO login")
    assert isinstance(await either.writer.commit(approved_change), Receipt)
    for change in ("DELETE FROM receipts", "UPDATE receipts SET record = ''"):
        with pytest.raises(DatabaseRefused, match="append-only"):
            await execute(either.shop, change)


async def test_an_order_goes_from_draft_to_invoiced_and_only_posting_moves_stock(either):
    async def state():
        return (await list_orders(either.shop))[0]["status"], await on_hand(either.shop, "OAT")

    await set_stock(either.shop, "OAT", 20, "Annex")
    order = await either.submitted()
    receipt = await either.make("goods_receipt", {"order": order})
    assert await state() == ("submitted", 34)
    assert "Nothing more is due" in (await either.preview("goods_receipt", {"order": order})).reason
    assert "Post or undo GR-0001" in (await either.preview("close_order", {"order": order})).reason

    await either.make("post_receipt", {"receipt": receipt})
    assert await state() == ("received", 82)
    assert ("OAT", "Annex", 68, 0) in await select(either.shop, sa.select(tables.stock))
    await either.make("supplier_invoice", invoice_for(order))
    assert await state() == ("invoiced", 82)


async def test_a_bill_is_booked_once_a_year_and_keeps_its_original(either):
    photo = Original("bill.jpg", "image/jpeg", b"\xff\xd8\x00")
    first = await either.approved_change("supplier_invoice", invoice_for(), "accountant")
    second = await either.approved_change("supplier_invoice", invoice_for(number="003411"))

    await either.writer.commit(replace(first, originals=[photo]))

    assert "already booked as PI-0001" in (await either.writer.commit(second)).reason
    assert await count_receipts(either.shop) == 1
    kept = await select(either.shop, sa.select(*tables.originals.c["document", "content"]))
    assert kept == [("PI-0001", photo.content)]
    assert await either.make("supplier_invoice", invoice_for(issued_on="2027-03-02")) == "PI-0002"


async def test_each_role_has_exactly_its_rights(desk):
    preview, offered = await desk.preview("purchase_order", order_of(12)), desk.target.operations

    await set_role(desk.shop, "warehouse", "warehouse")

    async def rights(login):
        return {n for n, op in offered.items() if not await desk.writer.check(login, op, preview)}

    assert await rights("clerk") == await rights("viewer") == await rights("stranger") == set()
    assert await rights("accountant") == {"supplier_invoice", "cancel_invoice"}
    deliveries = {"goods_receipt", "post_receipt", "cancel_receipt"}
    counts, write_offs = {"stock_count", "cancel_count"}, {"write_off", "cancel_write_off"}
    assert await rights("warehouse") == deliveries | counts
    not_for_buyers = await rights("accountant") | counts | write_offs
    assert await rights("buyer") == set(offered) - not_for_buyers - {"import_file", "undo_import"}
    assert await rights("manager") == set(offered)


async def test_a_message_has_text_to_copy_and_no_executor(desk):
    approved_change = await desk.approved_change(
        "message_supplier", {"supplier": ROASTERS, "text": "Any news?"}
    )

    assert approved_change.proposal.preview.text_to_copy == "Any news?"
    assert "only ever marked" in (await desk.writer.commit(approved_change)).reason
    assert await count_receipts(desk.shop) == 0
