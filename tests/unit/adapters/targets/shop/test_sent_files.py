"""Importing a file through the shop's ports: what is pinned, and what an undo puts back."""

import asyncio
import io
from contextlib import asynccontextmanager
from dataclasses import fields
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa
import xlsxwriter
from sqlalchemy.util import await_only

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.kinds import KINDS
from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.buying.model.operations.importing import FileImport
from okayed.bot.domain.fields import fields_of
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.write import Receipt, Stale
from tests.support.importing import IMPORTED, Importer
from tests.support.shop import (
    DAIRY,
    ShopHarness,
    fill_shop,
    on_hand,
    select,
    set_price,
    shop_context,
)
from tests.support.world import Clock

FILES = {
    "items": "sku,name,on_hand,reserved,warehouse\nOAT,Oat drink,4,1,Leeds\nJAM,Jam,3,2,York\n",
    "prices": "supplier,sku,unit_cost,min_order\nHill Farm,JAM,2,1\n"
    f"{DAIRY},OAT,1.25,1\n{DAIRY},OAT,1.10,100\n",
    "suppliers": f"name,email,payment_days\n{DAIRY},ann@example.com,30\nDale Mill,,\n",
    "purchases": f"date,supplier,sku,quantity,unit_cost\n2026-12-07,{DAIRY},OAT,500,1.2\n",
    "sales": "date,sku,quantity,unit_price\n2027-01-06,OAT,1,2.1\n2027-01-07,JAM,2,3\n",
}


sqlite_only = pytest.mark.parametrize("database_url", ["sqlite:///shop.db"])


@pytest.fixture
async def harness(tmp_path, database_url):
    clock = Clock(datetime(2027, 1, 6, 10, tzinfo=UTC))
    context = shop_context(tmp_path, url=database_url, clock=clock)
    async with open_shop(context) as shop:
        await fill_shop(shop)
        yield ShopHarness(shop)


@asynccontextmanager
async def write_lock_held(shop):
    """Keep a write open, as a long import does."""
    loop, taken, done = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

    def hold(tx):
        loop.call_soon_threadsafe(taken.set)
        if shop.database.dialect == "sqlite":  # There it runs on a thread.
            asyncio.run_coroutine_threadsafe(done.wait(), loop).result()
        else:
            await_only(done.wait())

    writing = asyncio.create_task(shop.database.write_alone(hold))
    await taken.wait()
    try:
        yield
    finally:
        done.set()
        await writing


async def everything(harness):
    importer = Importer(harness.shop, None)
    return {name: await importer.rows(name) for name in (*IMPORTED, "sales_layouts")}


async def send(harness, content, **options):
    return await harness.make("import_file", harness.file(content, **options))


async def why_not_undone(harness, number):
    refusal = await harness.preview("undo_import", {"number": number})
    assert isinstance(refusal, Refusal), refusal
    return refusal.reason


def test_the_form_has_every_option_and_kind_of_the_command_line():
    form = {field.name: field for field in fields_of(FileImport)}

    assert form.keys() == {"kind", *(option.name for option in fields(Choices))}
    assert set(form["kind"].schema["enum"]) == set(KINDS)


async def test_each_kind_is_recognised_and_undone_to_the_last_row(harness):
    history = []
    for kind, content in FILES.items():
        if kind == "sales":
            harness.shop.clock.advance(days=1)
        before = await everything(harness)
        history.append((await send(harness, content, allow_shrink=True), before))
        assert (await everything(harness))[kind] != before[kind]
    assert await on_hand(harness.shop, "JAM") == 1
    assert "items that are now in use: JAM" in await why_not_undone(harness, "IM-0001")

    for number, before in reversed(history):
        await harness.make("undo_import", {"number": number})
        assert await everything(harness) == before


async def test_a_preview_needs_no_write_lock_so_it_cannot_hold_up_approvals(harness):
    prices = harness.file(FILES["prices"])

    async with write_lock_held(harness.shop):
        preview = await harness.preview("import_file", prices, "clerk")

    assert preview.title == "Import export.csv: 2 lines of prices"


@sqlite_only
async def test_only_the_values_that_a_file_replaces_are_pinned_and_guard_its_undo(harness):
    prices = harness.file(f"supplier,sku,unit_cost\n{DAIRY},OAT,1.40\n")
    approved = await harness.approved_change("import_file", prices)
    await set_price(harness.shop, "OAT", "1.35")

    stale = await harness.writer.commit(approved)
    assert isinstance(stale, Stale)
    assert stale.changes[0] == f"Oat milk (OAT) from {DAIRY} was £1.30, now £1.35"

    await set_price(harness.shop, "OAT", "1.30")
    await set_price(harness.shop, "BUTTER", "9")
    assert isinstance(await harness.writer.commit(approved), Receipt)
    await set_price(harness.shop, "OAT", "1.50")
    assert f"changed since, for OAT {DAIRY}" in await why_not_undone(harness, "IM-0001")


@sqlite_only
async def test_an_undo_is_flagged_if_a_later_file_may_have_repeated_what_it_removes(harness):
    tuesday = "date,sku,quantity\n2026-06-02,OAT,4\n"
    first = await send(harness, tuesday)
    second = await send(harness, f"{tuesday}2026-06-03,OAT,5\n")

    [flag] = (await harness.preview("undo_import", {"number": first})).flags

    assert second in flag
    assert not (await harness.preview("undo_import", {"number": second})).flags


@sqlite_only
async def test_a_count_is_of_the_day_it_was_sent_and_its_undo_keeps_later_deliveries(harness):
    shop, count = harness.shop, harness.file("sku,name,on_hand\nOAT,Oat milk,10\nTEA,Tea,7\n")
    approved = await harness.approved_change("import_file", count)
    await harness.received(await harness.submitted(100, "TEA", "Valley Wholesale"), sku="TEA")
    assert "seems to leave out deliveries" in (await harness.writer.commit(approved)).reason
    shop.clock.advance(days=1)
    await harness.received(await harness.submitted(48))

    [flag] = (await harness.preview("import_file", count)).flags
    assert "that day's delivery of TEA?" in flag
    number = await harness.make("import_file", count)
    assert await on_hand(shop, "OAT") == 10 + 48

    recount = await harness.make("stock_count", {"sku": "OAT", "quantity": 55})
    assert "changed since, for OAT" in await why_not_undone(harness, number)
    undo = await harness.target.reader("manager").plan_undo(recount, None)
    await harness.make(undo.operation, undo.arguments)
    await harness.make("undo_import", {"number": number})
    assert await on_hand(shop, "OAT") == 14 + 48


@sqlite_only
async def test_a_file_is_applied_once_by_any_route_and_each_sheet_counts_apart(harness, tmp_path):
    await Importer(harness.shop, tmp_path).load("items", FILES["items"])
    refusal = await harness.preview("import_file", harness.file(FILES["items"]))
    assert "already imported as IM-0001" in refusal.reason
    assert "on the command line" in await why_not_undone(harness, "IM-0001")

    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for name, sku in (("Dry", "TEA"), ("Cold", "BUTTER")):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["sku", "name", "on_hand"])
            sheet.write_row(1, 0, [sku, sku.title(), 1])
    workbook = harness.file(content.getvalue(), "count.xlsx")
    assert (await harness.preview("import_file", workbook)).choices == ("Dry", "Cold")
    twice = [
        await harness.approved_change("import_file", workbook | {"sheet": "Dry"}) for _ in "ab"
    ]
    first, second = [await harness.writer.commit(change) for change in twice]
    assert isinstance(first, Receipt)
    assert "already imported as IM-0002" in second.reason
    await harness.make("import_file", workbook | {"sheet": "Cold"})


@sqlite_only
async def test_a_large_file_makes_a_small_card_and_costs_stay_hidden_from_a_clerk(harness):
    rows = "".join(f"Maker {n},OAT,1.{n % 100:02}\n" for n in range(3_000))
    prices = harness.file(f"supplier,sku,unit_cost\n{DAIRY},OAT,1.30\n{rows}")

    proposal = (await harness.approved_change("import_file", prices)).proposal
    assert "3,000 new prices; 3,000 new suppliers" in proposal.preview.title
    assert proposal.preview.lines[-1].text == "And 5,950 more changes, not listed here."
    assert len(proposal.json) < 20_000

    blind = await harness.preview("import_file", prices, "clerk")
    assert (blind.title, blind.lines, blind.facts) == (
        "Import export.csv: 3,001 lines of prices",
        (),
        (),
    )
    assert blind.unpriced
    assert await select(harness.shop, sa.select(tables.imports)) == []
