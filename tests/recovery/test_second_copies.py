"""A post whose reply never came is posted again. Its first copy must not go on misleading."""

import signal

import pytest

from okayed.bot.domain.refusals import Code
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.store import sending
from tests.support import shop, teams_cards
from tests.support.processes import deployment
from tests.support.waiting import eventually

on_each = pytest.mark.parametrize("setting", ["slack-socket+postgres", "teams"])
on_slack = pytest.mark.parametrize("setting", ["slack-http"])


async def posted_twice(world, *, who="bea", channel="purchasing"):
    """By way of an edit, whose card is always a post. A first card may replace a placeholder."""
    card = await world.order(who, "24 oat milk", channel=channel)
    world.chat.lose_reply(channel=channel, who=who)
    said = await world.say(who, "make it 48", channel=channel, thread=card.thread)
    here = {shown.id for shown in (world.chat.channel(channel) if channel else said)}
    return [shown for shown in said if shown.id in here and "Details" in shown.buttons]


@on_each
async def test_a_click_makes_a_forgotten_copy_true_and_it_stays_so(world):
    first, second = await posted_twice(world)
    await world.press("bea", second, "Approve")
    assert world.now(first).buttons == first.buttons

    await world.refused(
        "bob", first, "Approve", Code.ALREADY_DECIDED, saying="already approved by Bea"
    )
    await world.refused(
        "bob", first, "Approve", Code.ALREADY_DECIDED, saying="already approved by Bea"
    )
    assert world.now(first).text == world.now(second).text
    assert world.now(first).buttons == ()
    approved = world.now(first).text
    await world.carry_out("bea", "undo PO-0001")

    assert world.now(first).text == world.now(second).text != approved


@on_each
async def test_opening_details_is_enough_to_adopt_a_copy(world):
    first, second = await posted_twice(world)

    await world.told("bea", first, "Details", "Oat milk")
    await world.press("bob", second, "Approve")

    assert "PO-0001" in world.now(first).text


@on_each
async def test_a_forgotten_digest_stays_a_digest_and_can_approve_all(world):
    world.chat.lose_reply(channel="purchasing")
    await world.sweep()
    first, second = world.chat.channel("purchasing")

    await world.told("bea", first, "Details", "Order")
    await world.told("bea", world.now(first), "Approve all", "Approved: PO-0002")

    assert "PO-0002" in world.now(first).text
    assert world.now(first).text == world.now(second).text


@on_each
async def test_an_adopted_copy_shows_what_its_place_may_see_and_not_what_the_clicker_may(world):
    first, second = await posted_twice(world, who="cal", channel="floor")
    await world.told("bea", second, "Review", "direct chat")
    priced = world.chat.direct("bea")[-1]

    await world.told("bea", first, "Details", "Oat milk")
    await world.press("bea", priced, "Approve")

    assert "PO-0001" in world.now(first).text
    assert "£" not in "".join(shown.text for shown in world.chat.channel("floor"))


@on_slack
async def test_a_copy_in_a_channel_that_has_since_been_shared_becomes_a_stub(world):
    first, _ = await posted_twice(world)
    world.chat.share("purchasing")

    await world.press("bea", first, "Approve")

    assert world.now(first).buttons == ("Review",)
    assert "£" not in world.now(first).text


@on_each
async def test_a_deleted_copy_is_given_up_and_the_other_can_still_be_adopted(world):
    first, second = await posted_twice(world)
    world.chat.delete(second)

    await world.press("bea", (await world.ask("bea", "pending", channel=None)), "Approve")
    await world.refused(
        "bob", first, "Approve", Code.ALREADY_DECIDED, saying="already approved by Bea"
    )

    assert "PO-0001" in world.now(first).text
    assert await world.bot.store.read(sending.backlog) == (0, 0)


@on_slack
async def test_a_click_that_comes_before_the_resend_saves_a_second_copy(world):
    world.chat.lose_reply(channel="purchasing")
    world.chat.double.post_statuses[:] = [None, *[500] * 20]
    await run_sweep(world.bot, "low-stock")
    [digest] = await eventually(lambda: world.chat.channel("purchasing"))

    await world.chat.click("bea", digest, "Approve", row=shop.DAIRY)
    await eventually(world.orders)
    world.chat.fail(0, status=500)
    await world.idle()

    [digest] = world.chat.channel("purchasing")
    assert "PO-0001" in digest.text


@on_slack
async def test_in_a_direct_chat_the_first_copy_is_found_and_none_is_added(world):
    [card] = await posted_twice(world, channel=None)

    await world.press("bea", card, "Approve")

    assert "PO-0001" in world.now(card).text


@on_slack
async def test_a_message_does_not_wait_for_a_history_that_slack_withholds(world):
    world.chat.double.errors["conversations.history"] = [429] * 50
    world.chat.fail(1, status=500)

    assert "shop:buyer" in (await world.ask("bea", "whoami", channel=None)).text


async def test_a_crash_at_the_moment_of_posting_leaves_one_direct_message(tmp_path):
    async with deployment(tmp_path) as site:
        victim = await site.serve()
        await site.chat.connect(victim.url)
        replies = site.chat.double.replies
        replies["chat.postMessage"] = lambda reply: victim.signal(signal.SIGKILL) or reply
        await site.chat.say("bea", "order 48 oat milk")
        await victim.ended()
        replies.clear()

        await site.serve()
        await site.quiet()

        [card] = site.chat.direct("bea")
        assert "£62.40" in card.text


@pytest.mark.parametrize("setting", ["teams"])
@pytest.mark.parametrize("elsewhere", ["purchasing", "floor"])
async def test_another_messages_key_takes_nothing_over(world, elsewhere):
    await world.sweep()
    digest = world.chat.channel("purchasing")[0]
    stray, known = await posted_twice(world, who="cal", channel=elsewhere)
    victim = known if elsewhere == "purchasing" else stray
    details = next(a for _, a in teams_cards.buttons(digest.raw) if a["title"] == "Details")

    await world.chat.deliver(world.chat.invoke("bea", victim, details))
    await world.idle()

    assert details["data"]["message"]
    assert world.now(victim).text == victim.text
