"""A signed payload with a field that is missing or of the wrong type causes no fault."""

import json
from urllib.parse import urlencode

import pytest

from okayed.adapters.chat.slack.modals import ModalOrigin, modal
from okayed.bot.domain.cards import Action, Form
from okayed.bot.domain.places import Place
from tests.support.slack_bot import slack_bot
from tests.support.slack_surface import signed

TEAM = "T0TEST"
SAID = {"type": "message", "channel": "D1", "user": "U1", "team": TEAM, "ts": "1.2", "text": "hi"}
SAID |= {"thread_ts": "1.1", "files": [{"id": "F1", "name": "bill.pdf", "size": 3}]}
FORM = modal(Form(Action.EDIT, "p1", "Edit", "Save", ()), ModalOrigin(Place("slack:T:C")), {})
FORM |= {"id": "V1", "blocks": [{"type": "input", "block_id": "note"}]}
FORM |= {"state": {"values": {"note": {"value": {"value": "a"}}}}}
BY = {"team": {"id": TEAM}, "user": {"id": "U1", "team_id": TEAM}, "trigger_id": "1"}
PRESS = {"action_id": "approve:0", "block_id": "okayed:k:0", "value": "p1", "action_ts": "1.3"}
IN = {"type": "message", "channel_id": "C1", "message_ts": "1.2", "thread_ts": "1.1"}
HOME = {"type": "app_home_opened", "tab": "home", "user": "U1"}
PAYLOADS = {
    "message": {"type": "event_callback", "team_id": TEAM, "event": SAID},
    "home": {"type": "event_callback", "team_id": TEAM, "event": HOME},
    "press": {"type": "block_actions", **BY, "actions": [PRESS], "container": IN},
    "submission": {"type": "view_submission", **BY, "view": FORM},
}


def spoilt(value):
    """Yield copies in which one part, at any depth, is missing or has another type."""
    yield from (other for other in (7, "x", [], {}, None) if type(other) is not type(value))
    if isinstance(value, list):
        yield []
        yield from ([part] for part in spoilt(value[0]))
    elif isinstance(value, dict):
        for key in value:
            yield {name: part for name, part in value.items() if name != key}
            yield from (value | {key: part} for part in spoilt(value[key]))


async def status(bot, body):
    async with bot.slack.session.post(bot.slack.urls[0], data=body, headers=signed(body)) as reply:
        return reply.status


@pytest.mark.parametrize("kind", PAYLOADS)
async def test_a_spoilt_payload_is_refused_or_taken(kind):
    def form(payload):
        return urlencode({"payload": json.dumps(payload)})

    async with slack_bot("http") as bot:
        assert await status(bot, form(PAYLOADS[kind])) == 200
        assert bot.got.messages or bot.got.clicks or bot.got.homes

        faults = [p for p in spoilt(PAYLOADS[kind]) if await status(bot, form(p)) >= 500]
        assert faults == []


async def test_a_command_that_lacks_a_field_is_refused():
    body = urlencode({"command": "/okayed", "team_id": TEAM, "text": "help"})

    async with slack_bot("http") as bot:
        assert await status(bot, body) == 400
