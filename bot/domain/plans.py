"""Reads as data: what was asked of a target, and what came back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from okayed.bot.domain import limits
from okayed.bot.domain.people import Account

Cell = str | int | float | bool | None
"""A value as JSON holds it. Decimals and dates are text."""

WORDS = "(their own words)"
"""The query name of a Source that stands for what a person typed, and not for a read."""
ColumnKind = Literal["text", "integer", "quantity", "decimal", "date", "datetime", "boolean"]
QUANTITY_PLACES = 3
"""A quantity is exact to this many decimal places. Unlike a decimal, it is a number in JSON."""
_FUNCTION_WORDS = {
    "sum": "total",
    "avg": "average",
    "min": "lowest",
    "max": "highest",
    "count": "count of",
    "count_distinct": "count of different",
}
_Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]


def as_number(quantity: float | Decimal) -> int | float:
    """Return a quantity as JSON and databases take it: an integer if it is whole."""
    if isinstance(quantity, int):
        return quantity
    rounded = round(float(quantity), QUANTITY_PLACES)
    return int(rounded) if rounded.is_integer() else rounded


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)


class Filter(_Strict):
    column: _Name
    op: Literal["=", "!=", "<", "<=", ">", ">=", "in", "contains", "is_null", "not_null"] = "="
    value: Cell | Annotated[list[Cell], Field(max_length=limits.FILTER_VALUES)] = None


class Aggregate(_Strict):
    """Its result is named function_column, as in sum_quantity, or count with no column."""

    function: Literal["sum", "avg", "min", "max", "count", "count_distinct"]
    column: _Name | None = None

    @property
    def name(self) -> str:
        return f"{self.function}_{self.column}" if self.column else self.function

    @property
    def words(self) -> str:
        return figure_words(self.function, self.column) if self.column else "number of rows"


def figure_words(function: str, column: str) -> str:
    """Name an aggregate of a column in plain words, such as "total quantity"."""
    words = column.rpartition(".")[2].replace("_", " ")
    if function == "sum" and "total" in words.split():
        return "total value" if words == "total" else f"sum of {words}"
    return f"{_FUNCTION_WORDS[function]} {words}"


class SortKey(_Strict):
    column: _Name
    descending: bool = False


class Plan(_Strict):
    """One read. A joined table's column is written table.column."""

    table: _Name
    columns: list[_Name] = Field(default=[], max_length=limits.PLAN_COLUMNS)
    """With no columns, groups or aggregates, a plan reads every column that the account may."""
    joins: list[_Name] = Field(default=[], max_length=limits.PLAN_JOINS)
    filters: list[Filter] = Field(default=[], max_length=limits.PLAN_TERMS)
    group_by: list[_Name] = Field(default=[], max_length=limits.PLAN_TERMS)
    period: Literal["day", "week", "month", "year"] | None = None
    """How the dates in group_by are bucketed."""
    aggregates: list[Aggregate] = Field(default=[], max_length=limits.PLAN_TERMS)
    order_by: list[SortKey] = Field(default=[], max_length=limits.PLAN_TERMS)
    limit: int = Field(default=50, ge=1, le=limits.ROWS_PER_READ)

    @property
    def input_columns(self) -> list[str]:
        """The stored columns behind a streamed plan's own, in their order."""
        return [*self.columns, *self.group_by, *(a.column for a in self.aggregates if a.column)]


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: ColumnKind
    description: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """A table as one account may read it."""

    name: str
    columns: tuple[Column, ...]
    joins: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """A read that lies behind something shown. Whoever sees the result must pass it too.

    With neither a plan nor a query, nothing can be compared, and only `account` may see it.
    """

    account: Account
    plan: Plan | None = None
    """The plan names its columns explicitly, since "every column" differs between accounts."""
    query: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_private(self) -> bool:
        """Whether only `account` may see it."""
        return not (self.plan or self.query)

    @property
    def is_direct_only(self) -> bool:
        """Whether no channel may see it, not even one whose audience is `account`."""
        return self.is_private and "direct" in self.arguments

    @classmethod
    def for_direct_chat(cls, account: Account) -> "Source":
        return cls(account, arguments={"direct": True})

    @classmethod
    def words_of(
        cls, account: Account, *, channel: str = "", to: Account | None = None
    ) -> "Source":
        """Return the source for what someone typed, which may quote anything that they can read.

        It may be shown in the channel where they said it, to the account that they said it `to`,
        and to those who can read all that they can.
        """
        addressee = {"to": str(to)} if to else {}
        return cls(account, query=WORDS, arguments={"channel": channel, **addressee})


def without_private(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    return tuple(source for source in sources if not source.is_private)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a read returned. Only code writes it."""

    title: str
    """What was read, in plain words."""
    sources: tuple[Source, ...]
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    truncated: bool = False
    kinds: tuple[ColumnKind, ...] = ()
    """Each column's kind, if a plan or a SELECT made the read."""
    units: tuple[str, ...] = ()
    """Each column's currency code or other unit, if any are known. "" is no unit."""
    query: str = ""
    """The SELECT that made the read, if one did."""
    remarks: tuple[str, ...] = ()
    """Warnings to show with the rows."""
    totals: str = ""
    """For a report, a sentence with the sums of all its rows, even those that are cut off."""
    note: str = ""
    """For a report, how its figures were worked out."""

    @property
    def sentences(self) -> tuple[str, ...]:
        """All that is said of the rows."""
        return tuple(filter(None, (self.totals, self.note, *self.remarks)))

    def with_units(self, given: Mapping[str, str]) -> "Evidence":
        """Return the read with these units, by name, for the columns that have none."""
        own = self.units or ("",) * len(self.columns)
        pairs = zip(self.columns, own, strict=True)
        return replace(self, units=tuple(unit or given.get(name, "") for name, unit in pairs))

    def first(self, count: int) -> "Evidence":
        """Return the read with at most `count` rows, marked as truncated if it had more."""
        if len(self.rows) <= count:
            return self
        return replace(self, rows=self.rows[:count], truncated=True)
