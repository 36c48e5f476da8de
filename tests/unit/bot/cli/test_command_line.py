"""The operator's commands."""

import csv
import io
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal

import openpyxl
import pytest

from okayed.bot.domain.clock import utc_now
from tests.support import shop
from tests.support.cli import CommandLine
from tests.support.world import open_world


@pytest.fixture
def okayed(tmp_path):
    return CommandLine(tmp_path / "okayed.toml")


@pytest.fixture
async def lived_in(tmp_path):
    async with open_world(tmp_path, now=utc_now()) as world:
        world.model.call("query", table="items", columns=["sku", "on_hand"])
        items = [{"sku": "OAT", "quantity": 48}]
        world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="@x")
        await world.press("bob", await world.ask("bea", "=1+1, and more oat milk"), "Approve")
        yield world


async def test_init_writes_settings_that_work_and_never_overwrites(okayed):
    assert "okayed init" in await okayed.error("doctor")
    await okayed("init")

    assert "Nobody is linked" in await okayed("doctor")
    assert "already exists" in await okayed.error("init")
    assert await okayed.json("proposals", "--json") == []
    assert await okayed.json("audit", "export") == []


def test_opening_the_bot_loads_none_of_the_slow_libraries():
    slow = ["alembic", "anthropic", "asyncpg", "matplotlib", "mcp", "numpy", "rich"]
    code = f"import sys, okayed.bot.main.server; print([m for m in {slow} if m in sys.modules])"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


async def test_a_new_site_says_what_is_missing(okayed):
    await okayed("init")

    assert "channels.purchasing: Its id is still the sample one" in await okayed("doctor")
    assert await okayed("proposals") == "Nothing has been proposed yet.\n"
    assert await okayed("holds") == "No item is on hold.\n"
    assert "okayed link CHAT_ID" in await okayed("links")
    assert "okayed shop user set" in await okayed.error("link", "slack:T:U1", "shop:ann")


async def test_a_sweep_says_how_to_use_old_sales_and_where_its_digest_goes(okayed, tmp_path):
    suppliers = [f"The Long-Named Wholesale Company of the North, Number {n}" for n in range(11)]
    files = {
        "items": ["sku,name,on_hand", *(f"S{n},Item {n},0" for n in range(11))],
        "prices": ["supplier,sku,unit_cost", *(f'"{s}",S{n},99' for n, s in enumerate(suppliers))],
        "sales": [
            "date,sku,quantity",
            *(f"2011-12-0{day},S{n},5" for n in range(11) for day in range(1, 10)),
        ],
    }
    await okayed("init")
    for kind, lines in files.items():
        (tmp_path / "file.csv").write_text("\n".join(lines), "utf-8")
        await okayed("shop", "import", kind, tmp_path / "file.csv")

    assert "add --as-of 2011-12-09" in await okayed("sweep", "low-stock")
    printed = await okayed("sweep", "low-stock", "--as-of", "2011-12-09")

    assert "11 orders" in printed
    assert "posts the digest to purchasing" in printed
    assert "page 1" not in printed
    assert "--as-of" not in printed
    rows = (await okayed("proposals")).splitlines()[2:]
    assert len(rows) == 11
    assert all(re.search(r"pending +The Long.*Number \d+ +£\d+,\d{3}\.00", row) for row in rows)


async def test_linking_names_what_is_wrong(okayed):
    await okayed("init")

    assert "slack:TEAM:USER" in await okayed.error("link", "U1", "shop:clerk")
    assert "slack:TEAM:USER" in await okayed.error("link", "slak:T:U1", "shop:clerk")
    assert "TARGET:LOGIN" in await okayed.error("link", "slack:T:U1", "clerk")
    assert "shop:nobody" in await okayed.error("link", "slack:T:U1", "shop:nobody")
    await okayed("link", "slack:T:U1", "shop:clerk")
    assert await okayed.json("links", "--json") == [
        {"chat_id": "slack:T:U1", "account": "shop:clerk"}
    ]
    await okayed("unlink", "slack:T:U1")
    assert "not linked" in await okayed.error("unlink", "slack:T:U1")
    events = await okayed.json("audit", "export", "--events")
    assert [event["kind"] for event in events] == ["linked", "unlinked"]


async def test_doctor_fails_on_an_account_that_is_gone(okayed):
    await okayed("init")
    await okayed("shop", "user", "remove", "viewer")

    assert "sweeps.low-stock.run_as" in await okayed.error("doctor")


async def test_why_and_the_export_tell_the_whole_story(okayed, lived_in):
    why = await okayed("why", "PO-0001")
    [record] = await okayed.json("audit", "export", "--format", "json")
    [row] = csv.DictReader(io.StringIO(await okayed("audit", "export", "--format", "csv")))

    for words in (
        "=1+1, and more oat milk",
        '"table":"items"',
        "on_hand 14",
        "Bob (buyer2)",
        "£62.40",
    ):
        assert words in why
    assert (record["document"], record["approved_by"]) == ("PO-0001", ["buyer2"])
    assert (row["question"], row["rationale"]) == ("'=1+1, and more oat milk", "'@x")
    assert "intact" in await okayed("audit", "verify")
    assert "no document 'PO-7'" in await okayed.error("why", "PO-7")
    assert (await okayed.json("stats", "--json"))["records"][0]["approved"] == 1


async def test_a_dry_run_stores_nothing_and_a_running_server_posts_a_real_one(okayed, lived_in):
    dry = await okayed.json("sweep", "low-stock", "--dry-run", "--json")
    assert len(await okayed.json("proposals", "--json")) == 1

    assert await okayed.json("sweep", "low-stock", "--json") == dry
    await lived_in.idle()

    assert dry["checked"] == 5
    for order in dry["orders"]:
        assert order["supplier"] in lived_in.latest().text
        assert Decimal(order["total"]) == sum(
            Decimal(x["unit_cost"]) * x["quantity"] for x in order["lines"]
        )
    assert (await okayed.json("sweep", "low-stock", "--json"))["orders"] == []
    assert "The settings have low-stock" in await okayed.error("sweep", "lowstock")


async def test_a_backup_taken_while_serving_restores_whole(okayed, lived_in, tmp_path):
    await okayed("backup", tmp_path / "backup")
    await lived_in.carry_out("bea", "order 10 flour")
    assert "overwrites nothing" in await okayed.error("restore", tmp_path / "backup")
    (tmp_path / "new").mkdir()
    restored = CommandLine(tmp_path / "new" / "okayed.toml")
    restored.config.write_bytes(okayed.config.read_bytes())

    await restored("restore", tmp_path / "backup")

    assert [order["number"] for order in await restored.json("shop", "orders", "--json")] == [
        "PO-0001"
    ]
    assert "intact" in await restored("audit", "verify")


async def test_one_command_moves_everything_to_postgres(okayed, tmp_path, postgres_url):
    async with open_world(tmp_path, now=utc_now()) as world:
        await world.carry_out("bea", "order 48 oat milk")
        assert "Stop okayed first" in await okayed.error("move", postgres_url)
    before = await okayed.json("audit", "export")

    await okayed("move", postgres_url)

    (tmp_path / "other").mkdir()
    other = CommandLine(tmp_path / "other" / "okayed.toml")
    await other("init")
    assert "already holds" in await other.error("move", postgres_url)
    assert "Nobody is linked" in await other("links")
    settings = okayed.config.read_text("utf-8")
    okayed.config.write_text(settings.replace('"GBP"', '"GBP"\nurl_env = "DATABASE_URL"'), "utf-8")
    moved = CommandLine(okayed.config, {"DATABASE_URL": postgres_url})
    with closing(sqlite3.connect(tmp_path / "shop.db")) as old:
        old.execute("DROP TABLE order_lines")
    assert await moved.json("audit", "export") == before
    assert len((await moved.json("sweep", "low-stock", "--json"))["orders"]) == 2
    assert "intact" in await moved("audit", "verify")


@pytest.mark.timeout(300)
async def test_a_real_years_sales_become_one_audited_order(okayed, tmp_path, outside_data):
    async with open_world(tmp_path, stocked=False, now=utc_now()) as world:
        for kind in ("items", "prices", "purchases"):
            await okayed("shop", "import", kind, outside_data / "data" / f"{kind}.csv")
        await okayed("shop", "import", "sales", outside_data / "data" / "online-retail.csv.gz")

        swept = await okayed.json("sweep", "low-stock", "--as-of", "2011-12-09", "--json")
        await world.idle()
        first = swept["orders"][0]
        await world.press(
            "bea", world.chat.channel("purchasing")[0], "Approve", row=first["supplier"]
        )

    quantities = {x["sku"]: x["quantity"] for order in swept["orders"] for x in order["lines"]}
    assert len({order["supplier"] for order in swept["orders"]}) == len(swept["orders"])
    # 80,995 and 74,215 of these were ordered and cancelled within minutes.
    assert quantities.get("23843", 0) == 0
    assert quantities.get("23166", 0) < 2_000
    [order] = await okayed.json("shop", "orders", "--json")
    assert (order["status"], order["created_by"], order["total"]) == (
        "draft",
        "buyer",
        first["total"],
    )
    assert "low-stock" in await okayed("why", order["number"])


async def test_a_query_writes_a_workbook_and_a_refused_one_leaves_it_alone(
    lived_in, okayed, tmp_path
):
    file = tmp_path / "costs.xlsx"
    query = "SELECT '007' AS code, unit_cost FROM prices WHERE sku = 'TEA'"

    await okayed("query", query, "--as", "shop:buyer", "--xlsx", file)
    assert "unit_cost" in await okayed.error("query", query, "--as", "shop:clerk", "--xlsx", file)

    assert list(openpyxl.load_workbook(file).active.values) == [
        ("Code", "Unit cost"),
        ("007", 0.0425),
    ]
