"""Turning a column's cells into stored values, under one convention for the whole column."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from okayed.adapters.targets.shop import amounts
from okayed.adapters.targets.shop.importing import dates, numbers
from okayed.adapters.targets.shop.importing.kinds import CURRENCY, FileField
from okayed.adapters.targets.shop.importing.sheets import Cell
from okayed.bot.buying.model.quantities import MOST_PIECES
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain import limits
from okayed.bot.domain.plans import QUANTITY_PLACES, as_number
from okayed.bot.domain.wording import listed, number

_UNITS = {
    "pieces": {"", "pc", "pcs", "piece", "pieces", "unit", "units", "ea", "each", "x", "stk"},
    "days": {"", "d", "day", "days", "net", "days net"},
}
_MOST = {"money": int(amounts.LARGEST) - 1, "pieces": MOST_PIECES, "days": 3_650}
_REMEMBERED = 30_000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\xa0]+")
_UNKNOWN = {"", "-", "–", "—", "n/a", "na", "nan", "null", "none", "tbc", "tbd", "poa", "?"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)")
_ROUNDED_CODE = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_WITH_LOCAL_TIME = re.compile(r"([-/.\d]{6,10})[ T][0-2]?\d:[0-5]\d[:.\d]*")
_LONGEST_VALUE = 64


class BadCell(Exception):
    """Says what is wrong, in words that follow the cell's value."""


class Measured(float):
    """A quantity that a file gives with its unit, such as 12.6 kg."""

    unit: str


class UnsettledCell(BadCell):
    """A cell that reads in several ways, of which an option would pick one."""

    def __init__(self, problem: str, option: str, choices: list[str]) -> None:
        super().__init__(problem)
        self.option, self.choices = option.lstrip("-").replace("-", "_"), choices


def tidy(cell: Cell) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", str(cell))).strip(" \u200b\ufeff")


class CellCache(dict[Cell, Any]):
    """Maps cells to values. Files repeat themselves, so each spelling is read only once."""

    def __init__(self, field: FileField) -> None:
        self.field = field

    def __missing__(self, cell: Cell) -> Any:
        text = tidy(cell)
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise BadCell("is a spreadsheet's error. Mend the cell.")
        blank = not text or (self.field.numeric and text.casefold() in _UNKNOWN)
        if blank and not self.field.may_be_blank:
            raise BadCell("needs a value. Fill it in or remove the line.")
        value = None if blank else self.convert(text if isinstance(cell, str) else cell)
        return self.remember(cell, value)

    def remember(self, cell: Cell, value: Any) -> Any:
        if len(self) >= _REMEMBERED:
            self.clear()
        self[cell] = value
        return value

    def convert(self, cell: Cell) -> Any:
        text = str(cell)
        if len(text) > limits.NAME_CHARACTERS:
            raise BadCell(f"is over {limits.NAME_CHARACTERS} characters long. Shorten it.")
        if self.field.name == "sku" and _ROUNDED_CODE.fullmatch(text):
            raise BadCell("is a code that a spreadsheet has rounded. Export the column as text.")
        return text


class DetailColumn(CellCache):
    """Text that is only kept for questions, so that nothing in it is worth refusing a file for."""

    def __missing__(self, cell: Cell) -> str | None:
        text = str(cell) if str(cell).isalnum() else tidy(cell)
        kept: str | None = self.remember(cell, text[: limits.NAME_CHARACTERS] or None)
        return kept


def check_currency(unit: str, currency: str) -> None:
    if unit.casefold() not in numbers.signs_of(currency):
        raise BadCell(
            f"is not in {currency}, the shop's currency. Convert the amounts, or correct "
            "`currency` in the settings."
        )


class CurrencyColumn(CellCache):
    def __init__(self, currency: str) -> None:
        super().__init__(CURRENCY)
        self._currency = currency

    def convert(self, cell: Cell) -> None:
        check_currency(str(cell), self._currency)


class ConventionalColumn(CellCache):
    """Each cell rules out the conventions that cannot read it.

    When those that are left disagree about a cell, `settle` looks through the whole file.
    """

    option: str
    """The one that names the convention."""

    def __init__(self, field: FileField, conventions: Iterable[str], chosen: str | None) -> None:
        super().__init__(field)
        self.conventions = [chosen] if chosen else list(conventions)
        self.settle: Callable[[], None] = lambda: None
        self._ruled_out_by = f"{self.option} {chosen}"

    def readings(self, cell: Cell) -> Mapping[str, Any]:
        raise NotImplementedError

    def stored(self, value: Any) -> Any:
        raise NotImplementedError

    def convert(self, cell: Cell) -> Any:
        readings = self.readings(cell)
        if not self.narrow(cell, readings):
            raise BadCell(f"is not written in the way of {self._ruled_out_by}. Make them agree.")
        if len({readings[name] for name in self.conventions}) > 1:
            self.settle()
            if len({readings[name] for name in self.conventions}) > 1:
                ways = [f"{readings[name]} ({self.option} {name})" for name in self.conventions]
                raise UnsettledCell(
                    f"could be {listed(ways, joiner='or')}, and nothing in the file settles it. "
                    "Give one of those options.",
                    self.option,
                    self.conventions,
                )
        return self.stored(readings[self.conventions[0]])

    def evidence(self, cell: Cell) -> Mapping[str, Any]:
        """A bad cell gives none, and is reported when its own line is read."""
        try:
            return self.readings(tidy(cell) if isinstance(cell, str) else cell)
        except BadCell:
            return {}

    def narrow(self, cell: Cell, readings: Mapping[str, Any]) -> bool:
        """Keep the conventions that read a cell, unless none does."""
        left = [name for name in self.conventions if name in readings]
        if left and left != self.conventions:
            self.conventions, self._ruled_out_by = left, f"{cell!r} elsewhere in the file"
        return bool(left)


class DateColumn(ConventionalColumn):
    option = "--date-order"

    def __init__(self, field: FileField, chosen: str | None, zone: ZoneInfo) -> None:
        super().__init__(field, dates.ORDERS, chosen)
        self._zone = zone

    def __missing__(self, cell: Cell) -> Any:
        # Times of day would make every cell a new spelling, and cannot change a local date.
        if not (timed := _WITH_LOCAL_TIME.fullmatch(str(cell))):
            return super().__missing__(cell)
        return self.remember(cell, self[timed[1]])

    def readings(self, cell: Cell) -> Mapping[str, date]:
        text = str(cell)
        if len(text) > _LONGEST_VALUE or not (found := dates.read_date(text, self._zone)):
            raise BadCell("is not a date between 1970 and 2099. Write it like 2026-03-31.")
        return found

    def stored(self, value: date) -> str:
        return value.isoformat()


class NumberColumn(ConventionalColumn):
    option = "--decimal"

    def __init__(self, field: FileField, chosen: str | None, currency: str) -> None:
        super().__init__(field, numbers.MARKS, chosen)
        self._currency = currency
        self.unit = ""
        """The unit that the column's title gives its quantities, such as kg."""
        self.plain = True
        """Whether every quantity so far has been a whole number with no unit."""

    def convert(self, cell: Cell) -> Any:
        value = super().convert(cell)
        if self.field.holds != "pieces":
            return value
        beside = numbers.read_number(cell)[1] if isinstance(cell, str) else ""
        if unit := unit_named(beside) or self.unit:
            value = Measured(value)
            value.unit = unit
        self.plain &= isinstance(value, int)
        return value

    def readings(self, cell: Cell) -> Mapping[str, Decimal]:
        if isinstance(cell, float):
            # A spreadsheet shows 15 digits, and keeps its rounding errors beyond them.
            return dict.fromkeys(numbers.MARKS, Decimal(f"{cell:.15g}"))
        found, unit = numbers.read_number(cell) if len(cell) <= _LONGEST_VALUE else ({}, "")
        if self.field.holds != "money":
            measured = self.field.holds == "pieces" and unit_named(unit)
            if not measured and unit.casefold() not in _UNITS[self.field.holds]:
                raise BadCell(f"is not a number of {self.field.holds}. Give the number alone.")
        elif unit and (
            numbers.names_currency(unit) or unit.casefold() in numbers.signs_of(self._currency)
        ):
            check_currency(unit, self._currency)
        elif unit:
            raise BadCell(f"is not an amount in {self._currency}. Give the number alone.")
        if not found:
            raise BadCell("is not a number. Mend it.")
        return found

    def stored(self, value: Decimal) -> float:
        holds, least = self.field.holds, self.field.least
        if abs(value) > _MOST[holds]:
            raise BadCell(f"is past the limit of {number(_MOST[holds])}. Mend it.")
        if holds == "pieces" and value % 1 and (least is None or value > 0):
            if not as_number(value):
                raise BadCell(f"is too small to keep to {QUANTITY_PLACES} decimal places. Mend it.")
            return as_number(value)
        if least is not None and value < least:
            raise BadCell(f"must be at least {least}. Mend it.")
        if holds == "money":
            return amounts.to_stored(value)
        if value != int(value):
            raise BadCell(f"is {number(value)}, not a whole number of {holds}. Mend it.")
        return int(value)
