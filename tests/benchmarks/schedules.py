"""Clicks while a check reads 100,000 rows and 500 schedules fall due at once."""

import asyncio
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from okayed.adapters.targets.shop import tables
from okayed.bot.flows.checks.running import last_check_key
from okayed.bot.flows.jobs.sweeps import last_run_key
from okayed.store import key_values
from tests.benchmarks.clicks import cards_to_click, timed
from tests.benchmarks.measuring import CHANNELS, p99, row
from tests.support.checks import check
from tests.support.processes import deployment
from tests.support.shop import DAIRY

ROWS, REPORTS, CARDS, A_SECOND = 100_000, 500, 1_200, 10
QUERY = f"SELECT sku, '{DAIRY}' AS supplier, name AS text FROM items WHERE sku LIKE 'BULK%'"
DAILY = 'at = "daily 00:00"'
CHECK = "a-check"
"""It sorts before the reports, so it goes first and could hold them all up."""
NAMES = [f"report-{number}" for number in range(REPORTS)]


def _settings():
    reports = (
        f'[sweeps.{name}]\nkind = "report"\nrun_as = "shop:viewer"\n{DAILY}\n'
        f'post_to = "{CHANNELS[number % len(CHANNELS)]}"\n'
        f'query = "SELECT name, {number} AS number FROM suppliers"\n'
        for number, name in enumerate(NAMES)
    )
    return check(QUERY, name=CHECK, propose="shop.message_supplier", more=DAILY) + "".join(reports)


async def _click_until(chat, cards, done):
    """Return the p99 of the acknowledgements. Clicks leave on time, answered or not."""
    clicks = []
    while cards and not await done(len(clicks)):
        clicks.append(asyncio.create_task(timed(chat.click("bea", cards.pop(), "Approve"))))
        await asyncio.sleep(1 / A_SECOND)
    return p99(await asyncio.gather(*clicks))


async def _measure(folder):
    async with deployment(folder, tables=_settings(), lease=30, channels=CHANNELS) as site:
        chat, store = site.chat, site.bot.store
        items = [{"sku": f"BULK{n}", "key": f"bulk{n}", "name": f"Item {n}"} for n in range(ROWS)]
        await site.shop.database.write(
            lambda tx: tx.connection.execute(tables.items.insert(), items)
        )
        process = await site.serve()
        cards = await cards_to_click(site, CARDS, process)

        async def enough(clicks):
            return clicks == 100

        idle = await _click_until(chat, cards, enough)
        await site.quiet()
        await process.kill()

        missed = (site.bot.gate.clock() - timedelta(days=3)).isoformat()
        await store.write(
            lambda tx: [key_values.put(tx, last_run_key(name), missed) for name in (CHECK, *NAMES)]
        )
        await chat.connect((await site.serve()).url)
        started, waits = time.perf_counter(), {}

        async def all_have_run(clicks):
            if clicks % 5:
                return False  # Reading every channel is slow, and would delay the clicks.
            posted = sum(len(chat.channel(name)) for name in CHANNELS)
            checked = await store.read(lambda tx: key_values.get(tx, last_check_key(CHECK)))
            for what, reached in ("first", posted), ("last", posted == REPORTS), ("check", checked):
                if reached:
                    waits.setdefault(what, time.perf_counter() - started)
            return len(waits) == 3

        loaded = await _click_until(chat, cards, all_have_run)
        await site.quiet(300)
        assert await all_have_run(0)
        assert any("50 new proposals from 100,000" in s.text for s in chat.channel("purchasing"))
    return [
        row("Click to acknowledgement, p99, during schedules", loaded, idle, "ms", "under 100 ms"),
        row("A check of 100,000 rows, among 500 reports", waits["check"], None, "s", "report it"),
        row("The first of those reports", waits["first"], waits["check"], "s", "before the check"),
        row("The last of them", waits["last"], None, "s", "report it"),
    ]


def measure(_data):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder)))
