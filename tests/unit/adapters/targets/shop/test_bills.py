"""Allotting bills and credit notes in the shop, in ordinary and in awkward cases."""

from decimal import Decimal
from itertools import count

import pytest

from okayed.adapters.targets.shop import tables
from okayed.bot.domain.plans import Plan
from okayed.bot.domain.refusals import Cause
from tests.support import shop
from tests.support.shop import DAIRY, WHOLESALE

BOOK, PRICES = "supplier_invoice", {"BUTTER": Decimal("1.85"), "OAT": Decimal("1.30")}
_numbers = count(1)


def line(quantity, price="1.85", sku="BUTTER", words="Goods"):
    amount = str(Decimal(str(quantity)) * Decimal(price))
    return {"description": words, "quantity": str(quantity), "amount": amount, "sku": sku}


def bill(*lines, **more):
    serial, total = next(_numbers), str(sum(Decimal(each["amount"]) for each in lines))
    heading = {"supplier": DAIRY, "number": f"N{serial}", "issued_on": f"{1000 + serial}-03-02"}
    return heading | {"lines": list(lines), "total": total} | more


async def delivered(desk, ordered=20, arrived=None):
    order = await desk.submitted(ordered, "BUTTER")
    await desk.received(order, arrived, "BUTTER")
    return order


async def rows(desk, table, columns):
    evidence = await desk.target.reader("manager").read(Plan(table=table, columns=columns.split()))
    return sorted(tuple(map(str, row)) for row in evidence.rows)


async def tallies(desk):
    found = await rows(desk, "order_lines", "order billed credited unbilled")
    return [tuple(map(Decimal, row[1:])) for row in found]


async def test_each_line_keeps_what_was_billed_and_credited(either):
    order = await delivered(either)

    await either.make(BOOK, bill(line(15), line(1, "4.00", None, "Carriage"), paid="10"))
    await either.make(BOOK, bill(line(-2), order=order))

    assert await tallies(either) == [(15, 2, 5)]
    assert await rows(either, "invoice_allotments", "invoice order sku amount") == [
        ("PI-0001", order, "BUTTER", "27.75"),
        ("PI-0001", order, "None", "4.00"),
        ("PI-0002", order, "BUTTER", "-3.70"),
    ]
    assert await rows(either, "supplier_invoices", "outstanding") == [("-3.70",), ("21.75",)]
    assert [each["orders"] for each in await shop.list_invoices(either.shop)] == [[order]] * 2


async def test_goods_credited_as_short_may_be_billed_once_they_come(desk):
    order = await delivered(desk, arrived=16)
    await desk.make(BOOK, bill(line(20)))
    credit = await desk.make(BOOK, bill(line(-4)))
    undo = await desk.preview("cancel_invoice", {"invoice": credit})
    await desk.received(order)

    assert undo.flags == ("4 × BUTTER on PO-0001 will be billed but not received.",)
    assert (await desk.preview(BOOK, bill(line(4)))).flags == ()


async def test_goods_that_went_back_are_flagged_if_billed_again(desk):
    order = await delivered(desk)
    await desk.make(BOOK, bill(line(20)))
    await desk.make(BOOK, bill(line(-5)))

    again = await desk.preview(BOOK, bill(line(5), order=order))

    assert again.flags == (
        "Salted butter on PO-0001: 25 billed, 20 received in all. 5 were credited.",
    )


async def test_a_bill_that_was_credited_in_full_may_be_reissued_once(desk):
    order = await delivered(desk, 40, arrived=20)
    await desk.make(BOOK, bill(line(20, "2.40")))
    credit = await desk.make(BOOK, bill(line(-20, "2.40")))
    reissued = await desk.preview(BOOK, bill(line(20), order=order))
    too_many = await desk.preview(BOOK, bill(line(21), order=order))
    rival = await desk.approved_change(BOOK, bill(line(20), order=order))

    await desk.make(BOOK, bill(line(20), order=order))

    assert reissued.flags == ()
    assert any("credited in full" in note for note in reissued.notes)
    assert "21 billed, 20 received" in too_many.flags[0]
    assert "40 billed, 20 received" in (await desk.writer.commit(rival)).current.flags[0]
    assert "billed twice" in (await desk.preview("cancel_invoice", {"invoice": credit})).reason
    await desk.received(order, 20, "BUTTER")
    assert await tallies(desk) == [(40, 20, 20)]
    await desk.make("cancel_order", {"order": order})


async def test_goods_returned_after_their_credit_are_not_billed_again_unflagged(desk):
    order = await delivered(desk)
    await desk.make(BOOK, bill(line(20)))
    await desk.make(BOOK, bill(line(-20)))
    await desk.make("supplier_return", shop.return_of(order, 20, "BUTTER"))

    assert "0 received" in (await desk.preview(BOOK, bill(line(20), order=order))).flags[0]


@pytest.mark.parametrize(("tax", "flagged"), [("7.40", False), ("37.00", True)])
async def test_an_overcharge_cannot_pass_as_tax(desk, tax, flagged):
    await delivered(desk)

    preview = await desk.preview(BOOK, bill(line(20), tax=tax, total=str(37 + Decimal(tax))))

    assert preview.flags == ("Its tax, £37.00, is over 30% of its lines, £37.00.",) * flagged


async def test_a_bill_by_weight_is_worded_in_its_unit_and_at_its_printed_price(desk):
    await shop.execute(desk.shop, tables.items.update().values(unit="kg"))
    await delivered(desk, arrived=5.5)

    over = await desk.preview(BOOK, bill(line("5.61") | {"amount": "83.87"}))
    part = await desk.preview(BOOK, bill(line(2)))

    assert over.flags[1:] == (
        "Salted butter on PO-0001: 5.61 kg billed, but 5.5 kg received.",
        "Goods: billed at £14.95/kg, but ordered at £1.85/kg.",
    )
    assert "Still to be billed: 3.5 kg of Salted butter on PO-0001." in part.notes


async def test_a_credit_of_the_overcharge_is_for_the_price_unless_it_says_otherwise(desk):
    await delivered(desk)
    await desk.make(BOOK, bill(line(20, "3.70")))

    told, stated = [
        await desk.preview(BOOK, bill(line(-20), credit_for=x)) for x in (None, "goods")
    ]

    assert "Only the price of Salted butter on PO-0001 changed. No goods went back." in told.notes
    assert any("20 × Salted butter on PO-0001 went back" in note for note in stated.notes)


async def test_a_credit_that_could_be_for_two_orders_says_so(desk):
    for _ in range(2):
        await desk.make(BOOK, bill(line(20), order=await delivered(desk)))

    assert (await desk.preview(BOOK, bill(line(-5)))).flags == (
        "It names no order. It is set against PO-0002, but could be for PO-0001.",
    )


async def test_a_repeat_does_not_use_up_another_order(desk):
    first, _ = await delivered(desk), await delivered(desk)
    await desk.make(BOOK, bill(line(20), order=first))

    await desk.make(BOOK, bill(line(20), order=first))

    assert await tallies(desk) == [(40, 0, 0), (0, 0, 20)]


@pytest.mark.parametrize("named", [None, "po-0002, PO-0001"])
async def test_a_true_bill_for_two_orders_is_routine_and_goes_with_either(desk, named):
    await delivered(desk)
    await delivered(desk, 10)
    both = bill(line(20), line(10), order=named)

    assert (await desk.preview(BOOK, both)).flags == ()
    await desk.make(BOOK, both)
    undo = await desk.preview("cancel_order", {"order": "PO-0002"})
    await desk.make("cancel_order", {"order": "PO-0002"})

    assert "PI-0001 is also for PO-0001, which will await a bill again." in undo.notes
    assert [o["status"] for o in await shop.list_orders(desk.shop)] == ["received", "cancelled"]


async def test_a_bill_in_cases_is_compared_in_pieces(desk):
    await delivered(desk, 10)
    await delivered(desk)
    in_cases = bill(line(2, "18.50", words="Butter, case of 10"))

    assert (await desk.preview(BOOK, in_cases)).flags == ()
    await desk.make(BOOK, in_cases)

    assert await tallies(desk) == [(0, 0, 10), (20, 0, 0)]


async def test_a_lump_sum_pays_for_goods_as_far_as_it_goes_and_carriage_for_none(desk):
    order = await delivered(desk)

    await desk.make(BOOK, bill(line(1, "9.25", None, "As agreed"), order=order))
    await desk.make(BOOK, bill(line(1, "9.25", None, "Delivery charge"), order=order))

    assert await tallies(desk) == [(5, 0, 15)]


async def test_a_bill_can_be_kept_from_every_order(desk):
    await delivered(desk)
    repair = line(1, "80.00", None, "Fridge repair")

    guessed, kept = [await desk.preview(BOOK, bill(repair, order=x)) for x in (None, "None")]

    assert any("give “none” as its order under Edit" in flag for flag in guessed.flags)
    assert kept.flags == ("No order or delivery backs it.",)


async def test_undoing_a_delivery_puts_a_waiting_bill_out_of_date(desk):
    await delivered(desk)
    waiting = await desk.approved_change(BOOK, bill(line(20)))

    await desk.make("cancel_receipt", {"receipt": "GR-0001"})

    redrawn = (await desk.writer.commit(waiting)).current
    assert redrawn.flags == ("Salted butter on PO-0001: 20 billed, but 0 received.",)


@pytest.mark.parametrize(
    ("days", "stated", "due"),
    [(7, None, "2026-03-09"), (7, "2026-05-01", "2026-05-01")],
)
async def test_a_bill_is_due_when_it_says_or_by_its_suppliers_terms(desk, days, stated, due):
    await shop.execute(desk.shop, tables.suppliers.update().values(payment_days=days))
    given = bill(line(1), issued_on="2026-03-02", due_on=stated)

    assert f"due on {due}" in (await desk.preview(BOOK, given)).afterwards
    await desk.make(BOOK, given)
    assert await rows(desk, "supplier_invoices", "due_on") == [(due,)]


async def test_a_due_date_that_nobody_gave_stays_unknown(either):
    preview = await either.preview(BOOK, bill(line(1)))
    await either.make(BOOK, bill(line(1)))

    assert "due on" not in preview.afterwards
    assert any("has no due date" in note for note in preview.notes)
    assert await rows(either, "supplier_invoices", "due_on") == [("None",)]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"paid": "2.00"}, "must lie between nothing and the total (£1.85)"),
        ({"issued_on": "2026-03-02", "due_on": "2026-03-01"}, "before its date"),
        ({"order": "PO-0001, PO-0009"}, "no purchase order 'PO-0009'"),
        ({"order": "PO-0001, PO-0002"}, f"PO-0002 was ordered from {WHOLESALE}"),
        ({"supplier": "Swift Couriers"}, "propose them first: add supplier Swift Couriers"),
    ],
)
async def test_a_bill_that_cannot_be_true_is_refused(desk, changes, reason):
    await delivered(desk)
    await desk.submitted(1, "FLOUR", WHOLESALE)

    assert reason in (await desk.preview(BOOK, bill(line(1), **changes))).reason


async def test_adding_a_supplier_needs_a_buyer_and_a_lookalike_is_flagged(desk):
    preview = await desk.preview("add_supplier", {"name": "Northfield Dairies"})
    operation = desk.target.operations["add_supplier"]

    assert preview.flags == (f"There is already {DAIRY}. Check that this is another business.",)
    assert await desk.writer.check("buyer", operation, preview) is None
    assert (await desk.writer.check("accountant", operation, preview)).cause is Cause.FORBIDDEN
