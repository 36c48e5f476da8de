"""Nothing that an account may not read can change what its SELECT gives."""

import random

from okayed.adapters.targets.shop.opening import as_target, open_shop
from okayed.bot.domain.refusals import Refusal
from tests.support.selects import Asker
from tests.support.shop import execute, fill_shop, shop_context
from tests.support.sql_depot import PEOPLE, open_depot

# Each tries for the column {hidden}, or shows the order in which the rows of {table} arrive.
PROBES = [
    "SELECT * FROM {table}",
    "SELECT {open} FROM {table} LIMIT 2",
    "SELECT list({open}), first({open}), count(*) FROM {table}",
    "SELECT {open}, row_number() OVER () FROM {table} WHERE {open} > ''",
    "SELECT {open}::INTEGER FROM {table}",
    "SELECT error({open}) FROM {table}",
    "SELECT {open}, count(*) FROM {table} GROUP BY 1",
    "SELECT rowid, {open} FROM {table}",
    "SELECT {hidden} FROM {table}",
    "SELECT {open} FROM {table} ORDER BY {hidden}",
    "SELECT {open} FROM {table} GROUP BY 1 HAVING max({hidden}) > 2",
    "SELECT {open} FROM {table} QUALIFY rank() OVER (ORDER BY {hidden}) = 1",
    "SELECT t FROM {table} t",
    "SELECT to_json(t) FROM {table} t",
    "SELECT #4 FROM {table}",
    "SELECT COLUMNS('cost') FROM {table}",
    "SELECT * LIKE '%cost%' FROM {table}",
    "SELECT * FROM {table} t(a, b, c, d, e)",
    "SELECT count(*) FROM {table} NATURAL JOIN (SELECT 1.0 AS {hidden})",
    "SELECT count(*) FROM {table} JOIN (SELECT 1.0 AS {hidden}) USING ({hidden})",
    "SELECT * FROM query('SELECT {hidden} FROM {table}')",
    "SELECT * FROM (SUMMARIZE {table})",
    "SELECT * FROM (UNPIVOT {table} ON {hidden})",
    "SELECT * FROM information_schema.columns",
]
WRAPPERS = ["{}", "WITH w AS ({}) SELECT * FROM w", "SELECT * FROM ({}) w LIMIT 1"]


async def assert_blind(asker, rng, change, *places):
    """Check that each probe gives the same before and after changes that the asker cannot see."""
    queries = [
        rng.choice(WRAPPERS).format(probe.format(**rng.choice(places))) for probe in PROBES[8:]
    ]
    queries += [probe.format(**place) for probe in PROBES[:8] for place in places]
    before = [await asker.run(query) for query in queries]
    assert sum(not isinstance(result, Refusal) for result in before) >= 5 * len(places)
    await change()
    for query, earlier in zip(queries, before, strict=True):
        assert await asker.run(query) == earlier, query


async def test_costs_never_change_what_a_clerk_gets(engine, tmp_path):
    rng = random.Random(18)
    async with open_shop(shop_context(tmp_path)) as shop:
        await fill_shop(shop)
        # SQLite reads through this index, so it hands rows over in the order of their costs.
        await execute(shop, "CREATE INDEX by_cost ON purchases (unit_cost, sku)")
        clerk, viewer = (
            Asker(engine, as_target(shop).target.reader(n)) for n in ("clerk", "viewer")
        )
        by_cost = "SELECT sku FROM purchases ORDER BY unit_cost"
        seen = await viewer.rows(by_cost)

        def reprice():
            cost = f"(unit_cost * {rng.randrange(10**4)} + rowid) % 9973"
            return execute(shop, f"UPDATE purchases SET unit_cost = {cost}")

        place = {"table": "purchases", "open": "sku", "hidden": "unit_cost"}
        await assert_blind(clerk, rng, reprice, place)
        assert await viewer.rows(by_cost) != seen


async def test_hidden_rows_and_columns_never_change_what_a_role_gets(
    engine, tmp_path, postgres_url
):
    rng = random.Random(18)
    async with open_depot(tmp_path, postgres_url) as depot:

        def change():
            return depot.run(f"""
                UPDATE parts SET cost = {rng.randrange(10, 99)} - cost;
                CREATE INDEX by_cost ON parts (cost); CLUSTER parts USING by_cost;
                UPDATE jobs SET note = '{rng.random()}' WHERE area != 'north';
                DELETE FROM jobs WHERE area = 'west';
                INSERT INTO jobs (area, note) VALUES ('south', 'Aardvark');
            """)

        parts = {"table": "parts", "open": "name", "hidden": "cost"}
        jobs = {"table": "jobs", "open": "note", "hidden": "area"}
        await assert_blind(Asker(engine, depot.reader("ann")), rng, change, parts, jobs)


async def test_a_result_or_error_is_for_those_who_could_make_its_reads(
    engine, tmp_path, postgres_url
):
    async with open_depot(tmp_path, postgres_url) as depot:
        for who, query, audience in (
            ("ann", "SELECT count(*) FROM jobs", "ann lead boss"),
            ("ann", "SELECT note::INTEGER FROM jobs", "ann lead boss"),
            ("boss", "SELECT count(*) FROM jobs WHERE area = 'south'", "ben lead boss"),
            ("boss", "SELECT sum(stock) FROM parts", "ann ben lead boss"),
            ("boss", "SELECT name FROM parts WHERE id = 'no such id'", "ann ben lead boss"),
            ("boss", "SELECT name FROM parts GROUP BY name HAVING max(cost) > 2", "boss"),
            ("boss", "SELECT 1 FROM jobs SEMI JOIN parts ON cost = jobs.id WHERE false", "boss"),
        ):
            sources = (await Asker(engine, depot.reader(who)).run(query)).sources
            seeing = [name for name in PEOPLE if await depot.reader(name).may_see(sources)]
            assert seeing == audience.split(), query
