"""Finding the rows that people name: by key, or else by whole name, or else by part of a name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.cells import Type, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import Scope
from okayed.adapters.targets.sql.declared.reflection import ReflectedColumn, Relation
from okayed.adapters.targets.sql.declared.rights import RowNotFound
from okayed.adapters.targets.sql.declared.rows import Found
from okayed.adapters.targets.sql.reading import contains
from okayed.bot.database.statements import as_list, folded, one_of
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.wording import clipped, listed

_SHAPES = {
    "integer": r"-?[0-9]{1,18}",
    "uuid": r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}
_SUGGESTIONS = 5


def named(
    desk: Desk, relation: Relation, texts: Iterable[str], by: str | None, *, lock: bool
) -> dict[str, Found]:
    """The row for each text. Never a guess among several."""
    wanted = list(dict.fromkeys(texts))
    fitting = _by_key(desk, relation, wanted)
    if by and (names := [typed for typed in wanted if not fitting.get(typed)]):
        fitting |= _by_whole_name(desk, relation, by, names)
    found = [
        _only(desk, relation, typed, by, fitting.get(typed) or _by_part(desk, relation, by, typed))
        for typed in wanted
    ]
    found = rows.held(desk, relation, found) if lock else found
    return {typed: replace(row, named_by=by) for typed, row in zip(wanted, found, strict=True)}


def _only(desk: Desk, relation: Relation, typed: str, by: str | None, fit: list[Found]) -> Found:
    if not fit:
        raise RowNotFound(
            f"There is no “{clipped(typed, 60)}” in {relation.name} that you can read.",
            perhaps_hidden=relation.name in desk.rights.restricted,
        )
    if len(fit) > 1:
        some = [f"{replace(row, named_by=by).name} ({row.key_text})" for row in fit]
        choice = listed(some, joiner="or")
        raise Declined(f"Several rows of {relation.name} fit “{typed}”, such as {choice}.")
    return fit[0]


def _by_key(desk: Desk, relation: Relation, texts: Sequence[str]) -> dict[str, list[Found]]:
    keys = {typed: key for typed in texts if (key := _as_key(relation, typed))}
    sides = (
        relation.column(name) if _casts(relation.columns[name]) else relation.stored(name)
        for name in relation.key
    )
    test = " AND ".join(f"{side} = :k{n}" for n, side in enumerate(sides))
    return dict(zip(keys, rows.where(desk, relation, test, [*keys.values()]), strict=True))


def _casts(column: ReflectedColumn) -> bool:
    """Whether typed text is safely cast to this type. Any other is compared as text."""
    return bool(_shape(column)) or column.type.sql in ("", "text")


def _shape(column: ReflectedColumn) -> str | None:
    return _SHAPES.get(column.base) or _SHAPES.get(column.type.kind)


def _as_key(relation: Relation, typed: str) -> Scope | None:
    """Text that is not of the key's type matches nothing, where a cast of it would be an error."""
    parts, key = typed.split(",", len(relation.key) - 1), {}
    if len(parts) < len(relation.key):
        return None
    for n, (name, part) in enumerate(zip(relation.key, parts, strict=True)):
        column = relation.columns[name]
        if (shape := _shape(column)) and not re.fullmatch(shape, part):
            return None
        if column.type.kind != "integer":
            key[f"k{n}"] = Value(part, column.type if _casts(column) else Type("text", "text"))
        elif relation.schema:
            key[f"k{n}"] = Value(part, Type("integer", "bigint"))
        else:
            key[f"k{n}"] = Value(int(part), column.type)
    return key


def _by_whole_name(
    desk: Desk, relation: Relation, by: str, texts: Sequence[str]
) -> dict[str, list[Found]]:
    """In one pass over the table, since a name seldom has an index that ignores letter case."""
    columns, name = rows.readable(desk, relation), folded(_name(relation, by))
    place = sa.func.row_number().over(partition_by=name, order_by=_key(relation))
    select = sa.select(place.label("place"), name.label("name"), *_cells(relation, columns))
    ranked = select.where(one_of(name, "names")).subquery()
    first = sa.select(ranked).where(ranked.c.place <= _SUGGESTIONS).order_by(ranked.c.place)
    folds = _folded(desk, texts)
    found: dict[str, list[Found]] = {}
    for _, fold, *cells in desk.tx.connection.execute(first, {"names": as_list(folds)}):
        found.setdefault(fold, []).append(Found.of(relation, columns, cells))
    return {typed: found.get(fold, []) for typed, fold in zip(texts, folds, strict=True)}


def _folded(desk: Desk, texts: Sequence[str]) -> list[str]:
    """By the database, whose idea of letter case is not Python's."""
    text = Type.of("text", desk.dialect)
    sql = str(folded(sa.literal_column(":typed")).compile(desk.tx.connection))
    scopes = [{"typed": Value(typed, text)} for typed in texts]
    return [str(one["fold"].stored) for one in desk.evaluate({"fold": (sql, text)}, scopes)]


def _by_part(desk: Desk, relation: Relation, by: str | None, typed: str) -> list[Found]:
    # Digits alone are a key that was not found, and not part of some other row's name.
    if by is None or typed.isdigit():
        return []
    columns = rows.readable(desk, relation)
    select = sa.select(*_cells(relation, columns)).where(contains(_name(relation, by), typed))
    found = desk.tx.connection.execute(select.order_by(*_key(relation)).limit(_SUGGESTIONS))
    return [Found.of(relation, columns, cells) for cells in found]


def _name(relation: Relation, by: str) -> sa.ColumnElement[str]:
    return sa.cast(relation.table.c[by], sa.Text)


def _key(relation: Relation) -> list[sa.ColumnElement[Any]]:
    return [relation.table.c[name] for name in relation.key]


def _cells(relation: Relation, columns: Sequence[str]) -> list[sa.Label[Any]]:
    return [sa.literal_column(relation.stored(name)).label(None) for name in columns]
