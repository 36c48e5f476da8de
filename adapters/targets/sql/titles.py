"""A plan in plain words."""

from okayed.bot.domain.plans import Filter, Plan
from okayed.bot.domain.wording import clipped, listed

_TESTS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is",
    "contains": "contains",
    "is_null": "is empty",
    "not_null": "is not empty",
}
_DATE_TESTS = {"<": "is before", "<=": "is up to", ">": "is after", ">=": "is from"}


def title_of(plan: Plan, *, dates: set[str]) -> str:
    """Sales: total quantity by sku, where date is from 2011-11-01, highest total quantity first"""
    figures = {aggregate.name: aggregate.words for aggregate in plan.aggregates}
    what = listed(list(figures.values()) or [_words(name) for name in plan.columns])
    if plan.group_by:
        groups = [(name in dates and plan.period) or _words(name) for name in plan.group_by]
        what = f"{what} by {listed(groups)}" if figures else f"each {listed(groups)}"
    clauses = [_words(plan.table).capitalize() + (f": {what}" if what else "")]
    if plan.filters:
        tests = [_test(wanted, dated=wanted.column in dates) for wanted in plan.filters]
        clauses.append(f"where {listed(tests, most=len(tests))}")
    for order in plan.order_by[:1]:
        ends = ("earliest", "latest") if order.column in dates else ("lowest", "highest")
        key = figures.get(order.column) or _words(order.column)
        clauses.append(f"{ends[order.descending]} {key} first")
    return ", ".join(clauses)


def _words(name: str) -> str:
    return name.rpartition(".")[2].replace("_", " ")


def _test(wanted: Filter, *, dated: bool) -> str:
    test = (dated and _DATE_TESTS.get(wanted.op)) or _TESTS[wanted.op]
    if wanted.op in ("is_null", "not_null"):
        return f"{_words(wanted.column)} {test}"
    values = wanted.value if isinstance(wanted.value, list) else [wanted.value]
    spelt = listed([clipped(str(value), 60) for value in values], joiner="or", most=5)
    return f"{_words(wanted.column)} {test} {spelt or 'nothing'}"
