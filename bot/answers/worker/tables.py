"""The tables that the asker may read, and what a query needs from each."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from okayed.bot.domain.people import BUILT_IN

Filter = dict[str, Any]
"""A plan's filter, as JSON."""


@dataclass(frozen=True)
class Field:
    name: str
    """The column's name as its target spells it."""
    kind: str
    currency: str

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "quantity", "decimal")


@dataclass(frozen=True)
class Table:
    target: str
    name: str
    fields: dict[str, Field]
    """The columns by their names in lower case, since SQL ignores letter case in a name."""


class Tables:
    def __init__(self, given: dict[str, dict[str, list[list[str]]]], *, whole: bool = True) -> None:
        """`whole` is false if a target gave no answer, so that its tables are missing here."""
        self._whole = whole
        self.every = [
            Table(target, name, _fields(columns))
            for target, tables in given.items()
            for name, columns in tables.items()
        ]

    def named(self, name: str, *, target: str) -> list[Table]:
        """Return the tables that a name could mean.

        An empty `target` means any, and then a target's table comes before okayed's own record.
        """
        found = [
            table
            for table in self.every
            if folded(table.name) == name and target in ("", folded(table.target))
        ]
        own = [table for table in found if table.target != BUILT_IN]
        return own or (found if target or self._whole else [])

    def names(self) -> list[str]:
        several = len({table.target for table in self.every}) > 1
        return [f"{t.target}.{t.name}" if several else t.name for t in self.every]


def folded(name: str) -> str:
    """Return a name as DuckDB compares it, with only its ASCII letters in lower case."""
    return name.encode().lower().decode()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _fields(columns: list[list[str]]) -> dict[str, Field]:
    """Leave out any columns whose names differ only in letter case, as SQL could mean either."""
    uses = Counter(folded(name) for name, _, _ in columns)
    return {folded(c[0]): Field(*c) for c in columns if uses[folded(c[0])] == 1}


@dataclass
class Read:
    """What one mention of a table needs from its target."""

    table: Table
    columns: list[str] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    grouped: bool = False
    """Rows that agree in `columns` may come as one, with their count and the sums of `summed`."""
    summed: list[str] = field(default_factory=list)
    by_month: bool = False
    """Each date in `columns` stands for its month."""

    def plan(self) -> dict[str, Any]:
        fields = self.table.fields
        names = [fields[name].name for name in self.columns]
        plan = {"table": self.table.name, "filters": self.filters}
        if not self.grouped:
            return plan | {"columns": names}
        sums = [{"function": "sum", "column": fields[name].name} for name in self.summed]
        return plan | {
            "group_by": names,
            "period": "month" if self.by_month else None,
            "aggregates": [*sums, {"function": "count"}],
        }
