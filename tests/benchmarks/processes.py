"""Approvals a second on PostgreSQL, from click to updated card, with three servers and with one."""

import asyncio
import tempfile
import time
from pathlib import Path

from tests.benchmarks.clicks import cards_to_click
from tests.benchmarks.cluster import postgres
from tests.benchmarks.measuring import CHANNELS, row
from tests.support.processes import deployment
from tests.support.shop import count_receipts

CLICKS, AT_ONCE = 600, 32


async def _rate(folder, url, servers):
    async with deployment(folder, url, lease=30, channels=CHANNELS) as site:
        processes = await asyncio.gather(*(site.serve() for _ in range(servers)))
        cards = iter(await cards_to_click(site, CLICKS, processes[0], CHANNELS))
        await site.chat.connect(*(process.url for process in processes))

        async def clicker():
            for card in cards:
                await site.chat.click("bea", card, "Approve")

        started = time.perf_counter()
        await asyncio.gather(*(clicker() for _ in range(AT_ONCE)))
        await site.quiet(300)
        seconds = time.perf_counter() - started
        assert await count_receipts(site.shop) == CLICKS
    return CLICKS / seconds


def measure(_data):
    def rate(servers):
        with tempfile.TemporaryDirectory() as folder, postgres() as (url, _):
            return asyncio.run(_rate(Path(folder), url, servers))

    return [
        row(
            "Click to updated card on PostgreSQL, three processes",
            rate(3),
            rate(1),
            "a second",
            "report it beside one",
        )
    ]
