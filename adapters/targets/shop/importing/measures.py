"""Putting a file's quantities in each item's own unit, and learning units from a stock file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing.cells import Measured
from okayed.adapters.targets.shop.importing.lines import Lines
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.tables import key_of
from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.buying.model.units import WrongUnit, converted, unit_named
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import counted, listed

_UNITS = sa.select(tables.items.c.key, tables.items.c.unit)
_SET_UNIT = (
    tables.items.update()
    .where(tables.items.c.key == sa.bindparam("item"))
    .values(unit=sa.bindparam("measure"))
)
_GIVE_A_UNIT = "If it is weighed or measured, import it in a stock file with a unit, such as kg."


def stored_units(tx: Tx) -> dict[str, str]:
    """Return each item's unit by its key."""
    return dict(tx.connection.execute(_UNITS).all())


def _unpadded(key: str) -> str:
    """Return a code as a spreadsheet might leave it, for which 00417 and 417.0 are both 417."""
    return key.removesuffix(".0").lstrip("0")


class Measures:
    """The units of the shop's items, and those that one file gives them."""

    def __init__(
        self, units: Mapping[str, str], report: ImportReport, place: Callable[[int], str]
    ) -> None:
        self._stored, self._report, self._place = units, report, place
        self._by_number = {_unpadded(key): units[key] for key in units if key.isdigit()}
        self._given: dict[str, str] = {}
        self._changed: dict[str, str] = {}
        self.any = any(units.values())
        """Whether the shop has an item that is not counted in pieces."""

    def unit_of(self, code: str) -> str | None:
        """Return an item's unit, or None if the shop has no such item."""
        key = key_of(code)
        return self._stored[key] if key in self._stored else self._by_number.get(_unpadded(key))

    def apply(self, lines: Lines, fields: Sequence[str]) -> None:
        """Convert these fields of each line, and refuse a quantity that its item cannot have."""
        columns = lines.columns
        figures = [columns[name] for name in fields]
        words = columns.get("unit") or [None] * len(lines.indexes)
        # A price is for one of something, and converting the quantity would leave that in doubt.
        priced = "unit_cost" in columns or ("unit_price" in columns and "line_total" not in columns)
        for at, (code, word) in enumerate(zip(columns["sku"], words, strict=True)):
            index = lines.indexes[at]
            if self._report.kind == "items":
                unit: str | None = self._learn(index, code, word, columns["on_hand"][at])
            else:
                unit = self.unit_of(code or "")
            if unit is None:
                continue
            # Beside an item in pieces, a unit is most often the size of a piece: 500, g.
            stated = (unit_named(word) or word) if word and unit else unit
            if stated != unit and not unit_named(stated):
                self._refuse(index, f"{code} is measured in {unit}, not in {word!r}. Convert it.")
            if stated != unit and priced:
                self._refuse_price(index, code, stated, unit)
            for values in figures:
                if values[at] is not None:
                    values[at] = self._in_unit(index, code, values[at], stated, unit, priced=priced)

    def save(self, tx: Tx) -> None:
        """Store the units that a stock file gave, and say which changed."""
        rows = [{"item": key_of(code), "measure": unit} for code, unit in self._changed.items()]
        tx.run_many(_SET_UNIT, rows)
        for unit in dict.fromkeys(self._changed.values()):
            codes = [code for code, given in self._changed.items() if given == unit]
            self._report.notes.append(
                f"Set the unit of {counted(len(codes), 'item')} to {unit or 'the piece'}: "
                f"{listed(codes, most=5)}."
            )

    def _learn(self, index: int, code: str, word: str | None, on_hand: Any) -> str:
        """Return the unit that an item has after this line of a stock file."""
        key = key_of(code)
        unit = self._given.get(key, self._stored.get(key, ""))
        if not (word := word or (on_hand.unit if isinstance(on_hand, Measured) else "")):
            return unit
        stated = unit_named(word)
        with suppress(WrongUnit):
            # An item keeps its unit when the file's can be converted, as its history is in it.
            converted(as_quantity(0), stated, to=unit)
            return self._given.setdefault(key, unit)
        if key in self._given:
            self._refuse(index, f"{code} has another unit on an earlier line. Keep one of them.")
        self._given[key] = self._changed[code] = stated
        return stated

    def _in_unit(
        self, index: int, code: str, value: float, stated: str, unit: str, *, priced: bool
    ) -> float:
        written = value.unit if isinstance(value, Measured) else stated
        if written == unit and (unit or not value % 1):
            return as_number(value)
        if not unit:
            problem = f"{code} is counted in whole pieces, so {with_unit(value, written)} can't be"
            cure = "Mend it, or give its unit, such as kg, in a column named unit."
            cure = cure if self._report.kind == "items" else _GIVE_A_UNIT
            self._refuse(index, f"{problem} stored. {cure}")
        if priced:
            self._refuse_price(index, code, written, unit)
        try:
            return as_number(converted(as_quantity(value), written, to=unit))
        except WrongUnit as wrong:
            self._refuse(index, f"{code} {wrong} Convert it.")

    def _refuse_price(self, index: int, code: str, written: str, unit: str) -> NoReturn:
        problem = f"{code} is measured in {unit}, not in {written}."
        self._refuse(index, f"{problem} Give quantities in {unit}, and prices for one {unit}.")

    def _refuse(self, index: int, problem: str) -> NoReturn:
        raise OkayedError(f"{self._place(index)}: {problem}")
