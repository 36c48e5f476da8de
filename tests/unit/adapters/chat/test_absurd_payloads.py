"""A payload that is rightly signed, and absurdly nested or sized, is refused without a fault."""

import io
import json
import random
from urllib.parse import urlencode

import aiohttp
import pytest

from tests.support.outside import agent_for
from tests.support.slack_surface import signed

HOLE = "absurd"
"""Stands in a payload where each absurd value goes."""
NESTED = ["[" * depth + "]" * depth for depth in (300, 900, 100_000)]
LONG_NUMBER = "9" * 10_000
TOO_LARGE = json.dumps("x" * 2**21)
# Random, since PostgreSQL compresses a key before it finds it too long to index.
LONG_ID = json.dumps(random.Random(1).randbytes(10_000).hex())


def filled(payload, *values):
    return [json.dumps(payload).replace(json.dumps(HOLE), value) for value in values]


def on(*settings):
    return pytest.mark.parametrize("setting", settings)


def streamed(text):
    return io.BytesIO(text.encode())


async def status_of(url, body, headers):
    async with aiohttp.request("POST", url, data=body, headers=headers) as response:
        return response.status


async def assert_unharmed(world, caplog):
    assert "14 on hand" in (await world.ask("bea", "stock oat milk")).text
    assert await world.states() == []
    assert [record.message for record in caplog.records if record.exc_info] == []


def slack_events(world):
    def event(**changes):
        who = world.chat.member("bea")["id"]
        said = {"type": "message", "channel": f"D{who}", "user": who, "ts": "1.2", "text": "help"}
        return {"type": "event_callback", "team_id": "T0TEST", "event": said | changes}

    return [
        *filled(event(text=HOLE), *NESTED, LONG_NUMBER, TOO_LARGE),
        *filled(event(ts=HOLE), LONG_ID),
        *filled(event(user=HOLE), LONG_ID),
    ]


@on("slack-http", "slack-http+postgres")
async def test_slack_over_http(world, caplog):
    forms = [urlencode({"payload": text}) for text in (*NESTED, "[]", LONG_NUMBER)]

    for body in (*slack_events(world), *forms):
        assert await status_of(world.chat.urls[0], streamed(body), signed(body)) in (400, 413)

    assert world.chat.direct("bea") == []
    await assert_unharmed(world, caplog)


@on("slack-socket")
async def test_slack_in_socket_mode(world, caplog):
    envelope = {"type": "events_api", "envelope_id": "1", "payload": HOLE}

    for frame in filled(envelope, *slack_events(world)):
        await world.chat.double.sockets[0].send_str(frame)

    await assert_unharmed(world, caplog)
    assert world.chat.direct("bea") == []


@on("teams", "teams+postgres")
async def test_teams(world, caplog):
    teams = world.chat
    said = teams.activity("bea", "message", "a:bea") | {"text": "help"}
    pressed = said | {"type": "invoke", "name": "adaptiveCard/action", "value": HOLE}
    bodies = [
        *filled(pressed, *NESTED, LONG_NUMBER, TOO_LARGE),
        *filled(said | {"id": HOLE}, LONG_ID),
        *filled(said | {"from": {"id": HOLE}}, LONG_ID),
        *filled(said | {"from": said["from"] | {"aadObjectId": HOLE}}, LONG_ID),
        *filled(
            teams.activity("bea", "conversationUpdate", HOLE) | {"conversation": {"id": HOLE}},
            LONG_ID,
        ),
    ]
    headers = {"Authorization": f"Bearer {teams.login.sign(teams.service_url)}"}

    for body in bodies:
        url = f"{world.server.url}/api/messages"
        assert await status_of(url, streamed(body), headers) in (401, 413)

    await assert_unharmed(world, caplog)


@on("demo")
async def test_the_demo(world, caplog):
    url, event = world.server.url, {"key": "12345678", "person": "bea"}
    absurd = (*NESTED, LONG_NUMBER, TOO_LARGE)

    for body in filled(event | {"action": "edit", "ref": "", "values": {"a": HOLE}}, *absurd):
        assert await status_of(f"{url}/demo/clicks", streamed(body), {"Origin": url}) in (400, 413)
    as_form = {"Origin": url, "Content-Type": "application/x-www-form-urlencoded"}
    for text in filled(event | {"text": HOLE}, *absurd):
        form = streamed(urlencode({"message": text}))
        assert await status_of(f"{url}/demo/messages", form, as_form) in (400, 413)

    await assert_unharmed(world, caplog)


@on("slack-http")
@pytest.mark.parametrize("tool", ["query", "propose_purchase_order", "proposal_status"])
async def test_the_mcp_endpoint(world, caplog, tool):
    agent = await agent_for(world, "bea")
    arguments = dict.fromkeys((await agent.tools())[tool].input_schema["properties"], HOLE)
    call = {"name": tool, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}

    for body in filled(message, "[" * 150 + "]" * 150, *NESTED, LONG_NUMBER, LONG_ID, TOO_LARGE):
        answer = await agent.post(data=streamed(body))
        assert answer.status in (400, 413) or json.loads(answer.text)["result"]["isError"]

    await assert_unharmed(world, caplog)
