"""A bill's heading in chat, checked against the business's name, its suppliers and their bills."""

import datetime

import pytest

from tests.scenarios.test_invoices import bill, booked, has_approve, send
from tests.support.invoices import pdf_of

pytestmark = [
    pytest.mark.settings(model=False),
    pytest.mark.parametrize("setting", ["slack-http"]),
]


def addressed_to_the_cafe(*footer):
    """A bill whose only name above the table is the buyer's."""
    rows = [
        *([(50, text)] for text in ("Corner Cafe Ltd", "Invoice No: 4410", "Date: 17 March 2026")),
        [(50, "Description"), (-350, "Qty"), (-450, "Price"), (-545, "Amount")],
        [(50, "Oat milk"), (-350, "10"), (-450, "2.00"), (-545, "20.00")],
        [(400, "Total"), (-545, "£20.00")],
        *([(50, text)] for text in footer),
    ]
    page = [(x, 60 + 20 * n, 10, text) for n, row in enumerate(rows) for x, text in row]
    return [("bill.pdf", pdf_of([page]))]


async def test_the_one_known_supplier_on_a_page_is_preferred_to_an_unsure_name(world):
    card = await world.ask("ada", "", files=addressed_to_the_cafe("Northfield Dairy Ltd"))

    assert "“Northfield Dairy Ltd” was taken for the supplier" in card.text
    assert has_approve(card)


@pytest.mark.settings(model=False, top='business_name = "Corner Cafe"')
async def test_the_business_is_never_taken_for_its_supplier(world):
    await world.say("ada", "", files=addressed_to_the_cafe())

    assert any("who it is from" in shown.text for shown in world.chat.private("ada"))
    assert await world.states() == []


async def test_an_answer_does_not_teach_that_the_business_is_a_supplier(world):
    question = await world.ask("ada", "", files=addressed_to_the_cafe(), channel=None)
    await world.fill("ada", question, "Answer", {"Supplier": "Northfield Dairy"})
    await world.press("ada", world.chat.direct("ada")[-1], "Approve")
    assert len(await booked(world)) == 1

    reply = await world.ask("ada", "", files=addressed_to_the_cafe("Thank you"), channel=None)

    assert "I know no supplier called “Corner Cafe Ltd”" in reply.text


async def test_an_odd_number_and_date_are_flagged_after_bills_sent_as_xml(world):
    for day, number in enumerate(("INV-0998", "INV-0999"), 1):
        paper = bill(number=number, date=datetime.date(2026, 12, day))
        card = await world.ask("ada", "", files=[("bill.xml", paper.xml())])
        await world.press("ada", card, next(b for b in card.buttons if b.startswith("Approve")))
    assert len(await booked(world)) == 2

    card = await send(world, "ada", bill(number="17", date=datetime.date(2027, 12, 1)))

    assert "Its number, 17, is unlike this supplier's last, INV-0999." in card.text
    assert "Its date, 2027-12-01, is in the future." in card.text
