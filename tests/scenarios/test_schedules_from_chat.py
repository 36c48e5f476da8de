"""Reports, alerts and checks that people schedule from chat, and that end with their rights."""

import pytest

from okayed.bot.domain.refusals import Code

one_surface = pytest.mark.parametrize("setting", ["slack-http"])
every_surface = pytest.mark.parametrize("setting", ["slack-http+postgres", "teams", "demo"])

COSTS = "SELECT sku, unit_cost FROM prices WHERE sku = 'OAT'"


async def asked(world, who="bea", query=COSTS, *, channel=None, **repeat):
    """Return the reply to a sentence from which the model makes a schedule."""
    world.model.call("sql", query=query)
    repeat = {"when": "every 1h", **repeat}
    world.model.call("answer_with_result", answer="Ok.", evidence=1, title="Costs", repeat=repeat)
    return await world.ask(who, "Send me costs each hour", channel=channel)


async def scheduled(world, who="bea", query=COSTS, **how):
    card = await asked(world, who, query, **how)
    await world.press(who, card, "Approve")
    return card


async def sent_in(world, who, **time):
    """Let time pass, and return the new messages in a person's direct chat."""
    before = len(world.chat.direct(who))
    await world.later(**time)
    return [shown.text for shown in world.chat.direct(who)[before:]]


@every_surface
async def test_repeat_makes_a_schedule_that_runs_without_a_model_until_it_is_stopped(world):
    world.model.call("query", table="prices", columns=["sku", "unit_cost"])
    world.model.call("answer_with_result", answer="Here.", evidence=1, title="Costs")
    table = await world.ask("bea", "What do things cost?")
    await world.fill("bea", table, "Repeat", {"When": "thu 09:00"})
    card, calls = world.latest(), len(world.model.requests)

    for words in ("every Thursday at 09:00", "the purchasing channel", "shop:buyer", "£1.85"):
        assert words in card.text
    assert card.buttons == ("Approve", "Reject", "Details")
    await world.refused("mia", card, "Approve", Code.NO_RIGHT)
    await world.press("bea", card, "Approve")
    assert "Schedule SCH-1" in world.now(card).text
    await world.later(hours=23, minutes=1)
    assert "£1.85" in world.latest().text
    assert len(world.model.requests) == calls

    listing = await world.ask("bob", "schedules")
    assert "SCH-1: Costs" in listing.text
    assert "14 Jan 2027 at 09:00" in listing.text
    await world.refused("bob", listing, "Stop", Code.NO_RIGHT)
    await world.press("bea", listing, "Stop")
    stopped = world.latest()
    await world.later(days=7)
    assert "stopped the report SCH-1" in stopped.text
    assert world.latest().id == stopped.id
