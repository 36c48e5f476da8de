"""Counting, writing off and returning stock in chat, and lifting holds."""

import re

import pytest

from okayed.bot.flows.admin.audit_export import every_event
from tests.support import shop

pytestmark = [pytest.mark.settings(model=False), pytest.mark.parametrize("setting", ["slack-http"])]

BIG_COUNTS = """
[[rules]]
operation = "shop.stock_count"
above = "50"
approvers = ["shop:manager"]
"""


async def test_the_warehouse_takes_a_delivery_and_a_count_without_seeing_a_cost(world):
    await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("bea", "submit PO-0001")
    await shop.set_role(world.shop, "buyer2", "warehouse")

    cards = [
        await world.carry_out("bob", command)
        for command in ("receive PO-0001", "post GR-0001", "count 60 oat milk")
    ]
    assert await shop.on_hand(world.shop, "OAT") == 60
    cards.append(await world.carry_out("bob", "undo SC-0001"))

    assert await shop.on_hand(world.shop, "OAT") == 62
    assert "Count 60 oat milk: 2 less than on record" in cards[2].text
    assert not any("£" in card.text for card in cards)


@pytest.mark.settings(BIG_COUNTS, model=False)
async def test_rules_weigh_a_count_by_the_value_of_its_difference(world):
    await shop.set_role(world.shop, "buyer2", "warehouse")
    await world.carry_out("bob", "count 390 flour")
    assert await shop.on_hand(world.shop, "FLOUR") == 390

    card = await world.ask("bob", "count 0 flour")
    await world.told("bob", card, "Approve", "Nothing changed.")
    await world.press("mia", card, "Approve")

    assert await shop.on_hand(world.shop, "FLOUR") == 0
    assert "312" not in card.text


@pytest.mark.settings(BIG_COUNTS + "self_approval = false", model=False)
async def test_a_clerk_cannot_tell_which_side_of_a_rules_limit_a_count_is(world):
    async def shown(quantity):
        replies = await world.say("cal", f"count {quantity} flour", channel=None)
        refusal = await world.told("cal", replies[-1], "Approve", "Nothing changed.")
        return [re.sub(r"\d+", "N", message.text) for message in (*replies, refusal)]

    assert await shown(390) == await shown(10)


async def test_a_count_can_be_edited_to_nothing(world):
    await world.fill("mia", await world.ask("mia", "count 10 oat milk"), "Edit", {"Quantity": "0"})
    await world.press("mia", world.latest(), "Approve")

    assert await shop.on_hand(world.shop, "OAT") == 0


async def test_a_manager_writes_off_and_a_buyer_returns(world):
    for command in ("order 48 oat milk", "submit PO-0001", "receive PO-0001", "post GR-0001"):
        await world.carry_out("bea", command)

    spoilt = await world.ask("bea", "write off 3 oat milk: out of date")
    await world.told("bea", spoilt, "Approve", "needs the role manager")
    await world.press("mia", spoilt, "Approve")
    sent = await world.carry_out("bea", "return PO-0001 6 oat milk: leaking")

    assert "Write off 3 oat milk, worth £3.90" in spoilt.text
    assert "Reason: out of date" in spoilt.text
    assert "Return 6 oat milk to Northfield Dairy on PO-0001" in sent.text
    assert await shop.on_hand(world.shop, "OAT") == 53
    assert (await world.orders())[0]["lines"][0]["received"] == 42


async def test_an_unclear_count_is_answered_and_nothing_is_proposed(world):
    await shop.set_stock(world.shop, "TEA", 5, "Annex")

    for typed, answer in {
        "count 12,6 oat milk": "A quantity is a number",
        "count 1.5 oat milk": "whole pieces",
        "count 3 cases of oat milk": "Say it again in pieces",
        "count 3 kg oat milk": "Say it again in pieces",
        "count 3 tea": "Say which warehouse",
        "count 3 tea in Anex": "no warehouse",
    }.items():
        assert answer in (await world.ask("mia", typed)).text
    assert await world.states() == []

    assert "3 breakfast tea in Annex" in (await world.ask("mia", "count 3 tea in annex")).text


async def test_anyone_lists_holds_and_only_a_buyer_lifts_one(world):
    assert "No item is on hold" in (await world.ask("bea", "holds")).text
    await world.fill("bea", await world.order(), "Reject", {"reason": "Discontinued"})

    assert "may approve an order" in (await world.ask("ada", "holds lift oat milk")).text
    listed = await world.ask("ada", "holds")
    assert "Oat milk (OAT)" in listed.text
    assert "discontinued" in listed.text

    assert "is off hold" in (await world.ask("bea", "holds lift oat milk")).text
    assert "is not on hold" in (await world.ask("bea", "holds lift oat milk")).text
    lifted = [e["actor"] async for e in every_event(world.bot) if e["kind"] == "hold lifted"]
    assert lifted == ["shop:buyer"]
