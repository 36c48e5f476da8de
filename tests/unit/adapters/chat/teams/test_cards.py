"""Every card shows whole, fits, and keeps its text as text."""

import io
import json
import random

import pytest
from PIL import Image

from okayed.adapters.chat.teams.render import card_message, private_message
from okayed.bot.domain.cards import (
    MOST_CHARACTERS,
    MOST_PARTS,
    Action,
    Bullets,
    Button,
    Buttons,
    Card,
    Chart,
    Confirm,
    Dialog,
    Entry,
    Form,
    Grid,
    Heading,
    Input,
    Link,
    Picture,
    Quote,
    Series,
    Text,
)
from okayed.bot.ports.chat import CardRefused
from tests.support import teams_cards

MARKUP = "[pay](https://x.example) <at>Bob</at> **b** {{DATE(2020-01-01T00:00:00Z)}}"
CHART = Chart("Sales", tuple("abcdefgh"), (Series("Sold", (3, 1, 4, 1, 5, None, 2, 6), "bars"),))


def read(message):
    assert teams_cards.faults(message) == []
    assert len(json.dumps(message, ensure_ascii=False, separators=",:").encode("utf-16")) < 80_010
    return teams_cards.read(message, id="", thread="")


def digest(letter, ref):
    confirm = Confirm(letter * 30, letter * 150, letter * 20)
    others = (Button(action, action.title(), ref) for action in list(Action)[2:5])
    buttons = Buttons((Button(Action.APPROVE, "Approve", ref, "primary", confirm), *others))
    return Card("Digest", (Heading(letter * 60), Text(letter * 300), buttons) * 10)


async def test_markup_stays_text_wherever_it_is_put():
    text = MARKUP
    parts = (
        *(Text(text, text), Heading(text), Quote(text), Link(text, "https://erp.example/1")),
        Bullets((Entry(text, text),)),
        Grid((text,), ((text,),)),
        Grid((text,) * 5, ((text,) * 5,)),
        Chart(text, ("a",), (Series(text, (1,)),)),
        Buttons((Button(Action.APPROVE, text, "p1", confirm=Confirm(text, text, text)),)),
    )
    field = Input("choice", text, "choice", choices=(text,), hint=text)
    form = Form(Action.EDIT, "p1", text, text, (field,), error=text)
    card, dialog = await card_message(Card(text, parts)), await private_message(form)

    assert teams_cards.live_markup(card) == teams_cards.live_markup(dialog) == []
    assert (read(card).text.count(text), read(dialog).text.count(text)) == (24, 5)


@pytest.mark.parametrize("letter", ["x", '"', "語", "🥛"])
async def test_the_largest_cards_fit_with_every_letter(letter):
    share = MOST_CHARACTERS // MOST_PARTS
    cards = [
        Card(parts=(Text(letter * MOST_CHARACTERS),)),
        Card(parts=(Text(letter * (share - 1), letter, "quiet"),) * MOST_PARTS),
        Card(parts=(Bullets((Entry(letter * 100, letter * 100),) * 40),)),
        Card(parts=(Bullets((Entry(letter),) * MOST_CHARACTERS),)),
        Card(parts=(Grid((letter,) * 4, ((letter,) * 4,) * (MOST_CHARACTERS // 4 - 1)),)),
        Card(parts=(Grid((letter * 50,) * 8, ((letter,) * 8,) * 950),)),
    ]
    for card in cards:
        assert read(await card_message(card)).text.count(letter) >= share * MOST_PARTS
    assert len(read(await card_message(digest(letter, "r" * 200))).buttons) == 40


async def test_empty_parts_make_no_element_that_teams_would_refuse():
    parts = (Text("", tone="warning"), Quote(""), Heading(""), Bullets(()), Buttons(()), Text("x"))
    grids = (Grid(("",), (("",),)), Grid((), ()))
    assert read(await card_message(Card(parts=(*parts, *grids)))).text.split()[0] == "x"


async def test_a_usual_digest_is_within_the_oldest_limit():
    assert len(json.dumps(await card_message(digest("x", "r" * 50)))) < 28_000


async def test_the_longest_form_fits():
    inputs = tuple(
        Input(f"quantity-{n}", f"{n} {'語' * 100}", value="1000", required=True, hint="h" * 60)
        for n in range(45)
    )
    form = Form(Action.EDIT, "r" * 200, "Edit", "Save", inputs)
    assert len(read(await private_message(form)).inputs) == 45


async def test_pictures_shrink_to_the_room_that_the_words_leave():
    noise = Image.frombytes("L", (300, 400), random.Random(1).randbytes(120_000))
    jpeg = io.BytesIO()
    noise.resize((1200, 1600)).save(jpeg, "JPEG")
    photo = Picture("Invoice", jpeg.getvalue())

    roomy = read(await private_message(Dialog("Details", Card(parts=(CHART, photo)))))
    crowded = read(await card_message(Card(parts=(Text("🥛" * 19_000), photo))))
    assert (roomy.pictures, crowded.pictures) == (2, 0)
    assert "Invoice (no room to show it)" in crowded.text


async def test_a_card_far_past_the_limits_is_refused_before_it_is_sent():
    with pytest.raises(CardRefused):
        await card_message(Card.saying("x" * 10 * MOST_CHARACTERS))
