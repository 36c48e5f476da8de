"""Payloads that other projects recorded from Slack."""

import json

import pytest

from okayed.adapters.chat.slack.modals import ModalOrigin, modal
from okayed.bot.domain.cards import Action, Form
from okayed.bot.domain.places import Place
from tests.support.slack_bot import slack_bot


@pytest.fixture
def sample(outside_data):
    return lambda name: json.loads((outside_data / "samples/slack" / f"{name}.json").read_text())


async def received(*bodies, transport="http"):
    def install(double):
        double.team = bodies[0].get("team_id") or bodies[0]["team"]["id"]
        double.bot = "U00FAKEBOT01"

    async with slack_bot(transport, prepare=install) as bot:
        for body in bodies:
            await bot.slack.deliver(body)
        return bot.got


@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_a_mention_and_its_twin_are_one_message(sample, transport):
    twins = sample("app_mention"), sample("message_channel_twin_of_mention")
    first, second = (await received(*twins, transport=transport)).messages
    assert first == second
    assert (first.text, first.sender) == ("1", "slack:T00FAKE00AA:U00FAKEUSER1")


async def test_a_direct_message_and_a_command(sample):
    (direct,) = (await received(sample("message_im"))).messages
    (command,) = (await received(sample("slash_command"))).messages
    assert (direct.text, direct.place.person) == ("hello hello", direct.sender)
    assert command.text == "some arguments here"


async def test_a_file_is_taken_only_when_it_is_sent_to_the_bot(sample):
    to_bot = sample("message_file_share")
    to_bot["event"]["channel_type"] = "im"
    (message,) = (await received(sample("message_file_share"), to_bot)).messages
    assert [(file.name, file.size) for file in message.attachments] == [("file.png", 92582)]


async def test_only_the_home_tab_opens_home(sample):
    home = sample("app_home_opened")
    home["event"]["tab"] = "home"
    assert (await received(sample("app_home_opened"), home)).homes == ["slack:T111:W111"]


@pytest.mark.parametrize("name", ["block_actions", "block_actions_ephemeral"])
async def test_only_our_own_buttons_become_clicks(sample, name):
    ours = sample(name)
    ours["actions"][0] |= {"action_id": "approve:0", "value": "p1"}
    (click,) = (await received(sample(name), ours)).clicks
    assert (click.action, click.ref) == (Action.APPROVE, "p1")
    assert click.place.thread == ours["container"]["thread_ts"]


async def test_only_our_own_forms_are_submitted(sample):
    ours = sample("view_submission")
    view = modal(Form(Action.EDIT, "p1", "Edit", "Save", ()), ModalOrigin(Place("slack:T:C")), {})
    ours["view"] |= {key: view[key] for key in ("callback_id", "private_metadata")}
    (click,) = (await received(sample("view_submission"), ours)).clicks
    assert click.values == {"title": "tes", "steps": "test", "severity": "high"}
