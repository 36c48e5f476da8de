"""A file as checked values, read in batches so that its size does not matter."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.importing import cells, numbers
from okayed.adapters.targets.shop.importing.cells import BadCell, ConventionalColumn
from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.headers import find_header, unit_in
from okayed.adapters.targets.shop.importing.kinds import CURRENCY, KINDS, FileField
from okayed.adapters.targets.shop.importing.report import ImportReport, Reason
from okayed.adapters.targets.shop.importing.rows import Batch, DataRows
from okayed.adapters.targets.shop.importing.sheets import Cell, Progress, sheets_in
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import clipped

_OTHER_UNITS = {"week", "weeks", "month", "months", "hours", "p", "pence", "cents", "kg", "g"}
_OTHER_UNITS |= {"boxes", "cases", "packs", "dozens", "per box", "per case", "per pack", "per 100"}

Lines = Iterator[tuple[Any, ...]]
"""Each is a row's index, then a value for each of the kind's stored fields. None is blank."""


class FileTable:
    def __init__(
        self, path: Path, kind: str, shop: Shop, choices: Choices, progress: Progress
    ) -> None:
        self.choices = choices
        self._shop, self._progress, self._fields = shop, progress, KINDS[kind]
        self._header = find_header(sheets_in(path, choices), kind, choices.columns)
        self._columns = {f.name: self._column(f) for f in self._fields if self.has(f.name)}
        self.report = ImportReport(kind, {name: self._header.title(name) for name in self._columns})
        for name, title in self.report.columns.items():
            self._check_unit(name, unit_in(title))

    @property
    def layout(self) -> str:
        """A name that all exports from one source share, whatever their lines and column order."""
        return self._header.layout_name

    def has(self, field: str) -> bool:
        return field in self._header.positions

    def place(self, index: int) -> str:
        return self._header.sheet.place(index)

    def batches(self) -> Iterator[Lines]:
        rows = DataRows(self._header, self._fields)
        for batch in rows.batches(self._progress):
            values = {name: self._values(name, batch) for name in self._columns}
            stored = [values.get(f.name, repeat(None)) for f in self._fields if f is not CURRENCY]
            yield zip(batch.indexes, *stored, strict=False)
        for name, at in self._header.positions.items():
            if at < len(rows.units):
                self._check_unit(name, str(rows.units[at]).strip("()[]"))
        if rows.passed_over:
            self.report.skipped[Reason.NOT_DATA] = rows.passed_over

    def _values(self, name: str, batch: Batch) -> list[Any]:
        column, at = self._columns[name], self._header.positions[name]
        values: list[Any] = []
        try:
            values.extend(map(column.__getitem__, map(itemgetter(at), batch.rows)))
        except BadCell as problem:
            index, cell = batch.indexes[len(values)], batch.rows[len(values)][at]
            raise OkayedError(
                f"{self.place(index)}: {self._header.title(name)} {clipped(str(cell), 60)!r} "
                f"{problem}"
            ) from None
        return values

    def _check_unit(self, name: str, unit: str) -> None:
        field = self._columns[name].field
        try:
            if field.holds == "money":
                for word in filter(numbers.names_currency, unit.replace(",", " ").split()):
                    cells.check_currency(word, self._shop.currency)
            if field.numeric and unit.casefold() in _OTHER_UNITS:
                raise BadCell(f"is in {unit}. Give pieces, days and amounts for one piece.")
        except BadCell as problem:
            raise OkayedError(f"the column {self._header.title(name)!r} {problem}") from None

    def _column(self, field: FileField) -> cells.CellCache:
        if field is CURRENCY:
            return cells.CurrencyColumn(self._shop.currency)
        if field.holds == "date":
            days = cells.DateColumn(field, self.choices.date_order, self._shop.timezone)
            days.settle = partial(self._settle_order, days)
            return days
        if field.numeric:
            figures = cells.NumberColumn(field, self.choices.decimal, self._shop.currency)
            figures.settle = partial(self._settle_mark, figures)
            return figures
        return cells.CellCache(field)

    def _spellings(self, name: str) -> Iterator[list[Cell]]:
        """A column's different cells, batch by batch, from a pass of their own."""
        cell = itemgetter(self._header.positions[name])
        for batch in DataRows(self._header, self._fields).batches():
            yield list(dict.fromkeys(map(cell, batch.rows)))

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
        if column.field.holds == "pieces":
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
