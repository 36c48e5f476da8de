"""What reaches the bot from Slack, and when Slack is told that it has."""

import asyncio
import json

import pytest

from okayed.adapters.chat.slack.api import library_log
from okayed.adapters.chat.slack.socket_mode import Socket
from okayed.bot.domain.cards import Action, Button, Buttons, Card
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.places import Place
from okayed.manifests.slack import manifest
from tests.support.slack_bot import Recorder, opened, slack_bot
from tests.support.slack_surface import NotAcknowledged, signed, slack_surface
from tests.support.waiting import eventually

CARD = Card("Order", (Buttons((Button(Action.APPROVE, "Approve", "p1"),)),))
DIRECT = {"type": "message", "channel": "D1", "user": "U1", "ts": "1.0", "text": "hi"}


async def test_a_mention_is_answered_in_its_thread(either):
    thread = await either.slack.say("ann", "stock <tea> & milk", channel="buying")
    await either.slack.say("ann", "and sugar?", channel="buying", thread=thread)

    first, second = either.got.messages
    assert (first.text, first.sender) == ("stock <tea> & milk", either.slack.chat_id("ann"))
    assert first.place == second.place == Place(either.slack.channel_id("buying"), thread)
    assert (first.in_reply, second.in_reply) == (False, True)


async def test_a_reply_in_a_direct_chat_comes_from_the_posted_place(either):
    ann = either.slack.chat_id("ann")
    posted = await either.chat.post(Place(person=ann), Card.saying("Rejected"))
    await either.slack.say("ann", "why?", thread=either.slack.direct("ann")[0].thread)
    await either.slack.say("ann", "help")

    assert [m.place for m in either.got.messages] == [
        posted.place,
        Place(posted.place.channel, "", ann),
    ]


async def test_a_resent_event_keeps_its_key_and_a_second_press_does_not(either):
    card = await either.post(CARD)
    await either.slack.say("ann", "help")
    await either.slack.resend()
    await either.slack.click("ann", card, "Approve")
    await either.slack.resend()
    await either.slack.click("ann", card, "Approve")

    assert either.got.messages[0] == either.got.messages[1]
    first, resent, second = (click.key for click in either.got.clicks)
    assert first == resent != second


async def test_nothing_is_acknowledged_until_it_is_stored(either):
    card = await either.post(CARD)
    either.got.broken, either.slack.patience = True, 0.3
    for act in (
        either.slack.say("ann", "help"),
        either.slack.click("ann", card, "Approve"),
        either.slack.command("ann", "help", channel_id="C1"),
    ):
        with pytest.raises(NotAcknowledged):
            await act

    either.got.broken, either.slack.patience = False, 20
    await either.slack.resend()
    assert either.got.messages[-1].text == "help"


async def test_a_command_in_someone_elses_chat_is_answered_in_the_senders_own(either):
    await either.slack.command("ann", "pending", channel_id="D0OTHER")
    await either.slack.command("ann", "pending", channel_id="C1")

    places = [message.place for message in either.got.messages]
    assert places == [Place(person=either.slack.chat_id("ann")), Place("slack:T0TEST:C1")]


async def test_another_workspaces_events_are_dropped(either):
    card = await either.post(CARD)
    await either.slack.say("ann", "ours")
    either.slack.double.team = "T0OTHER"
    await either.slack.say("bob", "theirs")
    await either.slack.command("bob", "theirs", channel_id="C1")
    await either.slack.click("bob", card, "Approve")
    await either.slack.open_home("bob")

    assert [message.text for message in either.got.messages] == ["ours"]
    assert either.got.clicks == either.got.homes == []


async def test_a_sender_from_another_team_keeps_that_team(bot):
    bot.slack.member("eve")["team_id"] = "T0OTHER"
    await bot.slack.say("eve", "help", channel="buying")
    await bot.slack.click("eve", await bot.post(CARD), "Approve")

    for event in (*bot.got.messages, *bot.got.clicks):
        assert event.sender == f"slack:T0OTHER:{bot.slack.member('eve')['id']}"


@pytest.mark.parametrize(
    "change",
    [
        {"bot_id": "B1"},
        {"user": "U0BOT"},
        {"subtype": "message_changed"},
        {"type": "app_mention", "edited": {"ts": "2.0"}},
        {"channel": "C1"},
        {"type": "reaction_added"},
    ],
)
async def test_bots_edits_and_talk_between_people_are_ignored(bot, change):
    await bot.slack.event(DIRECT | change)
    assert bot.got.messages == []


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@U0BOT|okayed>: away <@U2>", "away slack:T0TEST:U2"),
        ("order 2 tea from <http://tea.example|tea.example>", "order 2 tea from tea.example"),
        ("<https://a.example/?a=1&amp;b=2>", "https://a.example/?a=1&b=2"),
        ("<mailto:a@b.example|a@b.example> <#C1|buying> <!here>", "a@b.example #buying @here"),
        ("&lt;@U2&gt; &amp;lt; &amp;copy", "<@U2> &lt; &copy"),
    ],
)
async def test_text_arrives_as_it_was_typed(bot, sent, typed):
    await bot.slack.event(DIRECT | {"text": sent})
    assert bot.got.messages[0].text == typed


@pytest.mark.parametrize("signing", [{"secret": "wrong"}, {"age": 600}, None])
async def test_a_wrong_stale_or_missing_signature_is_refused(bot, signing):
    body = json.dumps({"type": "event_callback", "team_id": "T0TEST", "event": DIRECT})
    headers = signed(body, **signing) if signing else {}
    async with bot.slack.session.post(bot.slack.urls[0], data=body, headers=headers) as reply:
        assert reply.status == 401
    assert bot.got.messages == []


async def test_slack_can_verify_the_address(bot):
    challenge = {"type": "url_verification", "challenge": "abc"}
    assert await bot.slack.deliver(challenge) == {"challenge": "abc"}


async def test_an_outage_does_not_stop_the_start_and_loses_no_event():
    def outage(double):
        double.errors["auth.test"] = [503] * 9

    async with slack_bot(prepare=outage) as bot:
        with pytest.raises(NotAcknowledged):
            await bot.slack.say("ann", "help")
        bot.slack.double.errors.clear()
        await bot.slack.resend()
        assert [message.text for message in bot.got.messages] == ["help"]


async def test_socket_mode_starts_during_an_outage_and_offers_no_route():
    async with slack_surface("socket") as slack:
        slack.double.errors["apps.connections.open"] = [503] * 9
        chat = opened(slack.env)
        await chat.listen(Recorder())
        await eventually(lambda: "apps.connections.open" in dict(slack.double.calls))
        assert chat.routes(Recorder()) == slack.double.sockets == []
        await chat.close()


async def test_a_dropped_socket_is_opened_again():
    async with slack_bot("socket") as bot:
        dropped = bot.slack.double.sockets[0]
        await bot.slack.double.drop_sockets()
        await eventually(lambda: bot.slack.double.sockets not in ([], [dropped]))
        await bot.slack.say("ann", "help")
        assert len(bot.got.messages) == 1


async def test_a_socket_that_slack_is_about_to_close_is_renewed():
    async with slack_bot("socket") as bot:
        (old,) = sockets = bot.slack.double.sockets
        await old.send_json({"type": "disconnect", "reason": "refresh_requested"})
        await eventually(lambda: sockets and old not in sockets)
        await bot.slack.say("ann", "help")
        assert len(bot.got.messages) == 1


async def test_a_lapsed_ticket_is_exchanged_for_a_new_one():
    async with slack_surface("socket") as slack:
        slack.double.lapsed_tickets = 2
        chat = opened(slack.env)
        socket = Socket(slack.env["SLACK_APP_TOKEN"], library_log(), chat.api.client)
        socket.ticket_seconds = 0.3
        try:
            await asyncio.wait_for(socket.connect(), 20)
            assert await socket.is_connected()
        finally:
            await socket.close()
            await chat.close()


async def test_once_stopped_it_takes_no_event(either):
    await either.chat.stop_listening()
    either.slack.patience = 0.2
    with pytest.raises(NotAcknowledged):
        await either.slack.say("ann", "help")
    assert either.got.messages == []


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ({}, "SLACK_SIGNING_SECRET"),
        ({"SLACK_APP_TOKEN": "a", "SLACK_API_URL": "http://slack.example/api/"}, "SLACK_API_URL"),
    ],
)
def test_it_will_not_start_unsafely(more, named):
    with pytest.raises(OkayedError, match=named):
        opened({"SLACK_BOT_TOKEN": "b"} | more)


def test_the_manifest_uses_socket_mode_unless_it_has_an_address():
    socket = manifest(name="okayed", url=None)
    assert socket["settings"]["socket_mode_enabled"]
    assert "url" not in json.dumps(socket)
    for url in ("https://bot.example/", "https://bot.example/slack/events"):
        http = manifest(name="okayed", url=url)
        assert not http["settings"]["socket_mode_enabled"]
        assert json.dumps(http).count('"https://bot.example/slack/events"') == 3
