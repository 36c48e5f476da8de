"""Decide many proposals, three clicks each, while everything that can fail does.

Servers are killed at random, PostgreSQL crashes, the shop's replies are lost, and Slack answers
429 and 500. Afterwards nothing may be lost, doubled or stuck.
"""

import asyncio
import json
import random
import tempfile
import time
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path

import aiohttp
import click

from okayed.bot.flows.admin.audit_export import every_proposal
from okayed.bot.gate.verify import verify
from okayed.store import case_queries
from tests.benchmarks.clicks import cards_to_click
from tests.benchmarks.cluster import postgres
from tests.benchmarks.measuring import CHANNELS
from tests.support.processes import deployment, faulty
from tests.support.shop import list_orders
from tests.support.slack_surface import NotAcknowledged
from tests.support.waiting import eventually

SERVE = faulty("lose-replies", 0.02)


class Soak:
    def __init__(self, site, restart_database, seed):
        self.site, self.restart_database, self.random = site, restart_database, random.Random(seed)
        self.servers, self.clicked, self.faults = [], 0, Counter()

    async def click(self, who, card):
        """Someone whose click shows an error presses again."""
        while True:
            with suppress(NotAcknowledged, aiohttp.ClientError):
                return await self.site.chat.click(who, card, "Approve")
            self.faults["clicks not acknowledged"] += 1
            await asyncio.sleep(0.3)

    async def decide(self, cards):
        queue = iter(cards)

        async def team():
            for card in queue:
                await asyncio.gather(*(self.click(who, card) for who in ("bea", "bob", "mia")))
                self.clicked += 1

        await asyncio.gather(*(team() for _ in range(4)))

    async def break_things(self, proposals, kills):
        chat = self.site.chat
        for number in range(kills):
            await eventually(lambda n=number: self.clicked >= n * proposals / kills, seconds=600)
            await asyncio.sleep(self.random.random() * 0.05)
            chat.fail(3, status=self.random.choice([429, 500]))
            victim = self.random.randrange(len(self.servers))
            await self.servers[victim].kill()
            self.faults["kills"] += 1
            if self.restart_database and number == kills // 2:
                await asyncio.to_thread(self.restart_database)
                self.faults["database crashes"] += 1
            self.servers[victim] = await self.site.serve(SERVE)
            await chat.connect(*(server.url for server in self.servers))

    async def run(self, proposals, kills, servers):
        site = self.site
        self.servers = [await site.serve(SERVE) for _ in range(servers)]
        cards = await cards_to_click(site, proposals, self.servers[0], CHANNELS)
        await site.chat.connect(*(server.url for server in self.servers))
        started = time.perf_counter()
        await asyncio.gather(self.decide(cards), self.break_things(proposals, kills))
        await site.quiet(1800)
        with suppress(TimeoutError):
            await eventually(
                lambda: site.bot.store.read(lambda tx: not case_queries.in_hand_by_state(tx)),
                seconds=120,
            )
        await site.quiet(600)
        return {
            "seconds": round(time.perf_counter() - started),
            **self.faults,
            **await self.count(cards),
        }

    async def count(self, cards):
        site = self.site
        ordered = Counter(order["lines"][0]["sku"] for order in await list_orders(site.shop))
        states = Counter([summary.state async for summary in every_proposal(site.bot)])
        logs = "".join(log.read_text("utf-8") for log in site.site.folder.glob("*.log"))
        return {
            "proposals": len(cards),
            "replies lost": logs.count("the reply was lost"),
            "lost": len(cards) - len(ordered),
            "doubled": ordered.total() - len(ordered),
            "stuck": states.total() - states["applied"],
            "untrue cards": sum(
                "PO-" not in card.text for name in CHANNELS for card in site.chat.channel(name)
            ),
            "audit problems": len((await verify(site.bot.gate)).problems),
        }


@click.command(help=__doc__)
@click.argument("store", type=click.Choice(["sqlite", "postgres"]))
@click.option("--proposals", default=10_000)
@click.option("--kills", default=100)
@click.option("--seed", default=1)
def main(store, proposals, kills, seed):
    async def soak(folder, url, restart):
        async with deployment(folder, url, lease=3, channels=CHANNELS) as site:
            return await Soak(site, restart, seed).run(proposals, kills, 3 if url else 1)

    server = postgres() if store == "postgres" else nullcontext((None, None))
    with tempfile.TemporaryDirectory() as folder, server as (url, restart):
        result = asyncio.run(soak(Path(folder), url, restart))
    click.echo(json.dumps(result, indent=2))
    wrong = ("lost", "doubled", "stuck", "untrue cards", "audit problems")
    raise SystemExit(any(result[name] for name in wrong))


if __name__ == "__main__":
    main()
