"""Buttons, and the private answers to them."""

import asyncio

import pytest

from okayed.adapters.chat.teams import answers
from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Card,
    Confirm,
    Dialog,
    Form,
    Input,
    Notice,
    Text,
)
from okayed.bot.domain.places import Place
from tests.support import teams_cards
from tests.support.waiting import eventually

APPROVE = Button(Action.APPROVE, "Approve", "p1", confirm=Confirm("Sure?", "In the shop.", "Yes"))
PROPOSAL = Card("Order", (Buttons((APPROVE, Button(Action.EDIT, "Edit", "p1"))),))
INPUTS = (Input("ref", "Reference"), Input("verb", "Verb", value="buy"), Input("note", "Note"))
FORM = Form(Action.EDIT, "p1", "Edit", "Save", INPUTS)


def page(number):
    more = Button(Action.DETAILS, "Next", f"p1:{number + 1}")
    return Dialog("Details", Card(parts=(Text(f"Page {number}"), Buttons((more,)))))


def first_press(shown):
    return teams_cards.of_type(shown.raw, "Action.Execute")[0]


@pytest.fixture
async def card(bot):
    return await bot.show(PROPOSAL)


async def opened(bot, card, response):
    bot.heard.response = response
    await bot.teams.click("ann", card, "Edit")
    return (await eventually(lambda: bot.teams.private("ann")))[-1]


async def test_approve_asks_again_and_then_sends_one_click(bot, teams, card):
    assert next(teams_cards.buttons(card.raw))[1]["type"] == "Action.ShowCard"
    assert "Sure?\nIn the shop." in card.text
    await teams.click("ann", card, "Approve")
    await teams.resend()

    click, again = bot.heard.clicks
    assert (click.sender, click.action, click.ref) == (teams.chat_id("ann"), Action.APPROVE, "p1")
    assert (click.place, click.values) == (Place(teams.channel_id("buying"), card.thread), None)
    assert again == click


async def test_a_refresh_or_a_foreign_button_is_never_a_click(bot, teams, card):
    refresh = teams.invoke("ann", card, first_press(card))
    refresh["value"]["trigger"] = "automatic"
    await teams.deliver(refresh)
    for change in ({"verb": "commit"}, {"data": "p1"}, {"data": {"ref": "x" * 201}}):
        await teams.deliver(teams.invoke("ann", card, first_press(card) | change))
    preview = teams.invoke("ann", card, first_press(card)) | {"name": "composeExtension/queryLink"}
    assert await teams.request(preview) == (501, None)
    assert bot.heard.clicks == []


async def test_a_click_that_was_not_stored_is_not_acknowledged(bot, teams, card):
    bot.heard.broken = True
    assert await teams.request(teams.invoke("ann", card, first_press(card))) == (503, None)


async def test_a_refusal_is_the_invokes_answer_and_stays_text(bot, teams, card):
    bot.heard.response = Notice("No: [pay](https://x.example) <at>Bob</at>")
    await teams.click("ann", card, "Approve")
    assert [shown.text for shown in teams.private("ann")] == [bot.heard.response.text]
    assert teams_cards.live_in_text(teams.invoke_answers[0]) == []
    assert teams.channel("buying") == [card]


async def test_a_list_of_results_goes_where_it_can_be_read(bot, teams, card):
    assert (await opened(bot, card, Notice("One: done.\nTwo: left."))).text.count("\n") == 1
    assert teams.invoke_answers == [answers.SEE_CHAT]


async def test_slow_clicks_are_answered_at_once_and_finished_in_private(bot, teams, card):
    form = await opened(bot, card, FORM)
    bot.heard.ready.clear()
    bot.heard.response = Notice("Finished.")
    await asyncio.gather(teams.click("bob", card, "Approve"), teams.submit("ann", form, {}))
    assert teams.invoke_answers[-2:] == [answers.WORKING] * 2
    await eventually(lambda: not teams.private("ann")[0].buttons)

    bot.heard.ready.set()
    await bot.chat.stop_listening()
    assert [shown.text for shown in teams.private("ann") + teams.private("bob")] == [
        "Finished."
    ] * 2


async def test_a_dialog_goes_to_the_clickers_own_chat_and_pages_in_place(bot, teams, card):
    dialog = await opened(bot, card, page(1))
    assert teams.invoke_answers == [answers.SEE_CHAT]
    bot.heard.response = page(2)
    await teams.click("ann", dialog, "Next")

    assert [(shown.id, shown.text) for shown in teams.private("ann")] == [
        (dialog.id, "Details\nPage 2")
    ]
    assert (teams.channel("buying"), teams.direct("ann")) == ([card], [])


async def test_a_dialog_never_replaces_a_shared_card_whatever_the_button_claims(bot, teams, card):
    bot.heard.response = page(1)
    claim = first_press(card) | {"data": {"ref": "p1", "dialog": True}}
    await teams.deliver(teams.invoke("ann", card, claim))
    assert (teams.channel("buying"), len(teams.private("ann"))) == ([card], 1)


async def test_a_dialog_leaves_a_lasting_card_in_the_same_chat_alone(bot, teams):
    await bot.chat.post(Place(person=teams.chat_id("ann")), PROPOSAL)
    [card] = teams.direct("ann")
    await opened(bot, card, page(1))
    assert (teams.direct("ann"), len(teams.private("ann"))) == ([card], 2)


async def test_inputs_come_back_by_name_and_cannot_change_the_button(bot, teams, card):
    form = await opened(bot, card, FORM)
    await teams.submit("ann", form, {"Reference": "p2"})
    click = bot.heard.clicks[-1]
    assert (click.action, click.ref) == (Action.EDIT, "p1")
    assert click.values == {"ref": "p2", "verb": "buy", "note": ""}


@pytest.mark.parametrize("outcome", [None, Notice("Saved.")])
async def test_a_form_returns_in_place_until_it_is_taken(bot, teams, card, outcome):
    form = await opened(bot, card, FORM)
    bot.heard.response = Form(Action.EDIT, "p1", "Edit", "Save", INPUTS, error="Too many.")
    await teams.submit("ann", form, {})
    [returned] = teams.private("ann")
    assert "Too many." in returned.text

    bot.heard.response = outcome
    await teams.submit("ann", returned, {})
    [taken] = teams.private("ann")
    assert (taken.id, taken.buttons, taken.inputs) == (form.id, (), {})


def too_large(error=""):
    inputs = tuple(Input(f"lines{n}", "Lines", "paragraph", "x" * 3_000) for n in range(20))
    return Form(Action.EDIT, "p1", "Edit", "Save", inputs, error=error)


async def test_a_form_too_large_for_teams_is_refused_with_what_to_do(bot, card):
    assert "Nothing changed. Ask for fewer lines" in (await opened(bot, card, too_large())).text


async def test_a_form_too_large_to_send_back_stays_as_it_was_typed(bot, teams, card):
    form = await opened(bot, card, FORM)
    assert {field["maxLength"] for field in teams_cards.of_type(form.raw, "Input.Text")} == {3_000}
    bot.heard.response = too_large("Too many.")
    await teams.submit("ann", form, {})
    kept, error = teams.private("ann")
    assert (kept, error.text) == (form, "Too many.")


async def test_a_dialog_outlasts_a_rate_limit(bot, teams, card):
    teams.fail(2, status=429)
    assert "Page 1" in (await opened(bot, card, page(1))).text


async def test_someone_who_cannot_be_messaged_is_told_what_to_do(bot, teams, card):
    teams.connector.blocked.add("ann")
    assert "Open a chat with me" in (await opened(bot, card, page(1))).text
    assert teams.channel("buying") == [card]
