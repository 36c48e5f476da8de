"""Running a plan over rows that an ERP hands out in pages, with exact arithmetic."""

import asyncio
import operator
from collections.abc import AsyncIterable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.catalogue import Catalogue, Join, SqlField, SqlView
from okayed.adapters.targets.sql.reading import Compiled, compile_plan
from okayed.adapters.targets.sql.streaming import title_of_input
from okayed.adapters.targets.sql.values import bound
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import (
    Aggregate,
    Cell,
    ColumnKind,
    Evidence,
    Filter,
    Plan,
    Source,
    Table,
)
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.read import PAGE_ROWS, TakePage

MOST_ROWS = 50_000
"""The rows that one read may fetch. Past it the read is refused, as a partial sum would mislead."""

TOO_MANY = Refusal(
    f"That read covers more than {MOST_ROWS:,} rows. Narrow it with a filter.", sources=()
)

Row = Mapping[str, Any]
"""Holds str, int, Decimal, date, datetime, bool or None, as each column's kind says."""

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PERIOD_LENGTHS = {"day": 10, "month": 7, "year": 4}
_AVERAGE_PLACES = 4


@dataclass(frozen=True, slots=True)
class Condition:
    """A filter whose values have their column's type."""

    column: str
    kind: ColumnKind
    op: str
    values: tuple[Any, ...]
    """One value, any number for "in", and none for "is_null" and "not_null"."""

    def test(self) -> Callable[[Any], bool]:
        """Text matches in any letter case, and an empty cell counts as different."""
        if self.op in ("is_null", "not_null"):
            return lambda value: (value is None) == (self.op == "is_null")
        if compare := _COMPARISONS.get(self.op):
            return lambda value: value is not None and compare(value, self.values[0])
        wanted = {_folded(value) for value in self.values}
        if self.op == "contains":
            (part,) = wanted
            return lambda value: value is not None and part in value.casefold()
        return lambda value: (_folded(value) in wanted) != (self.op == "!=")


@dataclass(frozen=True)
class CheckedPlan:
    """A plan whose every name this account may read. A joined column is named table.column."""

    plan: Plan
    """Names its columns explicitly."""
    columns: Mapping[str, ColumnKind]
    """What each fetched row must hold."""
    conditions: tuple[Condition, ...]
    """All are applied to the fetched rows, so an ERP may be sent any of them, or none."""
    _names: Mapping[str, str]
    """The column that each of the plan's spellings means."""
    _compiled: Compiled

    async def evidence(
        self, pages: AsyncIterable[Sequence[Row]], account: Account, take: TakePage | None = None
    ) -> Evidence | Refusal:
        """Do what `Reader.read` does with these rows, or with `take`, what `stream` does."""
        rows: list[Row] = []
        async for page in pages:
            rows += page
            if len(rows) > MOST_ROWS:
                return TOO_MANY
        if take:
            for start in range(0, len(rows), PAGE_ROWS):
                await take(await asyncio.to_thread(self._page, rows[start : start + PAGE_ROWS]))
            return Evidence(title_of_input(self._compiled), (Source(account, self.plan),))
        found = await asyncio.to_thread(self._evaluate, rows)
        names, most = tuple(self._compiled.outputs), self.plan.limit
        return Evidence(
            self._compiled.title,
            (Source(account, self.plan),),
            names,
            tuple(tuple(_cell(row[name]) for name in names) for row in found[:most]),
            truncated=len(found) > most,
        )

    def _page(self, rows: list[Row]) -> list[list[Cell]]:
        """Return the matching rows by column. In a grouped plan, each is a group of one."""
        rows = self._matching(rows)
        columns = [[_cell(row[name]) for row in rows] for name in self.plan.input_columns]
        return [*columns, [1] * len(rows)] if self.plan.aggregates else columns

    def _matching(self, rows: list[Row]) -> list[Row]:
        for condition in self.conditions:
            holds = condition.test()
            rows = [row for row in rows if holds(row[condition.column])]
        return [{name: row[column] for name, column in self._names.items()} for row in rows]

    def _evaluate(self, rows: list[Row]) -> list[Row]:
        plan, rows = self.plan, self._matching(rows)
        if plan.group_by or plan.aggregates:
            rows = _grouped(plan, rows)
        # Ties left in the ERP's order could reveal the order of a hidden column.
        keys = [(order.column, order.descending) for order in plan.order_by]
        for name, descending in reversed([*keys, *((n, False) for n in self._compiled.outputs)]):
            filled = [row for row in rows if row[name] is not None]
            filled.sort(key=operator.itemgetter(name), reverse=descending)
            rows = filled + [row for row in rows if row[name] is None]
        return rows


def resolve(plan: Plan, tables: Sequence[Table]) -> CheckedPlan | Refusal:
    """`tables` hold only what the account may read. Each join leads to at most one row."""
    compiled = compile_plan(plan, _catalogue(tables), "sqlite")
    if isinstance(compiled, Refusal):
        return compiled
    plan = compiled.explicit
    terms = {name: compiled.scope.term(name) for name in columns_used(plan)}
    names = {n: n if term.joined else n.rpartition(".")[2] for n, term in terms.items()}

    def condition(wanted: Filter) -> Condition:
        term, given = terms[wanted.column], wanted.value
        values = () if wanted.op in ("is_null", "not_null") else (given,)
        typed = map(partial(bound, term), given if isinstance(given, list) and values else values)
        return Condition(names[wanted.column], term.field.kind, wanted.op, tuple(typed))

    columns = {names[name]: term.field.kind for name, term in terms.items()}
    return CheckedPlan(plan, columns, tuple(map(condition, plan.filters)), names, compiled)


def columns_used(plan: Plan) -> tuple[str, ...]:
    results = {aggregate.name for aggregate in plan.aggregates}
    return (
        *plan.columns,
        *plan.group_by,
        *(aggregate.column for aggregate in plan.aggregates if aggregate.column),
        *(wanted.column for wanted in plan.filters),
        *(order.column for order in plan.order_by if order.column not in results),
    )


def _catalogue(tables: Sequence[Table]) -> Catalogue:
    def view(table: Table, joins: Iterable[Join] = ()) -> SqlView:
        fields = {column.name: SqlField(column.kind) for column in table.columns}
        rows = sa.table(table.name, *(sa.column(name) for name in fields))
        return SqlView(table.name, rows, fields, tuple(joins))

    # The ERP does the joining. Any column will do here, as the statement is never run.
    joined = {table.name: view(table) for table in tables if table.columns}
    return Catalogue(
        view(
            table,
            (
                Join(joined[name], {table.columns[0].name: next(iter(joined[name].fields))})
                for name in table.joins
                if name in joined
            ),
        )
        for table in tables
        if table.columns
    )


def _folded(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


def _grouped(plan: Plan, rows: list[Row]) -> list[Row]:
    # With nothing to group by there is one answer, even over no rows.
    groups: dict[tuple[Any, ...], list[Row]] = {} if plan.group_by else {(): []}
    for row in rows:
        key = tuple(_bucket(row[name], plan.period) for name in plan.group_by)
        groups.setdefault(key, []).append(row)
    return [
        dict(zip(plan.group_by, key, strict=True))
        | {wanted.name: _aggregate(wanted, members) for wanted in plan.aggregates}
        for key, members in groups.items()
    ]


def _bucket(value: Any, period: str | None) -> Any:
    """A week is named by its Monday."""
    if period is None or not isinstance(value, date):
        return value
    if period == "week":
        return (value - timedelta(value.weekday())).isoformat()[:10]
    return value.isoformat()[: _PERIOD_LENGTHS[period]]


def _aggregate(wanted: Aggregate, rows: list[Row]) -> Any:
    if wanted.column is None:
        return len(rows)
    values = [row[wanted.column] for row in rows if row[wanted.column] is not None]
    match wanted.function:
        case "count":
            return len(values)
        case "count_distinct":
            return len(set(values))
        case "min":
            return min(values, default=None)
        case "max":
            return max(values, default=None)
        case "sum":
            return sum(values) if values else None
        case "avg":
            return round(Decimal(sum(values)) / len(values), _AVERAGE_PLACES) if values else None


def _cell(value: Any) -> Cell:
    if isinstance(value, Decimal):
        return f"{value:f}"
    shown: Cell = value.isoformat() if isinstance(value, date) else value
    return shown
