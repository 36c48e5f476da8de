"""Choosing a database from its URL, and bringing our own tables up to date."""

import importlib
import pkgutil
import re
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

import sqlalchemy as sa

from okayed.bot.database import files
from okayed.bot.database.transactions import Database, Tx
from okayed.bot.domain.errors import OkayedError

_VERSION = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)


def connect(
    url: str, *, folder: Path, schema: str | None, key: str, environ: Mapping[str, str]
) -> Database:
    """Return the database that a URL names.

    `key` is the setting that gave the URL, for error messages. Only okayed's own databases have a
    `schema`.
    """
    if url.startswith(("postgres://", "postgresql://", "postgresql+asyncpg://")):
        from okayed.bot.database.postgres import Postgres

        if not re.fullmatch(r"[\w+]+://([^/?#@]*@)?([^/?#@:]*|\[.*\])(:\d+)?([,/?][^#@]*)?", url):
            cure = "Percent-encode any / ? # or @ in its password."
            raise OkayedError(f"{key} is not a valid URL. {cure}")

        return Postgres(url, schema=schema)
    if (path := sqlite_path(url, folder)) is None:
        raise OkayedError(f"{key} must start with postgres:// or sqlite:///.")
    if "DYNO" in environ:
        raise OkayedError(
            "This host wipes its disk at each deploy (DYNO is set), so data kept in SQLite would "
            f"be lost. Set {key} to a PostgreSQL URL."
        )
    from okayed.bot.database.sqlite import SQLite

    if schema is None:
        return SQLite(path)
    files.refuse_unless_live(path)
    database = SQLite(path)
    files.expect(path)
    return database


def sqlite_path(url: str, folder: Path) -> Path | None:
    """Return the file that a SQLite URL names, relative to `folder`, or None for any other URL."""
    return folder / url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else None


def is_set_up(tx: Tx) -> bool:
    """Whether okayed has ever made its tables in this database."""
    return sa.inspect(tx.connection).has_table(_VERSION.name)


async def migrate(
    database: Database, migrations: ModuleType, *, name: str, **given: object
) -> None:
    """Run the `upgrade(op)` of each module in a package that the database has not yet had.

    It is one transaction under the writers' lock, so processes may start together. Anything
    else that is given reaches the migrations as `op.get_context().opts`.
    """
    revisions = sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))

    def outstanding(tx: Tx) -> list[str]:
        if not is_set_up(tx):
            return revisions
        current = tx.connection.scalar(sa.select(_VERSION))
        if current not in revisions:
            raise OkayedError(
                f"The {name} was written by a newer okayed (format {current}), and was left "
                "untouched. Upgrade okayed, or restore a backup."
            )
        return revisions[revisions.index(current) + 1 :]

    def upgrade(tx: Tx) -> None:
        from alembic.migration import MigrationContext
        from alembic.operations import Operations

        _create_schema(tx, getattr(database, "schema", None))
        operations = Operations(MigrationContext.configure(tx.connection, opts=given))
        for revision in outstanding(tx):
            importlib.import_module(f"{migrations.__name__}.{revision}").upgrade(operations)
        _VERSION.create(tx.connection, checkfirst=True)
        tx.connection.execute(_VERSION.delete())
        tx.connection.execute(_VERSION.insert(), {"version_num": revisions[-1]})

    if await database.read(outstanding):
        await database.write_alone(upgrade)


def _create_schema(tx: Tx, schema: str | None) -> None:
    # Looking first lets a login that may not create schemas use one made for it.
    if schema and not sa.inspect(tx.connection).has_schema(schema):
        tx.connection.execute(sa.schema.CreateSchema(schema))
