"""Reports and alerts on a schedule: posted once, to those who may see them, with no model."""

import asyncio
from decimal import Decimal

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.flows.jobs.sweeps import run_sweep
from tests.support import shop
from tests.support.world import open_world

one_store = pytest.mark.parametrize("setting", ["slack-http"])
every_surface = pytest.mark.parametrize("setting", ["slack-http+postgres", "teams", "demo"])

EMPTY = """
[reports.empty]
title = "Sold out"
query = "SELECT name, reserved FROM items WHERE on_hand = 0 AND sku IN ('OAT', 'BUTTER')"
"""


def sweep(name="watch", *, post_to="purchasing", keys):
    head = f'[sweeps.{name}]\nkind = "report"\nrun_as = "shop:viewer"\npost_to = "{post_to}"\n'
    return f"{head}{keys}\n"


def posts(world):
    return [shown.text for shown in world.chat.channel("purchasing")]


@every_surface
@pytest.mark.settings(EMPTY + sweep(keys='report = "empty"\nevery = "1h"\nonly_new = true'))
async def test_an_alert_names_only_new_rows_and_a_row_that_returns_is_new_again(world):
    await world.idle()
    await shop.set_stock(world.shop, "OAT", 0)
    await world.later(hours=1)
    await world.later(hours=1)
    [first] = posts(world)
    await shop.set_stock(world.shop, "BUTTER", 0)
    await shop.set_stock(world.shop, "OAT", 5)
    await world.later(hours=1)
    await shop.set_stock(world.shop, "OAT", 0)
    await world.later(hours=1)

    _, second, third = posts(world)
    assert "1 new row since the last check" in first
    assert ["Oat milk" in text for text in (first, second, third)] == [True, False, True]
    assert ["Salted butter" in text for text in (first, second, third)] == [False, True, False]
    assert world.model.requests == []


@pytest.mark.settings(EMPTY + sweep(keys='report = "empty"\nonly_new = true\nkey = "name"'))
async def test_racing_and_failed_runs_neither_repeat_an_alert_nor_reset_it(world):
    await shop.set_stock(world.shop, "OAT", 0)
    await asyncio.gather(*(run_sweep(world.bot, "watch") for _ in range(2)))
    await shop.remove_account(world.shop, "viewer")
    with pytest.raises(OkayedError, match="could not run"):
        await run_sweep(world.bot, "watch")
    await shop.set_role(world.shop, "viewer", "viewer")

    reply = await world.ask("bea", "sweep watch", channel=None)

    assert "found nothing new" in reply.text
    assert len(posts(world)) == 1


def alert(query, more=""):
    return pytest.mark.settings(sweep(keys=f'query = "{query}"\nonly_new = true\n{more}'))


@one_store
@alert(
    "SELECT name, on_hand, TIMESTAMP '2027-01-01' + to_hours(CAST(on_hand < 3 AS INT)) AS seen "
    "FROM items WHERE sku IN ('OAT', 'BUTTER')"
)
async def test_a_row_is_not_new_because_another_changes_the_kind_of_a_column(world):
    await shop.set_stock(world.shop, "OAT", 7)
    await world.sweep("watch")
    await shop.set_stock(world.shop, "BUTTER", Decimal("2.5"))

    await world.sweep("watch")

    assert "1 new row since" in world.latest().text
    assert "Oat milk" not in world.latest().text


@one_store
@alert("SELECT CAST(NULL AS INT) AS id, name FROM items WHERE on_hand = 77", 'key = "id"')
async def test_one_row_with_an_empty_key_does_not_hide_the_next(world):
    for sku in ("OAT", "BUTTER", "BUTTER"):
        await shop.set_stock(world.shop, sku, 77)
        await world.sweep("watch")

    assert ["Salted butter" in text for text in posts(world)] == [False, True]


@one_store
@pytest.mark.settings(EMPTY + sweep(keys='report = "empty"\nevery = "1h"\nonly_new = true'))
async def test_a_sweep_that_keeps_failing_says_so_once_a_day_until_it_has_run(world):
    await world.idle()
    counts = []
    for role, hours in [("", 1), ("", 1), ("", 22), ("viewer", 1), ("", 1)]:
        await shop.set_role(world.shop, "viewer", "viewer")
        if not role:
            await shop.remove_account(world.shop, "viewer")
        await world.later(hours=hours)
        counts.append(sum("could not run" in text for text in posts(world)))

    assert counts == [1, 1, 2, 2, 3]


COSTS = 'query = "SELECT sku, min(unit_cost) AS cost FROM prices GROUP BY sku ORDER BY sku"\n'
CHART = 'title = "Costs"\nat = "last day 17:00"\nchart = { labels = "sku", values = ["cost"] }'


@one_store
@pytest.mark.settings(
    sweep(keys=COSTS + CHART) + sweep("leak", post_to="floor", keys=COSTS + CHART)
)
async def test_a_monthly_report_is_posted_once_with_its_chart_under_the_audience_rule(world):
    await world.idle()
    await world.later(days=25, hours=6)
    assert posts(world) == []

    await world.later(hours=2)
    await world.later(hours=20)

    [report] = world.chat.channel("purchasing")
    assert "£1.85" in report.text
    assert report.pictures == 1
    assert "£" not in world.latest("floor").text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('report = "nope"', "sweeps.watch.report: there is no 'nope'"),
        ('query = "SELECT colour FROM items"', "sweeps.watch.query: .*colour"),
        (f'{COSTS}only_new = true\nkey = "id"', "sweeps.watch.key: .* no column named id"),
        (f'{COSTS}every = "5s"', "sweeps.watch.every"),
        ("", "sweeps.watch: .*either report or query"),
    ],
)
async def test_a_wrong_report_stops_the_start_with_its_key_named(tmp_path, keys, words):
    with pytest.raises(OkayedError, match=words):
        async with open_world(tmp_path, tables=sweep(keys=keys), stocked=False):
            pass
