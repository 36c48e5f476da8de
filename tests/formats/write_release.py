"""Write one release's sample data, by using its bot and then dumping it in the middle of work.

Run it with that release's code: `python -m tests.formats.write_release VERSION`.
"""

import asyncio
import json
import os
import sys
import tempfile
import uuid
from pathlib import Path

import asyncpg

from tests.formats import dumps
from tests.formats.internals import ScheduledRun
from tests.support import shop
from tests.support.cli import CommandLine
from tests.support.invoices import Paper
from tests.support.outside import agent_for
from tests.support.waiting import eventually
from tests.support.world import open_world

SETTINGS = """
[sweeps.morning]
kind = "question"
question = "Is any tea needed?"
run_as = "shop:viewer"
post_to = "purchasing"

[[rules]]
operation = "shop.purchase_order"
above = "700"
approvals = 2

[[rules]]
operation = "shop.purchase_order"
above = "700"
approvers = ["shop:manager"]

[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "5000"
daily_amount = "9000"
expires = 2027-06-30
min_decisions = 0
"""


async def later(world, **amount):
    world.clock.advance(**amount)
    await world.idle()


async def send_invoice(world, **changes):
    lines = [("VW-1", "Strong white flour", 40, "0.80")]
    paper = Paper(**{"supplier": shop.WHOLESALE, "lines": lines, **changes})
    await world.say("ada", "", files=[("bill.pdf", paper.pdf())])
    return world.latest()


def propose_tea(world, quantity):
    items = [{"sku": "TEA", "quantity": quantity}]
    world.model.call(
        "propose_purchase_order", supplier=shop.WHOLESALE, items=items, rationale="For the café."
    )


async def settled_work(world, cards):
    await world.order(what="11 flour")
    for _ in range(16):
        await later(world, hours=12)

    for command in ("order 100 flour", "submit PO-0001", "receive PO-0001 40", "post GR-0001"):
        await world.carry_out("bea", command)
    await world.fill("ada", await send_invoice(world), "Edit", {"SKU of": "flour"})
    await world.press("ada", world.latest(), "Approve")
    await world.carry_out("bea", "close PO-0001")
    await world.carry_out("bea", "order 200 tea")
    await world.carry_out("bea", "undo PO-0002")
    await world.carry_out("bea", "message Northfield Dairy: Can you come on Friday?")

    butter = await world.order(what="10 butter")
    await world.fill("bob", butter, "Reject", {"reason": "Discontinued"})
    cards["replaced"] = await world.order(what="300 tea")
    await shop.set_price(world.shop, "TEA", "0.05", shop.WHOLESALE)
    await world.press("bea", cards["replaced"], "Approve")
    await world.press("bob", world.latest(), "Approve")


async def sweeps(world, cards):
    await shop.set_stock(world.shop, "BEANS", 0)
    # One order to a sweep, since two promoted at once could take their numbers in either order.
    for oat_milk in (500, 14):
        await shop.set_stock(world.shop, "OAT", oat_milk)
        await world.sweep()
    await world.press("bea", world.latest(), "Undo", row=shop.DAIRY)
    await world.press("bea", world.latest(), "Approve")
    await world.sweep()
    cards["digest"] = world.latest()
    propose_tea(world, 400)
    await world.sweep("morning")


async def unanswered_work(world, cards):
    world.writer.lose_requests = 1000
    failed, unknown = [await world.order(what=f"{n} flour") for n in (12, 13)]
    for card in (failed, unknown):
        await world.press("bea", card, "Approve")
    await later(world, minutes=61)
    await world.fill("bob", world.now(failed), "Record", {"find": "It was not done"})
    world.writer.lose_requests = 0
    cards["unknown"] = world.now(unknown)


async def open_work(world, cards):
    world.model.call("query", table="items", columns=["sku"])
    world.model.say("There are five items.")
    await world.say("bea", "How many items are there?", channel=None)
    propose_tea(world, 500)
    cards["agent"] = await world.ask("bea", "Get more tea for the café")
    agent = await agent_for(world, "bea")
    await agent.order(24)
    await world.idle()
    await world.order(what="1000 flour")
    cards["half signed"] = world.latest()
    await world.say("mia", "away until friday buyer2")
    await world.press("bob", cards["half signed"], "Approve")
    await world.press("bea", await world.order("cal", "14 flour", channel="floor"), "Review")
    await world.order(what="17 flour", channel="floor")
    cards["unpriced"] = await world.order("cal", "15 flour", channel="floor")
    cards["invoice"] = await send_invoice(world, number="3412")
    cards["question"] = await send_invoice(world, number="3413", supplier="Valley Farms Ltd")
    return agent.secret


async def work_in_hand(world, cards):
    """Leave a commit, a message, a scheduled run and a whisper unfinished, as a crash would."""
    cards["executing"] = await world.order(what="20 coffee beans")
    commits = world.writer.commits
    world.writer.commits_pass.clear()
    await world.chat.click("bea", cards["executing"], "Approve")
    await eventually(lambda: world.writer.commits > commits)
    await world.chat.say("mia", "pause")
    await eventually(lambda: has_event(world, "paused"))

    holds = [held_answer(world), held_answer(world)]
    await world.chat.say("bob", "Is there enough flour?")
    await world.server.workers.reception.scheduled(ScheduledRun("morning", world.clock()))
    await asyncio.gather(*(hold.arrived.wait() for hold in holds))
    world.chat.double.errors["chat.postEphemeral"] = failures = [503] * 1000
    await world.chat.say("cal", "pause", channel="floor")
    await eventually(lambda: len(failures) < 1000)
    return holds


def held_answer(world):
    hold = world.model.hold()
    world.model.say("There is enough.")
    return hold


async def has_event(world, kind):
    return kind in await world.events()


def messages(world, cards):
    """Slack's messages. Only those that tests press have content, as it was when they were kept."""
    blocks = {card.id: card.raw["blocks"] for card in cards.values()}
    return [
        {key: message[key] for key in ("kind", "channel", "ts", "thread_ts") if key in message}
        | {"blocks": blocks.get(message["ts"], [])}
        for message in world.chat.double.shown
        if message["kind"] == "message"
    ]


async def write(into, folder, url):
    into.mkdir(parents=True)
    async with open_world(folder, tables=SETTINGS, url=url, audited=False) as world:
        cards = {}
        await world.link("eve", "shop:buyer2")
        for part in (settled_work, sweeps, unanswered_work):
            await part(world, cards)
        token = await open_work(world, cards)
        await CommandLine(folder / "okayed.toml", world.site.environ)(
            "shop", "user", "code", "buyer"
        )
        holds = await work_in_hand(world, cards)
        dumps.dump(into, folder, url)
        outside = {
            "now": world.clock().isoformat(),
            "settings": SETTINGS,
            "token": token,
            "cards": {name: card.id for name, card in cards.items()},
            "messages": messages(world, cards),
        }
        (into / "outside.json").write_text(json.dumps(outside, indent=1) + "\n", "utf-8")
        for hold in holds:
            hold.release()


async def main(version):
    server, name = os.environ["OKAYED_TEST_POSTGRES_URL"], f"okayed_test_{uuid.uuid4().hex[:12]}"
    urls = {"sqlite": None, "postgres": f"{server.rpartition('/')[0]}/{name}"}
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        for database, url in urls.items():
            with tempfile.TemporaryDirectory() as folder:
                await write(dumps.RELEASES / version / database, Path(folder), url)
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
