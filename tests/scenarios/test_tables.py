"""An answer's table, its Spreadsheet and its Details, on each platform."""

import io

import openpyxl
import pytest
from aiohttp import web

from okayed.bot.domain.messages import Note
from okayed.bot.domain.people import Account
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.refusals import Code
from okayed.bot.domain.results import TitledResult
from okayed.bot.flows.results import result_replies
from okayed.store import outbox
from tests.support import teams_cards
from tests.support.shop import set_role
from tests.support.slack_limits import nodes
from tests.support.teams_surface import serving


async def costs(world, *, answer="**Oat milk** costs most. <!channel>", **plan):
    world.model.call("query", table="prices", columns=["sku", "unit_cost"], **plan)
    units = [{"column": "unit_cost", "unit": "USD"}]  # The target's own currency must win.
    world.model.call("answer_with_result", answer=answer, evidence=1, title="Costs", units=units)
    return await world.ask("bea", "What do things cost?")


async def spreadsheet(world, who, answer):
    """Press Spreadsheet, accept the file where Teams asks, and return its name and first sheet."""
    await world.press(who, answer, "Spreadsheet")
    if "Allow" in (offer := world.chat.direct(who)[-1]).buttons:
        await world.press(who, offer, "Allow")
    name, content = world.chat.direct(who)[-1].file
    return name, list(openpyxl.load_workbook(io.BytesIO(content)).active.values)


@pytest.mark.parametrize("setting", ["slack-http", "teams", "demo"])
async def test_a_table_gives_its_whole_result_only_to_those_who_may_see_it(world):
    answer = await costs(world, limit=2)

    assert "Oat milk costs most. <!channel>" in answer.text
    assert "£8.75" in answer.text
    assert "This shows the first 2 rows." in answer.text
    assert answer.buttons == ("Spreadsheet", "Repeat", "Details")
    await world.told("mia", answer, "Details", "Prices: sku and unit cost")

    name, rows = await spreadsheet(world, "mia", answer)

    assert name == "Costs 2027-01-06.xlsx"
    assert rows[0] == ("SKU", "Unit cost")
    assert ("OAT", 1.3) in rows
    assert len(rows) > 3
    for label in answer.buttons:
        await world.refused("cal", answer, label, Code.MAY_NOT_SEE)
    assert not any(shown.file or shown.buttons for shown in world.chat.private("cal"))


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_slack_gets_a_table_block_or_else_the_same_rows_plainly(world):
    native = await costs(world)
    world.chat.double.takes_tables = False
    plain = await costs(world)

    [table] = [block for block in native.raw["blocks"] if block["type"] == "table"]
    assert [column["align"] for column in table["column_settings"]] == ["left", "right"]
    assert {"type": "text", "text": "Oat milk", "style": {"bold": True}} in nodes(native.raw)
    assert all(block["type"] != "table" for block in plain.raw["blocks"])
    assert all(cell["text"] in plain.text for row in table["rows"] for cell in row)
    assert plain.buttons == native.buttons


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_a_file_that_slack_turns_down_can_be_asked_for_again(world):
    answer = await costs(world)
    world.chat.double.errors["files.getUploadURLExternal"].append(503)

    await world.told("mia", answer, "Spreadsheet", "I couldn't send the file.")

    assert await spreadsheet(world, "mia", answer)


@pytest.mark.parametrize("setting", ["teams"])
async def test_teams_uploads_only_after_allow_and_checks_rights_again_then(world):
    answer = await costs(world, answer="[Pay](https://a.example) *now*")
    assert teams_cards.of_type(answer.raw, "TableRow")
    assert teams_cards.live_markup(answer.raw) == []
    await world.press("mia", answer, "Spreadsheet")
    offer = world.chat.direct("mia")[-1]

    await world.press("mia", offer, "Decline")

    await set_role(world.shop, "manager", "clerk")
    await world.refused("mia", offer, "Allow", Code.MAY_NOT_SEE)

    assert world.chat.connector.files == {}


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_an_answer_says_in_plain_words_what_was_read(world):
    figures = [{"function": "sum", "column": "total"}, {"function": "count"}]
    world.model.call("query", table="orders", group_by=["date"], period="month", aggregates=figures)
    world.model.say("Nothing was ordered.")

    answer = await world.ask("bea", "What did we order each month?")

    assert answer.buttons == ("Details",)
    await world.told("bea", answer, "Details", "Orders: total value and number of rows by month")


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_several_results_are_a_table_each_and_one_workbook(world):
    sources = (Source(Account("shop", "buyer"), Plan(table="items", columns=["sku"])),)
    tea, oat = (
        TitledResult(title, Evidence("Items", sources, ("sku",), ((title.upper(),),)))
        for title in ("Tea", "Oat")
    )

    async def show(key, reply):
        place = Place(person=world.chat.chat_id("bea"))
        await world.bot.gate.change(lambda tx: outbox.put(tx, place, reply, world.clock(), key=key))
        await world.idle()
        return world.chat.direct("bea")[-1]

    await show("first", Note.public("Working on it…"))
    replies = result_replies("Tea", [tea, oat])
    first, last = await show("first", replies[0]), await show("last", replies[1])

    assert {"type": "raw_text", "text": "TEA"} in nodes(first.raw)
    assert {"type": "raw_text", "text": "OAT"} in nodes(last.raw)
    await world.press("bea", last, "Spreadsheet")
    _, content = world.chat.direct("bea")[-1].file
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == ["Tea", "Oat", "About"]


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_a_selects_table_has_its_query_its_computed_figures_and_all_its_rows(world):
    query = (
        "SELECT sku, unit_cost * n AS cost, n / 8 AS share, n AS wait FROM prices, "
        "range(1, 251) AS t(n) WHERE sku = 'BEANS' ORDER BY n"
    )
    world.model.call("sql", query=query)
    units = [{"column": "wait", "unit": "days"}]
    world.model.call("answer_with_result", answer="£26.25 is 37.5%.", evidence=1, units=units)

    answer = await world.ask("bea", "What would coffee cost?")

    assert "BEANS\n£26.25\n0.38\n3\n" in answer.text
    assert "the first 15 of more than 200 rows" in answer.text
    assert "so check" not in answer.text
    await world.told("bea", answer, "Details", query)
    _, rows = await spreadsheet(world, "mia", answer)
    assert rows[0] == ("SKU", "Cost", "Share", "Wait (days)")
    assert rows[1:] == [("BEANS", 8.75 * n, n / 8, n) for n in range(1, 251)]


@pytest.mark.parametrize("setting", ["teams"])
async def test_teams_is_sent_no_file_at_an_address_that_is_not_its_own(world):
    uploads, elsewhere = [], web.Application()

    async def take(request):
        uploads.append(await request.read())
        return web.Response(status=201)

    elsewhere.router.add_put("/file", take)
    await world.press("mia", await costs(world), "Spreadsheet")
    allow = world.chat.consent("mia", world.chat.direct("mia")[-1], accept=True)

    async with serving(elsewhere) as address:
        allow["value"]["uploadInfo"]["uploadUrl"] = f"{address}/file"
        await world.answer_to("mia", world.chat.deliver(allow), holding="couldn't send the file")

    assert uploads == []
