"""A bill gets the same checks whether it is uploaded, typed, entered, asked for or edited."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from tests.support import shop
from tests.support.invoices import Paper, pdf_of

pytestmark = [pytest.mark.parametrize("setting", ["slack-http"]), pytest.mark.settings(model=True)]
COURIER = "Swift Couriers"


@dataclass
class Bill:
    """One line of butter, which is ordered at £1.85, unless it is told otherwise."""

    number: str
    quantity: int = 20
    price: str = "1.85"
    order: str = ""
    sku: str = "BUTTER"
    words: str = "Salted butter"
    supplier: str = shop.DAIRY
    day: str = "2026-12-30"
    paid: str = ""

    @property
    def total(self):
        return str(self.quantity * Decimal(self.price))

    @property
    def heading(self):
        """The form's inputs, less the lines."""
        return {
            "Supplier": self.supplier,
            "Invoice number": self.number,
            "Invoice date": self.day,
            "Total": self.total,
            "Purchase order": self.order,
            "Already paid": self.paid or "0",
        }

    def pdf(self):
        if self.paid:
            return self._with_deposit()
        return Paper(
            kind="credit note" if self.quantity < 0 else "invoice",
            supplier=self.supplier,
            number=self.number,
            date=datetime.date.fromisoformat(self.day),
            order=self.order or None,
            lines=[("ND-7", self.words, abs(self.quantity), self.price)],
            rate=0,
        ).pdf()

    def _with_deposit(self):
        due = Decimal(self.total) - Decimal(self.paid)
        rows = [
            *([(50, t)] for t in (self.supplier, f"Invoice No. {self.number}", f"Date {self.day}")),
            [(50, "Description"), (-350, "Qty"), (-450, "Unit price"), (-545, "Amount")],
            [(50, self.words), (-350, str(self.quantity)), (-450, self.price), (-545, self.total)],
            [(380, "Total"), (-545, f"£{self.total}")],
            [(380, "Deposit paid"), (-545, f"£{self.paid}")],
            [(380, "Balance due"), (-545, f"£{due}")],
        ]
        return pdf_of(
            [[(x, 60 + 30 * n, 10, text) for n, row in enumerate(rows) for x, text in row]]
        )


def newest(world):
    return world.chat.direct("mia")[-1]


async def upload(world, bill):
    return await world.ask("mia", "", files=[(f"{bill.number}.pdf", bill.pdf())], channel=None)


async def typed(world, bill):
    return await world.ask("mia", f"invoice {bill.order} {bill.number}", channel=None)


async def submitted(world, card, button, values):
    """Return the card that a form makes, or the form as it was sent back."""
    await world.fill("mia", card, button, values)
    return newest(world) if newest(world).id != card.id else world.chat.private("mia")[-1]


async def form(world, bill):
    line = f"{bill.words}; {bill.quantity}; {bill.total}; {bill.sku}"
    menu = await world.ask("mia", "new", channel=None)
    return await submitted(world, menu, "Supplier invoice", bill.heading | {"Lines": line})


async def agent(world, bill):
    line = {"description": bill.words, "quantity": str(bill.quantity), "amount": bill.total}
    world.model.call(
        "propose_supplier_invoice",
        supplier=bill.supplier,
        number=bill.number,
        issued_on=bill.day,
        lines=[line | {"sku": bill.sku or None}],
        total=bill.total,
        order=bill.order or None,
        paid=bill.paid or "0",
        rationale="As asked.",
    )
    world.model.say("That is done.")
    shown = await world.say("mia", "Please book their bill", channel=None)
    return next((card for card in shown if card.buttons), shown[-1])


async def edit(world, bill):
    harmless = Bill(f"X{bill.number}", 1, "0.02", "none", "", bill.words, day="2026-06-01")
    cells = {"Quantity of": str(bill.quantity), "Amount of": bill.total, "SKU of": bill.sku}
    return await submitted(world, await form(world, harmless), "Edit", bill.heading | cells)


WRITTEN = [upload, form, agent, edit]
"""The routes that can state any figures. A typed bill is always for what awaits one."""
any_figures = pytest.mark.parametrize("route", WRITTEN)
every_route = pytest.mark.parametrize("route", [*WRITTEN, typed])


async def delivered(world, quantity=20):
    serial = f"{len(await statuses(world)) + 1:04}"
    for step in (f"order {quantity} butter", "submit PO-{}", "receive PO-{}", "post GR-{}"):
        await world.carry_out("bea", step.format(serial))
    return f"PO-{serial}"


async def book(world, bill):
    await world.press("mia", await form(world, bill), "Approve")


async def bills(world):
    return [(bill["status"], bill["orders"]) for bill in await shop.list_invoices(world.shop)]


async def statuses(world):
    return [order["status"] for order in await shop.list_orders(world.shop)]


@every_route
async def test_the_second_of_two_waiting_bills_is_redrawn(world, route):
    order = await delivered(world)
    second = await route(world, Bill("A-2", order=order))
    first = await typed(world, Bill("A-1", order=order))
    assert "Look twice" not in second.text

    await world.press("mia", first, "Approve")
    await world.press("mia", second, "Approve")

    assert "Salted butter on PO-0001: 40 billed, 20 received" in newest(world).text
    assert await bills(world) == [("draft", [order])]


@every_route
async def test_a_number_is_booked_once_although_the_years_differ(world, route):
    order = await delivered(world)
    waiting = await route(world, Bill("INV-7", order=order))
    other_year = "2026-03-17" if route is typed else "2027-01-14"
    await book(world, Bill("inv 007", 5, order=order, day=other_year))

    await world.told("mia", waiting, "Approve", "already booked as PI-0001")

    assert await bills(world) == [("draft", [order])]


async def test_an_upload_is_told_of_a_typed_bill_that_waits_or_is_booked(world):
    order = await delivered(world)
    first = await typed(world, Bill("INV-7", order=order))

    second = await upload(world, Bill("INV-7", day="2026-03-17"))
    await world.fill("mia", second, "Reject", {})
    await world.press("mia", first, "Approve")
    third = await upload(world, Bill("INV-7", day="2026-03-17"))

    assert "still undecided, has the same number" in second.text
    assert "already booked as PI-0001" in third.text


@any_figures
async def test_a_dearer_repeat_that_names_no_order_has_no_backing(world, route):
    await book(world, Bill("A-1", order=await delivered(world)))

    card = await route(world, Bill("A-2", price="2.40"))

    assert "Look twice" in card.text
    assert "No order or delivery backs it." in card.text


@any_figures
async def test_a_bill_in_the_suppliers_own_words_is_tied_to_the_one_order(world, route):
    order = await delivered(world)

    card = await route(world, Bill("A-1", price="2.85", sku="", words="BTR SLT 250"))
    await world.press("mia", card, "Approve")

    assert "It comes to £20.00 more than the ordered prices" in card.text
    assert "billed at £2.85 each, but ordered at £1.85" in card.text
    assert (await bills(world), await statuses(world)) == ([("draft", [order])], ["invoiced"])


@any_figures
async def test_one_bill_for_two_orders_invoices_both(world, route):
    orders = [await delivered(world), await delivered(world, 10)]

    await world.press("mia", await route(world, Bill("A-1", 30, order=orders[0])), "Approve")

    assert (await bills(world), await statuses(world)) == ([("draft", orders)], ["invoiced"] * 2)
    assert "no open order" in (await typed(world, Bill("A-2", order=orders[1]))).text


@pytest.mark.parametrize(
    ("route", "credit", "said"),
    [
        (upload, Bill("C-1", -5, order="PO-0001"), "5 × Salted butter on PO-0001 went back"),
        (form, Bill("C-1", -20, "0.10"), "Only the price of Salted butter on PO-0001 changed"),
        (agent, Bill("C-1", -5), "5 × Salted butter on PO-0001 went back"),
        (edit, Bill("C-1", -20, "0.10", "PO-0001"), "No goods went back"),
    ],
)
async def test_a_credit_note_is_tied_to_its_invoiced_order(world, route, credit, said):
    order = await delivered(world)
    await book(world, Bill("A-1", order=order))

    card = await route(world, credit)
    await world.press("mia", card, "Approve")

    assert said in card.text
    assert (await bills(world), await statuses(world)) == ([("draft", [order])] * 2, ["invoiced"])
    assert "no open order" in (await typed(world, Bill("A-2", order=order))).text
    await world.carry_out("mia", f"undo {order}")
    assert await bills(world) == [("cancelled", [order])] * 2


@any_figures
async def test_a_deposit_leaves_the_rest_due(world, route):
    card = await route(world, Bill("A-1", price="9.00", paid="100.00"))
    await world.press("mia", card, "Approve")

    assert "for £180.00, with £80.00 due" in card.text
    (booked,) = await shop.list_invoices(world.shop)
    assert (booked["total"], booked["prepaid"]) == (180, 100)


@any_figures
async def test_a_part_bill_leaves_the_rest_to_be_billed(world, route):
    order = await delivered(world)

    card = await route(world, Bill("A-1", 8))
    await world.press("mia", card, "Approve")

    assert "Look twice" not in card.text
    assert "Still to be billed: 12 × Salted butter on PO-0001." in card.text
    assert "for £22.20" in (await typed(world, Bill("A-2", order=order))).text


async def test_a_clerks_bill_is_matched_when_it_is_reviewed(world):
    await delivered(world)
    file = ("bill.pdf", Bill("A-1", price="2.85").pdf())

    request = await world.ask("cal", "", files=[file], channel="floor")
    await world.press("ada", request, "Review")

    assert "£20.00 more than the ordered prices" in world.chat.direct("ada")[-1].text
    assert not any("£" in shown.text for shown in world.seen_by("cal", "floor"))


async def test_a_couriers_bill_offers_to_add_them_and_is_flagged_as_their_first(world):
    bill = Bill("C-1", 1, "12.00", sku="", words="Parcel", supplier=COURIER)
    listed = sa.select(tables.suppliers.c.name).where(tables.suppliers.c.removed_on.is_(None))
    question = await upload(world, bill)

    addition = await submitted(world, question, "Add supplier", {})
    assert f"Add {COURIER} as a supplier" in addition.text
    assert (COURIER,) not in await shop.select(world.shop, listed)
    await world.press("mia", addition, "Approve")
    card = await submitted(world, question, "Answer", {})
    await world.press("mia", card, "Approve")

    assert f"This is the first bill from {COURIER}." in card.text
    bill.number = "C-2"
    assert "first bill" not in (await form(world, bill)).text
    assert "PI-0001 must be undone first" in (await world.ask("mia", "undo SU-0001")).text
    await world.carry_out("mia", "undo PI-0001")
    await world.carry_out("mia", "undo SU-0001")
    assert (COURIER,) not in await shop.select(world.shop, listed)
    await world.carry_out("mia", "add supplier swift couriers")
    assert (COURIER,) in await shop.select(world.shop, listed)
