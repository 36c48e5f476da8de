"""Running SELECTs against small databases whose every row a test chooses."""

from contextlib import asynccontextmanager
from datetime import datetime
from zoneinfo import ZoneInfo

from okayed.adapters.targets.sql.opening import open_target
from okayed.bot.answers.engine import SelectEngine
from okayed.bot.domain.refusals import Refusal
from tests.support.sql import set_up_either

NOW = datetime(2026, 7, 1, 0, 30, tzinfo=ZoneInfo("Europe/London"))
"""It is still 30 June in UTC."""


class Asker:
    def __init__(self, engine, *readers):
        self.engine, self.readers = engine, readers

    async def run(self, query, *, most_rows=10_000):
        return await self.engine.run(query, self.readers, now=NOW, most_rows=most_rows)

    async def result(self, query, **options):
        result = await self.run(query, **options)
        assert not isinstance(result, Refusal), f"{query}: {result.reason}"
        return result

    async def rows(self, query):
        """Return the rows as JSON holds them."""
        return list((await self.result(query)).as_evidence().rows)

    async def refusal(self, query):
        refusal = await self.run(query)
        assert isinstance(refusal, Refusal), f"{query}: {refusal}"
        return refusal.reason


@asynccontextmanager
async def open_engine(**limits):
    engine = SelectEngine(**limits)
    try:
        yield engine
    finally:
        await engine.close()


@asynccontextmanager
async def open_tables(url, folder, script, tables, *, name="books"):
    """Make a `sql` target from a script, and yield a reader who may read all of it."""
    listed = "\n".join(f'"{table}" = "*"' for table in tables)
    target = f'[targets.{name}]\nkind = "sql"\nurl_env = "STORE_URL"\n'
    settings = f"{target}[targets.{name}.tables]\n{listed}\n"
    async with (
        set_up_either(url, folder, settings, script, "okayed_asker") as (database, context, _),
        open_target(context) as opened,
    ):
        reader = opened.target.reader(getattr(database, "role", str)("okayed_asker"))
        yield reader, database
