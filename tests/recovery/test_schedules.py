"""Scheduled sweeps: once each, through clock changes, outages and races."""

import asyncio
from datetime import UTC, datetime

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.jobs.sweeps import run_sweep
from tests.support import shop
from tests.support.model import tool


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


async def digests_at(world, *times):
    counts = []
    for time in times:
        world.clock.set(utc(time))
        await world.idle()
        counts.append(len(world.chat.channel("purchasing")))
    return counts


@pytest.mark.settings('at = "daily 02:30"', timezone="Europe/Berlin", now=utc("2027-03-27T12:00"))
async def test_each_clock_change_has_one_digest(world):
    spring = [f"2027-03-28T{time}" for time in ("00:29", "00:31", "01:29", "01:31", "02:31")]
    autumn = [f"2027-10-31T{time}" for time in ("00:29", "00:31", "01:31", "02:31")]

    assert await digests_at(world, *spring) == [0, 0, 0, 1, 1]
    assert await digests_at(world, "2027-10-30T12:00", *autumn) == [2, 2, 3, 3, 3]


@pytest.mark.settings('at = "weekdays 07:00"', now=utc("2027-01-08T12:00"))
async def test_a_run_missed_while_down_is_caught_up_once(world):
    assert await digests_at(world, "2027-01-09T08:00", "2027-01-10T08:00", "2027-01-11T06:55") == [
        0,
        0,
        0,
    ]
    await world.stop()
    world.clock.set(utc("2027-01-11T07:20"))

    for _ in range(2):
        await world.restart()
        await world.idle()

    [digest] = world.chat.channel("purchasing")
    assert "Monday 11 January" in digest.text


@pytest.mark.settings('at = "daily 07:00"')
async def test_a_sweep_that_has_lost_its_access_says_so(world):
    await world.idle()
    await shop.remove_account(world.shop, "viewer")

    assert await digests_at(world, "2027-01-07T07:01", "2027-01-07T07:02") == [1, 1]

    assert "could not run, so nothing was checked" in world.latest().text


async def test_racing_sweeps_propose_each_shortage_once(world):
    await asyncio.gather(*(run_sweep(world.bot, "low-stock") for _ in range(4)))

    assert await world.states() == ["pending", "pending"]


OTHERS = """
[sweeps.late]
kind = "overdue"
run_as = "shop:clerk"
post_to = "floor"

[sweeps.weekly]
kind = "question"
question = "What should we reorder?"
run_as = "shop:viewer"
post_to = "purchasing"

[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "5000"
daily_amount = "5000"
expires = 2027-06-30
min_decisions = 0
agent = true
"""


@pytest.mark.settings(OTHERS)
async def test_overdue_deliveries_are_listed(world):
    for command in ("order 48 oat milk", "submit PO-0001"):
        await world.carry_out("bea", command)
    await world.sweep("late")
    assert "found none late" in world.latest("floor").text
    world.clock.advance(days=10)

    await world.sweep("late")

    assert "PO-0001 from Northfield Dairy is 3 days overdue" in world.latest("floor").text


@pytest.mark.settings(OTHERS)
async def test_a_scheduled_question_answers_or_proposes_and_is_never_promoted(world):
    world.model.call("low_stock")
    world.model.say("Oat milk, butter and beans.")
    await world.sweep("weekly")
    assert "Oat milk, butter and beans." in world.latest().text
    items = [{"sku": "OAT", "quantity": 48}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Low.")

    await world.sweep("weekly")

    assert "£62.40" in world.latest().text
    assert await world.nothing_was_written()


def two_orders(world):
    def order(sku):
        items = [{"sku": sku, "quantity": 48}]
        arguments = {"supplier": shop.DAIRY, "items": items, "rationale": "Low."}
        return tool("propose_purchase_order", arguments)

    world.model.reply(order("OAT"), order("BUTTER"))


@pytest.mark.settings(OTHERS)
async def test_a_scheduled_question_fails_whole_if_part_of_it_got_no_answer(world):
    two_orders(world)
    answers = iter([False, True])
    world.writer.lose_check = lambda login: next(answers, False)

    with pytest.raises(OkayedError, match="couldn't reach"):
        await world.sweep("weekly")

    assert await world.states() == []


@pytest.mark.settings(OTHERS.replace("shop:viewer", "shop:buyer"))
async def test_a_scheduled_question_says_how_many_changes_were_refused(world):
    two_orders(world)

    async def refuse_butter(login, operation, preview):
        return Refusal("No butter at £2.10.") if "butter" in preview.title else preview

    world.writer.rehearse = refuse_butter

    await world.sweep("weekly")

    assert "Left out: 1 change that the system refused." in world.latest().text
    assert "butter" not in world.latest().text
    assert await world.states() == ["pending"]


SLOW = """
[sweeps.slow]
kind = "question"
question = "What sold best?"
run_as = "shop:viewer"
every = "1h"
post_to = "purchasing"
"""


@pytest.mark.parametrize("setting", ["slack-http"])
@pytest.mark.settings(SLOW)
async def test_runs_that_fall_due_behind_a_slow_one_do_not_pile_up(world):
    await world.idle()
    held = world.model.hold()
    world.model.otherwise = lambda _: [{"type": "text", "text": "Oat milk."}]
    for _ in range(4):
        await world.pass_time(hours=1)
        await world.server.workers.look_for_work()
        await held.arrived.wait()

    held.release()
    await world.idle()
    await world.idle()

    assert len(world.model.requests) == 2
