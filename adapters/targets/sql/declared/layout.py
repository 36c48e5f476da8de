"""What the allow-list leaves of a database, and the catalogue that one person's rights leave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from okayed.adapters.targets.sql.catalogue import Catalogue, Join, SqlField, SqlView
from okayed.adapters.targets.sql.declared.cells import Moment
from okayed.adapters.targets.sql.declared.fragments import dotted_in, words_in
from okayed.adapters.targets.sql.declared.reflection import ReflectedColumn, Reflection, Relation
from okayed.bot.domain.errors import OkayedError

RECEIPTS = "okayed_receipts"
Cells = frozenset[tuple[str, str]]
"""Pairs of table and column."""

_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    "text": sa.Text(),
    "integer": sa.BigInteger(),
    "decimal": sa.Numeric(),
    "date": sa.Date(),
    "boolean": sa.Boolean(),
}
_SQLITE_TYPES = _TYPES | {
    "date": _TYPES["text"],
    "decimal": sa.Numeric(asdecimal=False),
    "boolean": _TYPES["integer"],  # As a Boolean, the text 'false' would be read as true.
}
_LAST_JULIAN_DAY = 5_373_484


def unknown(key: str, complaint: str, name: str, known: Iterable[str]) -> OkayedError:
    close = get_close_matches(name, list(known), n=1)
    return OkayedError(f"{key}: {complaint} '{name}'." + "".join(f" Is it {c}?" for c in close))


def sqlite_time(own: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """SQLite keeps a time as text, a Julian day or Unix time, and must be told of the last."""
    unix = sa.case((own > _LAST_JULIAN_DAY, sa.func.datetime(own, "unixepoch")))
    return sa.func.coalesce(sa.func.datetime(own), unix)


class Layout:
    def __init__(
        self, found: Reflection, allow: Mapping[str, list[str] | None], *, key: str, zone: ZoneInfo
    ) -> None:
        self.relations, self.references = found.relations, found.references
        self._others, self._zone = found.others, zone
        self.allowed = {name: self._allowed(name, c, f"{key}.{name}") for name, c in allow.items()}
        self.catalogue = lru_cache(maxsize=256)(self._catalogue)

    def _allowed(self, table: str, columns: list[str] | None, key: str) -> list[str]:
        if table == RECEIPTS:
            raise OkayedError(f"{key}: receipts hold everyone's data, and cannot be offered.")
        if table not in self.relations:
            raise unknown(key, "the database has no table or view", table, self.relations)
        known = self.relations[table].columns
        # A plan would read a dot in a name as a join.
        usable = [name for name, column in known.items() if not column.binary and "." not in name]
        for name in columns or ():
            if name not in usable:
                raise unknown(key, f"{table} has no readable column", name, usable)
        return usable if columns is None else columns

    def relation(self, table: str, key: str) -> Relation:
        if table not in self.allowed:
            raise unknown(key, "tables does not list", table, self.allowed)
        return self.relations[table]

    def column(self, table: str, name: str, key: str) -> ReflectedColumn:
        columns = self.relation(table, key).columns
        if name not in columns:
            raise unknown(key, f"{table} has no column", name, columns)
        if name not in self.allowed[table]:
            raise OkayedError(f"{key}: tables does not list {table}.{name}.")
        return columns[name]

    def keyed(self, table: str, key: str) -> Relation:
        relation = self.relation(table, key)
        if not relation.key:
            raise OkayedError(f"{key}: {table} has no primary key to tell its rows apart by.")
        for name in relation.key:
            self.column(table, name, key)
        return relation

    def mentioned(self, sql: str, key: str) -> dict[str, list[str]]:
        """The tables and columns that some SQL may touch, going by its words. It errs wide."""
        words = words_in(sql)
        tables = [table for table in self.relations if table.lower() in words]
        found = {
            table: [name for name in self.relations[table].columns if name.lower() in words]
            for table in tables
            if table in self.allowed
        }
        columns = {name.lower() for names in found.values() for name in names}
        for table in (*tables, *sorted(self._others & (words | dotted_in(sql)))):
            if table.lower() not in columns:
                self.relation(table, key)
        for table, names in found.items():
            for name in names:
                self.column(table, name, key)
        return {table: names or self.allowed[table] for table, names in found.items()}

    def _catalogue(self, readable: Cells) -> Catalogue:
        plain = {table: self._view(table, readable) for table in self.allowed}
        views = [
            replace(view, joins=tuple(self._joins(view.name, plain))) for view in plain.values()
        ]
        every = ((table, name) for table, names in self.allowed.items() for name in names)
        return Catalogue(views, masked=[".".join(cell) for cell in every if cell not in readable])

    def _view(self, table: str, readable: Cells) -> SqlView:
        relation = self.relations[table]
        columns = {name: relation.columns[name] for name in self.allowed[table]}
        # PostgreSQL wants the right to every column of a subquery, used or not.
        shown = [self._shown(relation, n).label(n) for n in columns if (table, n) in readable]
        return SqlView(
            table,
            sa.select(*shown).select_from(relation.table).subquery(),
            {
                name: SqlField(column.type.kind, column.description)
                for name, column in columns.items()
            },
            description=relation.description,
        )

    def _shown(self, relation: Relation, name: str) -> sa.ColumnElement[Any]:
        column, own = relation.columns[name], relation.table.c[name]
        kind = column.type.kind
        if kind == "datetime":
            moment = own if relation.schema else sqlite_time(own)
            return sa.type_coerce(moment, Moment(column.type, self._zone))
        if not relation.schema:
            return sa.type_coerce(own, _SQLITE_TYPES[kind])
        if column.base == "uuid":
            return sa.type_coerce(own, sa.Uuid(as_uuid=False))
        # Through its text, a real of 18.4 does not become 18.399999618, and a char(5) is unpadded.
        is_other_text = kind == "text" and column.type.sql != "text"
        if is_other_text or column.base.startswith(("float", "bpchar")):
            return sa.cast(sa.cast(own, sa.Text), _TYPES[kind])
        return sa.type_coerce(own, _TYPES[kind])

    def _joins(self, table: str, views: Mapping[str, SqlView]) -> Iterator[Join]:
        """Named after the table that a foreign key leads to, or else after the key's columns."""
        own = [r for r in self.references if r.child == table and r.parent in views]
        uses = Counter([table, *(reference.parent for reference in own)])
        for reference in own:
            parent, on = views[reference.parent], reference.on
            if on.keys() <= views[table].fields.keys() and set(on.values()) <= parent.fields.keys():
                yield Join(parent, on, "_".join(on) if uses[parent.name] > 1 else "")
