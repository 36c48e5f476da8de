"""A file as checked values, read in batches so that its size does not matter."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.importing import cells, numbers
from okayed.adapters.targets.shop.importing.cells import BadCell, ConventionalColumn
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded, Choices
from okayed.adapters.targets.shop.importing.codes import Codes
from okayed.adapters.targets.shop.importing.doubts import settle_columns
from okayed.adapters.targets.shop.importing.headers import find_header
from okayed.adapters.targets.shop.importing.kinds import CURRENCY, KINDS, FileField
from okayed.adapters.targets.shop.importing.lines import LineReader, Lines
from okayed.adapters.targets.shop.importing.measures import Measures
from okayed.adapters.targets.shop.importing.report import ImportReport, Reason
from okayed.adapters.targets.shop.importing.sheets import Cell, Progress, sheets_in
from okayed.adapters.targets.shop.importing.statuses import Statuses
from okayed.adapters.targets.shop.importing.titles import plain, unit_in
from okayed.adapters.targets.shop.tables import SALE_DETAILS
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import clipped

_OTHER_UNITS = {"week", "weeks", "month", "months", "hours", "p", "pence", "cents", "kg", "g"}
_OTHER_UNITS |= {"boxes", "cases", "packs", "dozens", "per box", "per case", "per pack", "per 100"}
_OWN_TITLES = ("date", "sku", "quantity", "unit_price", "warehouse")
"""The manual's own layout for sales is one layout, whichever optional columns a file has."""


def _each(total: int | None, quantity: Any) -> int | None:
    return round(total / quantity) if total is not None and quantity else None


class FileTable:
    def __init__(
        self,
        path: Path,
        kind: str,
        shop: Shop,
        choices: Choices,
        progress: Progress,
        items: Mapping[str, str],
        units: Mapping[str, str],
    ) -> None:
        """`items` has the name of each of the shop's items by its code, and `units` by its key."""
        self.choices = choices
        self.shop, self._progress, self._fields = shop, progress, KINDS[kind]
        self._header = header = find_header(sheets_in(path, choices), kind, choices.columns)
        settle_columns(header, kind, choices.columns)
        self._columns = {f.name: self._column(f) for f in self._fields if self.has(f.name)}
        self.report = ImportReport(kind, header.layout.name if header.layout else None)
        self.measures = Measures(units, self.report, self.place)
        self._quantities = {
            name: column
            for name, column in self._columns.items()
            if isinstance(column, cells.NumberColumn) and column.field.holds == "pieces"
        }
        for name in self._columns:
            self.report.columns[name] = header.title(name)
            unit = unit_in(header.title(name))
            if name in self._quantities and unit_named(unit):
                self._quantities[name].unit = unit_named(unit)
            else:
                self._check_unit(name, unit)
        self._codes = Codes(header, self.report, items) if self.has("sku") else None
        self._statuses = (
            Statuses(header, self.report, choices.columns) if self.has("quantity") else None
        )

    @property
    def sheet(self) -> str:
        """The name of the workbook's sheet that is read. It is empty for text."""
        return self._header.sheet.name

    @property
    def layout(self) -> str:
        """A name that all exports from one source share, whatever their lines and column order."""
        own = set(filter(None, map(plain, self._header.titles))) <= set(map(plain, _OWN_TITLES))
        return "plain" if own else self._header.layout_name

    def has(self, field: str) -> bool:
        return field in self._header.positions

    def place(self, index: int) -> str:
        return self._header.sheet.place(index)

    def batches(self) -> Iterator[Iterator[tuple[Any, ...]]]:
        """Each line is its row's index, then its stored fields in order. None is blank."""
        stored = [field.name for field in self._fields if field.stored]
        for lines in self.columns():
            values = (lines.columns.get(name, repeat(None)) for name in stored)
            yield zip(lines.indexes, *values, strict=False)

    def columns(self) -> Iterator[Lines]:
        """The same lines, as a list of values for each field that the file has."""
        reader = LineReader(self._header, self.report.kind)
        for lines in reader.batches(self._progress):
            if self._codes:
                self._codes.fill(lines)
            lines.columns = {name: self._values(name, lines) for name in lines.columns}
            if self.has("unit") or not all(column.plain for column in self._quantities.values()):
                self.measures.apply(lines, list(self._quantities))
            if self.has("quantity"):
                self._net(lines)
            yield lines
        for name, at in self._header.positions.items():
            if at < len(reader.rows.units):
                self._check_unit(name, str(reader.rows.units[at]).strip("()[]"))
        self.report.skipped.update(reader.skipped)

    def _values(self, name: str, lines: Lines) -> list[Any]:
        values: list[Any] = []
        try:
            values.extend(map(self._columns[name].__getitem__, lines.columns[name]))
        except BadCell as problem:
            index, cell = lines.indexes[len(values)], lines.columns[name][len(values)]
            said = f"{self._header.title(name)} {clipped(str(cell), 60)!r} {problem}"
            message = f"{self.place(index)}: {said}"
            if isinstance(problem, cells.UnsettledCell):
                raise ChoiceNeeded(
                    message, option=problem.option, choices=problem.choices
                ) from None
            raise OkayedError(message) from None
        return values

    def _net(self, lines: Lines) -> None:
        """Price a piece from its line's total, and take out what was cancelled or refunded."""
        columns, quantities = lines.columns, lines.columns["quantity"]
        if "line_total" in columns:
            columns["unit_price"] = list(map(_each, columns["line_total"], quantities))
        for line, refunded in enumerate(columns.get("refunded_quantity", ())):
            if refunded and (quantities[line] or 0) > 0:
                quantities[line] = as_number(quantities[line] - abs(refunded))
        if self._statuses:
            reasons: list[Reason | None] = []
            for line, row in enumerate(lines.rows):
                quantities[line], reason = self._statuses.apply(row, quantities[line])
                reasons.append(reason)
            self.report.skipped.update(filter(None, reasons))
            lines.withdraw(reasons)

    def _check_unit(self, name: str, unit: str) -> None:
        field = self._columns[name].field
        try:
            if field.holds == "money":
                for word in filter(numbers.names_currency, unit.replace(",", " ").split()):
                    cells.check_currency(word, self.shop.currency)
            if field.numeric and unit.casefold() in _OTHER_UNITS:
                raise BadCell(f"is in {unit}. Give pieces, days and amounts for one piece.")
        except BadCell as problem:
            raise OkayedError(f"the column {self._header.title(name)!r} {problem}") from None

    def _column(self, field: FileField) -> cells.CellCache:
        if field is CURRENCY:
            return cells.CurrencyColumn(self.shop.currency)
        if field.holds == "date":
            usual = self._header.layout.date_order if self._header.layout else None
            days = cells.DateColumn(field, self.choices.date_order or usual, self.shop.timezone)
            days.settle = partial(self._settle_order, days)
            return days
        if field.numeric:
            figures = cells.NumberColumn(field, self.choices.decimal, self.shop.currency)
            figures.settle = partial(self._settle_mark, figures)
            return figures
        return cells.DetailColumn(field) if field.name in SALE_DETAILS else cells.CellCache(field)

    def _spellings(self, name: str) -> Iterator[list[Cell]]:
        """A column's different cells, batch by batch, from a pass of their own."""
        for lines in LineReader(self._header, self.report.kind).batches():
            yield list(dict.fromkeys(lines.columns[name]))

    def _learn(self, column: ConventionalColumn, *, source: str) -> bool:
        witness = self._columns[source]
        assert isinstance(witness, ConventionalColumn)
        for spellings in self._spellings(source):
            for cell in spellings:
                column.narrow(cell, witness.evidence(cell))
                if len(column.conventions) == 1:
                    return True
        return False

    def _settle_mark(self, column: ConventionalColumn) -> None:
        """From the column itself, then the other numbers, then the way counts are written."""
        name = column.field.name
        others = [f.name for f in self._fields if f.numeric and f.name != name and self.has(f.name)]
        if any(self._learn(column, source=source) for source in [name, *others]):
            return
        quantities = self._quantities.get(name)
        if quantities is not None and not (
            quantities.unit or self.measures.any or self.has("unit")
        ):
            for spellings in self._spellings(name):
                written = [cell for cell in spellings if isinstance(cell, str)]
                if mark := numbers.mark_of_counts(written, separator=self._header.sheet.separator):
                    column.conventions = [mark]
                    return

    def _settle_order(self, column: ConventionalColumn) -> None:
        """31/03/26 could also be a day in 2031, which counts only if the file then spans less."""
        if self._learn(column, source="date") or "ymd" not in column.conventions:
            return
        days: dict[str, set[Any]] = {order: set() for order in column.conventions}
        for spellings in self._spellings("date"):
            for cell in spellings:
                for order, day in column.evidence(cell).items():
                    days.get(order, set()).add(day)
        spans = {order: max(found) - min(found) for order, found in days.items()}
        if spans.pop("ymd") >= min(spans.values()):
            column.conventions.remove("ymd")
