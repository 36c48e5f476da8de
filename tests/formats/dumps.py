"""A store and its shop as SQL text: taking a dump, and loading one."""

import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import asyncpg

RELEASES = Path(__file__).parent / "releases"
SQLITE_FILES = {"store": "okayed.db", "shop": "shop.db"}
POSTGRES_SCHEMAS = {"store": "okayed", "shop": "shop_shop"}
# Comments, psql's own commands, and settings that not every version of PostgreSQL has.
_NOISE = re.compile(r"^(--.*|\\(un)?restrict .*|SET \w+ = .*|)\n", re.MULTILINE)


def dump(into, folder, url):
    """Write store.sql and shop.sql, from PostgreSQL given a `url`, or else from `folder`."""
    for name, file in SQLITE_FILES.items():
        if url:
            command = ["pg_dump", "--inserts", "--no-owner", "-n", POSTGRES_SCHEMAS[name], url]
            text = _NOISE.sub("", subprocess.check_output(command, encoding="utf-8"))
        else:
            with closing(sqlite3.connect(folder / file)) as database:
                text = "".join(f"{statement}\n" for statement in database.iterdump())
        (into / f"{name}.sql").write_text(text, "utf-8")


async def load(source, folder, url):
    for name, file in SQLITE_FILES.items():
        script = (source / f"{name}.sql").read_text("utf-8")
        if url:
            connection = await asyncpg.connect(url)
            await connection.execute(script)
            await connection.close()
        else:
            with closing(sqlite3.connect(folder / file)) as database:
                database.executescript(script)
