"""Whatever is not one affordable SELECT is refused in words, and the next query still runs."""

import os
import subprocess
import sys

import pytest

from okayed.adapters.targets.shop.opening import as_target, open_shop
from okayed.bot.domain import limits
from okayed.bot.domain.refusals import Cause
from tests.support.selects import Asker, open_engine
from tests.support.shop import fill_shop, shop_context

ITEMS = "SELECT count(*) FROM items"


@pytest.fixture
async def viewer(tmp_path):
    async with open_shop(shop_context(tmp_path)) as shop:
        await fill_shop(shop)
        yield as_target(shop).target.reader("viewer")


async def test_a_bad_query_is_told_what_to_mend(engine, viewer, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("word\nswordfish\n")
    asker = Asker(engine, viewer)
    for query, words in {
        "": "exactly one SELECT",
        "DELETE FROM sales": "exactly one SELECT",
        f"{ITEMS}; {ITEMS}": "exactly one SELECT",
        "SELECT * INTO copy FROM sales": "exactly one SELECT",
        f"COPY (SELECT 1) TO '{secret}'": "exactly one SELECT",
        f"SELECT * FROM read_csv('{secret}')": "There is no table",
        f"SELECT * FROM '{secret}'": "There is no table",
        "SELECT * FROM sale": "You can read items, ",
        "SELECT price FROM sales": "sales has date, sku, ",
        'SELECT 1 FROM items WHERE sku = "OAT"': "put text in single quotes",
        "SELECT sku FROM sales WHERE (": "not valid SQL",
        "SELECT 'open": "That query failed",
        "SELECT sku, sum(amount) FROM sales": "must appear in the GROUP BY",
        "SELECT to_days_ago(date) FROM sales": "to_days_ago does not exist",
        "SELECT 1 FROM sales WHERE date > 'last week'": "YYYY-MM-DD",
        "SELECT 1 FROM sales WHERE sku = ?": "in place of a parameter",
        f"SELECT {'(' * 2000}1{')' * 2000}": "not valid SQL",
        f"SELECT 1 FROM {', '.join(f'items i{n}' for n in range(31))}": "name tables 30 times",
        f"SELECT '{'x' * limits.SELECT_CHARACTERS}'": "over 8,000 characters",
        "SELECT repeat('x', 400_000) FROM sales LIMIT 90": "over 32 MB",
    }.items():
        assert words in await asker.refusal(query), query[:80]

    assert secret.read_text() == "word\nswordfish\n"
    assert await asker.rows(f"{ITEMS}; -- of every kind") == [(5,)]


async def test_a_long_result_is_cut_but_its_figures_cover_every_row(engine, viewer):
    query = "SELECT count(*) OVER () FROM sales"
    result = await Asker(engine, viewer).result(query, most_rows=2)
    assert (result.rows, result.truncated) == (((405,), (405,)), True)


async def test_a_result_of_many_pages_arrives_whole_and_in_order(engine, viewer):
    query = "SELECT row_number() OVER () AS n FROM sales, items a, items b ORDER BY n"
    result = await Asker(engine, viewer).result(query, most_rows=20_000)
    assert result.rows == tuple((n + 1,) for n in range(405 * 5 * 5))


async def test_a_slow_query_is_stopped(viewer):
    async with open_engine(seconds=0.01) as engine:
        refusal = await Asker(engine, viewer).run("SELECT count(*) FROM range(10000000000000) r(n)")

    assert "more than 0.01 seconds, so it was stopped" in refusal.reason
    assert all(source.is_private for source in refusal.sources)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
async def test_a_greedy_query_is_stopped_and_the_next_one_runs(viewer):
    async with open_engine(memory=200 * 2**20) as engine:
        asker = Asker(engine, viewer)

        assert "too much memory" in await asker.refusal("SELECT len(range(120_000_000))")
        assert await asker.rows(ITEMS) == [(5,)]


async def test_a_worker_that_cannot_start_does_not_blame_the_query(viewer, tmp_path, monkeypatch):
    (tmp_path / "duckdb.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    async with open_engine() as engine:
        refusal = await Asker(engine, viewer).run(ITEMS)

    assert "stopped unexpectedly" in refusal.reason and refusal.cause is Cause.UNAVAILABLE


def test_the_bot_imports_neither_library():
    script = "import sys, okayed.bot.main.server; print({'duckdb', 'sqlglot'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
