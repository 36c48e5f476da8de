"""Pieces of SQL that read the same on SQLite and PostgreSQL."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

if TYPE_CHECKING:
    from alembic.operations import Operations

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
"""The type of a key that the database numbers."""


def insert_into(table: sa.Table, *, omit: Iterable[str] = ()) -> postgresql.Insert:
    """Return an INSERT that takes a value for every column not in `omit`.

    Its ON CONFLICT clauses work on SQLite too.
    """
    names = [name for name in table.columns.keys() if name not in omit]  # noqa: SIM118
    return postgresql.insert(table).inline().values({name: sa.bindparam(name) for name in names})


def upsert_into(table: sa.Table) -> postgresql.Insert:
    """Return an INSERT that replaces any row with the same primary key."""
    insert = insert_into(table)
    rest = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)


class _Elements(FunctionElement[str]):
    inherit_cache = True


@compiles(_Elements, "sqlite")
def _sqlite_elements(element: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(element.clauses, **options)}))"


@compiles(_Elements, "postgresql")
def _postgres_elements(element: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    array = compiler.process(element.clauses, **options)
    return f"(SELECT json_array_elements_text(CAST({array} AS json)))"


def one_of(column: sa.ColumnElement[Any], name: str) -> sa.ColumnElement[bool]:
    """Return a test that a text column is in a list of any length.

    Pass the list under `name`, as `as_list(...)`.
    """
    return column.op("IN", is_comparison=True)(_Elements(sa.bindparam(name, type_=sa.Text)))


def as_list(values: Iterable[str]) -> str:
    """Encode values as the parameter that `one_of` takes."""
    return json.dumps(list(values))


class folded(FunctionElement[str]):  # noqa: N801
    """Text without its letter case. SQLite's own lower() knows only ASCII."""

    type = sa.Text()
    inherit_cache = True


@compiles(folded)
def _fold(element: folded, compiler: SQLCompiler, **options: Any) -> str:
    function = "casefold" if compiler.dialect.name == "sqlite" else "lower"
    return f"{function}({compiler.process(element.clauses, **options)})"


def make_append_only(op: "Operations", table: str) -> None:
    """Have the database itself refuse to change or remove a table's rows. Migrations use this."""
    message = f"'{table} is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, {message}); END"
            )
        return
    op.execute(
        f"CREATE FUNCTION {table}_refuse() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE EXCEPTION {message}; END $$"
    )
    op.execute(
        f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
        f"EXECUTE FUNCTION {table}_refuse()"
    )
