"""Files are read as they come, and what cannot be read is refused with its cause."""

import gzip
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from okayed.adapters.targets.shop.importing import sheets
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from tests.support.importing import open_importer

HEADER = "date,sku,quantity,unit_price\n"
BODY = "2026-03-04,OAT,1200,1.30\n2026-03-04,00417,6,1250.50\n2026-03-25,10002,-2,4\n"
CLEAN = HEADER + BODY
STORED = "date sku quantity unit_price warehouse"
SALES = [
    ("2026-03-04", "00417", 6, 1_250_500_000, ""),
    ("2026-03-04", "OAT", 1200, 1_300_000, ""),
    ("2026-03-25", "10002", -2, 4_000_000, ""),
]
SEMICOLONS = CLEAN.replace(",", ";")


@pytest.fixture
async def importer(tmp_path):
    async with open_importer(tmp_path) as opened:
        yield opened


def dated(fourth, twenty_fifth):
    return SEMICOLONS.replace("2026-03-04", fourth).replace("2026-03-25", twenty_fifth)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


CELLS = [
    [],
    [None, "March sales"],
    [None, "Date", "SKU", "Qty", "Price"],
    [None, date(2026, 3, 4), "oat", 1200, 1.1 + 0.2],
    [None, datetime.fromisoformat("2026-03-04 23:59"), 417, "6", "1.250,50"],
    [None, 46106.5, 10002, -2, 4],
    [None, "Total", None, 1204],
]
SAME = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "workbook": workbook(Notes=[["Exported on Monday"]], March=CELLS),
    "mark and windows lines": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": HEADER + BODY.replace("\n", ",\n"),
    "usual headers": "Invoice Date,STOCKCODE,Qty.,Unit Price (£)\n" + BODY,
    "title and blanks": "Sales, March\n\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "units row": HEADER + ",,pcs,GBP\n" + BODY,
    "totals and a note": CLEAN + "Total,,1204,\nPrinted by the till\n",
    "unlabelled totals": CLEAN + ",,1204,\n",
    "repeated header": CLEAN.replace("2026-03-25", HEADER + "2026-03-25"),
    "decimal commas": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "thousands commas": SEMICOLONS.replace("1200", "1,200").replace("1250", "1,250"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\u202f200").replace("1250", "1'250"),
    "currency signs": CLEAN.replace("1.30", "£1.30").replace(".50", ".50 GBP"),
    "brackets": CLEAN.replace("-2,4", "(2),(£4.00)"),
    "a line with no code": CLEAN + "2026-03-25,,1,2.50\n",
    "trailing minus": CLEAN.replace("-2,", "2-,"),
    "typographic minus": CLEAN.replace("-2,", "−2.0,"),
    "codes from a spreadsheet": CLEAN.replace("00417", "417").replace("10002", "10002.0"),
    "day first": dated("04/03/2026", "25/03/2026"),
    "month first": dated("3/4/2026 1:05 PM", "3/25/2026 13:05"),
    "short years": dated("04.03.26", "25.03.26"),
    "month names": dated("Wed, March 4th, 2026", "25. März 2026"),
    "compact and serial": dated("20260304", "46106"),
    "offsets": dated("2026-03-03T22:00:00-05:00", "2026-03-26 08:00 +0900"),
}


@pytest.mark.parametrize("name", SAME)
async def test_an_ordinary_variation_reads_like_the_clean_file(importer, name):
    await importer.load("sales", SAME[name])
    assert await importer.select("sales", STORED) == SALES


REFUSED = {
    "empty": ("", "is empty"),
    "only blanks": ("\n\n", "is empty"),
    "only a header": (HEADER, "a header and no lines"),
    "cut short": (CLEAN[:-6], "line 4: it has 2 cells"),
    "cut in a quote": (CLEAN + '2026-03-26,"OA', "line 5: unexpected end of data"),
    "unquoted comma": (CLEAN.replace("1200", "1,200"), "line 2: it has 5 cells"),
    "gzip cut short": (SAME["gzip"][:-12], "gzip is damaged"),
    "workbook cut short": (SAME["workbook"][:-200], "can't be read as a workbook"),
    "pdf": (b"%PDF-1.7\n", "it is a PDF"),
    "picture": (b"\x89PNG\r\n\x1a\n", "not UTF-8 text"),
    "gzip bomb": (gzip.compress(CLEAN.encode() + b"\n" * 20_000_000), "500 times its size"),
    "endless line": ("x," * sheets.LINE_BYTES, "a line is over 1 MB"),
    "no such day": (CLEAN.replace("03-25", "02-30"), "line 4: date '2026-02-30' is not a date"),
    "both orders": (dated("13/03/2026", "03/25/2026"), "line 4: date '03/25/2026' is not written"),
    "both marks": (SEMICOLONS.replace("1250.5", "1250,5"), "in the way of '1.30'"),
    "fraction": (CLEAN.replace("1200", "1.5"), "line 2: OAT is counted in whole pieces"),
    "boxes": (CLEAN.replace("1200", "3 boxes"), "is not a number of pieces"),
    "too many": (CLEAN.replace("1200", "1e12"), "past the limit"),
    "dollars": (CLEAN.replace("1.30", "$1.30"), "line 2: unit_price '$1.30' is not in GBP"),
    "euro header": (CLEAN.replace("unit_price", "Price EUR"), "'Price EUR' is not in GBP"),
    "euro column": ("date,sku,qty,currency\n2026-03-04,OAT,1,EUR\n", "'EUR' is not in GBP"),
    "formula error": (CLEAN.replace("1.30", "#REF!"), "a spreadsheet's error"),
    "rounded code": (CLEAN.replace("10002", "5.01235E+12"), "a spreadsheet has rounded"),
    "no date": (CLEAN.replace("2026-03-25", ""), "line 4: date '' needs a value"),
    "twins": ("date,sku,Qty (ordered),Qty (sent)\n2026-03-04,OAT,2,1\n", "--column quantity="),
    "bad workbook cell": (workbook(A=[*CELLS[:4], [None, "soon", 1, 1]]), "row 5: Date 'soon'"),
    "no code or date": (CLEAN.replace("2026-03-04,00417", ","), "line 3: it has no sku"),
    "column twice": ("date,sku,qty,Qty\n2026-03-04,OAT,1,2\n", "two columns are headed"),
    "after a long cell": ('date,sku,qty,note\n2026-03-04,OAT,1,"a\nb"\nsoon,OAT,1,\n', "line 4:"),
    "items": ("sku,name,on_hand\nOAT,Oat milk,3\n", "looks like a file of items"),
    "purchases": ("date,supplier,sku,qty,cost\n2026-03-04,A,OAT,1,2\n", "those of purchases"),
}


@pytest.mark.parametrize("name", REFUSED)
async def test_a_bad_file_is_refused_with_its_cause(importer, name):
    content, cause = REFUSED[name]
    assert cause in await importer.refusal("sales", content)


SETTLED = {
    "dates": (dated("04/03/2026", "04/03/2026"), "--date-order dmy", {"date_order": "dmy"}),
    "year first": (dated("26/03/04", "26/03/25"), "--date-order ymd", {"date_order": "ymd"}),
    "numbers": ("date;sku;qty\n2026-03-04;OAT;1.200\n", "--decimal comma", {"decimal": "comma"}),
    "encoding": (CLEAN.encode("utf-16"), "--encoding utf-16", {"encoding": "utf-16"}),
    "sheets": (workbook(A=CELLS, B=CELLS), "--sheet: A and B", {"sheet": "b"}),
    "header": (CLEAN.replace("sku", "Ref"), "--column sku=HEADER", {"columns": {"sku": "ref"}}),
}


@pytest.mark.parametrize("name", SETTLED)
async def test_a_doubtful_file_names_the_option_that_settles_it(importer, name):
    content, option, choices = SETTLED[name]
    assert option in await importer.refusal("sales", content)

    with pytest.raises(ChoiceNeeded) as asked:
        await importer.load("sales", content)
    assert {asked.value.option} == choices.keys()
    assert asked.value.choices

    await importer.load("sales", content, **choices)
    assert ("2026-03-04", "OAT", 1200) in [
        row[:3] for row in await importer.select("sales", STORED)
    ]


async def test_the_last_line_of_a_long_file_settles_its_first(importer):
    lines = "04/03/2026;OAT;1;1,250\n" * 2_000 + "25/03/2026;OAT;1;0,5\n"
    await importer.load("sales", "date;sku;qty;price\n" + lines)
    assert (await importer.select("sales", STORED))[0] == ("2026-03-04", "OAT", 1, 1_250_000, "")


async def test_grouped_counts_beside_bare_ones_need_no_option(importer):
    await importer.load("items", 'sku,name,on_hand\nOAT,Oat milk,"2,500"\n10002,Globe,14\n')
    assert ("OAT", "", 2500, 2) in await importer.rows("stock")


async def test_a_sales_export_is_not_taken_for_stock_levels(importer):
    export = "StockCode,Description,Quantity,InvoiceDate\nOAT,Oat milk,6,2026-03-04\n"
    assert "those of sales" in await importer.refusal("items", export)


async def test_a_workbook_that_unpacks_past_the_limit_is_not_opened(importer):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = sheets.WORKBOOK_BYTES + 1
    assert "unpacks to over 512 MB" in await importer.refusal("sales", content.getvalue())
