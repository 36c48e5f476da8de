"""The low-stock sweep on a database that knows nothing of okayed's shop."""

from datetime import timedelta
from pathlib import Path

import pytest

from okayed.bot.main.setup_sql import script_for
from tests.support.sql import SqliteFile, context_for, postgres_database, set_up_postgres
from tests.support.world import WEDNESDAY_MORNING, open_world

SETTINGS = Path(__file__).with_name("stockroom.toml").read_text("utf-8")
DAYS = [WEDNESDAY_MORNING.date() - timedelta(ago) for ago in range(60)]
SOLD = ", ".join(f"('{code}', '{day} 12:00:00', 4)" for code in ("TEA", "JAM") for day in DAYS)
SCHEMA = f"""
CREATE TABLE goods (code text PRIMARY KEY, title text, shelf integer);
CREATE TABLE vendors (id integer PRIMARY KEY, firm text);
CREATE TABLE terms (code text, vendor integer, cost real, box integer, days integer);
CREATE TABLE till (code text, sold_at timestamp, pieces integer);
CREATE TABLE buys (id integer PRIMARY KEY, vendor integer, placed date, arrived boolean);
CREATE TABLE buy_lines (
    buy integer REFERENCES buys, code text, pieces integer, PRIMARY KEY (buy, code)
);
INSERT INTO goods VALUES ('TEA', 'Green tea', 3), ('JAM', 'Plum jam', 900);
INSERT INTO vendors VALUES (7, 'Hilltop Growers');
INSERT INTO terms VALUES ('TEA', 7, 1.3, 12, 5), ('JAM', 7, 2, 6, 5);
INSERT INTO till VALUES {SOLD};
"""


@pytest.fixture
async def store(tmp_path, database_url):
    """The database, its URL, the settings, and the login of its buyer."""
    if database_url.startswith("sqlite"):
        settings = SETTINGS + '[targets.store.people]\nkim = { read = "*", may = "*" }\n'
        database = SqliteFile(database_url.removeprefix("sqlite:///"))
        context = context_for(tmp_path, settings, {"STORE_URL": database_url})
        await database.run(SCHEMA + script_for(context))
        yield database, database_url, settings, "kim"
        return
    async with postgres_database(database_url, "kim") as database:
        await database.run(
            f"{SCHEMA} CREATE ROLE kim; GRANT ALL ON ALL TABLES IN SCHEMA public TO kim"
        )
        await set_up_postgres(database, tmp_path, SETTINGS, ["kim"], "STORE_URL")
        yield database, database.url, SETTINGS, database.role("kim")


async def test_the_sweep_orders_what_is_low_and_counts_it_once_ordered(tmp_path, store):
    database, url, settings, login = store
    tables = f'[sweeps.own]\nkind = "low-stock"\nrun_as = "store:{login}"\n{settings}'
    async with open_world(
        tmp_path, tables=tables, environ={"STORE_URL": url}, model=False
    ) as world:
        await world.link("bea", f"store:{login}")
        result = await world.sweep("own")
        (proposal,) = result.proposals
        _, line = proposal.preview.lines[-2:]
        assert (result.checked, line.key, line.quantity % 12) == (2, "TEA", 0)
        assert proposal.preview.amount.amount == line.quantity * 13 / 10
        assert (await world.sweep("own")).proposals == []

        await world.press("bea", await world.ask("bea", "pending", channel=None), "Approve")
        assert await database.rows("SELECT code, pieces FROM buy_lines") == [("TEA", line.quantity)]
        assert (await world.sweep("own")).proposals == []

        card = await world.ask("bea", "order 7 plum jam", channel=None)
        assert "Order from Hilltop Growers for £24.00" in card.text
        assert "12 × Plum jam" in card.text
