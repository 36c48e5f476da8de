"""The columns of a read as people see them: a heading, typed values, and each value in words."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from functools import cached_property

from babel.numbers import is_currency

from okayed.bot.domain.fields import ACRONYMS
from okayed.bot.domain.money import Money
from okayed.bot.domain.plans import Cell, Evidence, figure_words
from okayed.bot.domain.results import Value

_AGGREGATE = re.compile(r"(sum|avg|min|max|count_distinct|count)_(?=.)")
_IDENTIFIER = re.compile(r"(^|[_. ])(id|year|number|no|code)$", re.IGNORECASE)
_LARGEST = Decimal(10) ** 20
"""A figure past this is kept as text, since Decimal's 28 digits could not round it."""
_FINE_PLACES = 4


@dataclass(frozen=True)
class ShownColumn:
    name: str
    unit: str
    """A currency's code, "%", a word such as "days", or nothing."""
    values: tuple[Value, ...]

    @cached_property
    def currency(self) -> str:
        return self.unit if is_currency(self.unit) else ""

    @property
    def heading(self) -> str:
        """The name in words, with any unit that is not written in each cell."""
        name = (
            self.name.rpartition(".")[2] if self.name.replace(".", "").isidentifier() else self.name
        )
        if found := _AGGREGATE.match(self.name):
            name = figure_words(found[1], self.name[found.end() :])
        words = " ".join(ACRONYMS.get(word, word) for word in name.replace("_", " ").split())
        unsaid = self.unit not in ("%", self.currency) and self.unit.lower() not in words.lower()
        return words[:1].upper() + words[1:] + (f" ({self.unit})" if unsaid else "")

    @cached_property
    def figures(self) -> list[Decimal]:
        return [value for value in self.values if isinstance(value, Decimal)]

    @property
    def is_numeric(self) -> bool:
        return 0 < len(self.figures) == sum(value is not None for value in self.values)

    @cached_property
    def places(self) -> int:
        """The decimal places that every figure is given, so that they line up."""
        if self.currency:
            return _places_in(Money(Decimal(0), self.currency).rounded().amount)
        needed = max((_places_in(figure.normalize()) for figure in self.figures), default=0)
        return min(needed, 1 if self.unit == "%" else 2)

    @cached_property
    def is_grouped(self) -> bool:
        """Whether thousands are marked. They are not in a year or an id, which is no amount."""
        if self.unit or self.places:
            return True
        return not _IDENTIFIER.search(self.name) and any(abs(x) >= 10_000 for x in self.figures)

    @property
    def total(self) -> str:
        """The sum of its figures, written for a card."""
        total = sum(self.figures, Decimal())
        return str(Money(total, self.currency).rounded()) if self.currency else self.text(total)

    def text(self, value: Value) -> str:
        """Write one of its values for a card."""
        match value:
            case None:
                return ""
            case bool():
                return "Yes" if value else "No"
            case datetime():
                return f"{value.day} {value:%b %Y %H:%M %Z}".rstrip()
            case date():
                return f"{value.day} {value:%b %Y}"
            case Decimal() if self.currency:
                return str(Money(self._rounded(value), self.currency))
            case Decimal():
                digits = format(self._rounded(value), ",f" if self.is_grouped else "f")
                return f"{digits}%" if self.unit == "%" else digits
        return str(value)

    def _rounded(self, figure: Decimal) -> Decimal:
        """Round to the column's places. A fine unit cost stays exact, and nothing small reads 0."""
        places, exact = self.places, _places_in(figure.normalize())
        if self.currency and abs(figure) < 100 and places < exact <= _FINE_PLACES:
            places = exact
        elif figure and figure.adjusted() < -places:
            places = min(exact, 1 - figure.adjusted())
        return figure.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


def columns_of(read: Evidence) -> list[ShownColumn]:
    """Return a read's columns. Text is a figure or a date only where the column's kind says so."""
    kinds = read.kinds or ("",) * len(read.columns)
    units = read.units or ("",) * len(read.columns)
    return [
        ShownColumn(name, unit, tuple(_value(row[place], kind) for row in read.rows))
        for place, (name, kind, unit) in enumerate(zip(read.columns, kinds, units, strict=True))
    ]


def _value(cell: Cell, kind: str) -> Value:
    """Return a cell as its own type, with every figure a Decimal. A misfit stays as its text."""
    if cell is None or isinstance(cell, bool):
        return cell
    with suppress(ValueError, InvalidOperation):
        if kind in ("date", "datetime"):
            return (date if kind == "date" else datetime).fromisoformat(str(cell))
        is_figure = kind in ("integer", "quantity", "decimal") or not isinstance(cell, str)
        if is_figure and abs(figure := Decimal(str(cell))) < _LARGEST:
            return figure
    return str(cell)


def _places_in(figure: Decimal) -> int:
    return max(0, -int(figure.as_tuple().exponent))
