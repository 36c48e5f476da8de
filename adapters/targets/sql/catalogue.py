"""The tables, joins and columns that one account may read, and looking up names in them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Column, ColumnKind, Plan, Table
from okayed.bot.domain.refusals import Cause
from okayed.bot.domain.wording import listed


def bad_plan(reason: str, cause: Cause = Cause.INVALID) -> Declined:
    """Refuse a plan. Anyone may see why, since it names only tables and columns."""
    return Declined(reason, cause, sources=())


@dataclass(frozen=True)
class SqlField:
    kind: ColumnKind
    description: str = ""
    places: int = 0
    """For a decimal that is stored as a whole number: how far its point was moved."""
    spellings: Callable[[list[str]], sa.Select[Any]] | None = None
    """Selects how these names are stored, for a column that is matched in any letter case."""


@dataclass(frozen=True)
class Join:
    """To at most one row of `view`, so that it never repeats a row of the table that it is on."""

    view: "SqlView"
    on: Mapping[str, str]
    """This table's columns, and those of `view` that they equal."""
    alias: str = ""
    """Its name in a plan, where that of `view` would be ambiguous."""


@dataclass(frozen=True)
class SqlView:
    name: str
    rows: sa.FromClause
    fields: Mapping[str, SqlField]
    joins: tuple[Join, ...] = ()
    description: str = ""


@dataclass(frozen=True)
class Term:
    """A column that the account may read."""

    name: str
    column: sa.ColumnElement[Any]
    field: SqlField
    joined: bool


def touched(plan: Plan) -> list[str]:
    """Every column that a plan names, whether or not it is shown."""
    counted = [aggregate.column for aggregate in plan.aggregates if aggregate.column]
    results = {aggregate.name for aggregate in plan.aggregates}
    tested = [condition.column for condition in plan.filters]
    sorted_by = [order.column for order in plan.order_by if order.column not in results]
    return [*plan.columns, *plan.group_by, *counted, *tested, *sorted_by]


class Catalogue:
    def __init__(self, views: Iterable[SqlView], *, masked: Collection[str] = ()) -> None:
        """`masked` holds table.column for each column that is hidden."""
        self._views = {view.name: view for view in views}
        self._masked = frozenset(masked)

    def readable(self, view: SqlView) -> list[str]:
        return [name for name in view.fields if not self.masks(view, name)]

    def masks(self, view: SqlView, column: str) -> bool:
        return f"{view.name}.{column}" in self._masked

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tuple(
            Table(
                view.name,
                tuple(Column(n, view.fields[n].kind, view.fields[n].description) for n in names),
                tuple(self._joins(view)),
                view.description,
            )
            for view in self._views.values()
            if (names := self.readable(view))
        )

    def scope(self, plan: Plan) -> "Scope":
        view = self._views.get(plan.table)
        if view is None:
            names = listed([table.name for table in self.tables], most=50)
            raise bad_plan(f"There is no table '{plan.table}'. You can read {names}.")
        if not self.readable(view):
            raise bad_plan(f"Your account may not read {view.name}.", Cause.FORBIDDEN)
        offered = self._joins(view) if plan.joins else {}
        for name in plan.joins:
            if name not in offered:
                choice = listed(list(offered)) or "nothing"
                raise bad_plan(f"{view.name} can't be joined to '{name}'. It joins to {choice}.")
        return Scope(self, view, {name: offered[name] for name in plan.joins})

    def permits(self, plan: Plan) -> bool:
        """Whether this account may read every column that someone else's plan touched."""
        if not self._masked and not plan.joins:
            return plan.table in self._views
        try:
            scope = self.scope(plan)
            explicit = plan.columns or plan.group_by or plan.aggregates
            implied = [] if explicit else scope.names(lambda view: view.fields)
            for name in (*implied, *touched(plan)):
                scope.locate(name)
        except Declined:
            return False
        return True

    def _joins(self, view: SqlView) -> dict[str, Join]:
        # A join compares its columns, so it would reveal a masked one.
        return {
            join.alias or join.view.name: join
            for join in view.joins
            if not any(self.masks(view, a) or self.masks(join.view, b) for a, b in join.on.items())
        }


@dataclass(frozen=True)
class Scope:
    """One plan's table and joins. Every name in the plan reaches SQL through `term`."""

    catalogue: Catalogue
    view: SqlView
    joins: Mapping[str, Join]
    _aliases: dict[str, sa.FromClause] = field(default_factory=dict)

    def names(self, columns_of: Callable[[SqlView], Iterable[str]]) -> list[str]:
        joined = (f"{t}.{c}" for t, join in self.joins.items() for c in columns_of(join.view))
        return [*columns_of(self.view), *joined]

    def readable(self) -> list[str]:
        return self.names(self.catalogue.readable)

    def locate(self, name: str) -> tuple[SqlView, str]:
        table, _, column = name.rpartition(".")
        view = self.joins[table].view if table in self.joins else self.view
        if table not in ("", self.view.name, *self.joins):
            raise bad_plan(f"To use '{name}', add '{table}' to the joins.")
        if column not in view.fields:
            names = listed(self.readable(), most=50)
            raise bad_plan(f"There is no column '{name}'. You can read {names}.")
        if self.catalogue.masks(view, column):
            raise bad_plan(
                f"Your account may not read, filter or sort by {column} in {view.name}.",
                Cause.FORBIDDEN,
            )
        return view, column

    def term(self, name: str) -> Term:
        view, column = self.locate(name)
        table = name.rpartition(".")[0]
        joined = table in self.joins
        rows = self._joined(table) if joined else view.rows
        return Term(name, rows.c[column], view.fields[column], joined)

    def rows(self) -> sa.FromClause:
        rows = self.view.rows
        for name, join in self.joins.items():
            other = self._joined(name)
            matches = (self.view.rows.c[a] == other.c[b] for a, b in join.on.items())
            rows = rows.outerjoin(other, sa.and_(*matches))
        return rows

    def _joined(self, name: str) -> sa.FromClause:
        if name not in self._aliases:
            self._aliases[name] = self.joins[name].view.rows.alias()
        return self._aliases[name]
