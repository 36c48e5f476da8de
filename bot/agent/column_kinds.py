"""Working out the kind of each column that a plan returned, so that code can draw it."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.domain.plans import Column, Evidence, Plan, Table


def with_kinds(read: Evidence, plan: Plan, tables: Sequence[Table]) -> Evidence:
    """Return a plan's read with its columns' kinds, taken from the tables of its target."""
    by_name = {table.name: table for table in tables}
    known: dict[str, Column] = {}
    # The plan's own table goes last, since a bare name means its column.
    for table in (by_name[name] for name in (*plan.joins, plan.table) if name in by_name):
        for column in table.columns:
            known[column.name] = known[f"{table.name}.{column.name}"] = column
    for aggregate in plan.aggregates:
        if aggregate.function.startswith("count"):
            known[aggregate.name] = Column(aggregate.name, "integer")
        elif of := known.get(aggregate.column or ""):
            is_average = aggregate.function == "avg"
            known[aggregate.name] = replace(of, kind="decimal") if is_average else of
    columns = [known.get(name, Column(name, "text")) for name in read.columns]
    return replace(read, kinds=tuple(column.kind for column in columns))
