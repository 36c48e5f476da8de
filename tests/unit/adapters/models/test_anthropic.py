"""The model adapter, through the real SDK against a scripted server."""

import base64
import socket
import subprocess
import sys
from decimal import Decimal

import pytest
from pydantic import BaseModel

from okayed.adapters.models.anthropic import open_model
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.turns import Usage
from okayed.bot.ports.model import Extraction, Failure, Tool, ToolResult
from tests.support.model import model_double, text, tool

PAID = Usage(calls=1, input_tokens=1000, output_tokens=50)


class Bill(BaseModel):
    supplier: str
    total: Decimal | None


@pytest.fixture
async def double():
    async with model_double() as double:
        yield double


@pytest.fixture
async def model(double):
    async with open_model(double.env) as model:
        yield model


async def hello(model):
    return await model.reply("Be brief.", [], ["Hello"])


async def test_a_reply_goes_back_with_its_thinking_and_without_blank_text(double, model):
    double.reply(text(" "), tool("look", {"at": 1}))
    double.say("Seen.")

    first = await hello(model)
    results = (ToolResult(first.calls[0].id, "a thing"),)
    second = await model.reply("Be brief.", [], ["Hello", first, results])

    assert (first.calls[0].arguments, second.text, second.usage) == ({"at": 1}, "Seen.", PAID)
    replayed = double.requests[1]["messages"][1]["content"]
    assert [block["type"] for block in replayed] == ["thinking", "tool_use"]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "rejected the request"),
        (401, "ANTHROPIC_API_KEY"),
        (402, "payment"),
        (403, "may not use this model"),
        (404, "OKAYED_MODEL"),
        (413, "smaller part"),
        (429, "too many requests"),
        (500, "busy or down"),
        (529, "busy or down"),
    ],
)
async def test_an_http_error_is_a_plain_failure(double, model, status, words):
    double.fail(status)

    failure = await hello(model)

    assert words in failure.text
    assert failure.usage == Usage(calls=1)


@pytest.mark.parametrize(
    ("complaint", "words"),
    [
        ("prompt is too long: 250000 tokens > 200000 maximum", "smaller part"),
        ("You have reached your specified API usage limits.", "spend limit"),
        ("Your credit balance is too low to access the API.", "payment"),
    ],
)
async def test_a_400_is_explained_without_being_logged(double, model, caplog, complaint, words):
    double.fail(400, saying=complaint)

    assert words in (await hello(model)).text
    assert words in caplog.text
    assert complaint not in caplog.text


async def test_a_monthly_cap_is_not_taken_for_a_rate_limit(double, model, caplog):
    double.fail(429, code="enforced_spend_limit_reached")

    assert "spend limit" in (await hello(model)).text
    assert "enforced_spend_limit_reached" in caplog.text


async def test_a_model_without_effort_is_asked_without_it_from_then_on(double, model):
    double.fail(400, saying="This model does not support the effort parameter.")
    double.say("One.")
    double.say("Two.")

    assert [(await hello(model)).text for _ in range(2)] == ["One.", "Two."]
    assert ["output_config" in request for request in double.requests] == [True, False, False]


async def test_tools_too_complex_to_enforce_are_offered_plainly_and_others_stay_strict(
    double, model
):
    closed = {"type": "object", "properties": {}, "additionalProperties": False}
    hard, easy = ([Tool(name, "", closed, strict=True)] for name in ("hard", "easy"))
    double.fail(400, saying="The compiled grammar is too large.")
    double.otherwise = lambda _: [text("Hello.")]

    replies = [await model.reply("Be brief.", tools, ["Hello"]) for tools in (hard, hard, easy)]

    assert [reply.text for reply in replies] == ["Hello."] * 3
    assert ["strict" in sent["tools"][0] for sent in double.requests] == [True, False, False, True]


async def test_a_complaint_that_outlasts_its_remedy_ends_the_call(double, model):
    for _ in range(3):
        double.fail(400, saying="Too little effort.")

    assert "rejected the request" in (await hello(model)).text
    assert len(double.requests) == 2


async def test_a_passing_overload_is_retried(double, model):
    double.fail(529, once=True)
    double.say("Hello.")

    assert (await hello(model)).text == "Hello."


@pytest.mark.parametrize(
    ("stop", "words"),
    [
        ("max_tokens", "cut off"),
        ("model_context_window_exceeded", "too much"),
        ("schema_enforcement_failed", "made no sense"),
        ("refusal", "declined"),
        ("a_reason_from_the_future", "made no sense"),
    ],
)
async def test_a_reply_that_stopped_badly_is_discarded_but_paid_for(double, model, stop, words):
    double.reply(text("Half a"), tool("look", {}), stop=stop)

    failure = await hello(model)

    assert isinstance(failure, Failure)
    assert words in failure.text
    assert failure.usage == PAID


@pytest.mark.parametrize("stop", ["end_turn", "stop_sequence"])
async def test_calls_count_only_when_the_model_stopped_to_make_them(double, model, stop):
    double.reply(text("Done."), tool("look", {}), stop=stop)

    reply = await hello(model)

    assert (reply.text, reply.calls) == ("Done.", ())


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<html>Welcome to the proxy</html>",
        "[]",
        '{"content": null, "stop_reason": "end_turn"}',
        '{"content": [], "stop_reason": "end_turn"}',
        '{"content": [], "stop_reason": "tool_use"}',
        '{"content": [{"type": "text", "text": 7}], "stop_reason": "end_turn"}',
        '{"content": [{"type": "text", "text": "\\ud800"}], "stop_reason": "end_turn"}',
        '{"content": [{"type": "tool_use", "name": "look"}], "stop_reason": "tool_use"}',
        '{"content": [{"type": "tool_use", "id": "a"}, {"type": "tool_use", "id": "a"}],'
        ' "stop_reason": "tool_use"}',
    ],
)
async def test_a_garbled_or_empty_body_is_a_plain_failure(double, model, body):
    double.garble(body)

    failure = await hello(model)

    assert isinstance(failure, Failure)
    assert failure.text.endswith("Try again.")


async def test_a_model_that_never_answers_is_given_up_on(double):
    double.hold()
    async with open_model(double.env | {"OKAYED_MODEL_SECONDS": "0.05"}) as model:
        assert "took too long" in (await hello(model)).text


@pytest.mark.parametrize("seconds", ["soon", "0", "nan", "86400"])
async def test_a_senseless_time_limit_is_refused_by_name(double, seconds):
    with pytest.raises(OkayedError, match="OKAYED_MODEL_SECONDS"):
        async with open_model(double.env | {"OKAYED_MODEL_SECONDS": seconds}):
            pass


async def test_a_server_that_is_down_is_a_plain_failure(double):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        async with open_model({**double.env, "ANTHROPIC_BASE_URL": url}) as model:
            assert "couldn't reach" in (await hello(model)).text


@pytest.mark.parametrize(
    "variable", [{"ANTHROPIC_BASE_URL": "http://127.0.0.1:port"}, {"ANTHROPIC_API_KEY": "“key”"}]
)
async def test_a_mistyped_setting_is_a_plain_failure_that_names_it(double, variable):
    async with open_model(double.env | variable) as model:
        failures = [await hello(model), await model.extract("Read it.", [], Bill)]

    assert all(next(iter(variable)) in failure.text for failure in failures)
    assert double.requests == []


async def test_the_key_and_address_come_from_the_mapping_alone(double, monkeypatch):
    async with model_double() as other:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "another-key")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.env["ANTHROPIC_BASE_URL"])
        double.say("Hello.")
        async with open_model({**double.env, "OKAYED_MODEL": "small"}) as model:
            assert (await hello(model)).text == "Hello."

    assert (other.requests, double.requests[0]["model"], model.name) == ([], "small", "small")


def test_opening_a_model_does_not_import_the_sdk():
    script = """
import asyncio, sys
from okayed.adapters.models.anthropic import open_model
async def main():
    async with open_model({"ANTHROPIC_API_KEY": "key"}):
        pass
asyncio.run(main())
sys.exit("anthropic" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(("optionals", "strict"), [(0, 20), (5, 4)])
async def test_tools_are_strict_only_within_the_apis_limits(double, model, optionals, strict):
    fields = {f"field_{n}": {"type": "string"} for n in range(optionals)}
    closed = {"type": "object", "properties": fields, "additionalProperties": False}
    tools = [Tool("open", "", {"type": "object"}, strict=True)]
    tools += [Tool(f"closed_{n}", "", closed, strict=True) for n in range(30)]
    double.say("Hello.")

    await model.reply("Be brief.", tools, ["Hello"])

    granted = [sent["name"] for sent in double.requests[0]["tools"] if sent.get("strict")]
    assert granted == [f"closed_{n}" for n in range(strict)]


async def test_pictures_are_read_into_a_schema_with_no_tools(double, model):
    double.say('{"supplier": "Northfield", "total": "62.40"}')

    found = await model.extract("Read it.", [b"page"], Bill)

    assert found == Extraction(Bill(supplier="Northfield", total=Decimal("62.40")), PAID)
    (request,) = double.requests
    assert "tools" not in request
    assert base64.b64decode(request["messages"][0]["content"][0]["source"]["data"]) == b"page"


async def test_a_reading_that_does_not_fit_the_schema_is_a_failure(double, model):
    double.say('{"supplier": 3}')

    failure = await model.extract("Read it.", [b"page"], Bill)

    assert isinstance(failure, Failure)
    assert failure.usage == PAID
