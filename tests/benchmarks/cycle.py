"""Propose, approve, write and audit through the real gate and shop, beside the best peer."""

import asyncio
import itertools
import json
import subprocess
import tempfile
import time
from pathlib import Path

from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.places import Place
from okayed.bot.gate.decide import approve
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.bot.main.tuning import settle_collector
from tests.benchmarks.measuring import SHOP, add_goods, in_fresh_process, propose, row
from tests.support.shop import count_receipts, fill_shop

CYCLES, WARM_UP, RUNS = 1500, 50, 3
PEERS = ("langgraph-asyncio", "langgraph-asyncio-exit", "langgraph-threads-exit", "dbos-poll-1ms")
BUYER = Person("slack:T:BUYER", "Bea", (Account("shop", "buyer"),))


async def rate(folder, clients):
    (folder / "okayed.toml").write_text(SHOP)
    site = Site.load(folder / "okayed.toml", {})
    async with open_shop(target_context(site, "shop")) as shop, open_bot(site) as bot:
        await fill_shop(shop)
        await add_goods(shop, WARM_UP + CYCLES)

        async def client(numbers):
            for number in numbers:
                case = await propose(bot.gate, number, Place("slack:T:C"))
                await approve(bot.gate, BUYER, case.ref)

        settle_collector()  # As `okayed serve` does.
        await client(range(WARM_UP))
        numbers = itertools.islice(itertools.count(WARM_UP), CYCLES)
        started = time.perf_counter()
        await asyncio.gather(*(client(numbers) for _ in range(clients)))
        seconds = time.perf_counter() - started
        assert await count_receipts(shop) == WARM_UP + CYCLES
    return CYCLES / seconds


def _ours(clients):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(rate(Path(folder), clients))


def _peers(data):
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "peers.json")
        script = data / "tools" / "peer_baseline.py"
        command = ["uv", "run", "--script", script, "--json", results, "--only", *PEERS]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return json.loads(results.read_text())


def measure(data):
    """Each side's best of three, taken in turns."""
    peers, ours = [], {1: [], 32: []}
    for _ in range(RUNS):
        peers += _peers(data)
        for clients, rates in ours.items():
            rates.append(in_fresh_process(_ours, clients))
    rows = []
    for clients, target in ((1, "2 times the best peer"), (32, "5 times the best peer")):
        best = max(
            (p for p in peers if p["concurrency"] == clients), key=lambda p: p["cycles_per_s"]
        )
        what = f"Propose to audit, {clients} at once, beside {best['contender']}"
        rows.append(row(what, max(ours[clients]), best["cycles_per_s"], "a second", target))
    return rows
