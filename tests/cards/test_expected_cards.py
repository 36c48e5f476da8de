"""The main cards, as Slack and Teams receive them, against the files beside this one.

After a change of wording or layout, rewrite the files and read their diff:

    OKAYED_TEST_REWRITE_CARDS=1 pytest tests/cards
"""

import json
import os
import re
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.invoices import Paper

pytestmark = pytest.mark.parametrize("setting", ["slack-http", "teams"])

# What differs from one run to the next, and what stands for it in the files.
VARYING = {
    r"data:image/\w+;base64,[\w+/=]+": "PICTURE",
    r"\b[0-9a-f]{23,}\b": "ID",
    # A card carries its message's key only if it did not replace a slow reply's placeholder.
    r',\s+"block_id": "okayed:ID:\d+"': "",
    r',\s+"message": "ID"': "",
    r"(?<= at 10:)\d\d": "00",
}


@pytest.fixture
def expect(setting):
    """Return a function that compares a message with the file of that name."""
    platform = setting.partition("-")[0]

    def compare(name, shown):
        file = Path(__file__).parent / platform / f"{name}.json"
        received = json.dumps(content_of(shown.raw), indent=1, ensure_ascii=False) + "\n"
        for pattern, placeholder in VARYING.items():
            received = re.sub(pattern, placeholder, received)
        if os.environ.get("OKAYED_TEST_REWRITE_CARDS"):
            file.write_text(received, "utf-8")
        assert received == file.read_text("utf-8"), __doc__

    return compare


def content_of(payload):
    """Leave out where a message was sent, and keep all that it shows."""
    payload = payload.get("view", payload)
    shown = ("title", "text", "summary", "blocks", "attachments")
    return {key: payload[key] for key in shown if key in payload}


@pytest.mark.settings('[[rules]]\noperation = "shop.purchase_order"\napprovals = 2\n')
async def test_a_proposal_from_asking_to_undoing(world, expect):
    items = [{"sku": "OAT", "quantity": 48}, {"sku": "BUTTER", "quantity": 20}]
    world.model.call(
        "propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Both are low."
    )
    card = await world.ask("bea", "Restock the dairy")
    expect("proposal-open", card)
    expect("details", await world.told("bob", card, "Details", "Asked by"))

    await world.press("bea", card, "Approve")
    expect("proposal-signed", world.now(card))

    await world.press("mia", card, "Approve")
    expect("proposal-applied", world.now(card))

    await world.carry_out("mia", "undo PO-0001")
    expect("proposal-undone", world.now(card))


async def test_a_rejected_proposal(world, expect):
    card = await world.order()

    await world.fill("bob", card, "Reject", {"Note": "We have a delivery on Friday."})

    expect("proposal-rejected", world.now(card))


async def test_an_unpriced_request_and_the_list_that_it_waits_in(world, expect):
    expect("request-unpriced", await world.order("cal", channel="floor"))

    await world.order("bob", "10 butter")

    expect("pending", await world.ask("bea", "pending", channel=None))


async def test_a_digest(world, expect):
    await world.sweep()

    expect("digest", world.latest())


@pytest.mark.settings(model=False)
async def test_an_invoice_that_differs_from_its_order(world, expect):
    await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("bea", "submit PO-0001")
    lines = [("ND-410", "Oat milk 1L", 48, "1.38")]
    paper = Paper(supplier="Northfield Dairy Ltd", order="PO-0001", lines=lines)

    card = await world.ask("ada", "", channel=None, files=[("bill.pdf", paper.pdf())])

    expect("invoice", card)


async def test_help(world, expect):
    expect("help", await world.ask("bea", "help", channel=None))
