"""A Slack that says as little as it can still works, except where that would be unsafe."""

import pytest

from okayed.bot.domain.cards import Card
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import ChatRefused
from tests.support.slack_bot import slack_bot
from tests.support.slack_surface import NotAcknowledged
from tests.support.world import open_world

OPTIONAL = ("chat.postEphemeral", "conversations.open", "files.getUploadURLExternal")


def unknown(double, *methods):
    double.errors |= {method: ["unknown_method"] * 99 for method in methods}


def bare(_):
    return {}


async def test_an_order_is_refused_edited_and_approved(tmp_path):
    async with open_world(tmp_path) as world:
        double = world.chat.double
        unknown(double, *OPTIONAL)
        double.replies = dict.fromkeys(("chat.update", "views.open", "views.update"), bare) | {
            "auth.test": lambda reply: {"team_id": reply["team_id"]},
            "chat.postMessage": lambda reply: {"ts": reply["ts"]},
            "conversations.info": lambda reply: {"channel": {"id": reply["channel"]["id"]}},
            "users.info": lambda reply: {"user": {"id": reply["user"]["id"]}},
        }
        await world.restart()

        card = await world.order()
        refusal = await world.told("cal", card, "Approve", "Nothing changed")
        assert refusal in world.chat.direct("cal")
        assert await world.nothing_was_written()
        await world.told("bea", card, "Details", "Asked by")
        await world.fill("bea", card, "Edit", {"Quantity": "60"})
        await world.press("bea", world.latest(), "Approve")

        (order,) = await world.orders()
        assert order["number"] in world.latest().text


@pytest.mark.parametrize("method", ["users.info", "conversations.info"])
@pytest.mark.parametrize("silence", ["unknown", "empty"])
async def test_a_channel_sees_no_figure_unless_slack_vouches_for_all(tmp_path, method, silence):
    async with open_world(tmp_path) as world:
        if silence == "unknown":
            unknown(world.chat.double, method)
        else:
            world.chat.double.replies[method] = bare
        assert await world.say("bea", "order 48 oat milk")
        assert not any("£" in shown.text for shown in world.chat.channel("purchasing"))
        assert await world.nothing_was_written()


async def test_a_post_that_slack_does_not_name_counts_as_sent(bot):
    bot.slack.double.replies["chat.postMessage"] = bare
    place = Place(bot.slack.channel_id("buying"))
    posted = await bot.chat.post(place, Card.saying("Hello"))
    with pytest.raises(ChatRefused):
        await bot.chat.update(posted.handle, Card.saying("Changed"))
    assert (posted.place, len(bot.slack.channel("buying"))) == (place, 1)


async def test_a_token_of_no_workspace_takes_no_event_and_is_named_by_the_doctor():
    async with slack_bot(prepare=lambda double: double.replies.update({"auth.test": bare})) as bot:
        with pytest.raises(NotAcknowledged):
            await bot.slack.say("ann", "help")
        (finding,) = await bot.chat.diagnose([])
        assert ("belongs to no workspace" in finding.text, bot.got.messages) == (True, [])
