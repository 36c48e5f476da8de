"""What a write leaves in its receipt, so that it can be undone."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.cells import Stored
from okayed.adapters.targets.sql.declared.desk import Desk

Kind = Literal["inserted", "cancellable", "updated", "watched", "ran"]
Identity = tuple[Stored, ...]


@dataclass(frozen=True)
class Trace:
    kind: Kind
    place: int
    words: str
    """The row's name, or what the statement did, as the card had it."""
    table: str = ""
    key: dict[str, Stored] = field(default_factory=dict)
    values: dict[str, Stored] = field(default_factory=dict)
    """What undo needs: the cells that an update replaced, the values of the names in a declared
    undo, or digests of the rows that `sql` steps attached to an inserted row."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of the row's cells, once the whole operation was done."""

    @property
    def address(self) -> str:
        return rows.address(self.table, self.key)

    @property
    def identity(self) -> Identity:
        return self.table, *self.key.values()


TRACES = TypeAdapter(list[Trace])


def rows_of(desk: Desk, traces: Iterable[Trace], *, lock: bool) -> dict[Identity, rows.Found]:
    """Those of their rows that this person finds now."""
    keys: dict[str, dict[Identity, dict[str, Stored]]] = {}
    for trace in traces:
        if trace.table:
            keys.setdefault(trace.table, {})[trace.identity] = trace.key
    found: dict[Identity, rows.Found] = {}
    for table, wanted in keys.items():
        now = rows.with_keys(desk, desk.layout.relations[table], [*wanted.values()], lock=lock)
        found |= {identity: row for identity, row in zip(wanted, now, strict=True) if row}
    return found
