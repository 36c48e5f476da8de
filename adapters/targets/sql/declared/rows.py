"""Finding one row as a person, by its key or its name, and noticing later that it has changed."""

import hashlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.rights import Declined, Unseen
from okayed.adapters.targets.sql.reading import contains
from okayed.bot.database.statements import folded
from okayed.bot.domain.wording import clipped, listed

_SHAPES = {
    "integer": r"-?[0-9]{1,18}",
    "uuid": r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}
_SUGGESTIONS = 5


def digest(cell: Stored) -> str:
    return hashlib.sha256(repr(cell).encode()).hexdigest()[:16]


def address(table: str, key: Mapping[str, Stored]) -> str:
    return f"row {','.join(map(str, key.values()))} of {table}"


@dataclass(frozen=True)
class Found:
    relation: Relation
    cells: Mapping[str, Stored]
    """Every column that the person may read."""
    named_by: str | None = None

    @property
    def key(self) -> dict[str, Stored]:
        return {name: self.cells[name] for name in self.relation.key}

    @property
    def key_text(self) -> str:
        return ",".join(map(str, self.key.values()))

    @property
    def address(self) -> str:
        return address(self.relation.name, self.key)

    @property
    def name(self) -> str:
        return str(self.cells.get(self.named_by or "") or self.key_text)

    def value(self, column: str) -> Value:
        return Value(self.cells[column], self.relation.columns[column].type)

    def digests(self, ignoring: Collection[str] = ()) -> dict[str, str]:
        return {name: digest(cell) for name, cell in self.cells.items() if name not in ignoring}


def readable(desk: Desk, relation: Relation) -> list[sa.Label[Any]]:
    return [cell for name, cell in relation.cells.items() if desk.may_read(relation.name, [name])]


def matching(relation: Relation, cells: Mapping[str, Stored]) -> sa.ColumnElement[bool]:
    return sa.and_(
        *(
            relation.table.c[name] == Value(stored, relation.columns[name].type).bound()
            for name, stored in cells.items()
        )
    )


def with_key(
    desk: Desk, relation: Relation, key: Mapping[str, Stored], *, lock: bool
) -> Found | None:
    desk.must_read({relation.name: relation.key})
    found = select(desk, relation, matching(relation, key), lock=lock)
    return found[0] if found else None


def named(desk: Desk, relation: Relation, typed: str, by: str | None, *, lock: bool) -> Found:
    """By its key, or else its whole name, or else part of its name. Never a guess among several."""
    tests = []
    parts = typed.split(",", len(relation.key) - 1)
    pairs = list(zip(relation.key, parts, strict=False))
    if len(parts) == len(relation.key) and all(_could_be(relation, *pair) for pair in pairs):
        tests.append(sa.and_(*(_is(relation, *pair) for pair in pairs)))
    if by:
        column = sa.cast(relation.table.c[by], sa.Text)
        tests.append(folded(column) == folded(sa.literal(typed)))
        # Digits alone are a key that was not found, and not part of some other row's name.
        tests += [] if typed.isdigit() else [contains(column, typed)]
    for test in tests:
        found = select(desk, relation, test, by=by)
        if len(found) == 1:
            return _held(desk, found[0]) if lock else found[0]
        if found:
            some = listed([f"{row.name} ({row.key_text})" for row in found], joiner="or")
            raise Declined(f"Several rows of {relation.name} fit “{typed}”, such as {some}.")
    raise Unseen(
        f"There is no “{clipped(typed, 60)}” in {relation.name} that you can read.",
        perhaps_hidden=relation.name in desk.rights.restricted,
    )


def _held(desk: Desk, row: Found) -> Found:
    """As it is once any change in progress has ended. Locking applies the policies for updates."""
    if (held := with_key(desk, row.relation, row.key, lock=True)) is None:
        raise untouchable(desk, row.relation, "change")
    return replace(held, named_by=row.named_by)


def untouchable(desk: Desk, relation: Relation, verb: str) -> Unseen:
    reason = f"You may not {verb} that row of {relation.name}, or it has just gone."
    return Unseen(reason, perhaps_hidden=relation.name in desk.rights.guarded)


def _could_be(relation: Relation, name: str, typed: str) -> bool:
    """Text that is not of the key's type matches nothing, where a cast of it would be an error."""
    column = relation.columns[name]
    shape = _SHAPES.get(column.base) or _SHAPES.get(column.type.kind)
    return not shape or bool(re.fullmatch(shape, typed))


def _is(relation: Relation, name: str, typed: str) -> sa.ColumnElement[bool]:
    column, own = relation.columns[name], relation.table.c[name]
    if column.type.kind == "integer":
        return own == sa.literal(int(typed), sa.BigInteger)
    if column.base in _SHAPES or column.type.sql in ("", "text"):
        return matching(relation, {name: typed})
    return sa.cast(own, sa.Text) == typed


def select(
    desk: Desk,
    relation: Relation,
    test: sa.ColumnElement[bool],
    *,
    by: str | None = None,
    most: int = _SUGGESTIONS,
    lock: bool = False,
) -> Sequence[Found]:
    statement = sa.select(*readable(desk, relation)).where(test).limit(most)
    statement = statement.order_by(*(relation.table.c[name] for name in relation.key))
    if lock:
        statement = statement.with_for_update()
    rows = desk.tx.connection.execute(statement).mappings()
    return [Found(relation, {str(name): row[name] for name in row}, by) for row in rows]
