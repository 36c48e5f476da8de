"""Reports from the settings and from features, in chat and on the command line."""

import io

import openpyxl
import pytest

from okayed.bot.domain.errors import OkayedError
from tests.support.cli import CommandLine
from tests.support.model import tokens
from tests.support.world import open_world

pytestmark = pytest.mark.parametrize("setting", ["slack-http"])

OWN = """
[reports.dearest]
title = "Dearest items"
query = "SELECT sku, max(unit_cost) AS cost FROM prices GROUP BY sku ORDER BY cost DESC"
note = "List prices."
totals = "cost"

[reports.shelf]
title = "On the shelf"
query = "SELECT name, on_hand FROM shop.items ORDER BY on_hand"

[reports.both]
title = "Both"
reports = ["shelf", "stock-value"]
"""
STOCK_VALUE = "£438.20"  # 14 × 1.30 + 5 × 1.85 + 6 × 8.75 + 400 × 0.80 + 900 × 0.0425


def names_in(listing):
    return {line.split()[1].rstrip(":") for line in listing.text.splitlines() if ": " in line}


@pytest.mark.settings(OWN, model=False)
async def test_each_person_is_offered_only_the_reports_that_they_may_run(world):
    buyer, clerk = await world.ask("bea", "report"), await world.ask("cal", "reports")

    assert names_in(clerk) == {"shelf", "best-sellers", "revenue", "late"}
    assert names_in(buyer) > {"dearest", "both", "stock-value", "month-end", *names_in(clerk)}
    assert not any("Dearest" in shown.text for shown in world.chat.channel("purchasing"))
    for name in ("dearest", "both", "stock-value", "nothing"):
        refusal = await world.ask("cal", f"report {name}")
        assert f"There is no report named “{name}” that you may run." in refusal.text


@pytest.mark.settings(OWN, model=False)
async def test_a_report_is_a_table_that_reaches_only_those_who_could_run_it(world):
    shown = await world.ask("bea", "report Dearest")
    await world.say("bea", "report stock value", channel="floor")

    for words in ("Dearest items", "£8.75", "In all: cost £12.89.", "List prices."):
        assert words in shown.text
    assert {"Spreadsheet", "Details"} <= set(shown.buttons)
    assert not any("£" in message.text for message in world.chat.channel("floor"))
    assert STOCK_VALUE in (await world.ask("bea", "report stock value", channel=None)).text


async def test_a_sentence_that_begins_with_report_goes_to_the_model(world):
    world.model.say("Trade was steady.")

    assert "Trade was steady." in (await world.ask("bea", "report on last week's trade")).text


@pytest.mark.settings(OWN + '[definitions]\nmargin = "Revenue less carriage and cost."')
async def test_the_model_is_given_reports_and_definitions_within_its_budget(world):
    world.model.call("report", name="stock-value")
    world.model.say(f"It is worth {STOCK_VALUE}.")
    world.model.call("report", name="stock-value")
    world.model.say("That is not open to you.")

    answer = await world.ask("bea", "What is our stock worth?")
    await world.ask("cal", "What is our stock worth?")

    buyer, _, clerk, _ = (str(request["system"]) for request in world.model.requests)
    assert "dearest: Dearest items" in buyer
    assert "Revenue less carriage and cost." in buyer
    assert "dearest" not in clerk
    assert "no such report" in world.model.results()[0]["content"]
    assert "Cost is the last price paid" in answer.text
    assert "Not in those reads" not in answer.text
    assert tokens(world.model.requests[0]) < 4_000


async def test_month_end_is_one_workbook(world):
    *_, last = await world.say("bea", "report month-end")

    await world.press("bea", last, "Spreadsheet")

    name, content = world.chat.direct("bea")[-1].file
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert name == "Month end 2027-01-06.xlsx"
    assert book.sheetnames[:4] == ["Bills", "Received and not billed", "Open orders", "Stock value"]
    assert ("OAT", "Oat milk", 14, 1.3, 18.2) in book["Stock value"].values


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ('query = "SELECT colour FROM items"', r"reports\.odd\.query: .*colour.* items has sku"),
        ('query = "SELECT 1 FROM itms"', r"reports\.odd\.query: There is no table itms"),
        ('query = "SELECT shout(name) FROM items"', r"reports\.odd\.query: .*shout"),
        ('query = "DELETE FROM items"', r"reports\.odd\.query: Write exactly one SELECT"),
        ('query = "SELECT name FROM items"\ntotals = "name"', r"reports\.odd\.totals: .* name"),
        ('reports = ["month-end"]', r"reports\.odd\.reports: 'month-end' is not"),
        ("", r"reports\.odd: give either query or reports"),
    ],
)
async def test_a_wrong_report_stops_the_start(tmp_path, setting, written, complaint):
    tables = f'[reports.odd]\ntitle = "Odd"\n{written}'
    with pytest.raises(OkayedError, match=complaint):
        async with open_world(tmp_path, setting, tables, stocked=False):
            pass


async def test_a_report_is_taken_up_while_serving_unless_it_is_wrong(world):
    async def save(column, at):
        report = f'[reports.margin]\ntitle = "Our margin"\nquery = "SELECT {column} FROM items"'
        world.site.config.write_text(f"{original}\n{report}")
        for moment in (at, at + 2):
            await world.server.watcher.look(moment)
        await world.idle()

    original = world.site.config.read_text()

    await save("name", 1e9)
    await save("colour", 2e9)

    assert "reports.margin.query" in world.chat.direct("mia")[-1].text
    shown = await world.ask("cal", "report margin")
    assert "Our margin" in shown.text
    assert "Oat milk" in shown.text


@pytest.mark.settings(OWN)
async def test_the_command_line_lists_reports_and_gives_each_form(world, tmp_path):
    okayed, viewer = CommandLine(world.site.config), ("--as", "shop:viewer")

    listed = await okayed.json("report", "--as", "shop:clerk", "--json")
    shelf = await okayed.json("report", "shelf", *viewer, "--json")
    csv = await okayed("report", "dearest", *viewer, "--csv")
    await okayed("report", "month-end", *viewer, "--xlsx", tmp_path / "end.xlsx")

    assert {"name": "shelf", "title": "On the shelf"} in listed
    assert (shelf["columns"], shelf["rows"][0]) == (["name", "on_hand"], ["Salted butter", 5])
    assert csv.splitlines()[:2] == ["sku,cost", "BEANS,8.75"]
    sheets = ["Bills", "Received and not billed", "Open orders", "Stock value", "About"]
    assert openpyxl.load_workbook(tmp_path / "end.xlsx").sheetnames == sheets
    assert "that you may run" in await okayed.error("report", "margin", "--as", "shop:clerk")
    assert "no account 'nobody'" in await okayed.error("report", "--as", "shop:nobody")
    assert "several tables" in await okayed.error("report", "both", *viewer, "--csv")
