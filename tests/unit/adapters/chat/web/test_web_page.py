"""The browser chat's page, in a real Chromium."""

import io
from typing import get_args

import pytest
from PIL import Image
from playwright.async_api import expect

from okayed.adapters.chat.web.platform import WebPlatform
from okayed.adapters.chat.web.workspace import Member, SampleFile, Workspace, chat_id
from okayed.bot.domain import cards
from okayed.bot.domain.cards import Action, Button, Buttons, Card, Confirm, Input
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import Click, OutgoingFile
from tests.support.browser import become, browser_page, type_message
from tests.support.waiting import eventually
from tests.support.web_bot import recording_bot

CHANNEL = Place(chat_id("buying"))
MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>&amp;'
ORDER = Card(
    "Order oat milk",
    (
        Buttons(
            (
                Button(Action.APPROVE, "Approve", "p1", "primary", Confirm("Sure?", "Oats", "Yes")),
                Button(Action.EDIT, "Edit", "p1"),
            )
        ),
    ),
)


@pytest.fixture
def platform():
    people = {"ann": Member("Ann", "Buys.", ("low stock",)), "bob": Member("Bob", "Counts.")}
    sample = SampleFile("Send a sample", "bill.pdf", bytes(range(256)))
    return WebPlatform(Workspace(people=people, channels={"buying": ""}, samples=(sample,)))


@pytest.fixture
async def bot(platform):
    async with recording_bot(platform) as bot:
        yield bot


@pytest.fixture
async def page(chromium, bot):
    async with browser_page(chromium, bot.url, viewport={"width": 375, "height": 700}) as page:
        yield page


def every_part(words):
    jpeg = io.BytesIO()
    Image.effect_noise((40, 30), 90).save(jpeg, "JPEG")
    series = (cards.Series(words, (3, -1), "bars"), cards.Series(words, (None, float("nan"))))
    return (
        cards.Text(words, words, "warning"),
        cards.Heading(words),
        cards.Bullets((cards.Entry(words, words),)),
        cards.Grid((words,), ((words,),)),
        cards.Quote(words),
        cards.Link(words, "javascript:alert(1)"),
        cards.Chart(words, (words, words), series),
        cards.Picture(words, jpeg.getvalue()),
        Buttons((Button(Action.DETAILS, words, "p1"),)),
    )


async def test_every_part_shows_markup_as_text_and_fits_a_phone(platform, page):
    parts = every_part(MARKUP)
    # The type check cannot see card.js, so a new kind of part fails here until it is shown.
    assert set(map(type, parts)) == set(get_args(get_args(cards.Part)[0]))

    await platform.post(CHANNEL, Card(MARKUP, parts))

    card = page.locator(".card")
    for part in ("h2", "h3", ".text", ".bullets", ".grid", "pre", "a", ".legend", ".buttons"):
        await expect(card.locator(part)).to_contain_text(MARKUP)
    await expect(card.locator("b, [onerror], [href]")).to_have_count(0)
    await expect(card.locator(".chart rect")).to_have_count(2)
    await expect(card.locator("img")).to_have_js_property("naturalWidth", 40)
    await expect(page.locator("#scroller")).to_have_js_property("scrollWidth", 375)
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.get_by_role("button", name="Copy").click()
    await expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == MARKUP


async def test_approve_asks_once_more_and_a_form_sends_what_was_typed(platform, bot, page):
    await platform.post(CHANNEL, ORDER)

    await page.get_by_role("button", name="Approve").press("Enter")
    await expect(page.get_by_role("alertdialog", name="Sure?")).to_contain_text("Oats")
    await page.keyboard.press("Enter")
    inputs = (Input("n", "Quantity", value="48"), Input("s", "Supplier", "choice", "B", ("A", "B")))
    bot.answers.put_nowait(cards.Form(Action.EDIT, "p1", "Edit order", "Save", inputs))
    await page.get_by_role("button", name="Edit").click()
    await page.get_by_label("Quantity").fill("72")
    bot.answers.put_nowait(None)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert [click.values for click in bot.clicks] == [None, {"n": "72", "s": "B"}]

    bot.answers.put_nowait(cards.Notice("You can't."))
    await page.get_by_role("button", name="Approve").click()
    await page.get_by_role("button", name="Yes").click()
    await expect(page.locator("#notice")).to_contain_text("You can't.")
    assert [click.action for click in bot.clicks] == ["edit", "edit", "approve"]


async def test_switching_person_leaves_nothing_private_behind_or_on_its_way(platform, bot, page):
    await platform.post(CHANNEL, ORDER)
    await platform.whisper(CHANNEL, chat_id("ann"), "secret whisper")
    await expect(page.get_by_role("log")).to_contain_text("secret whisper")
    await page.get_by_role("button", name="Edit").click()
    await eventually(lambda: bot.clicks)

    async with page.expect_event("requestfailed"):
        await become(page, "Bob")
    bot.answers.put_nowait(cards.Dialog("secret dialog", Card()))
    await platform.post(CHANNEL, Card("For everyone"))

    await expect(page.get_by_role("log")).to_contain_text("For everyone")
    assert "secret" not in await page.content()


async def test_replies_files_and_samples_reach_the_bot_and_an_outage_loses_nothing(
    platform, bot, page
):
    posted = await platform.post(CHANNEL, ORDER)
    await page.get_by_role("button", name="Reply in thread").click()
    photo = {"name": "reçu.jpg", "mimeType": "image/jpeg", "buffer": b"photo"}
    await page.locator("input[type=file]").set_input_files(photo)
    await type_message(page, "make it 6 cases")
    await expect(page.locator(".thread").first).to_contain_text("make it 6 cases")
    await expect(page.get_by_role("status")).to_have_text("okayed is working")
    await platform.post(posted.place, Card.saying("Done."))
    await expect(page.get_by_role("status", include_hidden=True)).to_be_empty()
    await page.get_by_role("button", name="Send a sample").click()
    await eventually(lambda: len(bot.messages) == 2)

    assert (bot.messages[0].place, bot.messages[0].in_reply) == (posted.place, True)
    files = {
        file.name: await platform.download(file, most_bytes=256)
        for message in bot.messages
        for file in message.attachments
    }
    assert files == {"reçu.jpg": b"photo", "bill.pdf": bytes(range(256))}

    await platform.stop_listening()
    await expect(page.get_by_text("The demo is not answering")).to_be_visible()
    await type_message(page, "unsent words")
    await expect(page.locator("#notice")).to_contain_text("The demo is stopping.")
    await expect(page.get_by_role("textbox", name="Message")).to_have_value("unsent words")


async def test_an_answer_shows_every_figure_on_a_phone_and_its_file_downloads(platform, page):
    words = cards.Text("😀 Tea leads.", emphasis=(cards.Emphasis(2, 5, "bold"),))
    row = ("Breakfast tea in large catering boxes", "30 Nov 2026", "12,000", "£123,456.78")
    grid = cards.Grid(("Item", "Sold on", "Sold", "Revenue"), (row,), ("left", "right") * 2)
    series = cards.Series("Revenue", (123456.78,), "bars", row[-1:])
    chart = cards.Chart("Sales", row[:1], (series,), horizontal=True)
    await platform.post(CHANNEL, Card(parts=(words, grid, chart)))

    await expect(page.locator(".text strong")).to_have_text("Tea")
    for figure in (".grid td:last-child", ".bar"):
        await expect(page.locator(figure)).to_have_text("£123,456.78")
        await expect(page.locator(figure)).to_be_in_viewport(ratio=1)

    click = Click("1", chat_id("ann"), CHANNEL, Action.SPREADSHEET, "")
    await platform.send_file(click, OutgoingFile("Sales.xlsx", bytes(range(256))))
    await page.get_by_text("Direct chat").click()
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Sales.xlsx").click()
    assert (await (await started.value).path()).read_bytes() == bytes(range(256))
