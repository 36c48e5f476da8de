"""Three-way matching in ERPNext: the shared checks, as far as its records hold the facts."""

from okayed.bot.ports.write import Stale
from tests.support.erpnext import MANAGER, day
from tests.support.erpnext_double import INVOICE


async def delivered(erp, boxes):
    order = await erp.order(boxes)
    await erp.receive(order, boxes)
    return order


def bill_for(harness, quantity, amount, **changed):
    line = {"description": "Oat milk", "quantity": quantity, "amount": amount}
    return harness.bill(lines=[line | {"sku": harness.erp.oat}], tax="0", total=amount, **changed)


async def test_the_second_of_two_waiting_bills_is_redrawn(erp, harness):
    await delivered(erp, 2)
    first, second = [
        await harness.approved_change("supplier_invoice", harness.bill()) for _ in "ab"
    ]

    await harness.writer.commit(first)
    redrawn = await harness.writer.commit(second)

    assert second.proposal.preview.flags == ()
    assert isinstance(redrawn, Stale)
    assert any("48 billed, 24 received" in flag for flag in redrawn.current.flags)


async def test_one_bill_is_linked_to_both_its_orders_and_keeps_its_due_date(erp, harness):
    orders = [await delivered(erp, 2), await delivered(erp, 1)]
    bill = bill_for(harness, "36", "90.00", due_on=day(20))

    made = (await harness.carry_out("supplier_invoice", bill)).document

    invoice = await erp.get(INVOICE, made.number)
    booked = [(line["purchase_order"], line["qty"]) for line in invoice["items"]]
    assert booked == [(orders[0], 2), (orders[1], 1)]
    assert invoice["due_date"] == day(20)


async def test_a_dearer_bill_is_totalled_and_a_repeat_has_no_backing(erp, harness):
    await delivered(erp, 2)

    dearer = await harness.preview("supplier_invoice", bill_for(harness, "24", "78.00"))
    await harness.carry_out("supplier_invoice", harness.bill())
    repeat = await harness.preview("supplier_invoice", bill_for(harness, "24", "78.00"))

    assert "It comes to £18.00 more than the ordered prices, before tax." in dearer.flags
    assert repeat.flags == ("No order or delivery backs it.",)


async def test_a_credit_note_is_tied_to_its_order_and_nothing_is_awaited_again(erp, harness):
    order = await delivered(erp, 2)
    await harness.carry_out("supplier_invoice", harness.bill())

    credit = await harness.approved_change("supplier_invoice", bill_for(harness, "12", "-30.00"))
    await harness.writer.commit(credit)

    assert credit.proposal.preview.arguments["order"] == order
    (line,) = (await harness.target.buying(MANAGER).dealings(erp.dairy)).orders[0].lines
    assert (line.received, line.invoiced, line.credited) == (24, 24, 12)


async def test_a_number_is_refused_across_the_new_year(harness):
    await harness.carry_out("supplier_invoice", harness.bill(number="77", issued_on="2025-12-30"))

    again = bill_for(harness, "24", "60.00", number="077", issued_on="2026-01-04")

    assert "already booked" in (await harness.preview("supplier_invoice", again)).reason
