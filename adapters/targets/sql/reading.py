"""Turning a plan into one SELECT, and its rows into evidence. No text of a plan becomes SQL."""

import operator
from dataclasses import dataclass
from functools import partial
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.catalogue import Catalogue, Scope, SqlField, Term, bad_plan
from okayed.adapters.targets.sql.titles import title_of
from okayed.adapters.targets.sql.values import bound, cell
from okayed.bot.database.statements import folded
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Aggregate, Evidence, Filter, Plan, Source
from okayed.bot.domain.refusals import Refusal

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PERIOD_LENGTHS = {"day": "10", "month": "7", "year": "4"}
_AVERAGE_PLACES = 4
_DATES = ("date", "datetime")


@dataclass(frozen=True)
class _Output:
    expression: sa.ColumnElement[Any]
    field: SqlField


@dataclass(frozen=True)
class Compiled:
    scope: Scope
    explicit: Plan
    """The plan, with "every column" spelt out."""
    title: str
    outputs: dict[str, _Output]
    statement: sa.Select[Any]


def compile_plan(plan: Plan, catalogue: Catalogue, dialect: str) -> Compiled | Refusal:
    """Every rule that a plan must keep is checked here, whatever runs it afterwards."""
    try:
        scope = catalogue.scope(plan)
        explicit = plan
        if not (plan.columns or plan.group_by or plan.aggregates):
            explicit = plan.model_copy(update={"columns": scope.readable()})
        outputs = _outputs(scope, explicit, dialect)
        statement = _select(scope, explicit, outputs)
    except Declined as complaint:
        return complaint.refusal
    dates = {name for name in scope.readable() if scope.term(name).field.kind in _DATES}
    return Compiled(scope, explicit, title_of(plan, dates=dates), outputs, statement)


def read(tx: Tx, plan: Plan, *, catalogue: Catalogue, account: Account) -> Evidence | Refusal:
    compiled = compile_plan(plan, catalogue, tx.connection.dialect.name)
    if isinstance(compiled, Refusal):
        return compiled
    found = tx.connection.execute(compiled.statement).all()
    fields = [output.field for output in compiled.outputs.values()]
    rows = tuple(tuple(map(cell, fields, row)) for row in found[: plan.limit])
    return Evidence(
        compiled.title,
        (Source(account, compiled.explicit),),
        tuple(compiled.outputs),
        rows,
        truncated=len(found) > plan.limit,
    )


def contains(column: sa.ColumnElement[Any], text: str) -> sa.ColumnElement[bool]:
    """In any letter case, with % and _ standing for themselves."""
    escaped = text.replace("/", "//").replace("%", "/%").replace("_", "/_")
    if not isinstance(column.type, sa.String):
        column = sa.cast(column, sa.Text)
    return folded(column).like(folded(sa.literal(f"%{escaped}%")), escape="/")


def _outputs(scope: Scope, plan: Plan, dialect: str) -> dict[str, _Output]:
    shown = [scope.term(name) for name in plan.columns]
    groups = [scope.term(name) for name in plan.group_by]
    dated = [term for term in groups if term.field.kind in _DATES]
    if plan.period and not dated:
        raise bad_plan("A period needs a date column in group_by.")
    if not (groups or plan.aggregates):
        return {term.name: _Output(term.column, term.field) for term in shown}
    for term in shown:
        if not any(term.column is group.column for group in groups):
            raise bad_plan(f"Add {term.name} to group_by, or leave it out of the columns.")
    outputs = {term.name: _Output(term.column, term.field) for term in groups}
    if plan.period:
        for term in dated:
            outputs[term.name] = _Output(_period(term, plan.period, dialect), SqlField("text"))
    return outputs | {wanted.name: _aggregate(scope, wanted) for wanted in plan.aggregates}


def _period(term: Term, period: str, dialect: str) -> sa.ColumnElement[Any]:
    """A week is named by its Monday."""
    # Constants are written in, since PostgreSQL cannot tell that two bound values are the same.
    constant = partial(sa.literal_column, type_=sa.Text())
    if period != "week":
        length = constant(_PERIOD_LENGTHS[period])
        return sa.func.substr(sa.cast(term.column, sa.Text), constant("1"), length)
    if dialect == "sqlite":
        return sa.func.date(term.column, constant("'weekday 0'"), constant("'-6 days'"))
    monday = sa.func.date_trunc(constant("'week'"), sa.cast(term.column, sa.Date))
    return sa.func.to_char(monday, constant("'YYYY-MM-DD'"))


def _aggregate(scope: Scope, wanted: Aggregate) -> _Output:
    function = wanted.function
    if wanted.column is None:
        if function != "count":
            raise bad_plan(f"{function} needs a column.")
        return _Output(sa.func.count(), SqlField("integer"))
    term = scope.term(wanted.column)
    if function == "count_distinct":
        return _Output(sa.func.count(term.column.distinct()), SqlField("integer"))
    if function == "count":
        return _Output(sa.func.count(term.column), SqlField("integer"))
    if function in ("min", "max"):
        return _Output(getattr(sa.func, function)(term.column), term.field)
    if term.field.kind not in ("integer", "quantity", "decimal"):
        raise bad_plan(f"{function} needs a column of numbers, which {term.name} is not.")
    if term.joined:
        raise bad_plan(
            f"The {function} of {term.name} would count it again for every row of "
            f"{scope.view.name}. Read its own table instead."
        )
    if function == "sum":
        return _Output(sa.func.sum(term.column), term.field)
    if term.field.places:
        return _Output(sa.func.avg(term.column), term.field)
    scaled = sa.func.avg(term.column) * 10**_AVERAGE_PLACES
    return _Output(scaled, SqlField("decimal", places=_AVERAGE_PLACES))


def _condition(term: Term, wanted: Filter) -> sa.ColumnElement[bool]:
    column = term.column
    if wanted.op in ("is_null", "not_null"):
        return column.is_(None) if wanted.op == "is_null" else column.is_not(None)
    if wanted.op == "contains":
        if term.field.kind != "text":
            raise bad_plan(f"'contains' needs a column of text, which {term.name} is not.")
        return contains(column, bound(term, wanted.value))
    if wanted.op in _COMPARISONS:
        compared: sa.ColumnElement[bool] = _COMPARISONS[wanted.op](
            column, bound(term, wanted.value)
        )
        return compared
    given = wanted.value if wanted.op == "in" and isinstance(wanted.value, list) else [wanted.value]
    values = [bound(term, value) for value in given]
    match: sa.ColumnElement[bool] = column.in_(values)
    if term.field.spellings:
        match |= column.in_(term.field.spellings(values))
    # SQL would drop the empty cells, which a person counts as different.
    return column.is_(None) | ~match if wanted.op == "!=" else match


def _sort_key(
    scope: Scope, plan: Plan, outputs: dict[str, _Output], name: str
) -> sa.ColumnElement[Any]:
    if name in outputs:
        return outputs[name].expression
    if not (plan.group_by or plan.aggregates):
        return scope.term(name).column
    raise bad_plan(f"Sort these groups by one of: {', '.join(outputs)}.")


def _select(scope: Scope, plan: Plan, outputs: dict[str, _Output]) -> sa.Select[Any]:
    order = []
    for wanted in plan.order_by:
        key = _sort_key(scope, plan, outputs, wanted.column)
        order.append((key.desc() if wanted.descending else key.asc()).nulls_last())
    shown = [output.expression for output in outputs.values()]
    return (
        sa.select(*(expression.label(f"c{n}") for n, expression in enumerate(shown)))
        .select_from(scope.rows())
        .where(*(_condition(scope.term(wanted.column), wanted) for wanted in plan.filters))
        .group_by(*(outputs[name].expression for name in plan.group_by))
        # Ties left to the database could come out in the order of an index on a masked column.
        .order_by(*order, *shown)
        .limit(plan.limit + 1)
    )
