"""Turning a query's simple conditions into filters, so that targets send fewer rows.

A filter keeps at least the rows that its condition does, and the query still applies the
condition. Only a filter on a date is exact, so only such a condition may be taken out.
"""

from collections.abc import Iterator
from datetime import date, timedelta

import duckdb
from sqlglot import exp

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.dialect import DIALECT
from okayed.bot.answers.worker.parsing import Mention, Query
from okayed.bot.answers.worker.tables import Field, Filter
from okayed.bot.domain import limits

_OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NOT_CONSTANT = (exp.Column, exp.Query, exp.Any, exp.All, exp.Rand, exp.Uuid, exp.Anonymous)
_DAY = timedelta(days=1)
_LARGEST = 2**31

_Test = tuple[str, list[exp.Expr]]
"""An operator, and the values that a column is compared with."""


def push_down(query: Query, database: Database) -> None:
    for mention in query.mentions:
        read = mention.read
        for condition, removable in list(_conditions(mention)):
            column, tests = _comparison(condition)
            if not (isinstance(column, exp.Column) and query.source_of(column) is mention):
                continue
            field = read.table.fields[column.name]
            each = [_filters(field, test, database) for test in tests]
            found = [one for filters in each for one in filters]
            if not all(each) or len(read.filters) + len(found) > limits.PLAN_TERMS:
                continue
            read.filters += found
            if removable and field.kind == "date":
                condition.replace(exp.true())


def _conditions(mention: Mention) -> Iterator[tuple[exp.Expr, bool]]:
    """Yield each condition that a table's rows must meet, and whether a filter can replace it."""
    select, place = mention.scope.expression, mention.node.parent
    joins = list(mention.scope.find_all(exp.Join))
    if any(join.method for join in joins):
        return  # An ASOF join pairs rows differently once some are gone.
    if isinstance(place, exp.Join) and place.side in ("", "LEFT") and (on := place.args.get("on")):
        yield from ((term, True) for term in _terms(on))
    if where := select.args.get("where"):
        # An outer join makes up empty rows for the table, which only the condition can remove.
        padded = any(j.side and (j.side != "LEFT" or _is_within(mention.node, j)) for j in joins)
        yield from ((term, not padded) for term in _terms(where.this))


def _is_within(node: exp.Expr, join: exp.Join) -> bool:
    return any(node is table for table in join.find_all(exp.Table))


def _terms(condition: exp.Expr) -> list[exp.Expr]:
    while isinstance(condition, exp.Paren):
        condition = condition.this
    if isinstance(condition, exp.And):
        return [*_terms(condition.left), *_terms(condition.right)]
    return [condition]


def _comparison(condition: exp.Expr) -> tuple[exp.Expr | None, list[_Test]]:
    """Return what a condition compares, and the tests that it must pass."""
    if condition.args.get("negate") or condition.args.get("symmetric"):
        return None, []
    if isinstance(condition, exp.Between):
        low, high = condition.args["low"], condition.args["high"]
        return condition.this, [(">=", [low]), ("<=", [high])]
    if isinstance(condition, exp.In) and 0 < len(condition.expressions) <= limits.FILTER_VALUES:
        return condition.this, [("in", condition.expressions)]
    if operator := _OPERATORS.get(type(condition)):
        left, right = condition.this, condition.expression
        if isinstance(left, exp.Column):
            return left, [(operator, [right])]
        return right, [(_MIRRORED[operator], [left])]
    return None, []


def _filters(field: Field, test: _Test, database: Database) -> list[Filter]:
    """Return the filters for one test, or none if no filter is sure to keep its rows."""
    operator, values = test
    found: list[tuple[str, object]] = []
    if field.kind == "text" and operator in ("=", "in"):
        if all(value.is_string for value in values):
            found = [("in", [value.name for value in values])]
    elif field.kind in ("integer", "quantity"):
        if all(value.is_int and abs(value.to_py()) < _LARGEST for value in values):
            numbers = [value.to_py() for value in values]
            found = [(operator, numbers if operator == "in" else numbers[0])]
    elif field.kind in ("date", "datetime") and operator != "in":
        days = _days(operator, values[0], database, whole=field.kind == "datetime")
        found = [(bound, day.isoformat()) for bound, day in days]
    return [{"column": field.name, "op": op, "value": value} for op, value in found]


def _days(
    operator: str, value: exp.Expr, database: Database, *, whole: bool
) -> list[tuple[str, date]]:
    """Return the first day that passes a test, the first day past those that do, or both.

    With `whole`, the value's own day is kept in any case, as some of its times may pass.
    """
    if value.find(*_NOT_CONSTANT):
        return []
    sql = value.sql(DIALECT)
    moment = f"CAST(({sql}) AS TIMESTAMPTZ)" if whole else f"({sql})"
    try:
        day, passes = database.row(
            f"SELECT day, day {operator} ({sql}) FROM (SELECT CAST({moment} AS DATE) AS day)"
        )
    except duckdb.Error:
        return []
    if not (isinstance(day, date) and date.min < day < date.max):
        return []
    first, past = (day, day + _DAY) if passes or whole else (day + _DAY, day)
    return [
        *([(">=", first)] if "<" not in operator else []),
        *([("<", past)] if ">" not in operator else []),
    ]
