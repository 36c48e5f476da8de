"""What the person who clicked is shown."""

import asyncio
from dataclasses import replace

from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Card,
    Dialog,
    Form,
    Heading,
    Input,
    Notice,
    Picture,
    Text,
)
from okayed.bot.domain.places import Place
from tests.support.waiting import eventually


def buttons(ref, *actions):
    return Buttons(tuple(Button(action, action.title(), ref) for action in actions))


CARD = Card("Order", (buttons("p1", Action.APPROVE, Action.EDIT, Action.DETAILS),))
FORM = Form(
    Action.EDIT,
    "p1/edit",
    "Edit",
    "Save",
    (
        Input("quantity", "Quantity", value="48", required=True),
        Input("note", "Note", "paragraph"),
        Input("due", "Due", "date", "2027-01-05"),
        Input("supplier", "Supplier", "choice", "North", ("North", "South")),
    ),
)
SENT_BACK = replace(FORM, error="Too many.", inputs=(replace(FORM.inputs[1], value="By Friday"),))


async def sees(bot, words):
    return await eventually(
        lambda: next((s for s in bot.slack.private("ann") if words in s.text), None)
    )


async def press(bot, label, *responses, thread=""):
    bot.got.responses += responses
    await bot.slack.click("ann", await bot.post(CARD, thread=thread), label)


async def test_a_quick_refusal_is_whispered_in_the_thread_and_opens_no_dialog(either):
    await press(either, "Edit", Notice("You can't."), thread="1.0")

    notice = await sees(either, "You can't.")
    assert (notice.raw["kind"], notice.thread) == ("ephemeral", "1.0")
    assert either.slack.private("ann") == [notice]
    assert either.slack.private("bob") == []


async def test_a_whisper_stays_out_of_a_thread_that_slack_would_not_show(bot):
    await bot.slack.say("ann", "help", channel="buying")
    (message,) = bot.got.messages
    await bot.chat.whisper(message.place, message.sender, "Link first.")
    assert "thread_ts" not in bot.slack.private("ann")[0].raw


async def test_a_whisper_that_slack_refuses_becomes_a_direct_message(bot):
    bot.slack.double.errors["chat.postEphemeral"] = [429, "user_not_in_channel"]
    await press(bot, "Approve", Notice("You can't."))
    assert [await sees(bot, "You can't.")] == bot.slack.direct("ann")


async def test_a_click_on_home_is_answered_directly(bot):
    await bot.slack.open_home("ann")
    await bot.chat.show_home(bot.got.homes[0], CARD)
    bot.got.responses.append(Notice("You can't."))
    await bot.slack.click("ann", bot.slack.home("ann"), "Approve")

    assert [await sees(bot, "You can't.")] == bot.slack.direct("ann")
    (click,) = bot.got.clicks
    assert (click.from_home, click.place) == (True, Place(person=click.sender))


async def test_each_row_has_its_own_buttons(bot):
    rows = (
        Heading("North"),
        buttons("n", Action.APPROVE),
        Heading("South"),
        buttons("s", Action.APPROVE),
    )
    await bot.slack.click("ann", await bot.post(Card("Digest", rows)), "Approve", row="South")
    assert bot.got.clicks[0].ref == "s"


async def test_a_form_is_sent_back_with_its_error_and_then_closes(either):
    again = replace(FORM, error="Not a number.", inputs=(replace(FORM.inputs[0], value="x"),))
    await press(either, "Edit", FORM, again, Notice("Saved."), thread="1.0")

    await either.slack.submit("ann", await sees(either, "Quantity"), {"Quantity": "x"})
    form = await sees(either, "Not a number.")
    assert form.inputs == {"Quantity": "x"}
    await either.slack.submit("ann", form, {"Quantity": "24"})

    assert (await sees(either, "Saved.")).raw["kind"] == "ephemeral"
    assert not either.slack.private("ann")[0].raw["open"]
    pressed, first, second = either.got.clicks
    assert first.values == {"quantity": "x", "note": "", "due": "2027-01-05", "supplier": "North"}
    assert (second.action, second.ref, second.place) == (Action.EDIT, "p1/edit", pressed.place)
    assert first.key != second.key


async def test_slow_answers_miss_no_deadline(bot):
    slow_form, slow_error = asyncio.Future(), asyncio.Future()
    await press(bot, "Edit", slow_form, slow_error)
    waiting = await sees(bot, "One moment")
    slow_form.set_result(FORM)
    form = await sees(bot, "Quantity")
    assert form.id == waiting.id

    await bot.slack.submit("ann", form, {"Note": "By Friday"})
    assert (await sees(bot, "One moment")).raw["open"]
    slow_error.set_result(SENT_BACK)
    again = await sees(bot, "Too many.")
    assert (again.id, again.inputs) == (form.id, {"Note": "By Friday"})

    await bot.slack.submit("ann", again, {})
    assert bot.got.clicks[-1].values == {"note": "By Friday"}


async def test_what_was_typed_is_sent_directly_if_the_form_cannot_come_back(bot):
    slow_error = asyncio.Future()
    await press(bot, "Edit", FORM, slow_error)
    await bot.slack.submit("ann", await sees(bot, "Quantity"), {"Note": "By Friday"})
    bot.slack.double.errors["views.update"] = ["not_found"]
    slow_error.set_result(SENT_BACK)

    assert [await sees(bot, "Note: By Friday")] == bot.slack.direct("ann")
    assert "Too many." in bot.slack.direct("ann")[0].text


async def test_a_dialogs_buttons_replace_it_and_keep_the_place(either):
    def page(number):
        return Dialog("Details", Card(parts=(Text(f"Page {number}"), buttons("p", Action.DETAILS))))

    await press(either, "Details", page(1), page(2), Notice("No longer yours."))
    await either.slack.click("ann", await sees(either, "Page 1"), "Details")
    await either.slack.click("ann", await sees(either, "Page 2"), "Details")

    assert [await sees(either, "No longer yours.")] == either.slack.private("ann")
    assert {click.place for click in either.got.clicks} == {
        Place(either.slack.channel_id("buying"))
    }


async def test_a_dialog_that_cannot_open_is_sent_directly(bot):
    bot.slack.double.errors["views.open"] = ["expired_trigger_id"]
    await press(bot, "Details", Dialog("Details", Card.saying("Every line")))
    assert [await sees(bot, "Every line")] == bot.slack.direct("ann")


async def test_a_dialog_opens_before_its_picture_is_uploaded(bot):
    await press(bot, "Details", Dialog("Details", Card(parts=(Picture("Page 1", b"jpeg"),))))
    await eventually(lambda: any(shown.pictures for shown in bot.slack.private("ann")))

    methods = [method for method, _ in bot.slack.double.calls]
    assert methods.index("views.open") < methods.index("files.getUploadURLExternal")


async def test_stopping_waits_for_answers_already_owed(either):
    slow = asyncio.Future()
    await press(either, "Approve", slow)
    asyncio.get_running_loop().call_soon(slow.set_result, Notice("Late."))
    await either.chat.stop_listening()
    assert "Late." in either.slack.private("ann")[0].text
