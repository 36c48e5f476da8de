"""Someone who buys nothing meets nothing of buying, whether or not their site has a shop."""

import json
import re

import pytest
import sqlalchemy as sa

from okayed.store.buying.tables import holds
from tests.support.office import SHOP, open_office

BUYING = re.compile(r"sku|supplier|stock|purchas|invoice|deliver|goods|\bbuy|\borders\b", re.I)
COUNT = [{"thing": "laptops", "quantity": 3}, {"thing": "projectors", "quantity": 0}]
PURCHASE_ORDER = '''

class Wanted(Arguments):
    sku: str
    quantity: int


@system.change("ask for equipment", draft=True)
class PurchaseOrder(CloseTicket):
    """Ask for equipment."""

    ticket: str = ""
    supplier: str
    items: list[Wanted]

    def preview(self):
        lines = [f"{line.quantity} {line.sku}" for line in self.items]
        return Summary("Ask for equipment", "the request is on record.", lines)
'''


@pytest.fixture(params=["", SHOP], ids=["no-shop", "no-shop-account"])
async def office(request, tmp_path, setting, postgres_if_asked):
    mark = request.node.get_closest_marker("settings") or pytest.mark.settings()
    surface = setting.partition("+")[0]
    async with open_office(
        tmp_path, surface, request.param, url=postgres_if_asked, **mark.kwargs
    ) as opened:
        yield opened


def last_words(office):
    """Return what the person said, as the model was last given it."""
    return json.dumps(office.model.requests[-1]["messages"][0], ensure_ascii=False)


async def test_help_lists_their_operations_and_nothing_of_buying(office):
    for channel in ("general", None):
        shown = await office.ask("bea", "help", channel=channel)

        assert "In the office, you can ask to close tickets or record counts." in shown.text
        assert "pending" in shown.text
        assert not BUYING.findall(shown.text)


async def test_words_that_are_commands_in_a_shop_reach_the_agent(office):
    for words in ("submit EXP-7", "order 2 laptops", "low stock", "orders", "sweep"):
        office.model.say("I can't do that here.")

        assert "I can't do that here." in (await office.ask("bea", words)).text
        assert words in last_words(office)

    office.model.call("propose_close_ticket", ticket="T-1042", rationale="It is dealt with.")
    card = await office.ask("bea", "close T-1042")
    assert office.closed() == ""
    await office.press("bob", card, "Approve")

    assert office.closed() == "T-1042 by bob"
    assert not BUYING.findall(office.now(card).text)


async def test_the_prompt_and_the_tools_have_no_word_of_buying(office):
    office.model.say("One is open.")

    await office.ask("bea", "Which tickets are open?")

    [request] = office.model.requests
    assert {"open_tickets", "propose_close_ticket"} <= {tool["name"] for tool in request["tools"]}
    assert not BUYING.findall(json.dumps(request))


async def test_a_message_with_a_file_goes_to_the_agent_and_the_file_is_not_opened(office):
    office.model.say("I can't open files.")
    files = [("taxi.txt", b"Fare: 23.40")]

    reply = await office.ask("bea", "Claim this", channel=None, files=files)

    assert "I can't open files." in reply.text
    assert "Claim this" in last_words(office)
    assert "taxi.txt, which was not opened" in last_words(office)
    assert "23.40" not in json.dumps(office.model.requests)
    assert await office.states() == []


@pytest.mark.settings(model=False)
async def test_with_no_model_a_file_is_declined_and_no_buying_command_is_suggested(office):
    declined = await office.ask("bea", "pending", channel=None, files=[("taxi.txt", b"Fare")])
    replies = [await office.ask("bea", words) for words in ("order 2 laptops", "stok", "close")]

    assert "did nothing with taxi.txt" in declined.text
    assert all("only typed commands" in reply.text for reply in replies)
    assert not BUYING.findall(" ".join(reply.text for reply in (declined, *replies)))
    assert await office.states() == []


async def test_an_edit_keeps_an_untouched_line_whose_quantity_is_0(office):
    office.model.call("propose_count_equipment", items=COUNT, rationale="Counted today.")
    card = await office.ask("bea", "We have three laptops and no projectors")

    await office.fill("bea", card, "Edit", {"laptops": "4"})

    edited = office.latest("general")
    assert "laptops: 4" in edited.text
    assert "projectors: 0" in edited.text


@pytest.mark.settings(python=PURCHASE_ORDER)
async def test_an_operation_named_purchase_order_is_rejected_like_any_other(office):
    items = [{"sku": "LAPTOP", "quantity": 2}]
    office.model.call(
        "propose_purchase_order", supplier="Acme", items=items, rationale="New desks."
    )
    card = await office.ask("bea", "order 2 laptops")
    await office.fill("bea", card, "Edit", {"LAPTOP": "1"})

    form = await office.form("bob", office.latest("general"), "Reject")
    assert "Not needed" in form.text
    assert "Discontinued" not in form.text
    await office.chat.submit("bob", form, {"Quick reason": "Not needed"})
    await office.idle()

    assert "rejected" in await office.states()
    assert await office.bot.store.read(lambda tx: tx.rows(sa.select(holds))) == []
