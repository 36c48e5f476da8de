"""A card, its confirmation and its explanation say what happened, or what a click would do."""

import pytest

from okayed.bot.domain.refusals import Code
from tests.support import shop

ORDERS = '[[rules]]\noperation = "shop.purchase_order"\n'
MANAGER = ORDERS + 'approvers = ["shop:manager"]\n'
MANAGER_AND_BUYER = MANAGER + ORDERS + 'approvers = ["shop:buyer2"]\n'
WRITES = "done in the shop"


def confirms_only_a_signature(shown):
    return "adds your signature" in shown.text and WRITES not in shown.text


async def test_every_copy_of_a_reviewed_request_follows_it_to_the_end(world):
    request = await world.order("cal", channel="floor")
    await world.press("bea", request, "Review")

    await world.press("bea", world.chat.direct("bea")[-1], "Approve")

    for copy in (world.now(request), *world.chat.direct("cal")):
        assert "PO-0001" in copy.text
        assert copy.buttons == ()


async def test_why_gives_the_time_of_asking_and_not_of_the_last_edit(world):
    card = await world.order()
    await world.later(days=1)
    await world.fill("bob", card, "Edit", {"Oat milk": "72"})
    await world.press("bob", world.latest(), "Approve")

    why = await world.ask("bea", "why PO-0001", channel=None)

    assert "Bea (buyer) on 6 Jan 2027" in why.text
    assert "Bob (buyer2) on 7 Jan 2027" in why.text


async def test_reopening_an_order_undoes_its_closing_and_not_the_order(world):
    made = await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("mia", "submit PO-0001")
    closing = await world.ask("mia", "close PO-0001")
    await world.press("mia", closing, "Approve")

    await world.carry_out("mia", "undo PO-0001")

    assert "This change has since been undone" in world.now(closing).text
    assert "undone" not in world.now(made).text
    why = await world.ask("mia", "why PO-0001", channel=None)
    assert "PO-0001 has since been undone" not in why.text
    await world.refused("mia", closing, "Approve", Code.ALREADY_DECIDED, saying="since been undone")


@pytest.mark.settings(MANAGER_AND_BUYER)
async def test_two_rules_of_one_signature_each_are_not_shown_as_one_signature(world):
    card = await world.order()

    assert confirms_only_a_signature(card)
    assert "1 approval from manager and 1 approval from buyer2" in card.text
    await world.told("mia", card, "Approve", "still needs 1 more approval from buyer2")
    assert await world.nothing_was_written()
    assert WRITES in world.now(card).text


@pytest.mark.settings(MANAGER + ORDERS + "self_approval = false\n")
async def test_a_signature_that_may_not_be_the_last_promises_no_write(world):
    card = await world.order()

    await world.told("bob", card, "Approve", "You have signed")

    assert confirms_only_a_signature(card)


@pytest.mark.settings(MANAGER_AND_BUYER)
async def test_approve_all_promises_no_write_while_others_must_sign(world):
    await world.sweep()

    assert "Approve all" in world.latest().text
    assert confirms_only_a_signature(world.latest())


@pytest.mark.settings(top="shadow = true")
async def test_no_confirmation_promises_a_write_in_shadow_mode(world):
    card = await world.order()
    await world.sweep()

    for shown in (card, world.latest()):
        assert "Shadow mode is on" in shown.text
        assert "exists in the shop" not in shown.text
        assert WRITES not in shown.text


@pytest.mark.settings(model=False)
async def test_words_outside_a_thread_edit_only_a_request_of_ones_own(world):
    await world.order("cal", "12 oat milk", channel="floor")

    refusal = await world.ask("bea", "make it 6 cases", channel=None)

    assert "or press Edit" in refusal.text
    assert await world.states() == ["pending"]
    await world.order("bea", "10 butter", channel=None)
    await world.order("cal", "24 oat milk", channel="floor")
    edited = await world.ask("bea", "make it 20", channel=None)
    assert "Order 20 salted butter" in edited.text
    assert await world.states() == ["pending", "superseded", "pending", "pending"]


async def test_the_agent_cannot_revise_a_request_that_merely_arrived_last(world):
    await world.order("cal", "12 oat milk", channel="floor")
    world.model.say("Which order do you mean?")

    await world.say("bea", "Double it", channel=None)

    assert shop.DAIRY not in str(world.model.requests[-1]["messages"])


@pytest.mark.settings(MANAGER)
async def test_a_request_that_only_an_absent_person_can_approve_is_sent_to_them(world):
    await world.say("mia", "away until friday buyer", channel=None)

    await world.order("bea")

    assert "Everyone who can approve your request is away" in world.chat.direct("bea")[-1].text
    assert not any("Nobody who" in shown.text for shown in world.chat.direct("bea"))
    await world.press("mia", world.chat.direct("mia")[-1], "Approve")
    assert [order["created_by"] for order in await world.orders()] == ["manager"]
