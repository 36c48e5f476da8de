"""The words of an item that stand on the rows above or below its figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.columns import TableHeading
from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.invoices.figures import Figure
from okayed.bot.buying.invoices.layout import Cell, Row, joined_words
from okayed.bot.buying.invoices.summary import labelled, role_of
from okayed.bot.buying.invoices.vocabulary import fold

CODE = re.compile(r"(?=.*[\d_-])(?![\d,.]*[,.]\d+$)[A-Z\d][A-Z\d_./-]{3,29}")
_LEADING_CODE = re.compile(r"[\[*](\S{2,30})[\]*] (?=.)|([A-Z]{2,}-?\d[\w-]*) (?:[-–] )?(?=\w{3})")
_WRAPPED_ROWS = 2
# In text heights, from the middle of one row to the next.
_LINE_SPACING = 1.6


@dataclass(frozen=True, slots=True)
class ItemRow:
    """A row that may be an item, with the line that was read from it."""

    row: int
    line: PrintedLine
    proved: bool
    """Whether its quantity and price multiply to its amount."""
    section: int
    """How many subtotals and totals come between it and the first item."""
    words_at: Cell | None
    """The cell that holds its description, if that is on the same row."""


def is_wordy(cell: Cell) -> bool:
    """Whether a cell holds a word of three letters or more, and is not just a unit."""
    text = fold(cell.text)
    return bool(re.search(r"[^\W\d]{3}", text)) and not words.UNIT.fullmatch(text.strip(" ."))


@dataclass(frozen=True)
class Descriptions:
    """Finds the rest of each item's description on the rows around it."""

    rows: Sequence[Row]
    figures: Sequence[Sequence[Figure]]
    header: TableHeading

    def added_to(self, items: Sequence[ItemRow]) -> list[ItemRow]:
        """Return the items with their whole descriptions.

        For items with no words on their own row, it looks above or below, whichever finds more.
        """
        taken = {item.row for item in items}
        bare = [item.row for item in items if not item.words_at]

        def likelihood(step: int) -> float:
            found = (self._words_on(row + step, taken) for row in bare)
            return sum(0.5 if ":" in cell.text else 1 for cell in found if cell)

        step = max((-1, 1), key=likelihood)
        claimed = taken | {row + step for row in bare}
        described = []
        for item in items:
            if item.words_at:
                parts = self._around(item.words_at, item.row, claimed)
            elif near := self._words_on(item.row + step, taken):
                parts = self._around(near, item.row + step, claimed, across=item.row)
            else:
                parts = list(filter(None, [self._words_on(item.row - step, claimed)]))
            text = " ".join(part.text for part in parts)
            described.append(replace(item, line=_with_words(item.line, text)))
        return described

    def _around(
        self, cell: Cell, index: int, claimed: set[int], *, across: int | None = None
    ) -> list[Cell]:
        """Return a cell with those that its text wraps onto, and claim the rows below.

        Figures are level with a description's top or its middle, so no more is above than below.
        `across` is a row of figures that stands between two rows of words.
        """
        below = self._wrapped(cell, index + 1 + (across == index + 1), 1, claimed)
        spacing = below[0][1].middle - cell.middle if below else _LINE_SPACING * cell.height
        above = self._wrapped(cell, index - 1, -1, claimed)
        sunk = cell.middle - min(each.middle for each in self.rows[index].cells) > cell.height / 3
        evenly = above and cell.middle - above[0][1].middle < 1.1 * spacing
        above = above[: len(below) + sunk] if evenly and above[0][1].text[0].isalnum() else []
        claimed.update(row for row, _ in below)
        return [*(each for _, each in reversed(above)), cell, *(each for _, each in below)]

    def _wrapped(
        self, cell: Cell, start: int, step: int, claimed: set[int]
    ) -> list[tuple[int, Cell]]:
        """Return the rows and cells that continue a cell's text, going up or down by `step`."""
        found = []
        for index in range(start, start + step * _WRAPPED_ROWS, step):
            more = self._words_on(index, claimed)
            if not more or ":" in more.text or sum(map(is_wordy, self.rows[index].cells)) > 1:
                break
            next_line = 0 < step * (more.middle - cell.middle) < _LINE_SPACING * cell.height
            if not next_line or abs(more.left - cell.left) > cell.height:
                break
            found.append((index, cell := more))
        return found

    def _words_on(self, index: int, taken: set[int]) -> Cell | None:
        """Return a row's longest run of words, unless the row is taken or holds a labelled sum."""
        if index in taken or not self.header.rows.stop <= index < len(self.rows):
            return None
        if any(role_of(label) for label, _ in labelled(self.rows[index], self.figures[index])):
            return None
        cells = [cell for cell in self.rows[index].cells if not CODE.fullmatch(cell.text)]
        joined = filter(is_wordy, joined_words(cells, within=1.5))
        return max(joined, key=lambda cell: len(cell.text), default=None)


def _with_words(line: PrintedLine, text: str) -> PrintedLine:
    """Give a line its description, and take an item code from the start of it if it has none."""
    if line.code or not (code := _LEADING_CODE.match(text)):
        return replace(line, description=text)
    return replace(
        line, description=text[code.end() :] if code[1] else text, code=code[1] or code[2]
    )
