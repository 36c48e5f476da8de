import asyncio

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from okayed.bot.database.opening import connect
from okayed.bot.domain.errors import OkayedError
from okayed.store import audit
from okayed.store.buying import tables
from okayed.store.key_values import StoredMemory
from okayed.store.opening import open_store
from okayed.store.vault import Vault

VERSION = sa.text("SELECT version_num FROM alembic_version")


@pytest.fixture
def opened(database_url, tmp_path):
    return lambda: open_store(database_url, folder=tmp_path, environ={})


async def test_the_migrations_make_the_tables_that_the_code_uses(opened):
    async with opened() as store:
        differences = await store.read(
            lambda tx: compare_metadata(MigrationContext.configure(tx.connection), tables.METADATA)
        )

    assert differences == []


async def test_several_processes_can_start_together(opened):
    async def start():
        async with opened() as store:
            return await store.read(audit.head)

    assert await asyncio.gather(*(start() for _ in range(4))) == [(0, "")] * 4


async def test_a_store_from_a_newer_release_is_refused_untouched(opened, database_url, tmp_path):
    async with opened() as store:
        await store.write(
            lambda tx: tx.run(sa.text("UPDATE alembic_version SET version_num = 'z'"))
        )

    with pytest.raises(OkayedError, match="newer okayed"):
        async with opened():
            pass

    store = connect(database_url, folder=tmp_path, schema="okayed", key="", environ={})
    assert await store.read(lambda tx: tx.value(VERSION)) == "z"
    await store.close()


async def test_the_vault_holds_no_plain_text_and_binds_each_value_to_its_key(opened):
    async with opened() as store:
        memory = StoredMemory(store, "vault")
        vault = Vault(memory, "k" * 32)
        await vault.put("ann", "token-1")
        await memory.put("bob", await memory.get("ann"))

        assert "token-1" not in await memory.get("ann")
        assert await vault.get("bob") is None
        assert await Vault(memory, "x" * 32).get("ann") is None
        swaps = [vault.swap("ann", old="token-1", new=f"token-{n}") for n in (2, 3)]
        assert sorted(await asyncio.gather(*swaps)) == [False, True]
