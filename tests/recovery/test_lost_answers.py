"""A target that does not answer is asked again under the same key, and never guessed at."""

import pytest

from okayed.bot.domain.refusals import Code
from okayed.bot.gate.verify import verify
from okayed.store import sending
from tests.support import shop
from tests.support.waiting import eventually


async def approve_unanswered(world, *, requests=0, replies=0):
    card = await world.order()
    world.writer.lose_requests, world.writer.lose_replies = requests, replies
    await world.told("bea", card, "Approve", "No answer came in time")
    return card


async def test_a_lost_reply_is_found_again_even_after_the_right_is_gone(world):
    card = await approve_unanswered(world, replies=1000)
    assert "Being checked" in world.now(card).text
    assert world.now(card).buttons == ()
    await shop.remove_account(world.shop, "buyer")

    world.writer.lose_replies = 0
    await world.later(minutes=1)

    assert "PO-0001" in world.now(card).text
    assert len(await world.orders()) == 1


async def test_a_lost_request_is_sent_again_and_checked_again(world):
    card = await approve_unanswered(world, requests=1000)
    await shop.set_role(world.shop, "buyer", "viewer")

    world.writer.lose_requests = 0
    await world.later(minutes=1)

    assert await world.nothing_was_written()
    assert "was not carried out" in world.chat.private("bea")[-1].text
    await world.press("bob", world.now(card), "Approve")
    assert [order["created_by"] for order in await world.orders()] == ["buyer2"]


async def test_an_hour_of_silence_is_unknown_until_a_person_records_a_finding(world):
    card = await approve_unanswered(world, requests=1000)
    await world.later(minutes=61)
    unknown = world.now(card)
    assert "Outcome unknown" in unknown.text
    assert not any("OAT" in str(p.preview.arguments) for p in (await world.sweep()).proposals)
    await world.told("cal", unknown, "Record", "You can't")

    await world.fill("bob", unknown, "Record", {"find": "It was not done", "looked": "Order list"})

    assert "Found not to have happened, by Bob (buyer2)" in world.now(card).text
    assert "finding" in await world.events()
    assert await world.nothing_was_written()


async def test_a_receipt_settles_an_unknown_outcome_however_late(world):
    card = await approve_unanswered(world, replies=1000)
    await world.later(minutes=61)
    assert await world.states() == ["unknown"]

    await world.later(minutes=21)

    assert "PO-0001" in world.now(card).text


async def test_a_finding_that_is_too_long_says_which_part(world):
    card = await approve_unanswered(world, requests=1000)
    await world.later(minutes=61)
    form = await world.form("bob", world.now(card), "Record")

    finding = {"find": "It was done", "number": "7" * 201}
    words = "Its number can be at most 200 characters."
    await world.answer_to("bob", world.chat.submit("bob", form, finding), holding=words)

    assert await world.states() == ["unknown"]


@pytest.mark.parametrize(
    ("lost", "finding", "state"),
    [
        ("replies", {"find": "It was not done"}, "applied"),
        ("requests", {"find": "It was done", "number": "PO-0007"}, "unknown"),
    ],
)
async def test_the_receipts_outrank_a_mistaken_finding(world, lost, finding, state):
    card = await approve_unanswered(world, **{lost: 1000})
    await world.later(minutes=61)

    await world.fill("bob", world.now(card), "Record", finding)

    assert await world.states() == [state]


async def test_a_target_without_receipts_is_never_sent_anything_twice(world):
    world.writer.keeps_receipts = False
    card = await approve_unanswered(world, replies=1)
    await world.later(minutes=5)

    assert await world.states() == ["unknown"]
    assert world.writer.commits == 1
    assert "Record what happened" in world.now(card).buttons


@pytest.mark.settings(audited=False)
async def test_no_order_is_made_if_its_audit_row_cannot_be_written(world):
    card = await world.order()
    await shop.execute(world.shop, "ALTER TABLE receipts RENAME COLUMN login TO who")

    await world.told("bea", card, "Approve", "Nothing changed")

    assert await world.orders() == []
    await shop.execute(world.shop, "ALTER TABLE receipts RENAME COLUMN who TO login")
    await world.press("bea", world.now(card), "Approve")
    assert len(await world.orders()) == 1
    assert (await verify(world.bot.gate)).problems == []


@pytest.mark.settings(top="shadow = true")
async def test_shadow_mode_decides_and_writes_nothing(world):
    card = await world.carry_out("bea", "order 48 oat milk")

    assert "Shadow mode is on, so nothing was written" in card.text
    assert await world.nothing_was_written()


async def test_a_card_is_brought_up_to_date_once_the_bot_is_let_back_in(world):
    card = await world.order()
    world.chat.double.errors["chat.update"] = ["not_in_channel"]

    await world.chat.click("bea", card, "Approve")
    await eventually(lambda: world.bot.store.read(lambda tx: sending.backlog(tx)[1]))
    await world.later(minutes=2)

    assert "PO-0001" in world.now(card).text


async def test_a_target_without_receipts_is_not_asked_to_undo_anything_twice(world):
    world.writer.keeps_receipts = False
    await world.carry_out("bea", "order 48 oat milk")
    first, second = [await world.ask("bea", "undo PO-0001") for _ in range(2)]
    await world.press("bea", first, "Approve")

    await world.refused("bea", second, "Approve", Code.ALREADY_UNDONE)

    assert world.writer.commits == 2
