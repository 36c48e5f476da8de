"""The browser chat's adapter, over its HTTP API."""

import json

import aiohttp
import pytest

from okayed.bot.domain.cards import Action, Button, Buttons, Card, Form, Heading, Input, Notice
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import ChatRefused
from tests.support.waiting import eventually
from tests.support.web_bot import recording_bot
from tests.support.web_surface import web_surface

CLICK = {"key": "key-0001", "person": "ann", "action": "approve", "ref": "p1"}
DIGEST = Card(
    "Two orders",
    (
        Buttons((Button(Action.APPROVE_ALL, "Approve all 2", "all"),)),
        Heading("Dairy"),
        Buttons((Button(Action.APPROVE, "Approve", "p1"),)),
        Heading("Bakery"),
        Buttons((Button(Action.APPROVE, "Approve", "p2"), Button(Action.REJECT, "Reject", "p2"))),
    ),
)


@pytest.fixture
async def chat():
    async with web_surface() as surface:
        surface.chat_id("ann"), surface.chat_id("bob"), surface.channel_id("buying")
        yield surface


@pytest.fixture
async def bot(chat):
    async with recording_bot(chat.platform) as bot:
        await chat.connect(bot.url)
        yield bot


@pytest.fixture
async def http(bot):
    async with aiohttp.ClientSession(bot.url) as session:
        yield session


async def test_a_channel_message_begins_a_thread_and_a_direct_one_does_not(chat, bot):
    thread = await chat.say("ann", "@okayed away @Bob, ann@bob", channel="buying")
    await chat.say("bob", "more", channel="buying", thread=thread)
    await chat.say("ann", "help")

    first, reply, direct = bot.messages
    assert first.text == "away web:demo:bob, ann@bob"
    assert first.place == reply.place == Place("web:demo:buying", thread)
    assert (first.in_reply, reply.in_reply) == (False, True)
    assert direct.place == Place(person="web:demo:ann")


@pytest.mark.parametrize("channel", ["buying", None])
async def test_a_reply_to_a_card_comes_from_the_place_that_posting_it_named(chat, bot, channel):
    place = Place(chat.channel_id(channel)) if channel else Place(person=chat.chat_id("ann"))
    posted = await chat.platform.post(place, DIGEST)
    [card] = chat.channel(channel) if channel else chat.direct("ann")

    await chat.say("ann", "make it 6 cases", channel=channel, thread=card.thread)

    assert bot.messages[0].place == posted.place


async def test_a_message_sent_twice_has_one_key_and_shows_once(chat, bot):
    await chat.say("ann", "help", channel="buying")
    await chat.resend()

    assert bot.messages[0] == bot.messages[1]
    assert len(chat.platform.history.seen_by("ann")) == 1


async def test_a_click_is_acknowledged_first_and_answered_to_the_clicker_alone(chat, bot):
    await chat.platform.post(Place(chat.channel_id("buying")), DIGEST)

    await chat.click("ann", chat.channel("buying")[0], "Approve", row="Bakery")
    assert (bot.clicks[0].action, bot.clicks[0].ref) == (Action.APPROVE, "p2")
    bot.answers.put_nowait(Notice("You can't."))

    assert [shown.text for shown in await eventually(lambda: chat.private("ann"))] == ["You can't."]
    assert chat.private("bob") == []


async def test_a_form_comes_back_with_every_input(chat, bot):
    await chat.platform.show_home(chat.chat_id("ann"), DIGEST)
    inputs = (Input("note", "Your note"), Input("why", "Reason"))
    bot.answers.put_nowait(Form(Action.REJECT, "p2", "Reject", "Reject", inputs))
    await chat.click("ann", chat.home("ann"), "Reject")
    [form] = await eventually(lambda: chat.private("ann"))

    await chat.submit("ann", form, {"note": "Too dear"})

    assert bot.clicks[1].values == {"note": "Too dear", "why": ""}
    assert bot.clicks[1].from_home


async def test_a_file_reaches_the_bot_whole_unless_it_is_too_large(chat, bot):
    content = bytes(range(256)) * 8192
    await chat.say("ann", "", files=[("reçu 1.pdf", content)])
    [attachment] = bot.messages[0].attachments

    assert (attachment.name, attachment.size) == ("reçu 1.pdf", len(content))
    assert await chat.platform.download(attachment, most_bytes=len(content)) == content
    with pytest.raises(ChatRefused, match="larger"):
        await chat.platform.download(attachment, most_bytes=len(content) - 1)


async def test_a_page_is_sent_nothing_that_is_private_to_someone_else(chat, bot, http):
    ann, channel = chat.chat_id("ann"), Place(chat.channel_id("buying"))

    async def tell_ann():
        await chat.say("ann", "secret")
        await chat.platform.post(Place(person=ann), Card.saying("secret"))
        await chat.platform.whisper(channel, ann, "secret")
        await chat.platform.whisper(Place(person=chat.chat_id("bob")), ann, "secret")
        await chat.platform.show_home(ann, Card.saying("secret"))

    await tell_ann()
    async with http.ws_connect("/demo/live?person=bob", origin=bot.url) as socket:
        assert await socket.receive_json() == []
        await tell_ann()
        posted = await chat.platform.post(channel, Card("Pending"))
        assert [post["card"]["title"] for post in await socket.receive_json()] == ["Pending"]
        await chat.platform.update(posted.handle, Card("Approved"))
        [post] = await socket.receive_json()
    assert (post["id"], post["card"]["title"]) == (posted.handle, "Approved")


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://elsewhere.example", "Host": "elsewhere.example"},
        {"Origin": "http://localhost.example", "Host": "localhost.example"},
    ],
)
async def test_only_its_own_page_can_act_or_listen(bot, http, headers):
    for path in ("clicks", "messages", "home"):
        assert (await http.post(f"/demo/{path}", json=CLICK, headers=headers)).status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect("/demo/live?person=ann", headers=headers)
    assert bot.clicks == bot.messages == bot.homes == []


async def test_the_page_is_served_under_loopback_names_only_with_a_strict_policy(http):
    page = await http.get("/", headers={"Host": "localhost:3000"})
    assert page.status == 200
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    for path in ("/", "/demo/workspace"):
        assert (await http.get(path, headers={"Host": "elsewhere.example"})).status == 403


@pytest.mark.parametrize("method", ["GET", "HEAD"])
async def test_fetching_an_address_changes_nothing(bot, http, method):
    for path in ("clicks", "messages", "home"):
        response = await http.request(method, f"/demo/{path}", params=CLICK)
        assert response.status == 405
    assert bot.clicks == bot.messages == bot.homes == []


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"person": "nobody"}, 404),
        ({"channel": "nowhere"}, 404),
        ({"thread": "1"}, 404),
        ({"action": "commit"}, 400),
        ({"values": {"note": 1}}, 400),
        ({"ref": "x" * 201}, 400),
    ],
)
async def test_a_bad_click_never_reaches_the_bot(chat, bot, http, change, status):
    await chat.platform.post(Place(person=chat.chat_id("bob")), Card("Bob's thread"))

    response = await http.post("/demo/clicks", json=CLICK | change, headers={"Origin": bot.url})

    assert response.status == status
    assert bot.clicks == []


@pytest.mark.parametrize("media_type", ["application/json", "multipart/form-data"])
async def test_a_message_that_is_not_the_pages_form_is_refused(bot, http, media_type):
    headers = {"Origin": bot.url, "Content-Type": media_type}

    response = await http.post("/demo/messages", data=json.dumps({"text": "x"}), headers=headers)

    assert response.status == 400
    assert bot.messages == []


async def test_a_stopped_platform_takes_no_more_clicks(chat, bot, http):
    await chat.platform.stop_listening()

    response = await http.post("/demo/clicks", json=CLICK, headers={"Origin": bot.url})

    assert response.status == 503
    assert bot.clicks == []


async def test_posting_to_an_unknown_place_is_refused(chat):
    for place in (Place("web:demo:nowhere"), Place(person="web:demo:nobody")):
        with pytest.raises(ChatRefused):
            await chat.platform.post(place, DIGEST)
    assert await chat.platform.member_name("slack:T1:ann") is None
