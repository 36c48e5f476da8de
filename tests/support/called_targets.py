"""Opening Python and MCP targets, and driving them as the gate would."""

import sqlite3
import tomllib
from contextlib import asynccontextmanager, closing
from zoneinfo import ZoneInfo

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.contract import Harness, Sample
from okayed.bot.domain.clock import utc_now
from okayed.bot.main.targets import open_target
from okayed.store.opening import open_store
from okayed.store.pins import StoredPins
from tests.support.manual import examples
from tests.support.memory import DictMemory

HELPDESK = """
CREATE TABLE staff (login TEXT PRIMARY KEY, role TEXT);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, subject TEXT, closed_by TEXT);
INSERT INTO staff VALUES ('ann', 'agent'), ('vic', 'viewer'), ('gus', 'guest');
INSERT INTO tickets (subject) VALUES ('Printer jam'), ('Lost badge');
"""
GIT_SETTINGS, NOTEBOOK_SETTINGS = examples("mcp-targets.md", "toml")


def make_helpdesk(folder, monkeypatch):
    """The manual's file, with a database. Returns a function that runs SQL on it."""
    path = folder / "helpdesk.db"
    monkeypatch.setenv("HELPDESK_DB", str(path))
    (folder / "helpdesk.py").write_text(examples("python.md", "python")[0])
    with closing(sqlite3.connect(path)) as db:
        db.executescript(HELPDESK)

    def sql(statement, *values):
        with closing(sqlite3.connect(path)) as db, db:
            return db.execute(statement, values).fetchall()

    return sql


def table_in(settings, **changes):
    """The only target's table, without its kind. A change to None removes a key."""
    (table,) = tomllib.loads(settings)["targets"].values()
    changed = table | changes | {"kind": None}
    return {key: value for key, value in changed.items() if value is not None}


@asynccontextmanager
async def opened(kind, folder, table, *, name="notes", environ=None, vault=None):
    """Its pins are kept in a real store in the folder."""
    vault, zone = vault or DictMemory(), ZoneInfo("UTC")
    async with open_store("sqlite:///pins.db", folder=folder, environ={}) as store:
        pins = StoredPins(store, name, utc_now)
        context = TargetContext(
            name, table, folder, environ or {}, utc_now, zone, lambda: vault, pins=pins
        )
        async with open_target(kind, context) as halves:
            yield halves


class Driver(Harness):
    """For tests that need only to preview and commit."""

    allowed, denied = "ann", "vic"
    sample = revoked = snapshot = None

    async def ask(self, login, query, **arguments):
        reader = self.target.reader(login)
        (found,) = [one for one in (await reader.schema()).queries if one.name == query]
        return await reader.ask(query, found.arguments.model_validate(arguments))

    async def link(self, *logins):
        for login in logins:
            assert await self.target.linker.prove("", {"token": f"secret-{login}"}) == login
        return self


class NotebookHarness(Driver):
    blind = "vic"
    pins_facts = False

    def __init__(self, halves, notebook):
        super().__init__(halves)
        self.notebook = notebook

    async def sample(self, operation):
        return Sample({"text": "Buy oat milk"}, invalid={"text": 7})

    @asynccontextmanager
    async def revoked(self):
        roles = self.notebook["roles"]
        self.notebook.set(roles={**roles, "ann": ["viewer"]})
        yield
        self.notebook.set(roles=roles)

    async def snapshot(self):
        return self.notebook["notes"]
