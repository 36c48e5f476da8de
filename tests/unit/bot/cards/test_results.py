"""A read as a table, a chart and a workbook, and the emphasis in the prose beside it."""

import io
from datetime import date, datetime

import openpyxl
import pytest

from okayed.bot.cards.emphasis import prose
from okayed.bot.cards.paging import pages
from okayed.bot.cards.results import chart_of, table_parts
from okayed.bot.cards.workbook import file_name, workbook
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.results import TitledResult


def one_column(name, kind, unit, cells):
    return Evidence("Read", (), (name,), tuple((cell,) for cell in cells), False, (kind,), (unit,))


@pytest.mark.parametrize(
    ("name", "kind", "unit", "cells", "shown"),
    [
        ("sum_total", "decimal", "GBP", ["1234.5", "-2"], ["Total value", "£1,234.50", "-£2.00"]),
        ("cost", "decimal", "GBP", ["0.0042", "999.995"], ["Cost", "£0.0042", "£1,000.00"]),
        ("cost", "decimal", "JPY", ["1234.5"], ["Cost", "¥1,235"]),
        ("margin", "decimal", "%", ["23.456", "0.0012"], ["Margin", "23.5%", "0.0012%"]),
        ("cover", "decimal", "days", ["3", "2.5", None], ["Cover (days)", "3.0", "2.5", ""]),
        ("sold", "integer", "", [12345, 7], ["Sold", "12,345", "7"]),
        ("customer_id", "integer", "", [12345], ["Customer id", "12345"]),
        ("y", "integer", "", [2026], ["Y", "2026"]),
        ("items.sku", "text", "GBP", ["00123"], ["SKU", "00123"]),
        ("date", "date", "", ["2026-11-30", "2026-11"], ["Date", "30 Nov 2026", "2026-11"]),
        ("odd", "decimal", "", ["NaN", "1e40", "n/a"], ["Odd", "NaN", "1e40", "n/a"]),
    ],
)
def test_a_column_is_written_by_its_kind_and_unit(name, kind, unit, cells, shown):
    [grid] = table_parts(one_column(name, kind, unit, cells))

    assert [row[0] for row in (grid.columns, *grid.rows)] == shown


def test_a_table_says_what_it_leaves_out():
    read = Evidence("Read", (), tuple("abcdefghij"), ((1,) * 10,) * 40, truncated=True)

    _, note = table_parts(read)

    assert (
        note.text == "This shows the first 15 of more than 40 rows and the first 8 of 10 columns."
    )


@pytest.mark.parametrize(
    ("labels", "horizontal", "bars"),
    [(["May", "June"], False, 2), (["Hanging heart holder"], True, 1), (["x"] * 90, True, 20)],
)
def test_bars_are_grouped_and_labelled_and_run_across_when_crowded(labels, horizontal, bars):
    read = Evidence("Read", (), ("name", "a", "b"), tuple((label, 1, 2) for label in labels))

    chart = chart_of(TitledResult("Sales", read), labels="name", values=["a", "b"], style="bars")

    assert chart.horizontal is horizontal
    assert [(s.style, s.texts) for s in chart.series] == [("bars", (n,) * bars) for n in "12"]
    assert chart.title == ("Sales" if bars == len(labels) else "Sales (the first 20 of 90 rows)")


def test_a_workbook_keeps_text_as_text_and_has_a_sheet_for_each_result():
    texts = ["00123", "=1+1", "@SUM(A1)", "1e5", "https://a.example", "2026-11-30", "<r>&</r>"]
    results = [
        TitledResult("Codes: a/b?", one_column("=sku", "text", "", texts)),
        TitledResult("codes a b", one_column("owed", "decimal", "GBP", ["12.50", "9" * 18])),
        TitledResult("About", one_column("due", "date", "", ["2026-11-30", "1850-01-01"])),
    ]

    book = openpyxl.load_workbook(io.BytesIO(workbook(results)))

    assert book.sheetnames == ["Codes a b", "codes a b 2", "About 2", "About"]
    codes, owed, due, _ = (sheet["A"] for sheet in book)
    assert [(c.value, c.data_type) for c in codes] == [(text, "s") for text in ["=sku", *texts]]
    assert not any(cell.hyperlink for cell in codes)
    assert [cell.value for cell in owed] == ["Owed", 12.5, "9" * 18]
    assert owed[1].number_format == '"£"#,##0.00'
    assert [cell.value for cell in due] == [
        "Due",
        datetime.fromisoformat("2026-11-30"),
        "1850-01-01",
    ]


def test_a_files_name_holds_nothing_that_a_system_refuses():
    assert file_name('../Sales: "Q1" <@U1>', date(2027, 1, 4)) == "Sales Q1 U1 2027-01-04.xlsx"


@pytest.mark.parametrize(
    ("written", "runs"),
    [
        ("**Tea** is *low*.", [("Tea", "bold"), (" is ", ""), ("low", "italic"), (".", "")]),
        ("**a** or **b**", [("a", "bold"), (" or ", ""), ("b", "bold")]),
        ("## Stock\n* `A_*b*`", [("Stock", "bold"), ("\n• A_*b*", "")]),
        ("2*3*4 * 5, unit_cost_now, **open", None),
        ("[pay](https://a.example) <!channel>", None),
    ],
)
def test_only_emphasis_is_read_from_prose(written, runs):
    assert prose(written).runs() == (runs or [(written, "")])


def test_emphasis_survives_being_cut_into_pages():
    [page] = pages([prose("x" * 2_497 + " **bold** end")])

    assert [run for part in page for run in part.runs() if run[1]] == [
        ("bo", "bold"),
        ("ld", "bold"),
    ]
