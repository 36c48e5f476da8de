"""Letting a target add up rows that a query would only add up anyway.

In `SELECT name, sum(amount) FROM sales JOIN items USING (sku) GROUP BY name`, two sales of one SKU
differ in nothing but their amounts. So the target may send one row for both, with their total and
their count. The query is then changed to count such a row as many times as it stands for.
"""

import re
from collections.abc import Sequence

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from okayed.bot.answers.worker.database import COUNT
from okayed.bot.answers.worker.parsing import Mention, Query
from okayed.bot.domain import limits

_ADDING = (exp.Sum, exp.Avg, exp.Count)
# Any other function might be an aggregate that depends on the number of rows, such as mad().
_PLAIN_FUNCTIONS = (
    *(exp.Connector, exp.Exists, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Cast),
    *(exp.Round, exp.Abs, exp.Floor, exp.Ceil, exp.Greatest, exp.Least),
    *(exp.Lower, exp.Upper, exp.Trim, exp.Left, exp.Substring, exp.Concat, exp.Length),
    *(exp.DateTrunc, exp.TimestampTrunc, exp.Extract, exp.TimeToStr, exp.DateDiff),
    *(exp.Year, exp.Quarter, exp.Month, exp.Week, exp.Day, exp.DayOfWeek, exp.Dayname),
)
_MONTHS = ("MONTH", "QUARTER", "YEAR")


def push_down(query: Query) -> None:
    """Decide which columns each table is read with, and whether its rows come grouped."""
    uses = {id(mention): query.columns_of(mention) for mention in query.mentions}
    for mention in query.mentions:
        named = sorted({column.name for column in uses[id(mention)]})
        mention.read.columns = named or list(mention.read.table.fields)[:1]
    for scope in query.scopes.values():
        own = [mention for mention in query.mentions if mention.scope is scope]
        aggregates = _aggregates(query, scope) if own else None
        if aggregates is None:
            continue
        adding = [a for a in aggregates if isinstance(a, _ADDING) and not _is_distinct(a)]
        if not adding:
            for mention in own:
                _group(mention, uses[id(mention)], [])
        elif joined := [mention for mention in own if not _is_semi_joined(mention)]:
            # Only one table can stand for several rows. One with dates is likely the longest.
            mention = max(joined, key=_has_dates)
            _add_up(mention, uses[id(mention)], adding)


def _aggregates(query: Query, scope: Scope) -> list[exp.Expr] | None:
    """Return a SELECT's aggregates, or None if it needs its tables' rows one by one."""
    select = scope.expression
    if not isinstance(select, exp.Select) or any(j.method for j in scope.find_all(exp.Join)):
        return None
    found: list[exp.Expr] = []
    for function in select.find_all(exp.Func):
        own = query.scope_of(function) is scope
        if isinstance(function, exp.AggFunc) and not _is_windowed(function):
            # An aggregate of an outer table's columns belongs to the outer SELECT.
            inside = [_is_from(query, c, scope) for c in function.find_all(exp.Column) if c.table]
            if any(is_inside != own for is_inside in inside) or (own and not _is_known(function)):
                return None
            found += [function] if own else []
        elif own and not (isinstance(function, _PLAIN_FUNCTIONS) or _is_windowed(function)):
            return None
    return found if found or select.args.get("group") or _ignores_repeats(scope) else None


def _is_from(query: Query, column: exp.Column, scope: Scope) -> bool:
    source = query.source_of(column)
    if isinstance(source, Mention):
        return source.scope is scope
    return source is scope.sources.get(column.table)


def _is_windowed(function: exp.Expr) -> bool:
    node = function.parent if isinstance(function.parent, exp.Filter) else function
    return isinstance(node.parent, exp.Window) and node.arg_key == "this"


def _is_distinct(aggregate: exp.Expr) -> bool:
    return isinstance(aggregate.this, exp.Distinct)


def _is_known(aggregate: exp.Expr) -> bool:
    plain = not aggregate.expressions and not aggregate.find(exp.Order, exp.Query)
    return plain and isinstance(aggregate, (*_ADDING, exp.Min, exp.Max))


def _ignores_repeats(scope: Scope) -> bool:
    """Whether a SELECT with no aggregates means the same if equal rows come only once."""
    select = scope.expression
    if scope.find(exp.Window):
        return False
    place = select.parent if isinstance(select.parent, exp.Subquery) else select
    tested = isinstance(place.parent, exp.Exists) or place.arg_key == "query"
    cut = select.args.get("limit") or select.args.get("offset")
    return bool(select.args.get("distinct") or (tested and not cut))


def _is_semi_joined(mention: Mention) -> bool:
    return mention.node.alias in mention.scope.semi_or_anti_join_tables


def _has_dates(mention: Mention) -> bool:
    return any(field.kind in ("date", "datetime") for field in mention.read.table.fields.values())


def _group(mention: Mention, keys: Sequence[exp.Column], summed: list[str]) -> bool:
    """Group a table's rows by these columns, and return whether a plan can do that."""
    read, names = mention.read, sorted({column.name for column in keys})
    if max(len(names), len(summed) + 1) > limits.PLAN_TERMS:
        return False
    read.grouped, read.columns, read.summed = True, names, summed
    kinds = {read.table.fields[name].kind for name in names}
    dates = (column for column in keys if read.table.fields[column.name].kind == "date")
    # Days alone are few enough, and a database may have them in order already.
    if len(names) > 1 and "date" in kinds and "datetime" not in kinds:
        read.by_month = all(map(_needs_month, dates))
    return True


def _needs_month(column: exp.Column) -> bool:
    """Whether only the month of this date matters."""
    user = column.parent
    if isinstance(user, exp.DateTrunc | exp.TimestampTrunc):
        return user.text("unit").upper() in _MONTHS
    if isinstance(user, exp.Extract):
        return user.name.upper() in _MONTHS
    if isinstance(user, exp.TimeToStr):
        return bool(re.fullmatch(r"(%[YymbB]|[ /-])+", user.text("format")))
    return isinstance(user, exp.Year | exp.Quarter | exp.Month)


def _add_up(mention: Mention, uses: Sequence[exp.Column], adding: Sequence[exp.Expr]) -> None:
    """Have the target sum each column that is used for nothing else, and group by the rest."""
    numbers = {id(c) for c in uses if c.table and mention.read.table.fields[c.name].is_number}
    addends = {id(a): found for a in adding if (found := _addends(a.this, numbers))}
    while True:
        summed = {id(column): column.name for found in addends.values() for column in found}
        keys = [column for column in uses if id(column) not in summed]
        names = {column.name for column in keys}
        spoilt = [a for a, found in addends.items() if any(c.name in names for c in found)]
        if not spoilt:
            break
        del addends[spoilt[0]]
    # An average might be of dates, which cannot be added.
    if any(isinstance(a, exp.Avg) and id(a) not in addends for a in adding):
        return
    if _group(mention, keys, sorted(set(summed.values()))):
        for aggregate in adding:
            _reweigh(aggregate, mention, summed=id(aggregate) in addends)


def _addends(value: exp.Expr | None, numbers: set[int]) -> list[exp.Column] | None:
    """Return the columns whose totals can be put into an expression to give its own total.

    Return None if there are no such columns, as in `amount + 1` or `round(amount)`.
    """
    parts: list[exp.Expr | None]
    match value:
        case exp.Column():
            return [value] if id(value) in numbers else None
        case None | exp.Null():
            return []
        case exp.Literal():
            return [] if value.is_number and not value.to_py() else None
        case exp.Mul():
            return _addends(value.left, numbers) or _addends(value.right, numbers) or None
        case exp.Paren() | exp.Neg() | exp.Div():
            parts = [value.this]
        case exp.Add() | exp.Sub():
            parts = [value.left, value.right]
        case exp.Coalesce():
            parts = [value.this, *value.expressions]
        case exp.Case():
            parts = [*(arm.args["true"] for arm in value.args["ifs"]), value.args.get("default")]
        case _:
            return None
    found = [_addends(part, numbers) for part in parts]
    return None if None in found else [column for some in found for column in some or ()]


def _reweigh(aggregate: exp.Expr, mention: Mention, *, summed: bool) -> None:
    """Change a sum, count or average to allow for rows that stand for several."""
    whole = aggregate.parent if isinstance(aggregate.parent, exp.Filter) else aggregate
    value = aggregate.this
    # A row that an outer join made up has no count, and stands for one.
    times = exp.func("COALESCE", exp.column(COUNT, mention.node.alias, quoted=True), "1")

    def total(of: exp.Expr) -> exp.Expr:
        added = exp.Sum(this=of.copy())
        filtered = whole is not aggregate
        return exp.Filter(this=added, expression=whole.expression.copy()) if filtered else added

    if value is None or isinstance(value, exp.Star):
        count = total(times)
    else:
        count = total(exp.case().when(exp.paren(value).is_(exp.null()), "0").else_(times))
    if isinstance(aggregate, exp.Count):
        whole.replace(exp.cast(exp.func("COALESCE", count, "0"), "BIGINT"))
    elif isinstance(aggregate, exp.Avg):
        whole.replace(exp.paren(exp.Div(this=total(value), expression=count)))
    elif not summed:
        # COALESCE turns true and false into numbers, as sum() would.
        number = exp.func("COALESCE", value, exp.cast(exp.null(), "TINYINT"))
        whole.replace(total(exp.Mul(this=number, expression=times)))
