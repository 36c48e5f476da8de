"""Someone whose right could not be checked has not been refused: they are asked about again."""

import asyncio
import itertools
from datetime import timedelta

import pytest

from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.proposals import Intent, Origin
from okayed.bot.domain.refusals import Code
from okayed.bot.gate import intake
from okayed.store import case_queries, proposals
from tests.support.shop import DAIRY
from tests.support.waiting import eventually
from tests.support.world import PEOPLE

APPROVERS = ("bea", "bob", "mia")
STILL_WAITING = "Still waiting for a decision"


def headlines(world):
    direct = {who: world.chat.direct(who) for who in PEOPLE}
    return {who: [s.text.split("\n")[0] for s in shown] for who, shown in direct.items() if shown}


def cards_for(world, people):
    return [sum("Order 48 oat milk" in s.text for s in world.chat.direct(who)) for who in people]


@pytest.mark.parametrize(
    "outage",
    [range(10), range(4), range(2), range(4, 10), range(2, 7), range(4, 6), range(2, 8)],
    ids=lambda outage: f"checks {outage[0]} to {outage[-1]}",
)
async def test_every_approver_gets_one_card_wherever_an_outage_falls(world, outage):
    world.writer.lose_checks(outage)

    await world.order("cal")

    assert cards_for(world, APPROVERS) == [1, 1, 1]
    assert cards_for(world, ["ada"]) == [0]
    assert not any("Nobody" in shown.text for shown in world.chat.direct("cal"))


async def test_one_account_that_is_never_answered_for_holds_up_nobody_else(world):
    world.writer.lose_check = lambda login: login == "buyer"

    await world.order("cal")

    assert cards_for(world, APPROVERS) == [0, 1, 1]


async def test_those_found_before_a_quota_ran_out_get_their_cards_meanwhile(world):
    world.writer.lose_checks(range(4, 10_000))

    await world.chat.say("cal", "order 48 oat milk")

    await eventually(lambda: cards_for(world, APPROVERS) == [1, 1, 0])
    world.writer.lose_checks(())
    await world.idle()
    assert cards_for(world, APPROVERS) == [1, 1, 1]


@pytest.mark.settings('[[rules]]\noperation = "shop.purchase_order"\napprovers = ["shop:manager"]')
async def test_a_stand_in_is_not_ruled_out_when_the_absent_cannot_be_checked(world):
    await world.say("mia", "away until friday buyer2")
    count = itertools.count()
    world.writer.lose_check = lambda login: login == "manager" and next(count) < 2

    await world.order()

    assert cards_for(world, ["bob"]) == [1]
    assert world.chat.direct("bea") == []

    world.writer.lose_check = lambda login: login == "manager"
    await world.refused(
        "bob", world.latest(), "Approve", Code.UNAVAILABLE, saying="couldn't check that manager"
    )
    assert await world.nothing_was_written()


async def test_a_reminder_reaches_everyone_when_an_outage_ends_while_they_are_sought(world):
    await world.order()
    world.writer.lose_checks(range(4))

    await world.later(hours=24)

    assert headlines(world) == {who: [STILL_WAITING] for who in APPROVERS}


async def test_a_reminder_that_falls_in_an_outage_is_sent_once_it_is_over(world):
    await world.order()
    world.writer.down = True
    await world.later(hours=24)
    assert headlines(world) == {}

    world.writer.down = False
    await world.later(minutes=6)
    await world.later(minutes=6)

    assert headlines(world) == {who: [STILL_WAITING] for who in APPROVERS}


@pytest.mark.settings('[reminders]\nescalate_to = ["shop:accountant"]')
async def test_an_outage_neither_holds_up_an_escalation_nor_repeats_it(world):
    await world.order()
    world.writer.down = True

    await world.later(hours=49)
    await world.later(minutes=6)

    assert headlines(world) == {"ada": ["Escalated to you"]}


async def order_in_a_long_outage(world):
    unanswered = []
    world.writer.lose_check = lambda login: unanswered.append(login) or True
    await world.chat.say("cal", "order 48 oat milk")
    await eventually(lambda: unanswered)
    await world.later(minutes=11)


async def test_approvers_hear_of_a_request_made_in_a_long_outage(world):
    await order_in_a_long_outage(world)

    world.writer.lose_checks(())
    await world.later(minutes=6)

    assert cards_for(world, APPROVERS) == [1, 1, 1]


@pytest.mark.settings('[reminders]\nescalate_to = ["shop:accountant"]')
async def test_a_request_whose_approvers_can_never_be_checked_is_escalated(world):
    await order_in_a_long_outage(world)

    await world.later(hours=49)

    assert headlines(world)["ada"] == ["Escalated to you"]


async def file_requests(world, count):
    """Bea's, with no cards, so that a large number is quick."""
    gate, bea = world.bot.gate, Actor(Account("shop", "buyer"), world.chat.chat_id("bea"))
    order = {"supplier": DAIRY, "items": [{"sku": "OAT", "quantity": 12}]}
    intent, origin = Intent("shop", "purchase_order", order), Origin("command", "order", bea)
    prepared = [await intake.prepare(gate, intent, origin) for _ in range(count)]
    await gate.change(lambda tx: [intake.file(gate, tx, proposal) for proposal in prepared])


async def test_one_accounts_trouble_is_waited_out_once_for_many_reminders(world):
    await file_requests(world, 10)
    lost = []
    world.writer.lose_check = lambda login: login == "buyer" and not lost.append(login)

    await world.later(hours=24)

    assert headlines(world) == {who: [STILL_WAITING] for who in ("bob", "mia")}
    assert len(lost) == 10 + 2


def reminded_of(world, who):
    return sum(shown.buttons.count("Details") for shown in world.chat.direct(who))


@pytest.mark.settings('[reminders]\nescalate_to = ["shop:accountant"]')
async def test_an_outage_is_waited_out_for_each_overdue_reminder(world):
    await file_requests(world, 3)
    world.writer.lose_checks(range(15))

    await world.later(hours=49)

    assert [reminded_of(world, who) for who in ("bob", "mia", "ada")] == [2, 2, 3]


@pytest.mark.settings(
    '[[rules]]\noperation = "shop.purchase_order"\nabove = "50"\napprovers = ["shop:buyer"]'
)
async def test_a_reminder_that_only_a_troubled_account_could_get_is_tried_again(world):
    await file_requests(world, 1)
    await world.order("bob")
    world.writer.lose_check = lambda login: login == "buyer"
    await world.later(hours=24)
    assert STILL_WAITING not in headlines(world)["bea"]

    world.writer.lose_checks(())
    await world.later(minutes=6)

    assert headlines(world)["bea"][-1] == STILL_WAITING


async def test_a_first_look_that_ends_late_does_not_use_up_a_reminder(world):
    attending, store = world.server.workers.attending, world.bot.store
    world.writer.checks_pass.clear()
    await world.chat.say("cal", "order 48 oat milk")
    await eventually(attending.keys)
    # Meanwhile another process finishes the same look, and the reminder falls due.
    [(_, case)] = await store.read(case_queries.unsettled)
    await store.write(lambda tx: proposals.reschedule(tx, case, until=world.clock()))
    await eventually(lambda: "reminders" in attending)

    world.writer.checks_pass.set()
    await world.idle()

    assert headlines(world)["bob"] == [STILL_WAITING]


async def test_reminders_that_have_waited_longest_come_first(world):
    await file_requests(world, 2)
    store, now = world.bot.store, world.clock()
    [(_, older), (_, newer)] = await store.read(case_queries.unsettled)
    await store.write(lambda tx: proposals.reschedule(tx, older, until=now + timedelta(days=3)))

    due = await store.read(lambda tx: case_queries.due(tx, now + timedelta(days=4)))

    assert [case for _, case in due] == [newer, older]


async def test_a_new_request_does_not_queue_behind_a_pile_of_reminders(world):
    await file_requests(world, 250)
    check, released = world.writer.check, asyncio.Event()

    async def slow_for_the_pile(login, operation, preview):
        if preview.lines[0].quantity == 12:
            await released.wait()
        return await check(login, operation, preview)

    world.writer.check = slow_for_the_pile
    world.clock.advance(hours=24)

    await world.chat.say("cal", "order 48 oat milk")

    await eventually(lambda: cards_for(world, APPROVERS) == [1, 1, 1])
    assert headlines(world)["mia"].count(STILL_WAITING) == 0
    released.set()
