"""Numbers as they are printed: which mark is the decimal, and which numbers are money."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from okayed.bot.buying.invoices.layout import Cell, Row
from okayed.bot.buying.invoices.regions import CURRENCY

_NUMBER = re.compile(
    rf"(?<![\w.,/'’#])(?<!\w[-–])(?<!\d:)(?P<open>\()?(?P<minus>[-−–](?: (?={CURRENCY}))?)?"
    rf"(?P<before>(?:{CURRENCY}) ?)?(?P<inner>[-−–])?"
    r"(?P<digits>[1-9]\d{0,2}(?:[ '’]\d{3}){1,3}[.,]\d\d(?!\d)"
    r"|^[1-9]\d{0,2}(?: \d{3}){1,3}(?=$| ?[^\W\d]{1,4}$| ?€)|\d(?:[.,'’]?\d){0,19})"
    r"(?![.,'’/:-]?\d)(?P<whole>[.,][-–]{1,2})?"
    rf"(?P<percent> ?%)?(?P<trailing>(?:-|(?<=[.,]\d\d) ?CR)(?!\w))?"
    rf"(?P<after> ?(?:{CURRENCY})(?! ?\d))?(?P<close>\))?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3})?(?:[.,]\d{2,3})*(?<=[.,]\d{3})")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_LONGEST = 12


@dataclass(frozen=True, slots=True)
class Figure:
    value: Decimal
    otherwise: Decimal | None
    """What 1.234 would be with the other decimal mark."""
    cell: Cell
    start: int
    end: int
    percent: bool
    money: bool
    """Printed with cents or a currency."""

    @property
    def place(self) -> Cell:
        return self.cell.part(self.start, self.end)

    @property
    def alone(self) -> bool:
        """Nothing shares its cell but, at most, a unit or a tax code."""
        rest = self.cell.text[: self.start] + self.cell.text[self.end :]
        return self.start <= 2 and len(rest.split()) <= 1

    def halves(self) -> tuple["Figure", "Figure"] | None:
        """The two numbers that 2 617,28 is if its space does not group thousands."""
        if not (found := re.match(r"(\d+) \d{3}[.,]", self.place.text)):
            return None
        first, second = divmod(self.value, 1000)
        space = self.start + found.end(1)
        return (
            replace(self, value=first, end=space, money=False),
            replace(self, value=second, start=space + 1),
        )


def likely_marks(rows: Iterable[Row]) -> str:
    """The decimal mark that the document's plain cases show, or both when they show none."""
    votes: Counter[str] = Counter()
    for row in rows:
        for found in _NUMBER.finditer(row.text):
            digits = re.sub("[ '’]", "", found["digits"])
            if re.search(r"[.,]\d\d$", digits) and _value(digits, ".") is not None:
                votes[digits[-3]] += 1
            elif _GROUPED.fullmatch(digits) and len(marks := re.findall("[.,]", digits)) > 1:
                votes[_other(marks[0])] += 1
    return "".join(mark for mark in ".," if votes[mark] * 4 >= votes[_other(mark)])


def figures_in(row: Row, mark: str) -> list[Figure]:
    figures = []
    for cell in row.cells:
        for found in _NUMBER.finditer(cell.text):
            digits = re.sub("[ '’]", "", found["digits"])
            if (value := _value(digits, mark)) is None:
                continue
            otherwise = _value(digits, _other(mark)) if _EITHER.fullmatch(digits) else None
            money = bool(found["before"] or found["after"] or found["whole"])
            money |= bool(re.search(r"[.,](\d\d|\d{4})$", digits))
            bracketed = money and found["open"] and found["close"]
            if found["minus"] or found["inner"] or found["trailing"] or bracketed:
                value, otherwise = value and -value, otherwise and -otherwise
            percent = bool(found["percent"])
            money &= not percent
            figures.append(Figure(value, otherwise, cell, *found.span(), percent, money))
    return figures


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _value(digits: str, mark: str) -> Decimal | None:
    """None for what is no number, such as 05.03.2018 or a barcode."""
    marks = re.findall("[.,]", digits)
    whole, fraction = digits, ""
    if marks:
        repeated = len(marks) > 1 and len(set(marks)) == 1
        if not (repeated or (_EITHER.fullmatch(digits) and marks[0] != mark)):
            whole, _, fraction = digits.rpartition(marks[-1])
    if not (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        return None
    whole = re.sub("[.,]", "", whole)
    return Decimal(f"{whole}.{fraction}") if len(whole) <= _LONGEST else None
