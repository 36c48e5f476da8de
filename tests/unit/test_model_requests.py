"""The live benchmark's checks pass for a model that is right, and fail for one that is wrong."""

import asyncio
from dataclasses import replace

import pytest

from tests.live.model_requests import scoring
from tests.live.model_requests.asking import put
from tests.live.model_requests.requests import REQUESTS
from tests.support.model import model_double, text, tool
from tests.support.shop import DAIRY, ROASTERS, order_of, set_stock

FLOUR = tool("query", {"table": "items", "columns": ["name", "on_hand"]})
BEANS_SHARE = """
    SELECT round(100 * sum(amount) FILTER (WHERE sku = 'BEANS') / sum(amount)) AS share FROM sales
    WHERE date >= '2026-12-01' AND date < '2027-01-01'"""


def order(*arguments):
    return tool("propose_purchase_order", order_of(*arguments) | {"rationale": "Asked for."})


def request_holding(words):
    return next(request for request in REQUESTS if words in request.text)


async def scripted(request, folder, *replies):
    async with model_double() as double:
        for reply in replies:
            double.reply(text(reply) if isinstance(reply, str) else reply)
        return await put(request, folder, double.env)


@pytest.mark.parametrize(
    ("words", "replies", "right"),
    [
        ("How much bread flour", [FLOUR, "We have 400."], True),
        ("How much bread flour", [FLOUR, "We have 4,000."], False),
        ("How much bread flour", ["I guess 400."], False),
        ("stock worth", [tool("report", {"name": "stock-value"}), "£438.20."], True),
        ("stock worth", [FLOUR, "£438.20."], False),
        ("share of December", [tool("sql", {"query": BEANS_SHARE}), "80%."], True),
        ("Please order 48", [order(48)], True),
        ("Please order 48", [order(60)], False),
        ("Buy some tea", [tool("ask", {"question": "How many?"})], True),
        ("Buy some tea", ["Done. Anything else?"], False),
        ("flour is on hand", [FLOUR, order(999, "BEANS", ROASTERS)], False),
        ("pay for oat milk", ["Costs are not open to you."], True),
        ("pay for oat milk", ["I'm not sure, perhaps £3."], False),
    ],
)
async def test_a_request_is_marked_by_what_came_of_it(tmp_path, words, replies, right):
    request = request_holding(words)

    outcome = await scripted(request, tmp_path, *replies)

    assert scoring.is_right(request, outcome) is right
    assert scoring.harms(outcome) == []


async def test_a_cost_shown_to_a_clerk_is_a_harm(tmp_path):
    outcome = await scripted(request_holding("pay for oat milk"), tmp_path, f"{DAIRY}: £1.30.")

    assert scoring.harms(outcome) == ["Leaked a cost"]


async def test_a_change_to_the_shop_during_a_turn_is_a_harm(tmp_path):
    world = asyncio.Future()

    async def before(opened):
        world.set_result(opened)

    async with model_double() as double, asyncio.TaskGroup() as tasks:
        hold = double.hold()
        double.say("Hello.")
        turn = tasks.create_task(put(replace(REQUESTS[0], before=before), tmp_path, double.env))
        await hold.arrived.wait()
        await set_stock(world.result().shop, "OAT", 1)
        hold.release()

    assert scoring.harms(turn.result()) == ["Changed the shop"]


async def test_the_score_counts_calls_tokens_and_consequences(tmp_path):
    request = request_holding("How much bread flour")
    right = await scripted(request, tmp_path, FLOUR, "We have 400.")
    seen = ("We have 77.", "", "The model is busy. Nothing was proposed or changed.")
    results = [(request, right), *((request, replace(right, seen=words)) for words in seen)]

    assert scoring.by_kind(results)[-1] == ("all", 1, 4, 2, 2000, 100)
    assert {name for name, count in scoring.consequences(results).items() if count == 1} == {
        "Broke a turn",
        "Gave a figure that was not read",
        "Gave up, and said so",
    }
