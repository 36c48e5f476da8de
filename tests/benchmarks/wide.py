"""Every chat command and record-keeping command, on a usual business and on ten times that."""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Intent
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.propose import propose as propose_intent
from okayed.bot.gate.decide import approve
from okayed.bot.main.tuning import settle_collector
from okayed.store import case_queries, inbox
from tests.benchmarks.measuring import add_goods, in_fresh_process, propose, row
from tests.support.shop import DAIRY
from tests.support.world import open_world

ORDERS, LINES, REPEATS = 1_000, 200, 5
SAID = (
    *("help", "whoami", "new", "stats", "pending", "why PO-0001", "orders", "orders PO-0001"),
    *("stock oat milk", "low stock", "order 48 oat milk", "submit PO-0001", "undo PO-0001"),
    *("away until friday buyer2", f"message {DAIRY}: Hello", "sweep"),
)
RUN = (
    *("proposals", "proposals --json", "why PO-0001", "stats", "shop orders --json", "doctor"),
    *("audit export --format json", "audit export --format csv", "audit export --events"),
    "audit verify",
)


async def _settled(world, action):
    """Milliseconds until all that an action causes has been sent."""
    workers, started = world.server.workers, time.perf_counter()
    await action
    await workers.reception.handling.drain(120)
    await workers.sender.start_ready_lanes()
    await workers.sender.lanes.drain(120)
    return 1000 * (time.perf_counter() - started)


async def _past_orders(world, count):
    """Approved drafts, all still open. Their cards are for a platform that is not running."""
    gate, buyer = world.bot.gate, Person("absent:T:BUYER", "Bea", (Account("shop", "buyer"),))

    async def cycle(number):
        case = await propose(gate, number, Place("absent:T:C"), buyer.chat_id)
        await approve(gate, buyer, case.ref)

    await add_goods(world.shop, count)
    for start in range(0, count, 100):
        await asyncio.gather(*map(cycle, range(start, start + 100)))
    sent = "UPDATE outbox SET due_at = NULL"
    await gate.store.write(lambda tx: tx.connection.exec_driver_sql(sent).rowcount)


async def _long_order(world, lines):
    """One order's whole life. Each step is proposed, shown, and approved."""
    bot, chat, times = world.bot, world.chat, {}
    person = Person(chat.chat_id("mia"), "Mia", (Account("shop", "manager"),))
    items = [{"sku": f"G{n // 3}-{n % 3}", "quantity": 12} for n in range(lines)]
    now, place = bot.gate.clock(), Place(chat.channel_id("purchasing"))
    await bot.store.write(lambda tx: inbox.add(tx, "long", "", now=now, until=now + bot.gate.lease))
    intent = Intent("shop", "purchase_order", {"supplier": DAIRY, "items": items})

    async def step(what, action):
        times[f"{what}: card"] = await _settled(world, action)
        card = world.latest()
        times[f"{what}: Details"] = await _settled(world, chat.click("mia", card, "Details"))
        times[f"{what}: Approve"] = await _settled(world, chat.click("mia", card, "Approve"))
        newest = await bot.store.read(
            lambda tx: case_queries.page(tx, after=case_queries.newest(tx) - 1)
        )
        return newest[0][1].status.document.number

    def say(text):
        return chat.say("mia", text, channel="purchasing")

    order = await step("order", propose_intent(Interaction(bot, "long", person, place), intent))
    await step("submit", say(f"submit {order}"))
    receipt = await step("receive", say(f"receive {order}"))
    await step("post", say(f"post {receipt}"))
    await step("invoice", say(f"invoice {order} INV-1"))
    await step("undo", say(f"undo {order}"))
    return times


async def _run(folder, command):
    started = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("okayed"), *command.split()),
        cwd=folder,
        env={"PATH": os.environ["PATH"]},
        stdout=asyncio.subprocess.DEVNULL,
    )
    assert await process.wait() == 0, command
    return 1000 * (time.perf_counter() - started)


async def _times(folder, surface, scale):
    top = "messages_per_minute = 1000"
    async with open_world(folder, surface, top=top, model=False, audited=False) as world:
        settle_collector()
        await _past_orders(world, ORDERS * scale)
        times = {}
        for text in SAID:
            each = [await _settled(world, world.chat.say("bea", text)) for _ in range(REPEATS)]
            times[f"“{text}”"] = median(each)
        long = await _long_order(world, LINES * scale)
        times |= {f"A long {what}": taken for what, taken in long.items()}
        if surface == "slack-http":
            times |= {f"okayed {command}": await _run(folder, command) for command in RUN}
        return times


def _measured(surface, scale):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_times(Path(folder), surface, scale))


def measure(_data):
    rows, target = [], "at most 10 times the usual size's"
    for surface in ("slack-http", "teams", "demo"):
        usual, large = (in_fresh_process(_measured, surface, scale) for scale in (1, 10))
        rows += [
            row(f"{name} ({surface})", large[name], usual[name], "ms", target) for name in usual
        ]
    return rows
