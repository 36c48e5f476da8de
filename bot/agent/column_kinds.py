"""Working out the kind and currency of each column that a plan returned, so code can draw it."""

from dataclasses import replace

from okayed.bot.domain.plans import Evidence, Plan
from okayed.bot.domain.results import ResultColumn
from okayed.bot.ports.read import Schema


def with_kinds(read: Evidence, plan: Plan, schema: Schema) -> Evidence:
    """Return a plan's read with its columns' kinds and currencies, from its target's schema."""
    tables = {table.name: table for table in schema.tables}
    known: dict[str, ResultColumn] = {}
    # The plan's own table goes last, since a bare name means its column.
    for table in (tables[name] for name in (*plan.joins, plan.table) if name in tables):
        for column in table.columns:
            name = f"{table.name}.{column.name}"
            typed = ResultColumn(name, column.kind, schema.currencies.get(name, ""))
            known[column.name] = known[name] = typed
    for aggregate in plan.aggregates:
        if aggregate.function.startswith("count"):
            known[aggregate.name] = ResultColumn(aggregate.name, "integer")
        elif of := known.get(aggregate.column or ""):
            is_average = aggregate.function == "avg"
            known[aggregate.name] = replace(of, kind="decimal") if is_average else of
    columns = [known.get(name, ResultColumn(name, "text")) for name in read.columns]
    kinds, units = tuple(c.kind for c in columns), tuple(c.currency for c in columns)
    return replace(read, kinds=kinds, units=units)
