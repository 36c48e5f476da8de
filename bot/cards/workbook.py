"""Results as an Excel workbook, in which text stays text and figures are numbers."""

import io
import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any

from babel.numbers import get_currency_symbol

from okayed.bot.cards.result_columns import ShownColumn, columns_of
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.results import TitledResult, Value
from okayed.bot.domain.wording import clipped, counted

_NAME_CHARACTERS = 31
_CELL_CHARACTERS = 32_767
_DIGITS = 15
_FIRST_YEAR = 1901
"""These four are Excel's limits. It miscounts the days of 1900, and has no earlier dates."""
_WIDEST_COLUMN = 60
_ROWS_MEASURED = 200


def workbook(results: Sequence[TitledResult]) -> bytes:
    """Write a sheet for each result, and a last one that says where they came from.

    A large result takes seconds, so call it in a thread.
    """
    import xlsxwriter  # Loaded late, to keep it out of start-up.

    content = io.BytesIO()
    # Each row goes to disk as it is written, which saves most of the memory.
    with (
        TemporaryDirectory() as folder,
        xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        taken = {"about", "history"}  # Excel keeps the name History for itself.
        names = [_sheet_name(result.title, taken) for result in results]
        for name, result in zip(names, results, strict=True):
            _fill(book, book.add_worksheet(name), columns_of(result.read))
        _fill(book, book.add_worksheet("About"), columns_of(_about(names, results)))
    return content.getvalue()


def file_name(title: str, day: date) -> str:
    """Return a name that every system takes, such as "Late tasks 2027-01-04.xlsx"."""
    words = " ".join(re.findall(r"[\w-]+", title))[:60].strip()
    return f"{words or 'Result'} {day}.xlsx"


def _sheet_name(title: str, taken: set[str]) -> str:
    """Return a name that Excel allows and that is not in `taken`, and add it there."""
    words = " ".join(re.sub(r"[][:*?/\\'\x00-\x1f]|[^\x00-\uffff]", " ", title).split())
    name, number = clipped(words or "Result", _NAME_CHARACTERS), 1
    while name.lower() in taken:
        number += 1
        name = f"{clipped(words or 'Result', _NAME_CHARACTERS - 4)} {number}"
    taken.add(name.lower())
    return name


def _about(names: Sequence[str], results: Sequence[TitledResult]) -> Evidence:
    rows = []
    for name, result in zip(names, results, strict=True):
        read = result.read
        size = counted(len(read.rows), "row")
        size = f"Only the first {size}" if read.truncated else size
        rows.append((name, result.title, size, read.title, read.query, " ".join(read.sentences)))
    return Evidence("", (), ("sheet", "title", "holds", "read", "query", "notes"), tuple(rows))


def _fill(book: Any, sheet: Any, columns: Sequence[ShownColumn]) -> None:
    text = book.add_format({"num_format": "@"})
    styles = [book.add_format({"num_format": _number_format(column)}) for column in columns]
    for place, column in enumerate(columns):
        heading = {"bold": True, "align": "right" if column.is_numeric else "left", "bottom": 1}
        _write_text(sheet, 0, place, column.heading, book.add_format(heading))
        measured = (*column.values[:_ROWS_MEASURED], max(column.figures, key=abs, default=None))
        width = max(map(len, (column.heading, *map(column.text, measured))))
        sheet.set_column(place, place, min(width + 3, _WIDEST_COLUMN))
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(zip(*(column.values for column in columns), strict=True), 1):
        for place, value in enumerate(values):
            if isinstance(value, bool):
                sheet.write_boolean(row, place, value)
            elif _fits_a_number(value):
                sheet.write(row, place, value, styles[place])
            elif value is not None:
                _write_text(sheet, row, place, str(value), text)


def _fits_a_number(value: Value) -> bool:
    """Whether Excel can hold a value as a number. It has no time zones, and rounds long ids."""
    if isinstance(value, Decimal):
        return value.adjusted() < _DIGITS
    zoned = isinstance(value, datetime) and value.tzinfo is not None
    return isinstance(value, date) and value.year >= _FIRST_YEAR and not zoned


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    """Write text that never becomes a formula, a number or a link."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own XML, and write it unescaped.
        sheet.write_rich_string(row, place, "<", "r", clipped(text, _CELL_CHARACTERS)[2:], style)
    else:
        sheet.write_string(row, place, clipped(text, _CELL_CHARACTERS), style)


def _number_format(column: ShownColumn) -> str:
    if not column.figures:
        timed = any(isinstance(value, datetime) for value in column.values)
        return "yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd"
    digits = ("#,##0" if column.is_grouped else "0") + f".{'0' * column.places}".rstrip(".")
    if column.currency:
        return f'"{get_currency_symbol(column.currency, "en")}"{digits}'
    return f'{digits}"%"' if column.unit == "%" else digits
