"""Posting, looking people up, downloading and diagnosing."""

import pytest
from aiohttp import web

from okayed.bot.domain.cards import (
    Action,
    Bullets,
    Button,
    Buttons,
    Card,
    Chart,
    Entry,
    Heading,
    Series,
    Text,
)
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import Attachment, CardRefused, ChatRefused, ChatUnavailable
from tests.support.slack_limits import richness
from tests.support.slack_surface import slack_surface

CHARTED = Card("Sales", (Text("Rising"), Chart("Weekly", ("a", "b"), (Series("sold", (1, 2)),))))


async def test_a_card_is_updated_in_place(bot):
    posted = await bot.chat.post(Place(bot.slack.channel_id("buying")), Card("Pending"))
    await bot.chat.update(posted.handle, Card("Approved"))

    (card,) = bot.slack.channel("buying")
    assert (card.text, card.thread) == ("Approved\nApproved", posted.place.thread)


@pytest.mark.parametrize(
    ("failure", "error", "retry_after"),
    [
        (429, ChatUnavailable, 0),
        (503, ChatUnavailable, None),
        ("internal_error", ChatUnavailable, None),
        ("invalid_auth", ChatUnavailable, None),
        ("invalid_blocks", CardRefused, None),
        ("msg_too_long", CardRefused, None),
        ("not_in_channel", ChatRefused, None),
    ],
)
async def test_a_failure_is_named_and_not_retried(bot, failure, error, retry_after):
    bot.slack.double.errors["chat.postMessage"] = [failure]
    with pytest.raises(error) as raised:
        await bot.post(Card("Order"))
    assert (raised.type, getattr(raised.value, "retry_after", None)) == (error, retry_after)
    assert bot.slack.channel("buying") == []


async def test_a_chart_is_uploaded_once(bot):
    assert [(await bot.post(CHARTED)).pictures for _ in range(2)] == [1, 1]
    (content,) = bot.slack.double.files.values()
    assert content.startswith(b"\x89PNG")


async def test_words_do_not_wait_for_a_picture_that_slack_is_still_processing(bot):
    bot.slack.double.errors["chat.update"] = ["invalid_blocks"]
    assert (await bot.post(CHARTED)).pictures == 1
    methods = [method for method, _ in bot.slack.double.calls]
    assert methods.index("chat.postMessage") < methods.index("files.getUploadURLExternal")


@pytest.mark.parametrize(
    "card", [Card("Expired", (Text("Nobody decided.", tone="quiet"),)), Card.saying("🔥" * 900)]
)
async def test_any_card_can_replace_a_placeholder(bot, card):
    posted = await bot.chat.post(Place(bot.slack.channel_id("buying")), Card.saying("Working"))
    await bot.chat.update(posted.handle, card)
    assert card.parts[0].text in bot.slack.channel("buying")[0].text


async def test_a_card_that_slack_finds_too_long_loses_its_styling_and_no_word(bot):
    buttons = Buttons((Button(Action.APPROVE, "Approve", "p1"),))
    row = (Heading("North"), Text("<!here>", "Why"), Bullets((Entry("Tea", "Low"),)), buttons)
    bot.slack.double.errors["chat.postMessage"] = ["msg_blocks_too_long"]
    card = await bot.post(Card("Digest", row))

    assert card.text == "Digest\nNorth\nWhy: <!here>\n• Tea\nLow\nApprove\nDigest"
    assert not any(richness(card.raw))
    await bot.slack.click("ann", card, "Approve", row="North")
    assert bot.got.clicks[0].ref == "p1"


@pytest.mark.parametrize(
    "errors",
    [{"files.getUploadURLExternal": [500]}, {"chat.update": [429]}],
)
async def test_a_failed_picture_leaves_the_rest(bot, errors):
    bot.slack.double.errors |= {method: list(found) for method, found in errors.items()}
    card = await bot.post(CHARTED)
    assert card.pictures == 0
    assert "Rising\nWeekly (picture not shown)" in card.text


@pytest.mark.parametrize(
    "flag", ["is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted", "team_id"]
)
async def test_only_full_members_have_a_name_and_a_refusal_is_not_kept(bot, flag):
    ann = bot.slack.chat_id("ann")
    bot.slack.member("ann")[flag] = "T0OTHER"
    assert await bot.chat.member_name(ann) is None
    del bot.slack.member("ann")[flag]
    assert await bot.chat.member_name(ann) == "Ann"
    assert await bot.chat.member_name(ann.replace("T0TEST", "T0OTHER")) is None
    assert await bot.chat.member_name("slack:T0TEST:U0NOBODY") is None


@pytest.mark.parametrize(
    "change", [{"is_ext_shared": True}, {"is_pending_ext_shared": True}, {"pending_shared": ["T2"]}]
)
async def test_a_share_counts_at_once(bot, change):
    assert not await bot.chat.has_outsiders(bot.slack.channel_id("buying"))
    bot.slack.conversation("buying").update(change)
    assert await bot.chat.has_outsiders(bot.slack.channel_id("buying"))


def stored(bot, content):
    return Attachment("a.pdf", bot.slack.double.new_file(content)["url_private_download"])


async def test_a_shared_file_is_downloaded(bot):
    await bot.slack.say("ann", "", files=[("a.pdf", b"%PDF")])
    withheld = {"id": bot.slack.double.new_file(b"%PDF")["id"], "file_access": "check_file_info"}
    event = {"type": "message", "channel": "D1", "user": "U1", "ts": "1.0", "files": [withheld]}
    await bot.slack.event(event)

    files = [message.attachments[0] for message in bot.got.messages]
    assert [await bot.chat.download(file, most_bytes=4) for file in files] == [b"%PDF"] * 2


async def test_a_file_past_the_limit_or_a_sign_in_page_is_refused(bot):
    with pytest.raises(ChatRefused, match="smaller"):
        await bot.chat.download(stored(bot, b"12345"), most_bytes=4)
    page = stored(bot, lambda _: web.Response(text="Sign in", content_type="text/html"))
    with pytest.raises(ChatRefused, match="would not give"):
        await bot.chat.download(page, most_bytes=100)


async def test_the_token_follows_no_redirect_and_no_other_server_is_asked(bot):
    asked = []

    def answer(request):
        asked.append(request.headers.get("Authorization"))
        return web.Response(body=b"file")

    def redirect(to):
        return stored(bot, lambda _: web.Response(status=302, headers={"Location": to}))

    assert await bot.chat.download(redirect(stored(bot, answer).locator), most_bytes=9) == b"file"
    async with slack_surface("http") as other:
        elsewhere = other.double.new_file(answer)["url_private_download"]
        for file in (Attachment("a", elsewhere), redirect(elsewhere), Attachment("a", "")):
            with pytest.raises(ChatRefused):
                await bot.chat.download(file, most_bytes=9)
    assert asked == [None]


async def test_the_doctor_names_each_fault(either):
    slack = either.slack
    channels = [slack.channel_id(name) for name in ("buying", "left", "shared")]
    assert {finding.level for finding in await either.chat.diagnose(channels)} == {"ok"}

    slack.double.scopes.remove("files:read")
    slack.conversation("left")["is_member"] = False
    slack.share("shared")
    found = await either.chat.diagnose([*channels, "slack:T2:C1", "slack:T0TEST:C404"])
    assert [finding.text for finding in found if finding.cure] == [
        "The token lacks files:read.",
        "The bot is not in #left.",
        "#shared is shared outside the workspace, so it gets no business data.",
        "The bot is installed in another workspace.",
        "The channel could not be read: channel_not_found.",
    ]

    slack.double.errors["auth.test"] = ["invalid_auth"]
    (finding,) = await either.chat.diagnose(channels)
    assert finding.text == "SLACK_BOT_TOKEN could not be used: invalid_auth."
