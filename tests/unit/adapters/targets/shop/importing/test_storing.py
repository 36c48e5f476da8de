"""What an import adds, replaces, skips and leaves alone, on both databases."""

from datetime import date

import pytest

from tests.support.importing import open_importer

SALES = "date,sku,quantity,unit_price\n"
PURCHASES = "date,supplier,sku,quantity,unit_cost\n"
MONDAY, TUESDAY = date(2026, 3, 2), date(2026, 3, 3)


@pytest.fixture
async def importer(tmp_path, database_url):
    async with open_importer(tmp_path, database_url) as opened:
        yield opened


def sold(day, *quantities, sku="OAT"):
    return "".join(f"{day},{sku},{quantity},1.30\n" for quantity in quantities)


async def daily(importer):
    rows = await importer.rows("daily_sales")
    return {(sku, date.fromordinal(day)): quantity for sku, day, quantity in rows}


async def test_only_demand_and_returns_count_and_the_rest_is_explained(importer):
    lines = ["oat,900,1.30", "OAT,-900,1.30", "OAT,6,1.30", "OAT,2,"]
    lines += ["POST,1,5", "OAT,-40,0", "OAT,30,0", "OAT,1,-1.30", "OAT,0,1.30"]
    export = SALES + "".join(f"{MONDAY},{line}\n" for line in lines)

    summary = (await importer.load("sales", export)).summary()

    assert await daily(importer) == {("OAT", MONDAY): 8}
    assert (summary["imported"], summary["skipped"]) == (4, 5)
    assert {reason["reason"]: reason["examples"] for reason in summary["reasons"]} == {
        "unknown_item": ["POST"],
        "stock_adjustment": [],
        "free": [],
        "negative_price": [],
        "no_quantity": [],
    }


async def test_skipping_does_not_swallow_most_of_a_file(importer):
    strangers = SALES + sold(MONDAY, 1) + sold(MONDAY, 1, 1, sku="TYRE")
    free = SALES + sold(MONDAY, 1) + f"{MONDAY},OAT,5,0\n" * 2
    assert "2 of its 3 lines name no item" in await importer.refusal("sales", strangers)
    assert "--free-lines keep" in await importer.refusal("sales", free)

    await importer.load("sales", strangers, skip_unknown=True)
    assert await daily(importer) == {("OAT", MONDAY): 1}
    await importer.load("sales", free, free_lines="keep")
    assert await daily(importer) == {("OAT", MONDAY): 11}


async def test_identical_lines_are_real_and_a_repeated_import_doubles_nothing(importer):
    await importer.load("sales", SALES + sold(MONDAY, 6, 6))
    report = await importer.load("sales", SALES + sold(MONDAY, 6, 6))

    assert report.replaced == len(await importer.rows("sales")) == 2
    assert await daily(importer) == {("OAT", MONDAY): 12}


async def test_an_overlapping_export_replaces_its_days_and_no_others(importer):
    sunday = date(2026, 3, 1)
    await importer.load("sales", SALES + sold(sunday, 4) + sold(MONDAY, 6))
    mixed = sold(TUESDAY, *[1] * 3_300) + sold(MONDAY, 6, 1) + sold(TUESDAY, *[1] * 3_333)

    await importer.load("sales", SALES + mixed)

    assert await daily(importer) == {
        ("OAT", sunday): 4,
        ("OAT", MONDAY): 7,
        ("OAT", TUESDAY): 6_633,
    }


@pytest.mark.parametrize(
    ("smaller", "loss", "left"),
    [
        (sold(MONDAY, 20), "shrink from 2 lines to 1", {("OAT", MONDAY): 20}),
        (sold(MONDAY, 6, 1), "shrink from 12 pieces to 7", {("OAT", MONDAY): 7}),
        (sold(MONDAY, 9, 9, sku="10002"), "lose 1 of its 1 item", {("10002", MONDAY): 18}),
    ],
    ids=["lines", "pieces", "items"],
)
async def test_a_day_shrinks_only_when_allowed(importer, smaller, loss, left):
    await importer.load("sales", SALES + sold(MONDAY, 6, 6))

    message = await importer.refusal("sales", SALES + smaller)
    assert f"2026-03-02 would {loss}" in message
    assert "--allow-shrink" in message

    await importer.load("sales", SALES + smaller, allow_shrink=True)
    assert await daily(importer) == left


async def test_each_warehouse_may_have_its_own_file(importer):
    await importer.load("sales", SALES + sold(MONDAY, 6, 6), warehouse="Leeds")
    await importer.load("sales", SALES + sold(MONDAY, 1), warehouse="York")
    await importer.load("sales", f"date,sku,quantity,warehouse\n{MONDAY},OAT,2,YORK\n")
    assert await daily(importer) == {("OAT", MONDAY): 14}

    await importer.load("sales", SALES + sold(MONDAY, 6, 6, 3))
    assert await daily(importer) == {("OAT", MONDAY): 15}


async def test_a_bad_last_line_undoes_the_thousand_before_it(importer):
    export = SALES + sold(MONDAY, *[1] * 1000, "many")
    assert "line 1002: quantity 'many'" in await importer.refusal("sales", export)


async def test_each_supplier_may_have_its_own_purchases_file(importer):
    dairy = PURCHASES + f"{MONDAY},Dairy,OAT,48,1.30\n" * 2
    await importer.load("purchases", dairy)
    await importer.load("purchases", PURCHASES + f"{MONDAY},Mill,OAT,5,1\n{MONDAY},Mill,OAT,5,\n")
    await importer.load("purchases", dairy.replace("Dairy", "DAIRY"))

    assert await importer.rows("purchases") == [
        *[("2026-03-02", "Dairy", "OAT", 48, 1_300_000)] * 2,
        ("2026-03-02", "Mill", "OAT", 5, 1_000_000),
    ]
    shorter = PURCHASES + f"{MONDAY},Dairy,OAT,48,1.30\n"
    assert "--allow-shrink" in await importer.refusal("purchases", shorter)


async def test_items_update_what_they_name_and_stock_is_never_counted_twice(importer):
    others = [("00417", "", 1200, 0), ("10002", "", 3, 0)]
    await importer.load("items", "sku,name,on_hand\noat,Oat drink,9\nOAT,Oat drink,9\n")
    assert ("OAT", "oat", "Oat drink", "") in await importer.rows("items")
    assert await importer.rows("stock") == [*others, ("OAT", "", 9, 2)]

    await importer.load("items", "sku,name,on_hand\nOAT,Oat drink,8\n", warehouse="Leeds")
    await importer.load("items", "sku,name,on_hand\nOAT,Oat drink,7\n")
    assert await importer.rows("stock") == [*others, ("OAT", "Leeds", 7, 2)]

    await importer.load("items", "sku,name,on_hand,warehouse\nOAT,Oat drink,1,York\n")
    assert "--warehouse" in await importer.refusal("items", "sku,name,on_hand\nOAT,Oat drink,7\n")


async def test_a_blank_term_is_unknown_and_an_absent_column_keeps_what_is_stored(importer):
    full = "supplier,sku,unit_cost,pack_size,min_order,lead_time_days\n"
    await importer.load("prices", full + "Dairy,OAT,1.30,12,24,7\nDairy,10002,,,,\n")
    await importer.load("prices", "Vendor,SKU,Cost\ndairy,OAT,0.125\nDairy,00417,2\n")

    assert await importer.rows("prices") == [
        ("00417", "Dairy", 2_000_000, 1, 1, None),
        ("10002", "Dairy", None, None, 1, None),
        ("OAT", "Dairy", 125_000, 12, 24, 7),
    ]


async def test_lines_that_disagree_are_both_named(importer):
    prices = "supplier,sku,unit_cost\nDairy,OAT,1.30\nMill,OAT,1\nDAIRY,oat,1.40\n"
    items = "sku,name,on_hand\nTEA,Tea,1\ntea,Tea,2\n"
    assert "line 2 and line 4 give different terms" in await importer.refusal("prices", prices)
    assert "line 2 and line 3 give different stock" in await importer.refusal("items", items)
