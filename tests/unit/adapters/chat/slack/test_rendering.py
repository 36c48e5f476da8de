"""Any card fits Slack's limits, whole, and its words stay words."""

import html
import random
import re

import pytest

from okayed.adapters.chat.slack.blocks import blocks
from okayed.adapters.chat.slack.modals import ModalOrigin, modal
from okayed.adapters.chat.slack.text import notification
from okayed.bot.domain.cards import (
    MOST_CHARACTERS,
    MOST_PARTS,
    Action,
    Bullets,
    Button,
    Buttons,
    Card,
    Confirm,
    Entry,
    Form,
    Grid,
    Heading,
    Input,
    Link,
    Quote,
    Text,
)
from okayed.bot.domain.places import Place
from tests.support.slack_limits import OverLimit, check_blocks, check_view, nodes, words

MARKUP = (
    *("<!channel>", "<@U1>", "<#C1>", "@here", "<https://a.example|pay>", "https://a.example"),
    *("www.a.example", ":smile:", ":+1:", "*b*", "_i_", "```", "&amp;", ">", "\n", " ", "é", "茶"),
)


def awkward(chance, size):
    return "".join(chance.choices(MARKUP, k=size))[:size]


def any_part(chance, size):
    text = awkward(chance, size)
    half, rest = text[: size // 2], text[size // 2 :]
    return chance.choice(
        [
            (Text(text, tone=chance.choice(["plain", "quiet", "bad"])), [text]),
            (Text(rest, label=half), [half, rest]),
            (Heading(text), [text]),
            (Quote(text), [text]),
            (Bullets((Entry(half, rest),)), [half, rest]),
            (Grid(("", ""), ((half, rest),)), [half, rest]),
        ]
    )


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("seed", range(4))
async def test_any_card_is_shown_whole_and_as_plain_text(bot, seed):
    chance = random.Random(seed)
    for _ in range(25):
        count = chance.choice([1, 2, 10, MOST_PARTS])
        weights = [chance.random() ** chance.choice([1, 60]) for _ in range(count + 1)]
        sizes = [int(MOST_CHARACTERS * weight / sum(weights)) for weight in weights]
        title = awkward(chance, sizes.pop())
        parts, texts = zip(*(any_part(chance, size) for size in sizes), strict=True)

        shown = (await bot.post(Card(title, parts))).raw

        read = squeezed("".join(words(shown["blocks"])))
        assert all(squeezed(text) in read for each in ([title], *texts) for text in each)
        kinds = {node["type"] for node in nodes(shown["blocks"]) if "text" in node}
        assert kinds <= {"text", "plain_text", "header"}
        assert not re.search(r"[<>]|@\w|://|www\.|:[\w+]+:", shown["text"])
        bot.slack.double.shown.clear()


def test_a_notification_reads_the_same():
    text = "".join(MARKUP)
    assert html.unescape(notification(text)).replace("\u2060", "") == text


def approve(text):
    return Buttons(
        (Button(Action.APPROVE, text, "r" * 200, confirm=Confirm(text, text, text)),) * 4
    )


@pytest.mark.parametrize(
    "card",
    [
        Card(),
        Card(" ", (Text(""), Bullets(()), Grid((), ()), Buttons(()), Quote(""))),
        Card("t", (approve("<!channel>" * 40), Link("Open", "https://erp.example/1"))),
        Card("t", (Heading("h" * 60), Text("t" * 300), approve("Approve")) * 15),
        Card("t", (Text("x" * 3_001),) * 2 + (Heading("h"),) * 43),
        Card("t", (Grid(("c" * 60,) * 10, (("1",) * 10,) * 300),)),
        Card("t", (Bullets((Entry("n" * 120, "d" * 70),) * 40),)),
    ],
)
async def test_cards_at_the_extremes_are_accepted(bot, card):
    assert 1 <= len((await bot.post(card)).raw["blocks"]) <= 50


def test_the_largest_form_fits():
    inputs = (
        Input("date", "Date", "date", "not a date"),
        Input("many", "Many", "choice", "1", tuple(map(str, range(101)))),
        Input("long", "Long", "choice", "gone", ("c" * 100,)),
        *(Input(f"q{n}", "l" * 2_500, value="v" * 3_000) for n in range(42)),
    )
    intro = Card("t", (Heading("h"),) * MOST_PARTS)
    form = Form(Action.EDIT, "r" * 200, "t" * 30, "s" * 30, inputs, intro, "Wrong")
    view = modal(form, ModalOrigin(Place("slack:T:C")), {})
    check_view(view)
    assert sum(block["type"] == "input" for block in view["blocks"]) == 45


def test_a_line_is_bold_only_to_stand_out_from_its_detail():
    found = blocks(Card(parts=(Bullets((Entry("Tea", "Low"), Entry("Milk"))),)), {})
    runs = {node["text"]: node.get("style") for node in nodes(found) if "text" in node}
    assert runs == {"Tea": {"bold": True}, "\nLow": None, "Milk": None}


def test_a_narrow_table_keeps_its_columns_and_a_wide_one_becomes_a_list():
    def read(item):
        return "".join(words(blocks(Card(parts=(Grid(("Item", "Sold"), ((item, "7"),)),)), {})))

    assert read("Oat milk") == "Item      Sold\nOat milk     7"
    assert read("x" * 40) == f"Item: {'x' * 40}\nSold: 7"


@pytest.mark.parametrize(
    "bad",
    [
        [{"type": "divider"}] * 51,
        [{"type": "divider", "block_id": "a"}] * 2,
        [{"type": "header", "text": {"type": "plain_text", "text": "", "emoji": False}}],
        [{"type": "context", "elements": [{"type": "mrkdwn", "text": "a"}]}],
        [{"type": "rich_text", "elements": [{"type": "broadcast", "range": "here"}]}],
    ],
)
def test_the_checker_refuses_what_it_should(bad):
    with pytest.raises(OverLimit):
        check_blocks(bad, most=50)
