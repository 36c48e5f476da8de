import asyncio
import sqlite3
import threading
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest
import sqlalchemy as sa

from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable, ReadTooSlow
from okayed.bot.database.opening import connect
from okayed.bot.database.statements import as_list, folded, insert_into, one_of, upsert_into
from okayed.bot.domain.errors import OkayedError

NOTES = sa.Table(
    "notes", sa.MetaData(), sa.Column("key", sa.Text, primary_key=True), sa.Column("text", sa.Text)
)
ADD, PUT = insert_into(NOTES), upsert_into(NOTES)
KEYS = sa.select(NOTES.c.key).order_by(NOTES.c.key)


def opened(url, folder, **environ):
    return connect(url, folder=folder, schema="public", key="DATABASE_URL", environ=environ)


@pytest.fixture
async def database(database_url, tmp_path):
    database = opened(database_url, tmp_path)
    await database.write(lambda tx: NOTES.create(tx.connection))
    yield database
    await database.close()


async def test_one_failing_write_does_not_take_its_group_with_it(database):
    def add(key):
        return database.write(lambda tx: tx.run(ADD, key=key, text=""))

    results = await asyncio.gather(*map(add, "abac"), return_exceptions=True)

    assert [type(result) for result in results] == [int, int, DatabaseRefused, int]
    assert [key for (key,) in await database.read(lambda tx: tx.rows(KEYS))] == ["a", "b", "c"]


async def test_an_exception_rolls_back_what_came_before_it(database):
    def half(tx):
        tx.run(ADD, key="a", text="")
        tx.connection.execute(NOTES.insert().values(key="b"))
        raise LookupError

    with pytest.raises(LookupError):
        await database.write(half)

    assert await database.read(lambda tx: tx.rows(KEYS)) == []


async def test_shared_statements_mean_the_same_on_both(database):
    rows = [{"key": key, "text": "Old"} for key in "abc"]
    await database.write(lambda tx: tx.run_many(ADD, rows))
    await database.write(lambda tx: tx.run(PUT, key="b", text="GRÄFE"))
    found = sa.select(folded(NOTES.c.text)).where(one_of(NOTES.c.key, "keys")).order_by(NOTES.c.key)

    for read in (database.read, database.scan):
        texts = await read(lambda tx: tx.rows(found, keys=as_list("bcz")))
        assert [text for (text,) in texts] == ["gräfe", "old"]


async def test_a_list_of_values_works_in_every_kind_of_read(database):
    await database.write(lambda tx: tx.run_many(ADD, [{"key": k, "text": ""} for k in "abc"]))
    written = KEYS.where(NOTES.c.key.in_(["a", "c"]))
    passed = KEYS.where(NOTES.c.key.in_(sa.bindparam("keys", expanding=True)))

    for read in (database.read, database.scan):
        assert await read(lambda tx: tx.rows(written)) == [("a",), ("c",)]
        assert await read(lambda tx: tx.rows(passed, keys=["b"])) == [("b",)]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (sa.Boolean, True),
        (sa.Date, date(2027, 1, 31)),
        (sa.Numeric(9, 2), Decimal("1.10")),
        (sa.JSON, {"a": [1]}),
        (sa.LargeBinary, b"a"),
    ],
)
async def test_a_value_keeps_its_type_in_every_kind_of_read(database, kind, value):
    table = sa.Table("typed", sa.MetaData(), sa.Column("value", kind))
    await database.write(lambda tx: table.create(tx.connection))
    await database.write(lambda tx: tx.run(insert_into(table), value=value))

    for read in (database.read, database.scan):
        assert repr(await read(lambda tx: tx.value(sa.select(table)))) == repr(value)


async def test_a_read_cannot_write(database):
    for read in (database.read, database.scan):
        with pytest.raises(OkayedError):
            await read(lambda tx: tx.run(ADD, key="a", text=""))

    assert await database.read(lambda tx: tx.rows(KEYS)) == []


async def test_an_endless_scan_is_stopped(database):
    endless = sa.text(
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT max(x) FROM n"
    )

    with pytest.raises(ReadTooSlow):
        await database.scan(lambda tx: tx.rows(endless), seconds=0.05)

    assert await database.scan(lambda tx: tx.rows(KEYS)) == []


async def test_a_write_waits_for_another_process_while_the_loop_goes_on(tmp_path):
    database = opened("sqlite:///a.db", tmp_path)
    await database.write(lambda tx: NOTES.create(tx.connection))

    with closing(sqlite3.connect(tmp_path / "a.db")) as other, other:
        other.execute("INSERT INTO notes VALUES ('a', '')")
        waiting = asyncio.create_task(database.write(lambda tx: tx.rows(KEYS)))
        for _ in range(10):
            await asyncio.sleep(0)
        assert not waiting.done() and await database.read(lambda tx: tx.rows(KEYS)) == []

    assert await waiting == [("a",)]
    await database.close()


async def test_a_write_after_a_slow_commit_waits_for_no_other_thread(database):
    await database.write(lambda tx: tx.run(ADD, key="a", text="x" * 20_000_000))
    written = threading.Event()
    busy = asyncio.gather(*(asyncio.to_thread(written.wait, 30) for _ in range(32)))

    await database.write(lambda tx: tx.run(ADD, key="b", text=""))
    written.set()

    assert all(await busy)
    assert [key for (key,) in await database.read(lambda tx: tx.rows(KEYS))] == ["a", "b"]


def test_sqlite_is_refused_on_a_host_that_wipes_its_disk(tmp_path):
    with pytest.raises(OkayedError, match="Set DATABASE_URL to a PostgreSQL URL"):
        opened("sqlite:///a.db", tmp_path, DYNO="web.1")

    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "a.db").write_text("a shopping list\n" * 20)

    with pytest.raises(DatabaseUnavailable, match=r"a\.db: file is not a database"):
        opened("sqlite:///a.db", tmp_path)

    assert (tmp_path / "a.db").read_text() == "a shopping list\n" * 20
