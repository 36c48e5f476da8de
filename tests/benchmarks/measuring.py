"""What the benchmarks share: rows of results, fresh processes, and orders to decide."""

import asyncio
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from okayed.adapters.targets.shop import tables
from okayed.bot.domain.messages import ProposalCard
from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.proposals import Grounds, Intent, Origin
from okayed.bot.gate import intake
from okayed.store import outbox
from tests.support.shop import DAIRY

SHOP = 'timezone = "Europe/London"\n[targets.shop]\nkind = "shop"\ncurrency = "GBP"\n'
CHANNELS = [f"team-{number}" for number in range(20)]
RATIONALE = "Three fast movers have under five days of cover; lead time is seven days."


def row(what, ours, baseline, unit, target):
    figures = {"ours": round(ours, 2), "baseline": baseline and round(baseline, 2)}
    return {"what": what, **figures, "unit": unit, "target": target}


def p99(seconds):
    """In milliseconds."""
    return 1000 * sorted(seconds)[len(seconds) * 99 // 100]


def megabytes(field, process="self"):
    """VmHWM is the peak, which unlike getrusage's starts again in each process."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


async def add_goods(shop, count):
    """Three items for each order, since one order for an item dates any other card for it."""
    skus = [f"G{number}-{line}" for number in range(count) for line in range(3)]
    items = [{"sku": sku, "key": sku.lower(), "name": f"Gift {sku}"} for sku in skus]
    terms = {"supplier": DAIRY, "unit_cost": 2_500_000, "pack_size": 12, "min_order": 0}

    def add(tx):
        tx.connection.execute(tables.items.insert(), items)
        tx.connection.execute(tables.prices.insert(), [{"sku": sku, **terms} for sku in skus])

    await shop.database.write(add)


async def propose(gate, number, place, chat_id="slack:T:BUYER"):
    """As a typed order does: check it, then store it with its card."""
    items = [{"sku": f"G{number}-{line}", "quantity": 12 * (line + 1)} for line in range(3)]
    intent = Intent(
        "shop", "purchase_order", {"supplier": DAIRY, "items": items}, Grounds(rationale=RATIONALE)
    )
    origin = Origin("agent", "Restock the gifts", Actor(Account("shop", "buyer"), chat_id))
    proposal = await intake.prepare(gate, intent, origin)

    def file(tx):
        outbox.put(tx, place, ProposalCard(proposal.id), gate.clock())
        return intake.file(gate, tx, proposal)

    return await gate.change(file)


async def propose_many(gate, numbers, place, chat_id):
    for start in range(0, len(numbers), 200):
        await asyncio.gather(
            *(propose(gate, n, place, chat_id) for n in numbers[start : start + 200])
        )
