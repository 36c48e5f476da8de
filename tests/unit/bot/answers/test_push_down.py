"""Filters and sums that a target applies never change what a query means."""

import random
from datetime import date, timedelta
from decimal import Decimal

import duckdb

from tests.support.selects import Asker, open_tables

SCHEMA = """
CREATE TABLE goods (sku TEXT, kind TEXT, cost NUMERIC(10, 2));
CREATE TABLE sold (day DATE, sku TEXT, units INTEGER, amount NUMERIC(10, 2), paid BOOLEAN);
"""
JOINS = [
    "sold s JOIN goods g USING (sku)",
    "sold s LEFT JOIN goods g ON g.sku = s.sku",
    "goods g LEFT JOIN sold s ON g.sku = s.sku",
    "goods g LEFT JOIN sold s ON g.sku = s.sku AND {test}",
    "sold s LEFT JOIN goods g ON g.sku = s.sku AND {test}",
    "sold s RIGHT JOIN goods g ON g.sku = s.sku AND {test}",
    "sold s FULL JOIN goods g ON g.sku = s.sku",
    "goods g JOIN sold s ON g.sku = s.sku AND {test}",
    "goods g LEFT JOIN (sold s JOIN goods h ON h.sku = s.sku AND {test}) ON g.sku = s.sku",
    "sold s JOIN goods g ON g.sku = s.sku JOIN sold t ON t.day = s.day",
    "goods g, sold s SEMI JOIN sold t ON t.units = s.units + 1 AND t.day > '2026-02-01'",
    "goods g JOIN sold s ON g.sku = s.sku ANTI JOIN sold t ON t.day = s.day + 1",
]
TESTS = [
    "true",
    "s.day >= '2026-02-01'",
    "s.day > '2026-01-31 10:00'",
    "s.day < TIMESTAMP '2026-02-01 10:00'",
    "DATE '2026-03-01' - INTERVAL 1 MONTH >= s.day",
    "s.day = '2026-02-01'",
    "s.day BETWEEN '2026-01-30' AND '2026-02-02' AND s.units > 1",
    "s.day NOT BETWEEN '2026-01-30' AND '2026-02-02'",
    "(s.day < '2026-02-01' OR s.day IS NULL)",
    "s.sku IN ('a', 'B')",
    "s.sku NOT IN ('a', 'B')",
    "s.sku != 'a'",
    "s.units IN (1, -1)",
    "s.amount > 3",
    "g.kind = 'x'",
    "g.sku NOT IN (SELECT sku FROM sold WHERE day > '2026-02-03' AND sku IS NOT NULL)",
    "EXISTS (SELECT 1 FROM sold t WHERE t.sku = g.sku AND t.amount > s.amount)",
    "s.units < (SELECT count(*) FROM sold t WHERE t.day = s.day)",
]
KEYS = ["'all'", "g.kind", "s.sku", "s.day", "month(s.day)", "strftime(s.day, '%Y-%m')", "s.units"]
FIGURES = [
    "count(*)",
    "count(s.amount)",
    "count(g.kind)",
    "count(DISTINCT s.sku)",
    "count(*) FILTER (WHERE s.paid)",
    "sum(s.amount)",
    "sum(s.paid)",
    "sum(g.cost)",
    "sum(DISTINCT s.units)",
    "sum(s.amount + 1)",
    "sum(s.amount * s.units)",
    "sum(s.amount - s.units * g.cost)",
    "sum(coalesce(s.amount, 0) - s.units)",
    "sum(coalesce(s.amount, s.units))",
    "sum(coalesce(s.amount, 1))",
    "sum(g.cost * s.units / 4)",
    "sum(CASE WHEN s.day < '2026-02-02' THEN s.amount ELSE 0 END)",
    "sum(CASE WHEN s.units > 0 THEN s.units END)",
    "sum(CASE WHEN s.paid THEN 1 ELSE 0 END)",
    "sum(s.units) FILTER (WHERE g.kind = 'x')",
    "sum(sum(s.amount)) OVER ()",
    "avg(s.amount)",
    "avg(s.units * g.cost) FILTER (WHERE s.paid)",
    "avg(g.cost)",
    "min(s.day)",
    "max(s.amount)",
    "median(s.units)",
    "mad(s.units)",
]


def rows_script(rng):
    def some(*values):
        return "NULL" if rng.random() < 0.15 else repr(rng.choice(values))

    days = [str(date(2026, 1, 29) + timedelta(n)) for n in (0, 2, 3, 3, 4, 7)]
    goods = [f"('{sku}', {some('x', 'y')}, {some(0.5, 1.25)})" for sku in "aaABCE"]
    sold = [
        f"({some(*days)}, {some(*'aABD')}, {some(-1, 1, 2)}, {some(0.1, 2.55, 7)}, "
        f"{rng.choice(['true', 'false', 'NULL'])})"
        for _ in range(90)
    ]
    return f"INSERT INTO goods VALUES {','.join(goods)}; INSERT INTO sold VALUES {','.join(sold)};"


def random_query(rng):
    tables = rng.choice(JOINS).format(test=rng.choice(TESTS[:14]))
    key, where = rng.choice(KEYS), rng.choice(TESTS)
    if rng.random() < 0.15:
        return f"SELECT {rng.choice(['', 'DISTINCT'])} {key} FROM {tables} WHERE {where}"
    figures = ", ".join(rng.sample(FIGURES, rng.randint(1, 3)))
    grouped = key != "'all'"
    return f"SELECT {key}, {figures} FROM {tables} WHERE {where} {'GROUP BY 1' * grouped}"


def comparable(rows):
    def cell(value):
        is_number = isinstance(value, int | float | Decimal)
        return str(round(float(value), 6) + 0.0 if is_number else value)

    return sorted(tuple(map(cell, row)) for row in rows)


async def test_a_query_gives_what_duckdb_gives_over_whole_tables(engine, tmp_path, database_url):
    rng = random.Random(database_url[:6])
    script = SCHEMA + rows_script(rng)
    summed = 0

    async with open_tables(database_url, tmp_path, script, ["goods", "sold"]) as (reader, _):
        with duckdb.connect(config={"threads": 1}) as whole:
            whole.execute(script)
            for _ in range(80):
                query = random_query(rng)
                result = await Asker(engine, reader).result(query)
                assert comparable(result.rows) == comparable(whole.sql(query).fetchall()), query
                summed += any(len(source.plan.aggregates) > 1 for source in result.sources)

    assert summed > 10
