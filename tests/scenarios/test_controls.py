"""Edits, rules, stand-ins, stale cards, undo, mark-only and promotion."""

import pytest

from okayed.bot.domain.refusals import Code
from okayed.bot.flows.commands.link import unlink
from tests.support import shop
from tests.support.model import tool

ORDERS = '[[rules]]\noperation = "shop.purchase_order"\n'
TWO_ABOVE_100 = ORDERS + 'above = "100"\napprovals = 2\n'
PROMOTION = """
[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "5000"
daily_amount = "9000"
expires = 2027-06-30
min_decisions = 0
"""


async def test_an_edit_replaces_the_card_and_the_old_one_writes_nothing(world):
    items = [{"sku": "OAT", "quantity": 48}, {"sku": "BUTTER", "quantity": 20}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Low.")
    first = await world.ask("bea", "Restock the dairy")

    await world.fill(
        "bob", first, "Edit", {"Oat milk": "70", "Salted butter": "0", "Needed by": "2027-02-01"}
    )

    second = world.latest()
    for words in (
        "Edited by Bob (buyer2)",
        "Oat milk (OAT): quantity 48 → 72",
        "Salted butter (BUTTER) dropped",
        "2027-02-01",
    ):
        assert words in second.text
    assert world.now(first).buttons == ()
    await world.refused("bea", first, "Approve", Code.REPLACED)
    assert await world.nothing_was_written()
    await world.press("bea", second, "Approve")
    [order] = await world.orders()
    assert [(line["sku"], line["quantity"]) for line in order["lines"]] == [("OAT", 72)]
    assert "48 → 72" in world.now(second).text


async def test_a_bad_edit_comes_back_with_what_was_typed(world):
    card = await world.order()
    form = await world.form("bea", card, "Edit")

    submit = world.chat.submit("bea", form, {"Supplier": "Nobody Ltd", "Oat milk": "96"})
    again = await world.answer_to("bea", submit, holding="Nobody Ltd")

    assert {"96", "Nobody Ltd"} <= set(again.inputs.values())
    assert await world.states() == ["pending"]


async def test_replying_to_a_card_edits_it(world):
    first = await world.order()

    second = await world.ask("bob", "make it 6 cases", thread=first.thread)
    items = [{"sku": "OAT", "quantity": 24}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Less.")
    third = await world.ask("bea", "No, two dozen will do", thread=first.thread)
    refusal = await world.ask("ada", "make it 1", thread=first.thread)

    assert "48 → 72" in second.text
    assert "0 on order = 12" in second.text
    assert "£104.40 for 72" in second.text
    assert "72 → 24" in third.text
    assert "You can't create purchase orders" in refusal.text
    assert await world.states() == ["superseded", "superseded", "pending"]


@pytest.mark.settings(TWO_ABOVE_100)
async def test_editing_upwards_needs_two_fresh_signatures_from_two_accounts(world):
    await world.link("bel", "shop:buyer")
    small = await world.order()
    await world.fill("bea", small, "Edit", {"Oat milk": "96"})
    large = world.latest()
    await world.told("bea", large, "Approve", "still needs 1 more approval")
    await world.fill("bob", large, "Edit", {"Oat milk": "120"})
    larger = world.latest()
    assert "Signed by" not in larger.text

    await world.told("bea", larger, "Approve", "You have signed")
    await world.refused("bel", larger, "Approve", Code.ALREADY_SIGNED)

    assert "Bea (buyer)" in world.now(larger).text
    assert await world.nothing_was_written()
    await world.press("mia", larger, "Approve")
    assert [order["created_by"] for order in await world.orders()] == ["manager"]
    assert "Bea (buyer) and Mia (manager)" in world.now(larger).text


@pytest.mark.settings(TWO_ABOVE_100)
async def test_an_earlier_signer_is_checked_again_at_the_last_click(world):
    card = await world.order(what="96 oat milk")
    await world.press("bea", card, "Approve")
    await shop.set_role(world.shop, "buyer", "viewer")

    await world.told("bob", card, "Approve", "still needs 1 more approval")

    assert await world.nothing_was_written()


@pytest.mark.settings(
    ORDERS + 'above = "70"\ncurrency = "EUR"\napprovals = 2\n[rates]\n"GBP/EUR" = "1.20"'
)
async def test_a_limit_is_compared_in_its_own_currency_and_splitting_is_flagged(world):
    over, under = await world.order(what="48 oat milk"), await world.order(what="36 oat milk")
    split = await world.order(what="10 butter")

    assert "2 approvals" in over.text
    assert "approvals" not in under.text
    assert "Look twice" not in under.text
    assert "passes a limit" in split.text


@pytest.mark.settings(ORDERS + "self_approval = false")
async def test_a_rule_can_forbid_approving_what_one_asked_for_or_edited(world):
    await world.fill("bob", await world.order(), "Edit", {"Oat milk": "96"})
    card = world.latest()

    for author in ("bea", "bob"):
        await world.refused(author, card, "Approve", Code.OWN_REQUEST)

    assert await world.nothing_was_written()
    await world.press("mia", world.chat.direct("mia")[-1], "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.settings(ORDERS + 'approvers = ["shop:manager"]')
async def test_a_stand_in_acts_on_their_own_rights_until_the_day_named(world):
    card, later = await world.order(), await world.order(what="10 flour")
    own = await world.order("bob", "20 butter")
    assert "1 approval from manager" in card.text
    await world.refused("bob", card, "Approve", Code.OTHER_APPROVER, saying="manager must approve")
    await world.say("mia", "away until friday clerk")
    await world.refused("cal", card, "Approve", Code.NO_RIGHT)
    await world.say("mia", "away until Friday buyer2")
    assert "Friday 8 January" in world.chat.direct("bob")[-1].text
    await world.refused("bob", own, "Approve", Code.OTHER_APPROVER, saying="manager must approve")
    assert await world.nothing_was_written()

    await world.press("bob", card, "Approve")
    world.clock.advance(days=3)
    await world.refused("bob", later, "Approve", Code.OTHER_APPROVER, saying="manager must approve")

    assert [order["created_by"] for order in await world.orders()] == ["buyer2"]
    assert "Bob (buyer2) for manager" in world.now(card).text


@pytest.mark.settings('[reminders]\nescalate_to = ["shop:accountant"]')
async def test_silence_brings_reminders_in_working_hours_then_escalation_then_expiry(world):
    card = await world.order()

    async def after(**amount):
        await world.later(**amount)
        return [[s.text.split("\n")[0] for s in world.chat.direct(who)] for who in ("bob", "ada")]

    assert await after(hours=12) == [[], []]
    assert await after(hours=22) == [[], []]  # It fell due while the clock jumped; now it is night.
    assert await after(hours=15) == [["Still waiting for a decision"], ["Escalated to you"]]
    await after(days=6)

    assert "Expired" in world.now(card).text
    await world.refused("bob", card, "Approve", Code.EXPIRED)
    assert await world.nothing_was_written()


async def test_sweeps_honour_quick_reasons(world):
    await world.sweep()
    digest = world.latest()
    await world.fill("bea", digest, "Reject", {"reason": "Not for two weeks"}, row=shop.ROASTERS)
    await world.fill(
        "bea", digest, "Reject", {"reason": "Discontinued", "items": "butter"}, row=shop.DAIRY
    )

    soon = await world.sweep()
    await world.later(days=15)
    later = await world.sweep()

    assert {s.sku: s.reason for s in soon.skipped} == {
        "BEANS": "on hold until 2027-01-20 (not for two weeks)",
        "BUTTER": "discontinued",
    }
    assert {line.key for p in later.proposals for line in p.preview.lines} == {"BEANS", "OAT"}
    assert "discontinued (1)" in (await world.ask("cal", "stats")).text


async def test_a_changed_price_stops_the_click_and_a_sale_does_not(world):
    card = await world.order()
    await shop.set_price(world.shop, "OAT", "1.35")

    await world.told("bea", card, "Approve", "out of date")

    fresh = world.latest()
    assert "was £1.30, now £1.35" in fresh.text
    assert await world.nothing_was_written()
    await shop.set_stock(world.shop, "OAT", 13)
    await world.press("bea", fresh, "Approve")
    assert [str(order["total"]) for order in await world.orders()] == ["64.80"]


async def test_sweeps_do_not_repeat_themselves_and_a_hand_order_dates_their_card(world):
    for _ in range(3):
        await world.sweep()
    digest = world.chat.channel("purchasing")[0]
    assert await world.states() == ["pending", "pending"]
    await world.press("bea", digest, "Approve", row=shop.ROASTERS)
    assert (await world.sweep()).proposals == []
    await world.carry_out("bea", "order 12 oat milk")

    await world.told("bea", digest, "Approve", "out of date", row=shop.DAIRY)

    assert "now PO-0002" in world.latest().text
    assert len(await world.orders()) == 2


async def test_a_partly_received_order_can_be_closed_or_undone_after_its_receipt(world):
    made = await world.carry_out("bea", "order 100 flour")
    for command in ("submit PO-0001", "receive PO-0001 40", "post GR-0001"):
        await world.carry_out("bea", command)

    offer = await world.ask("bea", "undo PO-0001")

    assert "GR-0001" in offer.text
    assert "close the other 60" in offer.text
    assert await shop.on_hand(world.shop, "FLOUR") == 440
    await world.carry_out("bea", "undo GR-0001")
    await world.carry_out("bea", "undo PO-0001")
    assert [order["status"] for order in await world.orders()] == ["cancelled"]
    assert await shop.on_hand(world.shop, "FLOUR") == 400
    assert "has since been undone" in world.now(made).text


async def test_undoing_an_invoiced_order_needs_the_right_to_every_step(world):
    for command in ("order 100 flour", "submit PO-0001", "receive PO-0001", "post GR-0001"):
        await world.carry_out("bea", command)
    await world.carry_out("ada", "invoice PO-0001 A-77")
    undo = await world.ask("bea", "undo PO-0001")

    await world.refused("bea", undo, "Approve", Code.NO_RIGHT, saying="cancel supplier invoices")

    assert undo.text.index("Cancel supplier invoice") < undo.text.index("Cancel goods receipt")
    assert [order["status"] for order in await world.orders()] == ["invoiced"]
    await world.press("mia", undo, "Approve")
    assert [order["status"] for order in await world.orders()] == ["cancelled"]


async def test_a_message_is_only_marked(world):
    card = await world.carry_out("bea", "message Northfield Dairy: Can you come on Friday?")

    assert "Nothing was sent" in card.text
    assert "Can you come on Friday?" in card.text
    assert await world.states() == ["marked"]
    assert world.writer.commits == 0


async def test_any_operation_can_be_proposed_with_a_form(world):
    menu = await world.ask("bea", "new", channel=None)

    await world.fill(
        "bea", menu, "Purchase order", {"Supplier": shop.DAIRY, "Items": "oat; 24\nBUTTER; 10"}
    )

    assert "£49.70" in world.chat.direct("bea")[-1].text


@pytest.mark.settings(PROMOTION)
async def test_a_promoted_sweep_runs_as_its_owner_until_something_is_undone(world):
    await world.order(what="10 flour")
    await world.sweep()
    digest = world.latest()
    assert [order["created_by"] for order in await world.orders()] == ["manager"] * 2
    assert "a standing approval" in digest.text

    await world.press("bea", digest, "Undo", row=shop.DAIRY)
    await world.press("bea", world.latest(), "Approve")
    await world.sweep()

    assert await world.states() == ["pending", "applied", "applied", "applied", "pending"]
    assert "Suspended by an undo" in (await world.ask("bea", "stats")).text


async def test_only_an_operator_can_pause_and_resume(world):
    card = await world.order()
    assert "Only an operator" in (await world.ask("bea", "pause")).text
    await world.say("mia", "pause")

    await world.refused("bea", card, "Approve", Code.PAUSED)

    assert await world.nothing_was_written()
    await world.say("mia", "resume")
    await world.press("bea", card, "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.settings(ORDERS + 'approvers = ["shop:manager", "shop:buyer2"]\nself_approval = false')
async def test_nobody_lends_a_seat_that_they_could_not_take(world):
    own, other = await world.order("mia"), await world.order("ada", "10 flour")
    await world.say("mia", "away until friday buyer")

    await world.refused("bea", own, "Approve", Code.OTHER_APPROVER, saying="buyer2 must approve")
    await unlink(world.bot, world.chat.chat_id("mia"))
    await world.refused("bea", other, "Approve", Code.OTHER_APPROVER)

    assert await world.nothing_was_written()


@pytest.mark.settings(TWO_ABOVE_100)
async def test_an_order_split_within_one_turn_is_flagged(world):
    halves = [
        {"supplier": shop.DAIRY, "items": [{"sku": sku, "quantity": 50}], "rationale": "Low."}
        for sku in ("OAT", "BUTTER")
    ]
    world.model.reply(*(tool("propose_purchase_order", half) for half in halves))

    _, second = await world.say("bea", "Restock the dairy")

    assert "passes a limit" in second.text


@pytest.mark.settings(ORDERS + 'above = "100"\napprovers = ["shop:manager"]')
async def test_a_refusal_does_not_tell_a_clerk_the_tier(world):
    card = await world.order(what="96 oat milk")

    for label in ("Approve", "Reject"):
        await world.refused(
            "cal", card, label, Code.NO_RIGHT, saying="your role in the shop is clerk"
        )

    assert await world.states() == ["pending"]


@pytest.mark.settings(ORDERS + "approvals = 2\n" + ORDERS + 'approvers = ["shop:manager"]')
async def test_someone_who_signed_can_sign_again_once_they_stand_in(world):
    card = await world.order()
    for who in ("bea", "bob"):
        await world.press(who, card, "Approve")
    await world.say("mia", "away until friday buyer2")

    await world.press("bob", card, "Approve")

    assert "Bea (buyer) and Bob (buyer2) for manager" in world.now(card).text
