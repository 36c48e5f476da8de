"""The labelled sums around a table: subtotals, discounts, freight, tax and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.columns import TableHeading
from okayed.bot.buying.invoices.figures import Figure
from okayed.bot.buying.invoices.layout import Cell, Row
from okayed.bot.buying.invoices.vocabulary import fold


class SumKind(Enum):
    """What a labelled sum is, going by its label."""

    NET = auto()
    DISCOUNT = auto()
    CHARGE = auto()
    ROUNDING = auto()
    TAX = auto()
    TOTAL = auto()
    DUE = auto()
    NOT_A_CHARGE = auto()


@dataclass(frozen=True, slots=True)
class Sum:
    """A sum of money on the page, with its label and the kind that the label gives it."""

    row: int
    label: str
    value: Decimal
    role: SumKind | None
    column: SumKind | None
    """The kind that the words above it give it."""


_ROWS_UP = 4


@lru_cache(maxsize=4096)
def role_of(label: str) -> SumKind | None:
    """Return the kind of sum that a label names, if any."""
    text = fold(label).strip()
    total, due = words.TOTAL.search(text), words.DUE.search(text)
    tax, including = words.TAX.search(text), words.INCLUDING.search(text)
    net = words.NET.search(text)
    # "VAT on net" is tax; "net of VAT" and "total with VAT" are not.
    tax_first = tax and not any(each and each.start() < tax.start() for each in (net, including))
    verdicts = (
        (words.NOT_A_CHARGE.search(text), SumKind.NOT_A_CHARGE),
        (words.PAID.search(text) and not (total or due), SumKind.NOT_A_CHARGE),
        (words.ROUNDING.search(text), SumKind.ROUNDING),
        (including and (total or due) and not (tax_first and not _opens(total)), SumKind.TOTAL),
        (words.DISCOUNT.search(text) and not (net or due), SumKind.DISCOUNT),
        (words.CHARGE.search(text) and not tax_first, SumKind.CHARGE),
        (tax and (tax_first or not net) and not (net and "ab" in net[0]), SumKind.TAX),
        (due, SumKind.DUE),
        (net, SumKind.NET),
        (total, SumKind.TOTAL),
    )
    return next((role for holds, role in verdicts if holds), None)


def _opens(found: re.Match[str] | None) -> bool:
    return bool(found and found.start() == 0)


def labelled(row: Row, figures: Sequence[Figure]) -> list[tuple[str, Figure]]:
    """Return each sum of money in a row, with the words between it and the one before."""
    pairs: list[tuple[str, Figure]] = []
    said: list[str] = []
    for cell in row.cells:
        start = 0
        for figure in (each for each in figures if each.money and each.cell is cell):
            said.append(cell.text[start : figure.start])
            pairs.append((_nearest_label(said), figure))
            said, start = [], figure.end
        said.append(cell.text[start:])
    return pairs


def _nearest_label(parts: list[str]) -> str:
    """Return the nearest words that make a label, since notes often stand left of the totals."""
    for start in reversed(range(len(parts))):
        if role_of(label := " ".join(parts[start:]).strip(" :")):
            return label
    return " ".join(parts).strip(" :")


def sums_in(
    rows: Sequence[Row], figures: Sequence[Sequence[Figure]], index: int, header: TableHeading
) -> list[Sum]:
    """Return a row's sums, each labelled by the words beside it or else above it."""
    sums: list[Sum] = []
    for label, figure in labelled(rows[index], figures[index]):
        above = _words_above(figure.place, rows, index, header)
        column, role = role_of(above), role_of(label)
        if not re.search(r"[^\W\d]{4}", label) and not role:
            # The second sum of "VAT 20% | 50.00 | 10.00" has the first one's label.
            inherits = sums and role_of(sums[-1].label) and not column
            label, role = (sums[-1].label, sums[-1].role) if inherits else (label, column)
            if index and not (role or label or sums or figures[index - 1]):
                role = role_of(rows[index - 1].text)
        sums.append(Sum(index, label or above, figure.value, role, column))
    return sums


def _words_above(place: Cell, rows: Sequence[Row], index: int, header: TableHeading) -> str:
    for above in range(index - 1, max(index - _ROWS_UP, 0) - 1, -1):
        cell = min(rows[above].cells, key=place.gap)
        if above in header.rows or not 0 < place.middle - cell.middle < 10 * place.height:
            break
        if place.gap(cell) < place.height and re.search(r"[^\W\d]{3}", cell.text):
            if re.search(r"\d[.,]\d\d", cell.text):
                continue
            over = [w for w in re.finditer(r"\S+", cell.text) if _near(cell.part(*w.span()), place)]
            return cell.text if len(cell.text) < 24 else " ".join(word[0] for word in over)
    return ""


def _near(word: Cell, place: Cell) -> bool:
    return word.gap(place) < place.height
