"""What people do in chat, with a million past proposals and with a thousand."""

import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from okayed.bot.domain.places import Place
from okayed.bot.flows.commands.pending import show_home
from tests.benchmarks.measuring import add_goods, propose, row
from tests.support.world import open_world

REPEATS = 30
_NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < :last) "
_PAST = {
    # The body stands in for one of real length, which would only make the file larger.
    "proposals": ("seq, quantities, body", "i, '{}', '{}'", ""),
    "cases": (
        "seq, id, document, operation, source, model, party, amount, currency, state, verdict, "
        "conversation, created_at, asked_at, expires_at, step, decided_at, undone, status",
        "i, printf('0%022x', i), 'OLD-' || i, operation, source, model, party, amount, currency, "
        "state, verdict, conversation, created_at, asked_at, expires_at, step, decided_at, undone, "
        "status",
        ", cases WHERE cases.seq = 1",
    ),
    "audit_events": (
        "seq, at, kind, proposal, actor, data, hash",
        "i, '', '', '', '', '{}', ''",
        "",
    ),
    "outbox": (
        "seq, key, revision, lease_until, attempts, created_at, lane, thread, place, kind, reader, "
        "views, handle, content",
        "i, printf('0%023x', i), 1, 0, 0, created_at, lane, i, place, kind, reader, views, i, "
        "content",
        ", outbox WHERE outbox.seq = 1",
    ),
    "shown": ("proposal, message", "printf('0%022x', i), printf('0%023x', i)", ""),
}


def _age(folder, proposals):
    with closing(sqlite3.connect(folder / "okayed.db")) as store, store:
        for table, (columns, values, rest) in _PAST.items():
            insert = f"{_NUMBERS} INSERT INTO {table} ({columns}) SELECT {values} FROM n{rest}"
            store.execute(insert, {"last": 999 + proposals})
        store.execute("UPDATE audit_head SET seq = ?", [999 + proposals])


async def _times(folder, proposals):
    async with open_world(folder, top="messages_per_minute = 1000", audited=False) as world:
        chat = world.chat
        await world.carry_out("bea", "order 48 oat milk")
        await world.stop()
        _age(folder, proposals)
        await world.start()
        workers = world.server.workers
        await add_goods(world.shop, REPEATS + 10)
        for number in range(REPEATS + 10):
            await propose(
                world.bot.gate, number, Place(chat.channel_id("purchasing")), chat.chat_id("bea")
            )
        await world.idle()
        cards = iter(chat.channel("purchasing")[1:])
        actions = {
            "A click": lambda: chat.click("bea", next(cards), "Approve"),
            "pending": lambda: chat.say("bob", "pending"),
            "Home": lambda: show_home(world.bot, chat.chat_id("bob")),
            "why": lambda: chat.say("bob", "why PO-0001"),
            "stats": lambda: chat.say("bob", "stats"),
        }

        async def timed(action):
            started = time.perf_counter()
            await action()
            await workers.reception.handling.drain(30)
            await workers.sender.start_ready_lanes()
            await workers.sender.lanes.drain(30)
            return 1000 * (time.perf_counter() - started)

        return {
            what: median([await timed(action) for _ in range(REPEATS)])
            for what, action in actions.items()
        }


def measure(_data):
    def times(proposals):
        with tempfile.TemporaryDirectory() as folder:
            return asyncio.run(_times(Path(folder), proposals))

    few, many = times(1_000), times(1_000_000)
    return [
        row(
            f"{what}, after 1,000,000 proposals",
            many[what],
            few[what],
            "ms",
            "within 2 times 1,000",
        )
        for what in few
    ]
