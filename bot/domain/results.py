"""The result of a SELECT: typed columns and rows, with the reads that lie behind them."""

from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
from typing import Literal, cast

from okayed.bot.domain.plans import Cell, ColumnKind, Evidence, Source
from okayed.bot.domain.reports import Report

Value = str | int | Decimal | date | datetime | bool | None
"""A cell, of the type that its column's kind names. A time is the business's local time."""


@dataclass(frozen=True, slots=True)
class ResultColumn:
    name: str
    kind: ColumnKind
    currency: str = ""
    """The currency's code if the column holds money, and otherwise empty."""


@dataclass(frozen=True, slots=True)
class SelectResult:
    """What one SELECT returned to some accounts. Only those who pass `sources` may see it."""

    query: str
    """The SELECT as it was written."""
    columns: tuple[ResultColumn, ...]
    rows: tuple[tuple[Value, ...], ...]
    sources: tuple[Source, ...]
    title: str = ""
    """What was read, in plain words."""
    truncated: bool = False
    """The query gave more rows than were asked for. Every figure still covers all of its input."""
    remarks: tuple[str, ...] = ()
    """Sentences to show with the rows, such as that a code matches only in another letter case."""
    totals: str = ""
    note: str = ""
    """A report has these two, as `Evidence` describes."""

    @classmethod
    def of(cls, read: Evidence) -> "SelectResult":
        """Return a plan's read, whose columns' kinds are known, in this form."""
        columns = tuple(map(ResultColumn, read.columns, read.kinds, read.units))
        rows = tuple(tuple(map(_value, read.kinds, row)) for row in read.rows)
        return cls("", columns, rows, read.sources, read.title, read.truncated)

    def as_evidence(self) -> Evidence:
        """Return the result in the form that a model is shown and a proposal stores."""
        names = tuple(column.name for column in self.columns)
        rows = tuple(tuple(map(_json_cell, self.columns, row)) for row in self.rows)
        return Evidence(
            self.title,
            self.sources,
            names,
            rows,
            self.truncated,
            kinds=tuple(column.kind for column in self.columns),
            units=tuple(column.currency for column in self.columns),
            query=self.query,
            remarks=self.remarks,
            totals=self.totals,
            note=self.note,
        )


@dataclass(frozen=True, slots=True)
class Drawing:
    """Which columns of a result make its chart."""

    style: Literal["bars", "line"]
    labels: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TitledResult:
    """A read that is to be shown as a table, a chart or a sheet of a workbook."""

    title: str
    read: Evidence
    report: Report | None = None
    """The report that made the read, if one did."""
    drawing: Drawing | None = None

    @property
    def is_repeatable(self) -> bool:
        """Whether a SELECT or a plan made the read. A target's named query has no kinds."""
        return bool(self.read.query or self.read.kinds)


@dataclass(frozen=True, slots=True)
class ReportResult:
    """What one report's query returned."""

    title: str
    result: SelectResult
    report: Report | None = None

    def titled(self) -> TitledResult:
        return TitledResult(self.title, self.result.as_evidence(), self.report)


def identity_of(value: Value | float) -> str | None:
    """Return a cell as text that is the same whatever kind its column has.

    The kind depends on the other rows: one fraction makes 7 a decimal, and one time of day makes
    a date its midnight.
    """
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, Decimal | float):
        whole, _, places = f"{Decimal(str(value)):f}".partition(".")
        return f"{whole}.{places.rstrip('0')}".rstrip(".")
    return None if value is None else str(value)


def _value(kind: ColumnKind, cell: Cell) -> Value:
    """Return a cell with any fraction as a Decimal. A date stays text, since it may be a month."""
    is_fraction = isinstance(cell, float) or (kind == "decimal" and cell is not None)
    try:
        return Decimal(str(cell)) if is_fraction else cast(Value, cell)
    except InvalidOperation:
        return str(cell)  # SQLite keeps text in a column of any type.


def _json_cell(column: ResultColumn, value: Value) -> Cell:
    """Return a value as JSON holds it: a quantity as a number, and decimals and dates as text."""
    if isinstance(value, Decimal):
        if column.kind == "quantity":
            return float(value) if value % 1 else int(value)
        return f"{value:f}"
    return value.isoformat() if isinstance(value, date) else value
