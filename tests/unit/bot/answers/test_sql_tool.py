"""The model, outside agents and the command line each run a SELECT as one person."""

import json

import pytest

from tests.support.cli import CommandLine
from tests.support.outside import agent_for

pytestmark = pytest.mark.parametrize("setting", ["slack-http"])

STOCK_VALUE = """
    SELECT sum(on_hand * cost) AS stock_value
    FROM items JOIN (SELECT sku, min(unit_cost) AS cost FROM prices GROUP BY sku) USING (sku)
"""


async def test_the_model_mends_its_query_and_the_answer_goes_only_to_those_who_may_see_costs(world):
    world.model.call("sql", query="SELECT sum(on_hand * cost) FROM items")
    world.model.call("sql", query=STOCK_VALUE)
    world.model.say("The stock is worth £438.20.")

    answer = await world.ask("bea", "What is our stock worth?")

    assert "items has sku, name, on_hand" in str(world.model.results(-2))
    assert '[["438.20"]]' in str(world.model.results())
    assert "£438.20" in answer.text and "not in those reads" not in answer.text

    world.model.call("sql", query=STOCK_VALUE)
    world.model.say("The stock is worth £438.20.")
    await world.say("bea", "What is our stock worth?", channel="floor")

    assert not any("438" in shown.text for shown in world.chat.channel("floor"))
    assert any("438" in shown.text for shown in world.seen_by("bea", "floor"))


async def test_an_outside_agent_has_its_persons_rights_and_is_told_of_letter_case(world):
    buyer, clerk = await agent_for(world, "bea"), await agent_for(world, "cal")

    assert (await buyer.call("sql", query=STOCK_VALUE))["rows"] == [["438.20"]]
    assert "'unit_cost' could not be resolved" in await clerk.refused("sql", query=STOCK_VALUE)
    sold = await clerk.call("sql", query="SELECT count(*) FROM sales WHERE sku = 'oat'")
    assert sold["rows"] == [[0]] and "'OAT' does in another letter case" in sold["remarks"][0]
    long = await clerk.call("sql", query="SELECT date, sku FROM sales")
    assert len(long["rows"]) == 200 and long["more_rows_exist"]


async def test_the_command_prints_every_row_with_money_as_text_and_no_formula(world):
    okayed = CommandLine(world.site.config)
    query = "SELECT date, '=' || sku AS sku, quantity / 2 AS half, amount FROM sales ORDER BY 1, 2"

    printed = json.loads(await okayed("query", query, "--as", "shop:viewer", "--json"))
    lines = (await okayed("query", query, "--as", "shop:viewer", "--csv")).splitlines()

    assert printed["columns"] == ["date", "sku", "half", "amount"]
    assert (len(printed["rows"]), printed["truncated"]) == (405, False)
    assert printed["rows"][-5] == ["2027-01-06", "=BEANS", 1.5, "42.00"]
    assert (len(lines), lines[-5]) == (406, "2027-01-06,'=BEANS,1.5,42.00")
    for account, words in (("shop:nobody", "no account 'nobody'"), ("erp:ann", "no target named")):
        assert words in await okayed.error("query", query, "--as", account)
