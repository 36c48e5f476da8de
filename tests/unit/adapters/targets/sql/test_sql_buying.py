"""The low-stock sweep on a database that knows nothing of okayed's shop."""

from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.support.sql import open_site, set_up_either
from tests.support.world import WEDNESDAY_MORNING, open_world

SETTINGS = (Path(__file__).parents[3] / "sql" / "stockroom.toml").read_text("utf-8")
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
    async with (
        set_up_either(database_url, tmp_path, SETTINGS, SCHEMA, "kim") as (*parts, settings),
        open_site(*parts, "kim") as site,
    ):
        site.settings = settings
        yield site


async def test_the_sweep_orders_what_is_low_and_counts_it_once_ordered(tmp_path, store):
    database, settings, login = store.database, store.settings, store.allowed
    tables = f'[sweeps.own]\nkind = "low-stock"\nrun_as = "store:{login}"\n{settings}'
    async with open_world(
        tmp_path, tables=tables, environ=store.context.environ, model=False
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
        (order,) = (await store.target.buying(store.allowed).open_orders()).orders
        assert (await store.target.buying(store.allowed).open_orders(order.number)).orders == [
            order
        ]
        assert (await store.target.buying(store.allowed).open_orders("none")).orders == []

        card = await world.ask("bea", "order 7 plum jam", channel=None)
        assert "Order from Hilltop Growers for £24.00" in card.text
        assert "12 × Plum jam" in card.text


async def test_an_order_made_by_hand_meanwhile_puts_a_card_out_of_date(tmp_path, store):
    async with open_world(
        tmp_path, tables=store.settings, environ=store.context.environ, model=False
    ) as world:
        await world.link("bea", f"store:{store.allowed}")
        await store.run("""
            INSERT INTO buys VALUES (1, 7, '2027-01-02', false);
            INSERT INTO buy_lines VALUES (1, 'TEA', 12), (1, 'JAM', 6)
        """)
        tea = await world.ask("bea", "order 48 green tea", channel=None)
        jam = await world.ask("bea", "order 6 plum jam", channel=None)
        await store.run("""
            UPDATE buys SET arrived = true;
            INSERT INTO buys VALUES (2, 7, '2027-01-06', false);
            INSERT INTO buy_lines VALUES (2, 'TEA', 12)
        """)

        await world.told("bea", tea, "Approve", "Another order for TEA has been made")
        assert len(await store.database.rows("SELECT id FROM buys")) == 2
        await world.fill("bea", world.chat.direct("bea")[-1], "Edit", {"Quantity of": "24"})
        assert "Green tea is already on order: 12 on 2" in world.chat.direct("bea")[-1].text
        await world.press("bea", jam, "Approve")
        assert len(await store.database.rows("SELECT id FROM buys")) == 3


async def test_sales_are_counted_from_the_first_midnight_to_the_last_second(store):
    await store.run("""
        DELETE FROM till;
        INSERT INTO till VALUES ('TEA', '2026-03-01 23:59:59', 1), ('TEA', '2026-03-02', 2),
            ('TEA', '2026-03-04 23:59:59', 4), ('TEA', '2026-03-05', 8), ('JAM', '2026-03-03', 16)
    """)
    buying = store.target.buying(store.allowed)
    tea = await buying.position(as_of=date(2026, 3, 4), days=3, skus=["TEA"])
    assert sorted(zip(tea.sales.days_ago, tea.sales.quantity, strict=True)) == [(0, 4), (2, 2)]
    assert (tea.first_sale, tea.last_sale) == (date(2026, 3, 1), date(2026, 3, 4))
    assert (await buying.position(as_of=date.max, days=10**7)).sales.quantity.sum() == 31


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_sales_dated_by_julian_day_are_refused_and_not_taken_for_none(store):
    await store.run("UPDATE till SET sold_at = julianday(sold_at)")
    refusal = await store.target.buying(store.allowed).position(as_of=DAYS[0], days=30)
    assert refusal.reason == "The query buying.sales gave an unusable date."


async def test_dealings_are_one_suppliers_open_orders(store):
    order = {"supplier": "Hilltop", "items": [{"sku": "TEA", "quantity": 12}]}
    await store.carry_out("purchase_order", order)
    buying = store.target.buying(store.allowed)
    (found,) = (await buying.dealings("hilltop growers")).open_orders
    assert (found.number, [line.name for line in found.lines]) == ("1", ["Green tea"])
    assert (await buying.dealings("Someone else")).open_orders == []


async def test_a_minimum_that_is_no_whole_number_of_packs_gives_both_reasons(tmp_path, store):
    settings = store.settings.replace("NULL AS min_order", "30 AS min_order")
    environ = store.context.environ
    async with open_world(tmp_path, tables=settings, environ=environ, model=False) as world:
        await world.link("bea", f"store:{store.allowed}")

        card = await world.ask("bea", "order 5 green tea", channel=None)

    said = "rounded up from 5 to 36, as the minimum order is 30 and it comes in packs of 12."
    assert f"Green tea: {said}" in card.text
