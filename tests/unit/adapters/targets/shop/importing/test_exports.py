"""Other systems' exports give the right stock, costs and sales as they come."""

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.importing.layouts import LAYOUTS
from okayed.adapters.targets.shop.views import VIEWS
from tests.support.importing import open_importer

ITEMS = "sku,name,on_hand\nA,Mug,0\nB,Bowl,0\nS,Shirt - Blue / M,0\n"
MILLION = 1_000_000


@pytest.fixture
async def importer(tmp_path):
    async with open_importer(tmp_path, items=ITEMS) as opened:
        yield opened


async def stock(importer):
    rows = await importer.select("stock", "sku warehouse on_hand")
    return {(sku, place): on_hand for sku, place, on_hand in rows if on_hand}


async def sold(importer):
    return await importer.select("sales", "sku quantity")


def skipped(report):
    return {reason.name.lower(): lines for reason, lines in report.skipped.items()}


STOCK = {
    "WooCommerce products": (
        "ID,Type,SKU,Name,In stock?,Stock\n1,simple,A,Mug,1,250\n2,simple,B,Bowl,1,'-4\n"
        "3,variation,S,Shirt,1,parent\n",
        {("A", ""): 250, ("B", ""): -4},
    ),
    "Shopify inventory": (
        "Handle,Title,Option1 Value,SKU,Location,Committed (not editable),"
        "Available (not editable),On hand (current),On hand (new)\n"
        "mug,Mug,Default Title,A,Leeds,2,8,10,\nmug,Mug,Default Title,A,York,0,10,10,\n"
        "bowl,Bowl,Default Title,B,York,not stocked,not stocked,not stocked,\n",
        {("A", "Leeds"): 10, ("A", "York"): 10},
    ),
    "Shopify inventory, with a column for each location": (
        "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Leeds,York\n"
        "mug,Mug,Title,Default Title,A,6912,GB,3,not stocked\nbowl,Bowl,Title,,B,,,1,2\n",
        {("A", "Leeds"): 3, ("B", "Leeds"): 1, ("B", "York"): 2},
    ),
    "Shopify products": (
        "Handle,Title,Vendor,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Qty,Image\n"
        "shirt,Shirt,Acme,Blue,L,L,4,1.png\nshirt,,,,,,,2.png\nshirt,,,,,,,3.png\n"
        "shirt,,,Blue,M,,6,\nmug,Mug,Acme,Default Title,,A,5,\n",
        {("L", ""): 4, ("S", ""): 6, ("A", ""): 5},
    ),
    "Shopify products, whose sizes share a code": (
        "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Qty\n"
        "boot,Boot,40,BT,1\nboot,,41,BT,1\n",
        {("Boot - 40", ""): 1, ("Boot - 41", ""): 1},
    ),
    "Square item library": (
        "\nToken,Item Name,Variation Name,SKU,Description,Price,Current Quantity Leeds,"
        "New Quantity Leeds,Current Quantity York\nT1,Mug,Regular,A,Tall,9.00,3,,4\n"
        "T2,Bowl,Regular,,,variable,,,7\n",
        {("A", "Leeds"): 3, ("A", "York"): 4, ("B", "York"): 7},
    ),
    "Lightspeed R-Series items": (
        "System ID,Custom SKU,Item,Qty.,Price,Default Cost\n2101,A,Mug,5,9,4\n2102,,Jug,2,9,4\n"
        "2103,,Wrap,'-,1,0\n",
        {("A", ""): 5, ("2102", ""): 2},
    ),
    "Lightspeed X-Series products": (
        "id,handle,sku,name,supply_price,retail_price,track_inventory,inventory_Main_Outlet,"
        "reorder_point_Main_Outlet,inventory_JFK\nx1,mug,A,Mug,4,9,1,12,3,5\n",
        {("A", "Main Outlet"): 12, ("A", "JFK"): 5},
    ),
    "a Location column": (
        "Title,SKU,Location,Committed,On hand\nMug,A,Leeds shop,0,10\nMug,A,York shop,0,10\n",
        {("A", "Leeds shop"): 10, ("A", "York shop"): 10},
    ),
    "a yes or no column": ("SKU,Name,In stock?,Qty\nA,Mug,1,250\n", {("A", ""): 250}),
    "a blank rival": ("SKU,Name,Stock,Qty\nA,Mug,250,\n", {("A", ""): 250}),
    "no codes": ("Product,Stock\nmug,3\nJug,2\nTotal,5\n", {("A", ""): 3, ("Jug", ""): 2}),
}


@pytest.mark.parametrize("name", STOCK)
async def test_an_export_gives_each_items_stock_in_each_place(importer, name):
    content, expected = STOCK[name]
    report = await importer.load("items", content)
    assert await stock(importer) == expected
    assert report.layout == next((x.name for x in LAYOUTS if name.split(",")[0] == x.name), None)


async def test_rows_without_a_code_or_a_stock_are_skipped_and_counted(importer):
    content = "Title,SKU,On hand\nMug,A,10\nGift wrap,,4\nBowl,B,not stocked\nJug,J,7\n,K,1\n"
    report = await importer.load("items", content)
    assert await stock(importer) == {("A", ""): 10, ("J", ""): 7}
    assert skipped(report) == {"no_code": 1, "no_stock": 1, "no_name": 1}


async def test_a_location_that_is_only_a_shelf_can_be_left_unread(importer):
    content = "sku,name,on_hand,Location\nA,Mug,3,Aisle 4\n"
    await importer.load("items", content, columns={"warehouse": "-"})
    assert await stock(importer) == {("A", ""): 3}


COSTS = {
    "Lightspeed R-Series": "Custom SKU,Item,Qty.,Price,Default Cost,Vendor\nM-1,A,5,9,4,Acme\n",
    "Lightspeed X-Series": "handle,sku,name,supply_price,retail_price,supplier_name\n"
    "mug,A,Mug,4,9,Acme\nbowl,B,Bowl,0,9,Acme\nshirt,S,Shirt,3,9,\n",
    "Shopify": "Handle,Title,Vendor,Variant SKU,Variant Price,Cost per item\n"
    "mug,Mug,Acme,B,9.00,\nmug,,,A,9.00,4.00\n",
    "Square": "Item Name,Variation Name,SKU,Price,Default Unit Cost,Default Vendor Name\n"
    "Mug,Regular,,9.00,4.00,Acme\n",
    "cost beside price": "SKU,Vendor,Price,Cost\nA,Acme,9,4\n",
    "a supplier's list": "Supplier,Description,Price,RRP\nAcme,Mug,4,9\n",
}


@pytest.mark.parametrize("name", COSTS)
async def test_an_export_gives_the_cost_and_not_the_selling_price(importer, name):
    await importer.load("prices", COSTS[name])
    assert await importer.select("prices", "sku supplier unit_cost") == [("A", "Acme", 4 * MILLION)]


DOUBTS = {
    "two costs": ("prices", "SKU,Vendor,Cost,Last cost\nA,Acme,4,5\n", ("Cost", "Last cost")),
    "a trade price": ("prices", "SKU,Vendor,Price,Trade\nA,Acme,9,4\n", ("Price", "Trade")),
    "own catalogue": ("prices", "SKU,Vendor,Stock,Price\nA,Acme,3,9\n", ("Price",)),
    "own sales": (
        "purchases",
        "Date,SKU,Qty,Unit price,Vendor,Customer\n2026-12-01,A,1,9,Acme,Ann\n",
        ("Unit price",),
    ),
    "two stocks": ("items", "SKU,Name,Stock,Qty\nA,Mug,3,12\n", ("Stock", "Qty")),
    "a recount": (
        "items",
        "Handle,Title,Option1 Value,SKU,On hand (current),On hand (new)\nmug,Mug,,A,3,4\n",
        ("On hand (current)", "On hand (new)"),
    ),
}


@pytest.mark.parametrize("name", DOUBTS)
async def test_a_doubtful_cost_or_stock_is_asked_about(importer, name):
    kind, content, choices = DOUBTS[name]
    with pytest.raises(ChoiceNeeded) as asked:
        await importer.load(kind, content)
    question = asked.value
    assert (question.option, question.choices) == ("columns", choices)

    report = await importer.load(kind, content, columns={question.field: choices[-1]})
    assert report.columns[question.field] == choices[-1]


async def test_an_export_without_costs_does_not_offer_its_prices_instead(importer):
    content = "Item Name,Variation Name,SKU,Price,Default Vendor Name\nMug,Regular,A,9,Acme\n"
    assert "need a column for unit_cost" in await importer.refusal("prices", content)


SHOPIFY = (
    "Name,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem price,"
    "Lineitem sku,Cancelled at,Billing Name,Shipping Country,Vendor\n"
    "#1,paid,2026-12-01 10:00:00 +0000,2,Mug,5.00,A,,Ann Lee,FR,Acme\n"
    "#1,,,1,Shirt – Blue  / M,20.00,,,,,Acme\n"
    "#2,paid,2026-12-01 11:00:00 +0000,40,Mug,5.00,A,2026-12-01 11:05:00 +0000,Bo,GB,Acme\n"
    "#2,,2026-12-01 11:00:00 +0000,30,Bowl,5.00,B,,,,Acme\n"
    "#3,refunded,2026-12-01 12:00:00 +0000,7,Mug,5.00,A,,Cy,GB,Acme\n"
    "#3,,2026-12-01 12:00:00 +0000,8,Bowl,5.00,B,,,,Acme\n"
)
SALES = {
    "Shopify orders": (SHOPIFY, [("A", 2, 5), ("S", 1, 20)]),
    "WooCommerce orders": (
        "Order Number,Order Status,Order Date,SKU,Item Name,Quantity (- Refund),Item Cost\n"
        "7,Completed,2026-12-01 10:00,A,Mug,2,5\n8,Failed,2026-12-01 11:00,A,Mug,9,5\n",
        [("A", 2, 5)],
    ),
    "Square item sales": (
        "Date,Item,Qty,Price Point Name,SKU,Gross Sales,Net Sales,Event Type\n"
        "2026-12-01,Mug,3.0,Regular,,£18.00,£15.00,Payment\n"
        "2026-12-01,Bowl,-1.0,Regular,B,-£4.00,-£4.00,Refund\n"
        "2026-12-01,Custom Amount,1.0,,,£2.00,£2.00,Payment\n",
        [("A", 3, 5), ("B", -1, 4)],
    ),
    "Etsy order items": (
        "Sale Date,Item Name,Quantity,Price,Listing ID,SKU\n12/01/26,Mug,2,5.00,991,\n",
        [("A", 2, 5)],
    ),
    "Amazon orders": (
        "amazon-order-id\tpurchase-date\torder-status\tsku\tquantity\titem-price\n"
        "1-1\t2026-12-01T09:15:00+00:00\tShipped\tA\t2\t10.00\n"
        "1-2\t2026-12-01T09:20:00+00:00\tCancelled\tA\t0\t\n",
        [("A", 2, 5)],
    ),
    "a status": (
        "date,sku,qty,price,Status\n2026-12-01,A,2,5,Paid\n2026-12-01,A,9,5,VOID\n"
        "2026-12-01,A,8,5,Refunded\n2026-12-01,B,-1,4,Refunded\n",
        [("A", 2, 5), ("B", -1, 4)],
    ),
    "a return without its sign": (
        "date,sku,qty,price,Type\n2026-12-01,A,2,5,Sale\n2026-12-01,B,1,4,Return\n",
        [("A", 2, 5), ("B", -1, 4)],
    ),
    "a flag": (
        "date,sku,qty,price,Cancelled\n2026-12-01,A,2,5,No\n2026-12-01,A,9,5,Yes\n",
        [("A", 2, 5)],
    ),
    "a part refund": (
        "date,sku,qty,price,Refunded qty\n2026-12-01,A,3,5,1\n2026-12-01,B,1,4,1\n",
        [("A", 2, 5)],
    ),
    "a full-width code": ("date,sku,qty,price\n2026-12-01,Ａ,2,5\n", [("A", 2, 5)]),
    "a product's type": ("date,sku,qty,price,Type\n2026-12-01,A,2,5,Draft\n", [("A", 2, 5)]),
    "no codes": ("Date,Product,Qty,Price\n2026-12-01,MUG,2,5\n", [("A", 2, 5)]),
}


@pytest.mark.parametrize("name", SALES)
async def test_an_export_gives_what_was_really_sold(importer, name):
    content, expected = SALES[name]
    report = await importer.load("sales", content)
    rows = await importer.select("sales", "date sku quantity unit_price")
    assert rows == [("2026-12-01", sku, n, price * MILLION) for sku, n, price in expected]
    assert report.layout == (name if name[0].isupper() else None)


async def test_an_orders_status_reaches_its_lines_however_long_it_is(importer):
    report = await importer.load("sales", SHOPIFY + "#3,,,1,Bowl,5.00,B,,,,Acme\n" * 600)
    assert skipped(report) == {"cancelled": 2, "refunded": 602}


async def test_a_name_does_not_stand_in_for_an_unknown_code_or_find_one_of_two_items(importer):
    await importer.load("items", "sku,name,on_hand\nB2,Bowl,1\n")
    lines = "2026-12-01,A,Mug,1\n" * 2 + "2026-12-01,A2,Mug,5\n2026-12-01,,Bowl,6\n"
    report = await importer.load("sales", "date,sku,name,qty\n" + lines)
    assert await sold(importer) == [("A", 1), ("A", 1)]
    assert report.commonest_unknown() == ["A2", "Bowl"]


async def test_an_export_of_sales_is_not_taken_for_purchases(importer):
    assert "Import it as sales" in await importer.refusal("purchases", SHOPIFY)


async def test_a_sales_order_customer_and_country_are_kept_and_shown(importer):
    await importer.load("sales", SHOPIFY)
    await importer.load("sales", "date,sku,qty,Customer ID\n2026-12-02,B,1,17\n2026-12-02,B,2,\n")
    sales = next(view for view in VIEWS if view.name == "sales").rows.c
    query = sa.select(sales.sku, sales.order, sales.customer, sales.country)
    rows = await importer.shop.database.scan(lambda tx: tx.connection.execute(query).all())
    assert set(rows) == {
        ("A", "#1", "Ann Lee", "FR"),
        ("S", "#1", "Ann Lee", "FR"),
        ("B", None, "17", None),
        ("B", None, None, None),
    }


async def test_a_sale_cancelled_since_the_last_export_is_taken_out(importer):
    export = "date,sku,qty,status\n2026-12-01,A,2,paid\n2026-12-01,B,9,{0}\n2026-12-02,B,5,{0}\n"
    await importer.load("sales", export.format("paid"))
    await importer.load("sales", export.format("cancelled"))
    assert await sold(importer) == [("A", 2)]
    assert await importer.select("daily_sales", "sku quantity") == [("A", 2)]


async def test_a_cancelled_line_does_not_let_a_part_of_a_day_replace_it(importer):
    await importer.load("sales", "date,sku,qty,status\n2026-12-01,A,2,\n2026-12-01,B,9,\n")
    part = "date,sku,qty,status\n2026-12-01,B,9,cancelled\n"
    assert "would shrink" in await importer.refusal("sales", part)


async def test_a_count_of_returns_is_not_taken_for_a_yes(importer):
    content = "date,sku,qty,Returned\n2026-12-01,A,3,1\n2026-12-01,B,5,2\n"
    report = await importer.load("sales", content)
    assert await sold(importer) == [("A", 3), ("B", 5)]
    assert "--column 'refunded_quantity=Returned' --allow-shrink" in report.notes[0]

    columns = {"refunded_quantity": "Returned"}
    await importer.load("sales", content, columns=columns, allow_shrink=True)
    assert await sold(importer) == [("A", 2), ("B", 3)]


async def test_a_part_refund_that_names_no_line_is_mentioned(importer):
    report = await importer.load("sales", SHOPIFY.replace(",refunded", ",partially_refunded"))
    assert ("B", 8) in await sold(importer)
    assert "Partly refunded orders count in full" in report.notes[0]
