"""Rows as one person reads them: fetching them by key, and noticing later that one has changed."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from okayed.adapters.targets.sql.declared.binding import rows_for_each
from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import Scope
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.rights import RowNotFound

ByColumn = Mapping[str, Stored]


def digest(cell: Stored) -> str:
    return hashlib.sha256(repr(cell).encode()).hexdigest()[:16]


def address(table: str, key: ByColumn) -> str:
    return f"row {','.join(map(str, key.values()))} of {table}"


@dataclass(frozen=True)
class Found:
    relation: Relation
    cells: ByColumn
    """Every column that the person may read."""
    named_by: str | None = None

    @classmethod
    def of(cls, relation: Relation, columns: Iterable[str], cells: Iterable[Stored]) -> "Found":
        return cls(relation, dict(zip(columns, cells, strict=True)))

    @cached_property
    def key(self) -> dict[str, Stored]:
        return {name: self.cells[name] for name in self.relation.key}

    @property
    def key_text(self) -> str:
        return ",".join(map(str, self.key.values()))

    @cached_property
    def address(self) -> str:
        return address(self.relation.name, self.key)

    @property
    def name(self) -> str:
        return str(self.cells.get(self.named_by or "") or self.key_text)

    def value(self, column: str) -> Value:
        return Value(self.cells[column], self.relation.columns[column].type)

    def digests(self, ignoring: Collection[str] = ()) -> dict[str, str]:
        return {name: digest(cell) for name, cell in self.cells.items() if name not in ignoring}


def readable(desk: Desk, relation: Relation) -> list[str]:
    return [name for name in relation.columns if (relation.name, name) in desk.rights.select]


def equal(relation: Relation, columns: Iterable[str]) -> str:
    """The test that these columns hold the values in `scope_of`."""
    return " AND ".join(f"{relation.column(name)} = :k{n}" for n, name in enumerate(columns))


def scope_of(relation: Relation, cells: ByColumn) -> dict[str, Value]:
    columns = relation.columns
    return {f"k{n}": Value(cells[name], columns[name].type) for n, name in enumerate(cells)}


def where(
    desk: Desk, relation: Relation, test: str, scopes: Sequence[Scope]
) -> Iterator[list[Found]]:
    """The rows that pass under each scope. `test` may end in a limit or a lock."""
    columns = readable(desk, relation)
    select = f"SELECT {relation.stored(*columns)} FROM {relation.sql} WHERE {test}"
    for found in rows_for_each(desk.tx, select, scopes):
        yield [Found.of(relation, columns, cells) for cells in found]


def with_keys(
    desk: Desk, relation: Relation, keys: Sequence[ByColumn], *, lock: bool
) -> list[Found | None]:
    if not keys:
        return []
    desk.must_read({relation.name: relation.key})
    # A writer on SQLite holds the whole file.
    test = equal(relation, keys[0]) + (" FOR UPDATE" if lock and relation.schema else "")
    scopes = [scope_of(relation, key) for key in keys]
    return [found[0] if found else None for found in where(desk, relation, test, scopes)]


def held(desk: Desk, relation: Relation, found: Sequence[Found]) -> list[Found]:
    """Lock the rows, and return them as they then are. Locking applies the update policies."""
    locked = list(filter(None, with_keys(desk, relation, [row.key for row in found], lock=True)))
    if len(locked) < len(found):
        raise untouchable(desk, relation, "change")
    return locked


def untouchable(desk: Desk, relation: Relation, verb: str) -> RowNotFound:
    reason = f"You may not {verb} that row of {relation.name}, or it has just gone."
    return RowNotFound(reason, perhaps_hidden=relation.name in desk.rights.guarded)
