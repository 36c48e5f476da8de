"""Approvers see the agent's rationale wherever that is safe, and otherwise its author is told."""

import pytest

from tests.support import shop
from tests.support.called_targets import make_helpdesk
from tests.support.world import open_world

HELPDESK = """
[targets.helpdesk]
kind = "python"
source = "helpdesk.py"

[[rules]]
operation = "helpdesk.close_ticket"
self_approval = false
"""
ROTA = '''

@system.read(shared={shared})
class Rota(Read):
    """Show your own shifts."""

    def allowed(self, login):
        return True

    def run(self, login):
        return Refusal("You are on sick leave.") if login == "ann" else []
'''
ONLY_YOU = "Approvers can't see this rationale"


@pytest.fixture
async def helpdesk(request, tmp_path, monkeypatch):
    """Bea asks and Bob approves. Only Bea may know why her rota is refused."""
    sql = make_helpdesk(tmp_path, monkeypatch)
    sql("INSERT INTO staff VALUES ('abe', 'agent')")
    with (tmp_path / "helpdesk.py").open("a") as file:
        file.write(ROTA.format(shared=getattr(request, "param", "shared") == "shared"))
    async with open_world(tmp_path, tables=HELPDESK) as world:
        await world.link("bea", "helpdesk:ann")
        await world.link("bob", "helpdesk:abe")
        yield world


async def close_ticket(world, ticket=1):
    """Return Bea's card and Bob's."""
    world.model.call("propose_close_ticket", ticket=ticket, rationale="It is mended.")
    [own] = await world.say("bea", f"Close ticket {ticket}", channel=None)
    return own, world.chat.direct("bob")[-1]


async def be_refused(world, reply):
    world.model.call("rota")
    world.model.say(reply)
    await world.say("bea", "When do I work?", channel=None)


async def test_a_refusal_in_an_earlier_turn_does_not_hide_a_rationale(helpdesk):
    await be_refused(helpdesk, "You are on sick leave.")

    own, approvers = await close_ticket(helpdesk)

    assert "It is mended." in approvers.text
    assert ONLY_YOU not in own.text
    told = str(helpdesk.model.requests[-1]["messages"])
    assert "When do I work?" in told
    assert "sick leave" not in told


async def test_a_rationale_that_may_quote_a_private_refusal_is_hidden_once_and_says_so(helpdesk):
    helpdesk.model.call("rota")

    own, approvers = await close_ticket(helpdesk)
    _, next_one = await close_ticket(helpdesk, 2)

    assert ONLY_YOU in own.text
    assert "It is mended." not in approvers.text
    assert "It is mended." in next_one.text
    assert "Proposed: Close ticket 1" in str(helpdesk.model.requests[-1]["messages"])


async def test_a_question_that_follows_a_refusal_is_remembered_until_it_is_answered(helpdesk):
    await be_refused(helpdesk, "You are on sick leave. Shall I close your tickets?")

    own, approvers = await close_ticket(helpdesk)
    answering = str(helpdesk.model.requests[-1]["messages"])
    _, next_one = await close_ticket(helpdesk, 2)

    assert "Shall I close your tickets?" in answering
    assert ONLY_YOU in own.text
    assert "It is mended." not in approvers.text
    assert "It is mended." in next_one.text


async def test_a_refused_preview_hides_nothing_from_those_who_could_have_asked_for_it(helpdesk):
    helpdesk.model.call("propose_close_ticket", ticket=9)

    _, approvers = await close_ticket(helpdesk)

    assert "no open ticket 9" in str(helpdesk.model.results())
    assert "It is mended." in approvers.text


async def ask_for_oat_milk(world, who):
    items = [{"sku": "OAT", "quantity": 24}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Busy.")
    return await world.say(who, "We need more oat milk", channel=None)


async def test_a_rejection_note_does_not_hide_the_next_rationale_from_its_writer(world):
    request = await world.order("cal", channel="floor")
    await world.fill("bea", request, "Reject", {"Note": "Half would do"})

    await ask_for_oat_milk(world, "cal")

    assert "Half would do" in str(world.model.requests[-1]["messages"])
    assert "Busy." in world.chat.direct("bea")[-1].text


async def test_a_rationale_that_may_quote_a_note_is_hidden_from_those_who_may_not_hear_it(world):
    request = await world.order("cal", channel="floor")
    await world.fill("mia", request, "Reject", {"Note": "Half would do"})
    [card] = await ask_for_oat_milk(world, "cal")
    await shop.set_role(world.shop, "clerk2", "clerk")
    await world.link("col", "shop:clerk2")

    details = await world.told("col", card, "Details", "Order 24")

    assert "Busy." not in details.text


@pytest.mark.parametrize("helpdesk", ["private"], indirect=True)
async def test_the_asker_is_told_once_when_an_approver_may_read_less_than_they_can(helpdesk):
    helpdesk.model.call("propose_close_ticket", ticket=1, rationale="It is mended.")

    card, notice = await helpdesk.say("bea", "Close the printer's ticket", channel=None)
    await helpdesk.fill("bea", card, "Edit", {"Ticket": "2"})

    assert not any("It is mended." in shown.text for shown in helpdesk.chat.direct("bob"))
    assert "Close ticket 1" in notice.text
    assert [s.id for s in helpdesk.chat.direct("bea") if "will not see" in s.text] == [notice.id]
