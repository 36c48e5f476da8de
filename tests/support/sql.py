"""Declared databases for tests: the office on SQLite, and any schema with roles on PostgreSQL."""

import re
import sqlite3
import tomllib
import uuid
from contextlib import asynccontextmanager, closing
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

import asyncpg

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.contract import Harness
from okayed.adapters.targets.sql.opening import open_target
from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.plans import Plan
from okayed.bot.main.setup_sql import script_for
from tests.support.memory import DictMemory

OFFICE = files("okayed.manifests.office")
MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text("utf-8")


def from_the_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def context_for(folder, settings, environ=None, clock=utc_now):
    ((name, table),) = tomllib.loads(settings)["targets"].items()
    del table["kind"]
    zone = ZoneInfo("Europe/London")
    return TargetContext(name, table, folder, environ or {}, clock, zone, DictMemory)


class SqliteFile:
    def __init__(self, path):
        self.path = path

    async def run(self, script):
        with closing(sqlite3.connect(self.path)) as connection:
            connection.executescript(f"PRAGMA synchronous=OFF; {script}")

    async def rows(self, query):
        with closing(sqlite3.connect(self.path)) as connection:
            return connection.execute(query).fetchall()


class PostgresDatabase:
    """Roles belong to the whole server, so each test's have a suffix of their own."""

    def __init__(self, url, admin, roles):
        self.admin, self.suffix = admin, f"_{uuid.uuid4().hex[:8]}"
        self._roles = re.compile(rf"\b({'|'.join(roles)})\b")
        self.url = re.sub(r"//[^@]*@", f"//pool{self.suffix}:secret@", url)

    def role(self, name):
        return name + self.suffix

    async def run(self, script):
        await self.admin.execute(self._roles.sub(lambda match: self.role(match[0]), script))

    async def rows(self, query):
        return [tuple(row) for row in await self.admin.fetch(query)]


@asynccontextmanager
async def new_database(server):
    """Yield the URL of a new, empty database on a PostgreSQL server."""
    name = f"okayed_test_{uuid.uuid4().hex[:12]}"
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()


@asynccontextmanager
async def postgres_database(url, *roles):
    admin = await asyncpg.connect(url)
    database = PostgresDatabase(url, admin, ("pool", *roles))
    try:
        yield database
    finally:
        made = await database.rows(
            f"SELECT rolname FROM pg_roles WHERE rolname ~ '{database.suffix}'"
        )
        if names := ", ".join(name for (name,) in made):
            await admin.execute(f"DROP OWNED BY {names} CASCADE; DROP ROLE {names}")
        await admin.close()


async def set_up_postgres(database, folder, settings, people, variable="URL"):
    """Run what `okayed setup sql` prints, and return the target's context."""
    context = context_for(folder, settings, {variable: database.url})
    await database.admin.execute(script_for(context, [database.role(name) for name in people]))
    await database.run("ALTER ROLE pool PASSWORD 'secret'")
    return context


async def set_up_sqlite(folder, settings, script, **options):
    context = context_for(folder, settings, **options)
    database = SqliteFile(folder / context.table["url"].removeprefix("sqlite:///"))
    await database.run(script + script_for(context))
    return database, context


@asynccontextmanager
async def set_up_either(url, folder, settings, schema, login):
    """Settings whose url_env is STORE_URL, and one account that may do everything."""
    if url.startswith("sqlite"):
        (name,) = tomllib.loads(settings)["targets"]
        settings += f'[targets.{name}.people]\n{login} = {{ read = "*", may = "*" }}\n'
        database = SqliteFile(url.removeprefix("sqlite:///"))
        context = context_for(folder, settings, {"STORE_URL": url})
        await database.run(schema + script_for(context))
        yield database, context, settings
        return
    async with postgres_database(url, login) as database:
        await database.run(
            f"{schema} CREATE ROLE {login}; GRANT ALL ON ALL TABLES IN SCHEMA public TO {login}"
        )
        context = await set_up_postgres(database, folder, settings, [login], "STORE_URL")
        yield database, context, settings


def office_text(name):
    return (OFFICE / name).read_text("utf-8")


async def set_up_office(folder, settings=None, **options):
    script = office_text("schema.sql") + office_text("rows.sql")
    return await set_up_sqlite(folder, settings or office_text("okayed.toml"), script, **options)


class Site(Harness):
    """An open target, and a way round it to the database."""

    def __init__(self, opened, database, allowed, denied=""):
        super().__init__(opened)
        self.database, self.run, self.rows = database, database.run, database.rows
        self.role = getattr(database, "role", str)
        self.allowed, self.denied = self.role(allowed), self.role(denied)

    def reader(self, name):
        return self.target.reader(self.role(name))

    async def read(self, name, table, **plan):
        return await self.reader(name).read(Plan.model_validate({"table": table, **plan}))

    async def undo(self, receipt, name=None):
        """The receipt of the undo, or the refusal to plan it."""
        reader = self.reader(name) if name else self.target.reader(self.allowed)
        intent = await reader.plan_undo(receipt.document.number, receipt.document)
        if not hasattr(intent, "operation"):
            return intent
        return await self.carry_out(intent.operation, intent.arguments)

    async def snapshot(self):
        return [await self.rows(f"SELECT * FROM {table} ORDER BY 1, 2") for table in self.tables]

    async def receipts(self):
        return (await self.rows("SELECT count(*) FROM okayed_receipts"))[0][0]

    async def sample(self, operation):
        raise NotImplementedError

    def revoked(self):
        raise NotImplementedError


@asynccontextmanager
async def open_site(database, context, allowed, denied="", kind=Site):
    async with open_target(context) as opened:
        site = kind(opened, database, allowed, denied)
        site.context, site.tables = context, list(context.table["tables"])
        yield site
