"""Opening the store, and migrating it to the current format."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from okayed.bot.database.opening import connect, migrate
from okayed.bot.database.transactions import Database
from okayed.store import migrations

SCHEMA = "okayed"


@asynccontextmanager
async def open_store(
    url: str, *, folder: Path, environ: Mapping[str, str]
) -> AsyncIterator[Database]:
    store = connect(url, folder=folder, schema=SCHEMA, key="DATABASE_URL", environ=environ)
    try:
        await migrate(store, migrations, name="store")
        yield store
    finally:
        await store.close()
