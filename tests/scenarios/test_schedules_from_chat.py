"""Reports, alerts and checks that people schedule from chat, and that end with their rights."""

import pytest

from okayed.bot.domain.chat_schedules import MOST_PER_PERSON
from okayed.bot.domain.refusals import Code, TargetUnreachable
from okayed.store import schedules
from tests.support import shop
from tests.support.world import UnreliableWriter

one_surface = pytest.mark.parametrize("setting", ["slack-http"])
every_surface = pytest.mark.parametrize("setting", ["slack-http+postgres", "teams", "demo"])

COSTS = "SELECT sku, unit_cost FROM prices WHERE sku = 'OAT'"
NO_OAT_MILK = "SELECT name FROM items WHERE sku = 'OAT' AND on_hand = 0"
REORDER = """SELECT sku, 'Northfield Dairy' AS supplier, 'It is low.' AS why,
  '[{"sku": "' || sku || '", "quantity": 12}]' AS items FROM items WHERE sku = 'OAT'"""
FAILS_AT_ZERO = "SELECT CAST(if(on_hand = 0, name, '1') AS INT) AS n FROM items WHERE sku = 'OAT'"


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


@one_surface
async def test_a_sentence_makes_an_alert_which_is_audited_and_can_be_undone(world):
    await shop.set_stock(world.shop, "OAT", 5)
    card = await scheduled(world, query=NO_OAT_MILK, only_new=True)
    assert "Today's result has 0 rows" in card.text
    assert await sent_in(world, "bea", hours=1) == []
    await shop.set_stock(world.shop, "OAT", 0)
    [alert] = await sent_in(world, "bea", hours=1)
    assert "Oat milk" in alert
    assert await sent_in(world, "bea", hours=1) == []

    assert NO_OAT_MILK in (await world.ask("bea", "why SCH-1", channel=None)).text
    assert "Only its owner" in (await world.ask("bob", "undo SCH-1", channel=None)).text
    await world.carry_out("bea", "undo SCH-1")

    assert "has since been undone" in world.now(card).text
    assert "Nothing is scheduled" in (await world.ask("bea", "schedules", channel=None)).text


@one_surface
async def test_another_channel_needs_an_operator_and_still_sees_only_what_it_may(world):
    card = await asked(world, to="floor")
    await world.refused("bea", card, "Approve", Code.NOT_AN_OPERATOR)
    assert "Costs" in (await world.ask("mia", "pending", channel=None)).text
    await world.press("mia", world.chat.direct("mia")[0], "Approve")

    await world.later(hours=1)

    [stub] = world.chat.channel("floor")
    assert "£" not in stub.text
    assert "Costs" not in (await world.ask("cal", "schedules", channel="floor")).text
    await world.say("mia", "pause")
    await world.say("mia", "stop sch-1")
    assert "stopped the report SCH-1" in world.chat.direct("bea")[-1].text


@one_surface
@pytest.mark.parametrize("loss", ["role", "account", "link"])
async def test_a_schedule_stops_once_and_for_good_when_its_owner_loses_a_right(world, loss):
    await scheduled(world)
    if loss == "role":
        await shop.set_role(world.shop, "buyer", "clerk")
    elif loss == "account":
        await shop.remove_account(world.shop, "buyer")
    else:
        await world.link("bea", "shop:buyer2")

    [news] = await sent_in(world, "bea", hours=1)
    await shop.set_role(world.shop, "buyer", "buyer")
    await world.link("bea", "shop:buyer")

    assert "SCH-1, “Costs”, has stopped for good" in news
    assert await sent_in(world, "bea", hours=1) == []
    assert (await world.events()).count("schedule_stopped") == 1


@one_surface
async def test_the_channel_hears_once_when_the_owner_of_its_report_has_left(world):
    await scheduled(world, channel="purchasing")
    world.chat.make_guest("bea")
    await world.restart()
    before = len(world.chat.channel("purchasing"))

    await world.later(hours=1)
    await world.later(hours=1)

    [news] = world.chat.channel("purchasing")[before:]
    assert "SCH-1 can no longer run, and has stopped" in news.text


@one_surface
async def test_a_query_that_keeps_failing_stops_but_one_failure_is_forgiven(world):
    await shop.set_stock(world.shop, "OAT", 5)
    await scheduled(world, query=FAILS_AT_ZERO)
    said = []
    for stock in (0, 5, 0, 0, 0, 5):
        await shop.set_stock(world.shop, "OAT", stock)
        said.append(" ".join(await sent_in(world, "bea", hours=1)))

    assert ["could not run" in text for text in said[:3]] == [True, False, True]
    assert "has stopped for good" in said[4]
    assert said[3] == said[5] == ""


@one_surface
async def test_an_outage_never_stops_a_schedule(world):
    await scheduled(world)
    targets = world.bot.gate.targets
    real, targets["shop"] = targets["shop"], Unreachable()
    told = [text for _ in range(4) for text in await sent_in(world, "bea", hours=1)]
    targets["shop"] = real

    assert len(told) == 1
    assert "I couldn't reach the shop" in told[0]
    assert "£1.30" in (await sent_in(world, "bea", hours=1))[0]


class Unreachable:
    """A target that gives no answer."""

    label = "the shop"

    def reader(self, login):
        return self

    async def schema(self):
        raise TargetUnreachable("down")


@one_surface
async def test_a_lost_reply_makes_one_schedule(world):
    writers = world.bot.gate._writers
    writer = writers["okayed"] = UnreliableWriter(writers["okayed"])
    writer.lose_replies = 1

    card = await scheduled(world)
    await world.later(minutes=1)

    assert writer.commits == 2
    assert "Schedule SCH-1" in world.now(card).text
    assert await world.bot.store.read(schedules.running) == ["SCH-1"]


@one_surface
async def test_the_limits_hold_in_the_form_and_again_at_approval(world):
    table = await world.ask("bea", "report stock-value", channel=None)
    form = await world.form("bea", table, "Repeat")
    too_often = world.chat.submit("bea", form, {"When": "every 5m"})
    await world.answer_to("bea", too_often, holding="at least 15 minutes apart")
    await scheduled(world)
    card = await asked(world)

    def fill_up(tx):
        first = schedules.get(tx, "SCH-1")
        for _ in range(MOST_PER_PERSON - 1):
            schedules.add(tx, first.definition, first.sources)

    await world.bot.store.write(fill_up)

    await world.told("bea", card, "Approve", "One person may have 20 schedules")
    assert "One person may have 20 schedules" in (await asked(world)).text
    assert len(await world.bot.store.read(schedules.running)) == MOST_PER_PERSON


@one_surface
@pytest.mark.settings(f'[reports.oat]\ntitle = "Oat"\nquery = "{COSTS}"')
async def test_a_saved_report_is_pinned_as_it_was_approved(world):
    table = await world.ask("bea", "report oat", channel=None)
    await world.fill("bea", table, "Repeat", {"When": "every 1h"})
    await world.press("bea", world.chat.direct("bea")[-1], "Approve")
    config = world.site.folder / "okayed.toml"
    config.write_text(config.read_text().replace("'OAT'", "'BUTTER'"))
    await world.restart()

    [report] = await sent_in(world, "bea", hours=1)

    assert "£1.30" in report


@one_surface
@pytest.mark.settings('[[rules]]\noperation = "shop.purchase_order"\nself_approval = false')
async def test_a_check_needs_an_operator_and_its_proposals_are_its_owners_requests(world):
    check = {"propose": "propose_purchase_order", "key": "sku"}
    assert "no column named supplier" in (await asked(world, **check)).text
    card = await asked(world, query=REORDER, channel="purchasing", **check)
    await world.refused("bea", card, "Approve", Code.NOT_AN_OPERATOR)
    await world.press("mia", card, "Approve")

    await world.later(hours=1)

    digest = world.latest()
    await world.refused("bea", digest, "Approve order", Code.OWN_REQUEST)
    await world.press("bob", digest, "Approve order")
    assert len(await world.orders()) == 1


@one_surface
async def test_a_check_that_is_made_again_does_not_propose_its_rows_again(world):
    check = {"propose": "purchase_order", "key": "sku", "channel": "purchasing"}
    await world.press("mia", await asked(world, query=REORDER, **check), "Approve")
    await world.later(hours=1)
    await world.press("bea", world.latest(), "Approve order")
    await world.say("bea", "stop SCH-1")

    for when in ("every 2h", "every 30m"):
        await world.press("mia", await asked(world, query=REORDER, when=when, **check), "Approve")
    await world.later(hours=2)

    assert await world.bot.store.read(schedules.running) == ["SCH-2", "SCH-3"]
    assert await world.states() == ["applied"] * 4


@one_surface
async def test_what_the_model_learned_from_a_closed_table_is_not_scheduled_into_a_channel(world):
    def copy_a_cost(**repeat):
        world.model.call("sql", query=COSTS)
        world.model.call("sql", query="SELECT name, 1.30 AS cost FROM items WHERE sku = 'OAT'")
        world.model.call("answer_with_result", answer="Ok.", evidence=2, title="Oat", **repeat)

    copy_a_cost(repeat={"when": "every 1h", "to": "floor"})
    reply = await world.ask("bea", "Send the floor that each hour", channel=None)
    assert "which that channel may not see" in reply.text

    copy_a_cost()
    form = await world.form("bea", await world.ask("bea", "Show it", channel=None), "Repeat")
    to_floor = world.chat.submit("bea", form, {"To": "The floor channel"})
    await world.answer_to("bea", to_floor, holding="which that channel may not see")
    assert await world.states() == []

    copy_a_cost(repeat={"when": "every 1h", "to": "purchasing"})
    assert "Approve" in (await world.ask("bea", "Send purchasing that", channel=None)).buttons
