"""The tables, columns and keys that a database says it has."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.cells import Type
from okayed.adapters.targets.sql.declared.fragments import quoted
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import ColumnKind

# A cast to varchar(n) would cut text short in silence, where storing it as text is refused.
_POSTGRES_COLUMNS = sa.text("""
    SELECT c.relname, a.attname, b.typname,
        CASE b.typcategory WHEN 'S' THEN 'text' ELSE format_type(a.atttypid, a.atttypmod) END,
        coalesce(array_position(k.conkey, a.attnum), 0),
        a.attnotnull AND NOT a.atthasdef AND a.attidentity = '' AND t.typdefault IS NULL
            AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
        coalesce(col_description(c.oid, a.attnum), ''),
        coalesce(obj_description(c.oid, 'pg_class'), '')
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname = :schema
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN pg_type b ON b.oid = coalesce(nullif(t.typbasetype, 0), t.oid)
    LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
    WHERE c.relkind IN ('r', 'p', 'v')
    ORDER BY c.relname, a.attnum
""")
_POSTGRES_REFERENCES = sa.text("""
    SELECT CASE n.nspname WHEN :schema THEN '' ELSE n.nspname || '.' END || c.relname,
        k.conname, p.relname, k.confdeltype NOT IN ('a', 'r'), own.attname, theirs.attname
    FROM pg_constraint k
    JOIN pg_class c ON c.oid = k.conrelid
    JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_class p ON p.oid = k.confrelid
    JOIN pg_namespace m ON m.oid = p.relnamespace AND m.nspname = :schema
    CROSS JOIN unnest(k.conkey, k.confkey) AS pair (own, theirs)
    JOIN pg_attribute own ON own.attrelid = c.oid AND own.attnum = pair.own
    JOIN pg_attribute theirs ON theirs.attrelid = p.oid AND theirs.attnum = pair.theirs
    WHERE k.contype = 'f' AND k.conparentid = 0
    ORDER BY 1, 2
""")
_POSTGRES_OTHERS = sa.text("""
    SELECT unnest(ARRAY[
        n.nspname || '.' || c.relname,
        CASE WHEN pg_table_is_visible(c.oid) THEN CAST(c.relname AS text) END
    ])
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
        AND (n.nspname != :schema OR c.relkind IN ('m', 'f'))
""")
_SQLITE_OTHERS = sa.text("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
# Opening a view or a virtual table can fail, so that is tried only for those that are listed.
_SQLITE_COLUMNS = sa.text("""
    SELECT t.name, c.name, lower(c.type), '', c.pk,
        c."notnull" AND c.dflt_value IS NULL AND NOT c.hidden
            AND NOT (c.pk AND lower(c.type) = 'integer'), '', ''
    FROM sqlite_master t, pragma_table_xinfo(t.name) c
    WHERE t.type IN ('table', 'view') AND c.hidden != 1
        AND (t.rootpage > 0 OR t.name IN (SELECT value FROM json_each(:listed)))
    ORDER BY t.name, c.cid
""")
_SQLITE_REFERENCES = sa.text("""
    SELECT t.name, k.id, p.name, k.on_delete NOT IN ('NO ACTION', 'RESTRICT'), k."from", c.name
    FROM sqlite_master t, pragma_foreign_key_list(t.name) k
    JOIN sqlite_master p ON p.name = k."table" COLLATE NOCASE AND p.type = 'table'
    JOIN pragma_table_info(p.name) c ON coalesce(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1)
    WHERE t.type = 'table'
    ORDER BY 1, 2
""")
_KINDS: dict[ColumnKind, tuple[str, ...]] = {
    "boolean": ("bool", "boolean"),
    "integer": ("int", "int2", "int4", "int8", "integer", "tinyint", "smallint", "bigint"),
    "decimal": ("numeric", "decimal", "real", "float", "float4", "float8", "double"),
    "date": ("date",),
    "datetime": ("datetime", "timestamp", "timestamptz"),
}
_BINARY = ("blob", "bytea")


@dataclass(frozen=True, slots=True)
class ReflectedColumn:
    type: Type
    base: str
    """The type's own name, such as float4."""
    required: bool
    description: str

    @property
    def binary(self) -> bool:
        return self.base in _BINARY


@dataclass(frozen=True, slots=True)
class Reference:
    """A foreign key."""

    child: str
    parent: str
    cascades: bool
    """Deleting the parent would delete or alter its children instead of being refused."""
    on: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.child}({', '.join(self.on)})"


@dataclass(frozen=True)
class Relation:
    name: str
    schema: str | None
    columns: Mapping[str, ReflectedColumn]
    key: tuple[str, ...]
    description: str

    @cached_property
    def table(self) -> sa.TableClause:
        return sa.table(self.name, *map(sa.column, self.columns), schema=self.schema)

    @cached_property
    def sql(self) -> str:
        return ".".join(map(quoted, filter(None, (self.schema, self.name))))

    def column(self, name: str) -> str:
        """With its table, since SQLite takes an unknown name in quotes for a text."""
        return f"{quoted(self.name)}.{quoted(name)}"

    def stored(self, *names: str) -> str:
        """Selects these columns as `cells.Stored`."""
        return ", ".join(self.columns[name].type.to_stored(self.column(name)) for name in names)


@dataclass(frozen=True)
class Reflection:
    relations: Mapping[str, Relation]
    references: Sequence[Reference]
    others: frozenset[str]
    """In lower case, the names by which SQL could reach any other table or view."""


def reflect(tx: Tx, schema: str | None, listed: Iterable[str]) -> Reflection:
    """`schema` is None on SQLite."""
    where = {"schema": schema} if schema else {}
    wanted = where or {"listed": json.dumps([*listed])}
    columns: dict[str, dict[str, ReflectedColumn]] = {}
    keys: dict[str, dict[int, str]] = {}
    about = {}
    for row in tx.rows(_POSTGRES_COLUMNS if schema else _SQLITE_COLUMNS, **wanted):
        table, name, declared, sql, place, required, description, about[row[0]] = row
        base = declared.partition("(")[0].partition(" ")[0]
        kind: ColumnKind = next((k for k, bases in _KINDS.items() if base in bases), "text")
        columns.setdefault(table, {})[name] = ReflectedColumn(
            Type(kind, sql), base, required, description
        )
        if place:
            keys.setdefault(table, {})[place] = name
    references: dict[object, Reference] = {}
    for row in tx.rows(_POSTGRES_REFERENCES if schema else _SQLITE_REFERENCES, **where):
        child, name, parent, cascades, own, theirs = row
        references.setdefault((child, name), Reference(child, parent, cascades)).on[own] = theirs
    relations = {
        table: Relation(
            table,
            schema,
            own,
            tuple(n for _, n in sorted(keys.get(table, {}).items())),
            about[table],
        )
        for table, own in columns.items()
    }
    found = tx.rows(_POSTGRES_OTHERS if schema else _SQLITE_OTHERS, **where)
    others = frozenset(name.lower() for (name,) in found if name and name not in relations)
    return Reflection(relations, list(references.values()), others)
