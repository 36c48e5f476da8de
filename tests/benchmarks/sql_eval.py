"""Other people's PostgreSQL queries, through a `sql` target and in PostgreSQL itself."""

import asyncio
import json
import os
import re
import tempfile
from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import click

from okayed.bot.domain.refusals import Refusal
from tests.benchmarks.measuring import row
from tests.support.selects import NOW, open_engine, open_tables
from tests.support.sql import new_database


def _comparable(rows):
    def cell(value):
        if isinstance(value, int | float | Decimal):
            return f"{float(value):.6g}"  # PostgreSQL's type real is good for six digits.
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            return str(
                moment.astimezone(NOW.tzinfo).replace(tzinfo=None) if moment.tzinfo else moment
            )
        # DuckDB writes a short interval as 01:49:20.
        return str(value).zfill(8) if isinstance(value, timedelta) else str(value)

    return sorted(tuple(map(cell, cells)) for cells in rows)


async def _verdicts(engine, url, script, queries):
    """Yield how each query fared. Rows may come in any order, since ties have none."""
    tables = re.findall(r'CREATE TABLE (?:public\.)?"?(\w+)', script)
    with tempfile.TemporaryDirectory() as folder:
        async with open_tables(url, Path(folder), f"{script};", tables) as (reader, database):
            await database.run(f"SET TimeZone = '{NOW.tzinfo}'")
            for query in queries:
                now = datetime.now(NOW.tzinfo)
                ours = await engine.run(query, [reader], now=now, most_rows=10_000)
                if isinstance(ours, Refusal):
                    verdict = "refused"
                else:
                    same = _comparable(ours.rows) == _comparable(await database.rows(query))
                    verdict = "same" if same else "wrong"
                if verdict != "same":
                    click.echo(f"{verdict}: {query}", err=True)
                yield verdict


async def _tally(folder):
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    tally = Counter()
    async with open_engine() as engine:
        for name in sorted({case["db"] for case in cases}):
            script = (folder / f"{name}.sql").read_text("utf-8")
            queries = [case["sql"] for case in cases if case["db"] == name]
            async with new_database(os.environ["OKAYED_TEST_POSTGRES_URL"]) as url:
                tally.update([verdict async for verdict in _verdicts(engine, url, script, queries)])
    return tally


def measure(data):
    tally = asyncio.run(_tally(data / "data" / "sql-eval"))
    total = tally.total()
    return [
        row("Queries that give PostgreSQL's rows", tally["same"], total, "queries", "0.96 or more"),
        row("Queries that give other rows", tally["wrong"], total, "queries", "none"),
    ]
