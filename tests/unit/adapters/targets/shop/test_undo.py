"""Undo finds dependants live, and does all of it or none."""

from datetime import date

from okayed.adapters.targets.shop.operations.invoicing import mark_paid
from okayed.bot.domain.refusals import Cause
from tests.support.shop import invoice_for, list_orders, on_hand, order_of, sell, set_stock


async def plan(harness, number):
    return await harness.target.reader("buyer").plan_undo(number, None)


async def undo(harness, number, approver=None):
    intent = await plan(harness, number)
    return await harness.approved_change(intent.operation, intent.arguments, approver)


async def test_a_chain_is_unwound_in_order_by_someone_with_every_right(either):
    order = await either.submitted()
    await either.received(order, 12)
    await either.received(order)
    await either.make("supplier_invoice", invoice_for(order))
    before = await either.snapshot()

    by_buyer = await undo(either, order, "buyer")
    preview = by_buyer.proposal.preview
    assert preview.undoes == ("PI-0001", "GR-0002", "GR-0001", "PO-0001")
    assert preview.lines[1].text == "Cancel goods receipt GR-0002, taking 36 oat milk out of stock"
    refusal = await either.writer.commit(by_buyer)
    assert refusal.cause == Cause.FORBIDDEN
    assert refusal.reason.startswith("You can't cancel supplier invoices")
    assert await either.snapshot() == before

    await either.writer.commit(await undo(either, order))
    assert [order["status"] for order in await list_orders(either.shop)] == ["cancelled"]
    assert await on_hand(either.shop, "OAT") == 14
    assert (await plan(either, "GR-0001")).reason == "GR-0001 has been cancelled."


async def test_a_partly_received_order_is_offered_for_closing(desk):
    order = await desk.submitted(100, "BUTTER")
    receipt = await desk.received(order, 40, "BUTTER")

    offer = await plan(desk, order)

    assert offer.operation == "close_order"
    assert offer.grounds.summary == (
        "PO-0001 can't be undone, as 40 of its 100 pieces arrived on GR-0001. "
        "You can close the other 60, or undo GR-0001 first."
    )
    await desk.writer.commit(await undo(desk, receipt))
    assert (await desk.writer.commit(await undo(desk, order))).document.state == "cancelled"


async def test_a_new_dependant_makes_an_undo_stale(desk):
    order = await desk.submitted()
    approved_change = await undo(desk, order, "buyer")
    await desk.make("supplier_invoice", invoice_for(order))
    before = await desk.snapshot()

    assert (await desk.writer.commit(approved_change)).changes == ("PI-0001 is now draft",)
    assert await desk.snapshot() == before


async def test_all_that_cannot_be_undone_is_named_and_nothing_changes(desk):
    order = await desk.submitted()
    await desk.received(order, 24)
    await desk.received(order, 24)
    invoice = await desk.make("supplier_invoice", invoice_for(order))
    approved_change = await undo(desk, order)
    await mark_paid(desk.shop, invoice, paid=True)
    await set_stock(desk.shop, "OAT", 30)
    before = await desk.snapshot()

    for refusal in (await plan(desk, order), await desk.writer.commit(approved_change)):
        assert refusal.reason == (
            "PO-0001 can't be undone: invoice PI-0001 has been paid and "
            "GR-0001 brought 24 of Oat milk, but the shop has only 6 on hand."
        )
    assert await desk.snapshot() == before


async def test_a_receipt_stands_once_sales_have_reached_its_goods(desk):
    receipt = await desk.received(await desk.submitted())
    await sell(desk.shop, "OAT", 14, date(2026, 3, 3))
    assert (await plan(desk, receipt)).operation == "cancel_receipt"

    await sell(desk.shop, "OAT", 5, date(2026, 3, 4))

    assert "has since sold 5" in (await plan(desk, receipt)).reason


async def test_a_cancelled_number_is_not_used_again(desk):
    await desk.writer.commit(await undo(desk, await desk.make("purchase_order", order_of(12))))

    assert await desk.make("purchase_order", order_of(12)) == "PO-0002"
    assert "no document 'X1'" in (await plan(desk, "X1")).reason
