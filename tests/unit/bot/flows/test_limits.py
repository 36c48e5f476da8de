"""Stated limits, the spending cap and forgetting."""

from dataclasses import replace

import aiohttp
import pytest

from okayed.bot.domain import limits
from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.proposals import Intent, Origin
from okayed.bot.flows.admin.audit_export import every_proposal
from okayed.bot.gate import intake
from tests.support.shop import order_of


async def test_an_overlong_message_is_refused_before_any_model_call(world):
    reply = await world.ask("bea", "x" * (limits.MESSAGE_CHARACTERS + 1))

    assert "8,000 characters" in reply.text
    assert world.model.requests == []


async def test_a_burst_of_thirty_is_admitted_and_clicks_are_never_limited(world):
    card = await world.order(channel=None)
    for _ in range(30):
        await world.chat.say("bea", "whoami")
    await world.press("bea", card, "Approve")

    replies = [shown.text for shown in world.chat.direct("bea")]
    assert sum("You act as" in text for text in replies) == 29
    assert sum("more than 30 messages in a minute" in text for text in replies) == 1
    assert len(await world.orders()) == 1
    world.clock.advance(minutes=1)
    assert "You act as" in (await world.ask("bea", "whoami")).text


@pytest.mark.settings('[model]\ndaily_spend = "0.002"')
async def test_the_model_stops_for_the_day_at_its_cap(world):
    for answer in ("One.", "Two."):
        world.model.say(answer)

    assert "One." in (await world.ask("bea", "A question?")).text
    assert "spending limit" in (await world.ask("bea", "Another?")).text
    world.clock.advance(days=1)
    assert "Two." in (await world.ask("bea", "Another?")).text


async def test_old_conversations_are_forgotten(world):
    world.model.say("Noted.")
    await world.say("bea", "Remember the walrus", channel=None)
    await world.pass_time(days=8)

    await world.server.workers.forget_the_old()

    for table in ("turns", "outbox", "inbox"):
        count = f"SELECT count(*) FROM {table}"
        assert (
            await world.bot.store.read(
                lambda tx, count=count: tx.connection.exec_driver_sql(count).scalar()
            )
            == 0
        )


async def test_pending_says_when_it_could_not_check_everything(world):
    gate, intent = world.bot.gate, Intent("shop", "purchase_order", order_of(12))
    proposal = await intake.prepare(
        gate, intent, Origin("sweep", "", Actor(Account("shop", "viewer")))
    )
    copies = [replace(proposal, id=f"{number:023}") for number in range(2_001)]
    await gate.change(lambda tx: [intake.file(gate, tx, copy) for copy in copies])

    reply = await world.ask("ada", "pending", channel=None)

    assert "checked only the oldest 2,000" in reply.text
    assert "Nothing is waiting" not in reply.text
    assert [s.id async for s in every_proposal(world.bot, newest=2)] == [c.id for c in copies[-2:]]


async def test_metrics_are_not_served_without_a_token(world):
    async with aiohttp.ClientSession() as http, http.get(f"{world.server.url}/metrics") as reply:
        assert reply.status == 404


@pytest.mark.settings(model=False)
@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("What sells best?", "No model is set up"),
        ("`order 2 cases of oat milk from north`", "Order 24 oat milk from Northfield Dairy"),
        ("Order 1,200 FLOUR.", "Order 1,200 bread flour"),
        ("order 50 x oat", "Order 54 oat milk from Valley Wholesale|Order 60 oat milk"),
        ("order 2 cases of oat milk", "I can't tell how many are in a pack"),
        ("order 1.5 flour", "counted in whole pieces"),
        ("order -3 flour", "a number above 0"),
        ("order 999999999999 flour", "at most 100,000,000"),
        ("order 5 b", "Several items match"),
        ("order 5 caviar", "No item matches"),
        ("order 5 flour from Nobody", "Nobody"),
        ("order flour", "Write it as: order QUANTITY ITEM"),
        ("Please reorder 1,200 flour", "Order 1,200 bread flour"),
        ("order flour 5", "For example: order 48 oat milk"),
        ("pendng", "Write it as: pending"),
        ("recieve PO-0001", "Write it as: receive ORDER"),
        ("Yes!", "Typing approves nothing"),
        ("reject PO-0001", "Press the card's button"),
        ("submit PO1", "Their numbers look like PO-0001"),
        ("cancel PO-0009", "no purchase order 'PO-0009'"),
        ("why 1", "Give its whole number"),
        ("away until friday Bob", "Mention them with @"),
        ("orders", "No order is open"),
        ("undo PO-9", "PO-9|PO-0009"),
        ("away until someday mia", "Write it as: away until"),
    ],
)
async def test_typed_commands_are_read_as_people_type_them(world, typed, reply):
    answer = await world.ask("bea", typed)

    assert any(words in answer.text for words in reply.split("|")), answer.text


async def test_text_that_no_database_takes_is_still_answered(world):
    assert "No item matches" in (await world.ask("bea", "stock a\0b\ud800")).text
