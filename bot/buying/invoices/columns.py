"""The heading of the table of items, and which column a cell stands in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.layout import Cell, Row
from okayed.bot.buying.invoices.regions import CURRENCY
from okayed.bot.buying.invoices.vocabulary import fold


class ColumnMeaning(Enum):
    """What a column holds, with the pattern of the headings that mean it.

    Where two match the same word, the earlier wins unless the later matches more of the text.
    """

    CODE = words.CODE_COLUMN
    DESCRIPTION = words.DESCRIPTION_COLUMN
    DELIVERED = words.DELIVERED_COLUMN
    QUANTITY = words.QUANTITY_COLUMN
    AMOUNT = words.AMOUNT_COLUMN
    PRICE = words.PRICE_COLUMN


_Headings = list[tuple[ColumnMeaning | None, Cell]]


@dataclass(frozen=True)
class TableHeading:
    """The rows that head the table of items, and what each of their cells means."""

    rows: range
    headings: _Headings

    def has(self, column: ColumnMeaning) -> bool:
        return any(column is each for each, _ in self.headings)

    def puts_quantity_first(self) -> bool:
        lefts = {column: heading.left for column, heading in self.headings}
        return lefts.get(ColumnMeaning.QUANTITY, 0) <= lefts.get(ColumnMeaning.PRICE, float("inf"))

    def over(self, cell: Cell) -> set[ColumnMeaning | None]:
        """Return the meanings of the headings over a cell, or else of the nearest if it is near."""
        gaps = [(heading.gap(cell), column) for column, heading in self.headings]
        nearest = min((gap for gap, _ in gaps), default=0)
        beyond = all(heading.right < cell.left for _, heading in self.headings)
        if nearest > 4 * cell.height and not beyond:
            return set()
        return {column for gap, column in gaps if gap <= max(nearest, 0)}


NO_HEADER = TableHeading(range(0), [])


def find_header(rows: Sequence[Row]) -> TableHeading:
    """Find the first row that names the most kinds of column, with any rows that it wraps onto."""
    counts = [_kinds_named(row) for row in rows]
    if max(counts) < 2:
        return NO_HEADER
    index = counts.index(max(counts))
    first = index - 1 if index > 0 and _wraps(rows[index - 1], rows[index]) else index
    last = index + 1 if index + 1 < len(rows) and _wraps(rows[index + 1], rows[index]) else index
    headings = [each for row in rows[first : last + 1] for each in _headings(row)]
    described = [each for each in headings if each[0] is ColumnMeaning.DESCRIPTION]
    if len(described) == 2 and described[0][1].gap(described[1][1]) > described[0][1].height:
        # In "Item | Description", the item is a code.
        headings[headings.index(described[0])] = (ColumnMeaning.CODE, described[0][1])
    return TableHeading(range(first, last + 1), headings)


def _kinds_named(row: Row) -> int:
    """Count the kinds of column that a row names, or return 0 if it cannot head the items."""
    if len(row.cells) < 2 or re.search(r"\d[.,]\d|\d{3}", row.text):
        return 0
    named = {column for column, _ in _headings(row) if column}
    telling = named - {ColumnMeaning.AMOUNT, ColumnMeaning.PRICE, ColumnMeaning.CODE}
    return len(named) if telling else 0


def _wraps(row: Row, main: Row) -> bool:
    """Whether `row` is a second line of the headings in `main`."""
    close = abs(row.cells[0].middle - main.cells[0].middle) < 1.7 * main.cells[0].height
    named = any(column for column, _ in _headings(row))
    short = all(len(cell.text.split()) <= 2 for cell in row.cells)
    return close and named and short and not re.search(r"\d", row.text)


def _headings(row: Row) -> _Headings:
    headings: _Headings = []
    for cell in row.cells:
        text = fold(cell.text)
        found = [
            (each.span(), column)
            for column in ColumnMeaning
            for each in column.value.finditer(text)
        ]
        found.sort(key=lambda each: (each[0][0], -each[0][1]))
        kept: list[tuple[tuple[int, int], ColumnMeaning]] = []
        for span, column in found:
            if not kept or span[0] >= kept[-1][0][1]:
                kept.append((span, column))
        if len(kept) > 1:  # OCR runs neighbouring headings together.
            headings += [(column, cell.part(*span)) for span, column in kept]
        elif re.fullmatch(rf"\(?(?:{CURRENCY})\)?", cell.text) and cell is row.cells[-1]:
            headings.append((ColumnMeaning.AMOUNT, cell))
        else:
            headings.append((kept[0][1] if kept else None, cell))
    return headings
