"""`okayed shop import`, as an operator runs it."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from okayed.bot.cli import okayed
from tests.support.importing import ITEMS, SETTINGS


@pytest.fixture
def run(tmp_path):
    (config := tmp_path / "okayed.toml").write_text(SETTINGS)
    start = ["--config", str(config), "shop", "import"]
    return lambda *words: CliRunner().invoke(okayed(), [*start, *map(str, words)])


def test_it_says_what_to_import_first_and_then_what_it_did(run, tmp_path):
    (items := tmp_path / "items.csv").write_text(ITEMS, encoding="utf-8")
    (sales := tmp_path / "sales.csv").write_text("day,Ref,qty\n2026-03-02,OAT,6\n2026-03-02,POST,1")

    early = run("sales", sales, "--column", "sku=Ref")
    assert (early.exit_code, early.stdout) == (1, "")
    assert "okayed shop import items FILE" in early.stderr

    assert json.loads(run("items", items, "--json").stdout)["imported"] == 3
    done = run("sales", sales, "--column", "sku=Ref")
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "Imported 1 line of sales, 2026-03-02 to 2026-03-02.",
        "Read sku from Ref, date from day and quantity from qty.",
        "Skipped 1 line:",
        "        1  the code is not one of the shop's items, as with postage and fees (POST)",
        "The stock is unchanged: only new sales of days after an item's last count lower it.",
    ]


def test_a_real_year_imports_as_it_is(run, tmp_path, outside_data):
    files = {kind: f"{kind}.csv" for kind in ("items", "prices", "purchases")}
    counts = {}
    for kind, name in (files | {"sales": "online-retail.csv.gz"}).items():
        summary = json.loads(run(kind, outside_data / "data" / name, "--json").stdout)
        counts[kind] = (summary["imported"], summary["skipped"])

    assert counts == {
        "items": (3_805, 0),
        "prices": (7_625, 0),
        "purchases": (26_757, 0),
        "sales": (536_429, 5_480),
    }
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        largest_line, sold = shop.execute(
            "SELECT max(quantity), sum(quantity) FROM sales"
        ).fetchone()
        totals = shop.execute("SELECT max(quantity), sum(quantity) FROM daily_sales").fetchone()
    # The two huge orders were cancelled on the day, and are not demand.
    assert largest_line == 80_995
    assert totals[0] < 10_000
    assert totals[1] == sold
