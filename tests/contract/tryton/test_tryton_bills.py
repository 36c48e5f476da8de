"""Three-way matching in Tryton: the shared checks, as far as its records hold the facts."""

from okayed.bot.ports.write import Stale
from tests.support.tryton import INVOICE, bill_of, serial_of
from tests.support.tryton_server import ON_ONE_SERVER

pytestmark = ON_ONE_SERVER


async def test_a_dearer_bill_finds_its_order_and_a_waiting_twin_is_redrawn(harness, office):
    goods = await office.goods()
    number = await harness.order(goods, confirmed=True)
    dearer = bill_of(goods, amount="150.00", due_on="2099-01-31")
    first = await harness.approved_change("supplier_invoice", dearer)
    second = await harness.approved_change("supplier_invoice", bill_of(goods))

    made = (await harness.writer.commit(first)).document
    redrawn = await harness.writer.commit(second)

    shown = first.proposal.preview
    assert shown.arguments["order"] == number
    assert "It comes to £30.00 more than the ordered prices, before tax." in shown.flags
    own = ("id", "=", serial_of(made.number))
    ((due,),) = await office.rows(INVOICE, "payment_term_date", own)
    assert (due["year"], due["month"], due["day"]) == (2099, 1, 31)
    assert isinstance(redrawn, Stale)
    assert any("96 billed, 0 received" in flag for flag in redrawn.current.flags)


async def test_a_bill_with_no_order_is_flagged_and_refused_again_next_year(harness, office):
    goods = await office.goods()
    bill = bill_of(goods, issued_on="2026-12-30")
    first = await harness.approved_change("supplier_invoice", bill)
    await harness.writer.commit(first)

    again = await harness.preview("supplier_invoice", bill | {"issued_on": "2027-01-04"})

    assert "No order or delivery backs it." in first.proposal.preview.flags
    assert "already booked" in again.reason
