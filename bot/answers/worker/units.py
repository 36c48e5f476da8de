"""Working out which of a query's results are money, and in which currency, or are quantities."""

from sqlglot import exp

from okayed.bot.answers.worker.parsing import Mention, Query, definitions, selected_at

QUANTITY = "quantity"
Units = frozenset[str]
"""Currency codes, or QUANTITY. It is empty for a plain number, and for anything unknown."""

_LIKE_THEIR_ARGUMENT = (
    *(exp.Paren, exp.Neg, exp.Abs, exp.Round, exp.Floor, exp.Ceil, exp.Cast),
    *(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median, exp.PercentileCont, exp.PercentileDisc),
    *(exp.AnyValue, exp.ArgMax, exp.ArgMin, exp.First, exp.Last, exp.Stddev, exp.Nullif),
    *(exp.Window, exp.Filter, exp.IgnoreNulls, exp.Order, exp.Lag, exp.Lead),
    *(exp.FirstValue, exp.LastValue),
)
_LIKE_ALL_ARGUMENTS = (exp.Add, exp.Sub, exp.Coalesce, exp.Greatest, exp.Least, exp.Distinct)


class UnitFinder:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._known: dict[int, Units] = {}

    def of_any(self, values: list[exp.Expr | None]) -> Units:
        return frozenset(unit for value in values if value for unit in self._of(value))

    def _of(self, value: exp.Expr) -> Units:
        if id(value) not in self._known:
            self._known[id(value)] = frozenset()  # A recursive query leads back here.
            self._known[id(value)] = self._work_out(value)
        return self._known[id(value)]

    def _work_out(self, value: exp.Expr) -> Units:
        if isinstance(value, exp.Column):
            return self._of_column(value)
        if isinstance(value, _LIKE_THEIR_ARGUMENT):
            return self.of_any([value.this])
        if isinstance(value, _LIKE_ALL_ARGUMENTS):
            return self.of_any(list(value.iter_expressions()))
        if isinstance(value, exp.Case):
            return self.of_any([*value.args["ifs"], value.args.get("default")])
        if isinstance(value, exp.If):
            return self.of_any([value.args.get("true"), value.args.get("false")])
        if isinstance(value, exp.Subquery):
            return self.of_any(list(selected_at(value, 0)))
        if isinstance(value, exp.Mul | exp.Div):
            return _product(self._of(value.left), self._of(value.right), divides=value.key == "div")
        return frozenset()

    def _of_column(self, column: exp.Column) -> Units:
        source = self._query.source_of(column)
        if not isinstance(source, Mention):
            return self.of_any(list(definitions(column.name, source)) if source else [])
        field = source.read.table.fields[column.name]
        unit = field.currency or (QUANTITY if field.kind == QUANTITY else "")
        return frozenset([unit] if unit else [])


def _product(left: Units, right: Units, *, divides: bool) -> Units:
    """Money times or over anything else is money. Money over money is a plain number."""
    left_money, right_money = left - {QUANTITY}, right - {QUANTITY}
    if right_money:
        return frozenset() if left_money or divides else right_money
    return left_money or (frozenset() if right and (left or divides) else left | right)
