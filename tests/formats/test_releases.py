"""Data that each release really wrote opens, reads as it did, and can be worked on."""

import json
from datetime import datetime

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import TypeAdapter

from tests.formats import dumps, internals
from tests.support import shop
from tests.support.cli import CommandLine
from tests.support.invoices import Paper
from tests.support.model import text
from tests.support.outside import Agent
from tests.support.world import open_world

VERSIONS = sorted(folder.name for folder in dumps.RELEASES.iterdir())
STATES = """
    expired applied applied applied applied superseded applied applied applied applied marked
    rejected superseded applied applied applied applied pending pending failed unknown pending
    pending pending superseded pending pending pending pending executing
"""
# The document, the question, who asked, who approved, and whether it has been undone.
WRITES = [
    ("PO-0001", "order 100 flour", "buyer", ["buyer"], False),
    ("PO-0001", "submit PO-0001", "buyer", ["buyer"], False),
    ("GR-0001", "receive PO-0001 40", "buyer", ["buyer"], False),
    ("GR-0001", "post GR-0001", "buyer", ["buyer"], False),
    ("PI-0001", "bill.pdf", "accountant", ["accountant"], False),
    ("PO-0001", "close PO-0001", "buyer", ["buyer"], False),
    ("PO-0002", "order 200 tea", "buyer", ["buyer"], True),
    ("PO-0002", "undo PO-0002", "buyer", ["buyer"], False),
    ("PO-0003", "order 300 tea", "buyer", ["buyer2"], False),
    ("PO-0004", "low-stock", "viewer", ["manager"], False),
    ("PO-0005", "low-stock", "viewer", ["manager"], True),
    ("PO-0005", "undo PO-0005", "buyer", ["buyer"], False),
]
ORDERS = [
    ("PO-0001", "closed", "80.00", "buyer"),
    ("PO-0002", "cancelled", "8.50", "buyer"),
    ("PO-0003", "draft", "15.00", "buyer2"),
    ("PO-0004", "draft", "603.75", "manager"),
    ("PO-0005", "cancelled", "62.40", "manager"),
]
JSON_COLUMNS = {
    "proposal": "body FROM proposals",
    "status": "status FROM cases",
    "content": "content FROM outbox",
    "place": "place FROM outbox",
    "views": "views FROM outbox",
    "event": "body FROM inbox WHERE body IS NOT NULL",
    "turn": "body FROM turns",
    "waiting_file": "body FROM unfiled",
    "calibration": "value FROM memory WHERE key = 'calibration/shop'",
}


@pytest.fixture(params=VERSIONS)
async def upgraded(request, tmp_path, database_url):
    """Today's bot on a release's data, at the moment of the dump. It must verify at the end."""
    url = None if database_url.startswith("sqlite") else database_url
    source = dumps.RELEASES / request.param / ("postgres" if url else "sqlite")
    outside = json.loads((source / "outside.json").read_text("utf-8"))
    await dumps.load(source, tmp_path, url)
    now = datetime.fromisoformat(outside["now"])
    async with open_world(
        tmp_path, tables=outside["settings"], url=url, now=now, stocked=False
    ) as world:
        world.chat.double.remember(outside["messages"])
        world.model.otherwise = lambda request: [text("There is enough.")]
        shown = {s.id: s for name in ("purchasing", "floor") for s in world.chat.channel(name)}
        world.cards = {name: shown[key] for name, key in outside["cards"].items()}
        world.token = outside["token"]
        world.cli = CommandLine(tmp_path / "okayed.toml", world.site.environ)
        yield world


@pytest.fixture
async def resumed(upgraded):
    """The same, once it has finished the work in hand and an operator has ended the pause."""
    await upgraded.later(minutes=5)
    await resume(upgraded)
    return upgraded


async def resume(world):
    await world.say("mia", "resume")
    await world.later(minutes=5)


async def orders(world):
    found = sorted(await world.orders(), key=lambda order: order["number"])
    return [(o["number"], o["status"], str(o["total"]), o["created_by"]) for o in found]


async def stored(world, selection):
    query = sa.text(f"SELECT {selection}")
    return await world.bot.store.read(lambda tx: tx.connection.scalars(query).all())


async def differences(database, tables):
    """Return how an upgraded database's tables differ from those that the code uses."""
    return await database.read(
        lambda tx: compare_metadata(MigrationContext.configure(tx.connection), tables)
    )


def limited_to(old, new):
    """Return `new` without the fields that `old` lacks, which later releases have added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: limited_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [limited_to(*pair) for pair in zip(old, new, strict=True)]
    return new


async def test_it_reads_as_it_was_written(upgraded):
    world = upgraded

    assert await world.states() == STATES.split()
    assert await orders(world) == ORDERS
    assert await shop.on_hand(world.shop, "FLOUR") == 440
    writes = await world.cli.json("audit", "export", "--format", "json")
    assert [
        (w["document"], w["question"], w["requested_by"], w["approved_by"], bool(w["undone_by"]))
        for w in writes
    ] == WRITES
    assert [w["document"] for w in writes if w["standing_approval"]] == ["PO-0004", "PO-0005"]
    verified = await world.cli.json("audit", "verify", "--json")
    assert (verified["problems"], verified["writes"]) == ([], 12)

    for name, selection in JSON_COLUMNS.items():
        adapter, rows = TypeAdapter(internals.STORE_JSON[name]), await stored(world, selection)
        assert rows, name
        for row in rows:
            again = adapter.dump_json(adapter.validate_json(row))
            assert limited_to(json.loads(row), json.loads(again)) == json.loads(row)

    assert await differences(world.bot.store, internals.store_tables) == []
    assert await differences(world.shop.database, internals.shop_tables) == []


async def test_work_in_hand_is_finished_once_and_the_pause_holds(upgraded):
    world = upgraded

    await world.later(minutes=5)

    assert "There is enough." in world.chat.direct("bob")[-1].text
    assert "There is enough." in world.latest().text
    assert any("Only an operator" in shown.text for shown in world.chat.private("cal"))
    await world.told("bea", world.cards["agent"], "Approve", "paused")
    assert await orders(world) == ORDERS

    await resume(world)

    assert await orders(world) == [*ORDERS, ("PO-0006", "draft", "175.00", "buyer")]
    assert "PO-0006" in world.now(world.cards["executing"]).text


async def test_its_open_cards_still_work(resumed):
    world, cards = resumed, resumed.cards

    await world.told("bea", cards["replaced"], "Approve", "replaced by a newer one")
    await world.press("bea", cards["digest"], "Approve", row=shop.DAIRY)
    await world.fill("bob", cards["agent"], "Edit", {"Breakfast tea": "600"})
    await world.press("bob", world.latest(), "Approve")
    await world.fill("bob", cards["unknown"], "Record", {"find": "It was not done"})
    await world.press("bea", cards["unpriced"], "Review")
    await world.press("ada", cards["invoice"], "Approve")
    await world.fill("ada", cards["question"], "Answer", {"Supplier": shop.WHOLESALE})

    assert (await orders(world))[6:] == [
        ("PO-0007", "draft", "62.40", "buyer"),
        ("PO-0008", "draft", "30.00", "buyer2"),
    ]
    assert "Found not to have happened" in world.now(cards["unknown"]).text
    assert any("£12.00" in shown.text for shown in world.chat.private("bea"))
    assert "PI-0002" in world.now(cards["invoice"]).text
    assert "Book invoice 3413 from Valley Wholesale for £38.40" in world.latest().text


async def test_a_signature_still_counts_and_its_writes_can_be_undone_once(resumed):
    world = resumed

    await world.press("bea", world.cards["half signed"], "Approve")
    await world.carry_out("bea", "undo PO-0003")
    await world.carry_out("ada", "undo PI-0001")
    states = await world.states()
    again = await world.ask("bea", "undo PO-0002")

    assert "Bob (buyer2) for manager and Bea (buyer)" in world.now(world.cards["half signed"]).text
    assert (await orders(world))[2] == ("PO-0003", "cancelled", "15.00", "buyer2")
    assert await shop.select(world.shop, sa.text("SELECT status FROM invoices")) == [("cancelled",)]
    assert "PO-0002 has been cancelled" in again.text
    assert await world.states() == states


async def test_what_it_remembered_still_applies(resumed):
    world = resumed
    lines = [("VW-1", "Strong white flour", 10, "0.80")]
    bill = Paper(supplier=shop.WHOLESALE, number="3414", lines=lines).pdf()

    assert "buyer2" in (await world.ask("eve", "whoami", channel=None)).text
    assert "Suspended by an undo" in (await world.ask("bea", "stats")).text
    assert ("BUTTER", "discontinued") in [(s.sku, s.reason) for s in (await world.sweep()).skipped]
    assert "Bread flour (FLOUR)" in (await world.ask("ada", "", files=[("b.pdf", bill)])).text
    assert "propose_purchase_order" in await Agent(world.server.url, "", world.token).tools()
    await world.say("bea", "And how many suppliers?", channel=None)
    assert "There are five items." in json.dumps(world.model.requests[-1])
