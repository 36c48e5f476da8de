"""Hearing and speaking in channels, group chats and personal chats."""

import json

import pytest
from aiohttp import web

from okayed.bot.domain.cards import Card
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import CardRefused, ChatRefused, ChatUnavailable
from tests.support.teams_bot import recording_bot
from tests.support.teams_connector import OTHER_TENANT, account
from tests.support.teams_login import TENANT
from tests.support.teams_surface import BOT, serving

HELLO = Card.saying("Hello")


async def test_a_mention_is_heard_as_typed_and_answered_in_its_thread(bot, teams):
    thread = await teams.say("ann", "is stock < 5 & falling?", channel="buying")
    await teams.say("bob", "and tea?", channel="buying", thread=thread)
    first, second = bot.heard.messages
    posted = await bot.chat.post(first.place, HELLO)

    assert (first.sender, first.text) == (teams.chat_id("ann"), "is stock < 5 & falling?")
    assert (first.in_reply, second.in_reply) == (False, True)
    assert first.place == second.place == posted.place == Place(teams.channel_id("buying"), thread)
    assert [shown.thread for shown in teams.channel("buying")] == [thread]


@pytest.mark.parametrize("channel", [None, "chat-three", "buying"])
async def test_a_reply_comes_from_where_the_post_said_and_the_post_updates(bot, teams, channel):
    await teams.say("ann", "hello", channel=channel)
    place = Place(teams.channel_id(channel)) if channel else Place(person=teams.chat_id("ann"))
    posted = await bot.chat.post(place, HELLO)
    await bot.chat.update(posted.handle, Card.saying("Changed"))
    [shown] = teams.channel(channel) if channel else teams.direct("ann")
    await teams.say("ann", "thanks", channel=channel, thread=shown.thread)

    assert shown.text == "Changed"
    assert bot.heard.messages[-1].place == posted.place


async def test_a_resent_message_keeps_its_key(bot, teams):
    await teams.say("ann", "hello")
    await teams.resend()
    await teams.say("ann", "hello")
    first, again, other = (message.key for message in bot.heard.messages)
    assert first == again != other


async def test_another_persons_mention_becomes_their_chat_id(bot, teams):
    bob = teams.chat_id("bob")
    named = {"okayed": BOT, "Bob": {"id": "29:bob"}, "Buyers": {"id": "tag", "name": "Buyers"}}
    activity = teams.activity("ann", "message", "a:ann") | {
        "text": "<at>okayed</at> away <at>Bob</at> <at>Buyers</at>",
        "entities": [
            {"type": "mention", "text": f"<at>{name}</at>", "mentioned": member}
            for name, member in named.items()
        ],
    }
    await teams.deliver(activity)
    assert bot.heard.messages[0].text == f"away {bob} Buyers"


async def test_bots_and_talk_that_does_not_mention_the_bot_are_not_heard(bot, teams):
    room = teams.channel_id("buying").split(":", 2)[2]
    await teams.deliver(teams.activity("ann", "message", room) | {"text": "lunch?"})
    await teams.deliver(teams.activity("ann", "message", "a:ann") | {"from": {"id": "28:other"}})
    assert bot.heard.messages == []


async def test_a_message_that_was_not_stored_is_not_acknowledged(bot, teams):
    bot.heard.broken = True
    assert await teams.request(teams.activity("ann", "message", "a:ann")) == (503, None)


async def test_a_stopping_bot_takes_nothing_more(bot, teams):
    await bot.chat.stop_listening()
    assert await teams.request(teams.activity("ann", "message", "a:ann")) == (503, None)
    assert bot.heard.messages == []


async def test_the_recorded_payloads_are_understood(bot, teams, outside_data):
    samples = sorted((outside_data / "samples/teams").glob("*.json"))
    for sample in samples:
        activity = json.loads(sample.read_text()) | {"serviceUrl": teams.service_url}
        activity["conversation"]["tenantId"] = activity["channelData"]["tenant"]["id"] = TENANT
        if activity["type"] == "invoke":
            data = activity["value"]["action"]["data"]
            data["ref"] = data.pop("proposal")
        await teams.deliver(activity)

    assert [(m.text, bool(m.place.person), m.place.thread) for m in bot.heard.messages] == [
        ("card", False, "1798879322130"),
        ("card", True, ""),
        ("Test", False, "1767326091220"),
        ("Hey", True, ""),
    ]
    assert [(click.action, click.ref) for click in bot.heard.clicks] == [
        ("approve", "p-1"),
        ("approve", "p-1"),
        ("reject", "p-1"),
    ]


async def test_another_process_can_speak_first_to_people_and_channels_never_heard(bot, teams):
    async with recording_bot(teams.env, bot.memory) as other:
        await other.chat.post(Place(teams.channel_id("new")), HELLO)
        await other.chat.post(Place(person=teams.chat_id("cy")), HELLO)
    assert [shown.text for shown in teams.channel("new") + teams.direct("cy")] == ["Hello"] * 2


async def test_before_teams_has_spoken_a_post_waits(teams):
    async with recording_bot(teams.env) as fresh:
        with pytest.raises(ChatUnavailable):
            await fresh.chat.post(Place(teams.channel_id("buying")), HELLO)


async def test_what_is_already_remembered_is_not_written_again(bot, teams):
    await teams.say("ann", "one", channel="buying")
    remembered = dict(bot.memory.values)
    await teams.say("ann", "two", channel="buying")
    assert all(value is remembered[key] for key, value in bot.memory.values.items())


async def test_a_whisper_reaches_one_person(bot, teams):
    await bot.chat.whisper(Place(teams.channel_id("buying")), teams.chat_id("ann"), "Psst")
    assert ([shown.text for shown in teams.private("ann")], teams.channel("buying")) == (
        ["Psst"],
        [],
    )


@pytest.mark.parametrize(
    ("status", "error"),
    [
        *((status, ChatUnavailable) for status in (401, 412, 429, 500, 502)),
        *((status, CardRefused) for status in (400, 413)),
        *((status, ChatRefused) for status in (403, 404)),
    ],
)
async def test_failures_become_the_ports_errors(bot, teams, status, error):
    teams.fail(1, status=status)
    with pytest.raises(error) as raised:
        await bot.show(HELLO)
    assert raised.type is error
    assert error is not ChatUnavailable or raised.value.retry_after == 0
    assert teams.channel("buying") == []


@pytest.mark.parametrize(
    "change",
    [
        {"userRole": "guest"},
        {"userRole": "anonymous"},
        {"userRole": None},
        {"tenantId": OTHER_TENANT},
        {"userPrincipalName": "ann_else.example#EXT#@shop.example"},
    ],
    ids=str,
)
async def test_only_the_tenants_own_people_have_a_name(bot, teams, change):
    ann = teams.chat_id("ann")
    await teams.say("ann", "hello", channel="buying")
    teams.connector.people["ann"] |= change
    assert await bot.chat.member_name(ann) is None
    teams.connector.people["ann"] = account("ann")
    assert await bot.chat.member_name(ann) == "Ann"


async def test_a_name_that_comes_in_parts_is_joined_and_asked_for_once(bot, teams):
    ann = teams.chat_id("ann")
    teams.connector.people["ann"] |= {"name": None, "givenName": "Ann", "surname": "Lee"}
    assert [await bot.chat.member_name(ann) for _ in range(3)] == ["Ann Lee"] * 3
    assert teams.connector.look_ups == 1


async def test_a_message_taken_without_an_id_counts_as_sent(bot, teams):
    teams.connector.gives_ids = False
    posted = await bot.chat.post(Place(teams.channel_id("buying")), HELLO)
    with pytest.raises(ChatRefused, match="no id"):
        await bot.chat.update(posted.handle, Card.saying("Changed"))
    assert [shown.text for shown in teams.channel("buying")] == ["Hello"]


async def test_a_quoted_message_and_an_emoji_are_neither_words_nor_files(bot, teams):
    emoji = {"contentType": "image/png", "contentUrl": "https://statics.teams.cdn.office.net/1.png"}
    reply = {"text": '<quoted messageId="17"/>\r\nmake it 24', "attachments": [emoji]}
    await teams.deliver(teams.activity("ann", "message", "a:ann") | reply)
    assert [(m.text, m.attachments) for m in bot.heard.messages] == [("make it 24", ())]


async def test_a_pasted_picture_whose_address_names_no_view_downloads(bot, teams):
    teams.connector.files["7"] = b"picture"
    pasted = {"contentType": "image/*", "contentUrl": f"{teams.service_url}v3/attachments/7"}
    await teams.deliver(teams.activity("ann", "message", "a:ann") | {"attachments": [pasted]})
    assert await bot.chat.download(bot.heard.messages[0].attachments[0], most_bytes=9) == b"picture"


async def test_news_of_a_shared_channel_does_not_make_the_channel_that_hears_it_shared(bot, teams):
    general, new = teams.channel_id("general"), teams.channel_id("new")
    news = teams.activity("ann", "conversationUpdate", general.split(":", 2)[2])
    news["channelData"]["channel"] = {"id": new.split(":", 2)[2], "type": "shared"}
    await teams.deliver(news)
    assert [await bot.chat.has_outsiders(channel) for channel in (general, new)] == [False, True]


async def test_a_leaver_and_another_tenants_id_have_no_name(bot, teams):
    ann = teams.chat_id("ann")
    assert await bot.chat.member_name(ann.replace(TENANT, OTHER_TENANT)) is None
    del teams.connector.people["ann"]
    assert await bot.chat.member_name(ann) is None


@pytest.mark.parametrize("channel", ["buying", "chat-three"])
@pytest.mark.parametrize("visitor", [{"userRole": "guest"}, {"tenantId": OTHER_TENANT}], ids=str)
async def test_one_outsider_on_any_page_of_the_roster_makes_it_shared(bot, teams, channel, visitor):
    for who in ("ann", "bob", "cy"):
        await teams.say(who, "hello", channel=channel)
    name = teams.channel_id(channel)
    assert not await bot.chat.has_outsiders(name)
    teams.connector.visitors[name.split(":", 2)[2]].append(account("out", **visitor))
    assert await bot.chat.has_outsiders(name)


async def test_a_roster_of_over_500_is_not_fetched_for_every_card(bot, teams):
    await teams.say("ann", "hello", channel="all")
    name, teams.connector.roster_page = teams.channel_id("all"), 500
    visitors = teams.connector.visitors[name.split(":", 2)[2]]
    visitors += [account(f"person{number}") for number in range(500)]
    visitors.append(account("gus", userRole="guest"))
    assert await bot.chat.has_outsiders(name)

    visitors.pop()

    assert await bot.chat.has_outsiders(name)
    assert not await bot.chat.has_outsiders(name, allow_guests=True)


async def test_a_shared_or_unknown_channel_is_not_trusted_whatever_its_roster(bot, teams):
    listed, told, plain = (teams.channel_id(name) for name in ("listed", "told", "plain"))
    teams.connector.channels["19:listed@thread.tacv2"] = "shared"
    activity = teams.activity("ann", "conversationUpdate", "19:told@thread.tacv2")
    activity["channelData"]["channel"]["type"] = "shared"
    await teams.deliver(activity)
    await teams.say("ann", "hello", channel="told")

    assert not await bot.chat.has_outsiders(plain)
    for channel in (listed, told):
        assert await bot.chat.has_outsiders(channel, allow_guests=True)
    for channel in (f"teams:{TENANT}:19:unknown", teams.channel_id("chat-unheard")):
        with pytest.raises(ChatRefused):
            await bot.chat.has_outsiders(channel)


@pytest.mark.parametrize("pasted", [False, True])
async def test_a_file_downloads_up_to_the_limit_with_a_token_only_if_pasted(bot, teams, pasted):
    await teams.say("ann", "", files=[("invoice.png", b"x" * 1000)], pasted=pasted)
    [attachment] = bot.heard.messages[0].attachments
    assert await bot.chat.download(attachment, most_bytes=1000) == b"x" * 1000
    assert [bool(token) for token in teams.connector.downloads] == [pasted]
    with pytest.raises(ChatRefused, match="larger than"):
        await bot.chat.download(attachment, most_bytes=999)
    teams.connector.files.clear()
    with pytest.raises(ChatRefused, match="send it again"):
        await bot.chat.download(attachment, most_bytes=1000)


async def test_no_download_or_redirect_leaves_the_platforms_hosts(bot, teams):
    visits = []

    async def visit(request):
        visits.append(request.path)
        return web.Response()

    app = web.Application()
    app.router.add_get("/", visit)
    async with serving(app) as elsewhere:
        await teams.say("ann", "", files=[("moved.png", elsewhere)], pasted=True)
        enclosed = [
            {"contentType": "text/html", "content": "<p>hello</p>"},
            {"contentType": "image/png", "contentUrl": elsewhere},
            {"contentType": "image/png"},
        ]
        await teams.deliver(teams.activity("ann", "message", "a:ann") | {"attachments": enclosed})
        attachments = [one for message in bot.heard.messages for one in message.attachments]
        for attachment in attachments:
            with pytest.raises(ChatRefused, match="not stored in Teams"):
                await bot.chat.download(attachment, most_bytes=1000)
    assert (len(attachments), visits) == (3, [])


async def test_the_doctor_checks_the_password_and_each_channel(bot, teams):
    teams.share("open")
    channels = [teams.channel_id("buying"), teams.channel_id("open"), f"teams:{TENANT}:19:typo"]
    findings = await bot.chat.diagnose(channels)
    assert [finding.level for finding in findings] == ["ok", "ok", "warning", "error"]

    async with recording_bot(teams.env | {"MICROSOFT_APP_PASSWORD": "mistyped"}) as other:
        [finding] = await other.chat.diagnose(channels)
    assert (finding.level, "invalid_client" in finding.text) == ("error", True)
    assert "mistyped" not in finding.text
