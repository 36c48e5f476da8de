"""Files with fractions, units and price breaks."""

from datetime import date

import pytest

from okayed.adapters.targets.shop.opening import as_target
from okayed.bot.domain.plans import Plan
from tests.support.importing import open_importer

ITEMS = "sku,name,on_hand,unit\nA,Cheddar,12.6,Kilos\nB,Bowl,40,each\n007,Olives,3,kg\n"
KILO_SALES = "date,sku,quantity\n2026-12-01,B,2\n2026-12-01,A,1.250\n2026-12-02,A,2.500\n"
BREAKS = "supplier,sku,unit_cost,pack_size,min_order\nAcme,B,2.00,1,1\nAcme,B,1.50,1,100\n"


@pytest.fixture
async def deli(tmp_path):
    async with open_importer(tmp_path, items=ITEMS) as importer:
        yield importer


@pytest.fixture
async def either(tmp_path, database_url):
    async with open_importer(tmp_path, database_url, items=ITEMS) as importer:
        yield importer


async def read(importer, table, **plan):
    reader = as_target(importer.shop).target.reader("viewer")
    return list((await reader.read(Plan.model_validate({"table": table, **plan}))).rows)


async def test_a_tills_weights_are_asked_about_and_never_taken_for_thousands(either):
    refusal = await either.refusal("sales", KILO_SALES)
    assert "could be 1.250 (--decimal point) or 1250 (--decimal comma)" in refusal

    await either.load("sales", KILO_SALES, decimal="point")

    sold = await read(either, "sales", columns=["sku", "quantity"])
    assert repr(sold) == "[('A', 1.25), ('A', 2.5), ('B', 2)]"


async def test_fractions_add_up_exactly_in_reads_and_in_the_forecasts_history(either):
    lines = ["0.1", "0.2", "0.7", "-0.4"]
    sales = "date,sku,quantity,price\n" + "".join(f"2026-12-01,A,{n},9.99\n" for n in lines)
    await either.load("sales", sales + "2026-11-29,A,-0.001,9.99\n2026-11-30,B,99999999,1\n")

    sums = [{"function": "sum", "column": name} for name in ("quantity", "amount")]
    day = [{"column": "date", "op": "=", "value": "2026-12-01"}]
    assert await read(either, "sales", aggregates=sums, filters=day) == [(0.6, "5.994")]
    buying = as_target(either.shop).target.buying("viewer")
    history = (await buying.position(date(2026, 12, 1), 365)).sales
    days = sorted(zip(history.days_ago.tolist(), history.quantity.tolist(), strict=True))
    assert days == [(0, 0.6), (1, 99_999_999), (2, -0.001)]


@pytest.mark.parametrize(
    "file",
    [
        "sku,name,on_hand\nC,Ham,2.5 kg\n",
        "sku,name,Stock (kg)\nC,Ham,2.5\n",
        "sku;name;on_hand;UOM\nC;Ham;2,5;KG\n",
    ],
)
async def test_a_stock_file_gives_an_item_its_unit(deli, file):
    report = await deli.load("items", file)

    assert ("C", 2.5, "kg") in await read(deli, "items", columns=["sku", "on_hand", "unit"])
    assert "Set the unit of 1 item to kg: C." in report.notes


@pytest.mark.parametrize("figure", ["1500 g,", "1500,g", "1.5,"])
async def test_an_item_keeps_its_unit_and_a_file_is_converted_to_it(deli, figure):
    await deli.load("items", f"sku,name,on_hand,unit\nA,Cheddar,{figure}\n")

    assert ("A", 1.5, "kg") in await read(deli, "items", columns=["sku", "on_hand", "unit"])


async def test_a_line_total_is_shared_over_the_converted_quantity(deli):
    await deli.load("sales", "date,sku,quantity,unit,line_total\n2026-12-01,7,250,g,3.00\n")

    sold = await read(deli, "sales", columns=["sku", "quantity", "unit_price"])
    assert sold == [("007", 0.25, "12.00")]


@pytest.mark.parametrize(
    ("kind", "file", "said"),
    [
        ("items", "sku,name,on_hand\nC,Mug,1.5\n", "give its unit, such as kg"),
        ("sales", "date,sku,quantity\n2026-12-01,B,0.5\n", "B is counted in whole pieces"),
        ("sales", "date,sku,quantity\n2026-12-01,B,2 kg\n", "so 2 kg can't be stored"),
        ("sales", "date,sku,quantity\n2026-12-01,A,2 l\n", "measured in kg, not in l"),
        ("sales", "date,sku,quantity,unit\n2026-12-01,A,2,box\n", "not in 'box'"),
        ("sales", 'date,sku,qty\n2026-12-01,A,"1,250"\n2026-12-01,B,2\n', "--decimal point"),
        ("sales", "date,sku,qty,price\n2026-12-01,A,250 g,12\n", "prices for one kg"),
        ("prices", "supplier,sku,cost,unit\nAcme,A,0.01,g\n", "prices for one kg"),
        ("prices", "supplier,sku,cost,pack\nAcme,B,1,2.5\n", "counted in whole pieces"),
        ("prices", "supplier,sku,cost\nAcme,A,€9.50\n", "is not in GBP"),
        ("prices", BREAKS.replace(",100", ",1"), "give different terms"),
    ],
)
async def test_what_an_item_cannot_have_is_refused_with_its_line(deli, kind, file, said):
    refusal = await deli.refusal(kind, file)

    assert said in refusal
    assert "line 2" in refusal


async def test_a_price_list_replaces_the_breaks_only_if_it_has_minimums(either):
    async def prices():
        return await read(either, "prices", columns=["min_order", "unit_cost", "lead_time_days"])

    await either.load("prices", "supplier,sku,cost,lead time\nAcme,B,2.50,4\n")
    await either.load("prices", BREAKS)
    assert await prices() == [(1, "2.00", 4), (100, "1.50", 4)]

    report = await either.load("prices", "supplier,sku,cost\nAcme,B,2.10\n")
    assert await prices() == [(1, "2.10", 4), (100, "1.50", 4)]
    assert "It has no min_order, so it left 1 price break." in report.notes

    await either.load("prices", "supplier,sku,cost,moq\nAcme,B,1.90,10\n")
    assert await prices() == [(10, "1.90", 4)]
