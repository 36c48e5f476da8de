"""A clock that jumps, forward or back, loses nothing and stalls nothing."""

from datetime import timedelta

import pytest

from okayed.bot.domain.refusals import Code
from okayed.store import inbox, key_values
from tests.recovery.test_settings_in_force import PROMOTION
from tests.support.cli import CommandLine
from tests.support.waiting import eventually
from tests.support.world import WEDNESDAY_MORNING


async def restart_at(world, now):
    await world.stop()
    world.clock.set(now)
    await world.restart()
    await world.idle()


def news(world):
    return [shown.text for shown in world.chat.direct("mia") if "My clock" in shown.text]


async def test_a_start_a_month_ahead_expires_nothing_and_tells_the_operators(world):
    card = await world.order()

    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30))

    assert await world.bot.store.read(stored_states) == ["pending"]
    [told] = news(world)
    assert "jumped forward 30 days, from 6 Jan 2027" in told
    assert "clock jumped" in await world.events()
    await world.refused("bea", card, "Approve", Code.EXPIRED)
    assert await world.nothing_was_written()

    await restart_at(world, WEDNESDAY_MORNING + timedelta(minutes=5))

    assert "jumped back 30 days" in news(world)[-1]
    await world.press("bea", world.now(card), "Approve")
    assert len(await world.orders()) == 1


def stored_states(tx):
    return list(tx.connection.exec_driver_sql("SELECT state FROM cases").scalars())


async def test_a_jump_that_stands_for_an_hour_is_believed_even_across_a_restart(world):
    await world.order()
    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30))
    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30, minutes=58))
    assert await world.bot.store.read(stored_states) == ["pending"]

    await world.later(minutes=3)

    assert await world.bot.store.read(stored_states) == ["expired"]
    assert len(news(world)) == 1


async def test_a_jump_forgets_no_conversation(world):
    world.model.say("Noted.")
    await world.say("bea", "Remember the walrus", channel=None)
    world.clock.advance(days=30)

    await world.server.workers.forget_the_old()

    count = "SELECT count(*) FROM turns"
    assert await world.bot.store.read(lambda tx: tx.connection.exec_driver_sql(count).scalar()) == 1


@pytest.mark.settings('at = "daily 07:00"')
async def test_a_last_run_in_the_future_counts_as_now(world):
    await world.idle()
    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30))
    await restart_at(world, WEDNESDAY_MORNING)
    before = len(world.chat.channel("purchasing"))

    await world.later(hours=20)
    assert len(world.chat.channel("purchasing")) == before
    await world.later(hours=2)

    assert len(world.chat.channel("purchasing")) == before + 1
    assert "Thursday 7 January" in world.latest().text


async def test_a_commit_leased_in_the_future_is_resent_after_one_lease(world):
    card = await world.order()
    world.clock.advance(days=5)
    world.writer.lose_requests = 1
    await world.press("bea", card, "Approve")
    assert await world.states() == ["executing"]

    await restart_at(world, WEDNESDAY_MORNING)
    await world.later(seconds=31)

    assert await world.states() == ["applied"]
    assert len(await world.orders()) == 1


async def test_an_event_leased_in_the_future_lapses_after_one_lease(world):
    ahead, store = WEDNESDAY_MORNING + timedelta(days=30), world.bot.store
    await store.write(lambda tx: inbox.add(tx, "cut off", "{}", now=ahead, until=ahead))

    await world.restart()
    await world.server.workers.look_for_work()

    now, store = world.clock(), world.bot.store
    assert await store.read(lambda tx: inbox.lapsed(tx, now)) == []
    assert await store.read(lambda tx: inbox.lapsed(tx, now + timedelta(seconds=31))) == ["cut off"]


async def test_a_step_back_does_not_delay_the_approvers_cards(world):
    world.writer.lose_check = lambda login: login != "clerk"
    await world.chat.say("cal", "order 48 oat milk", channel=None)
    await eventually(world.states)

    world.clock.advance(minutes=-5)
    world.writer.lose_check = lambda login: False

    await eventually(lambda: world.chat.direct("bea"))
    assert news(world) == []


@pytest.mark.settings(top="messages_per_minute = 2")
async def test_limits_used_up_in_the_future_do_not_last_until_then(world):
    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30))
    day = world.bot.gate.today()
    await world.bot.store.write(lambda tx: key_values.add_to_total(tx, "model spend", day, 1000))
    for _ in range(2):
        await world.say("bea", "whoami")
    await restart_at(world, WEDNESDAY_MORNING)
    await world.later(minutes=2)
    world.model.say("Hello.")

    assert "Hello." in (await world.ask("bea", "Are you there?")).text


@pytest.mark.settings(PROMOTION)
async def test_a_proposal_dated_in_the_future_gets_reminders_and_no_second_promotion(world):
    okayed = CommandLine(world.site.config, world.site.environ)
    await okayed("pause")
    await restart_at(world, WEDNESDAY_MORNING + timedelta(days=30))
    await world.sweep()
    await restart_at(world, WEDNESDAY_MORNING)
    await okayed("resume")

    await world.later(days=2)

    assert await world.nothing_was_written()
    assert "Still waiting" in world.chat.direct("bob")[-1].text
