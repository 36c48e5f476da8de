"""Settings, migrations, outages, link codes and the doctor."""

import asyncio
from datetime import timedelta

import asyncpg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.accounts import issue_code
from okayed.adapters.targets.shop.opening import open_shop, open_target
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from tests.support.shop import remove_account, select, shop_context


async def test_the_migrations_make_the_tables_that_the_code_uses(either):
    def differences(tx):
        return compare_metadata(MigrationContext.configure(tx.connection), tables.metadata)

    assert await either.shop.database.read(differences) == []


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({"currency": "pounds"}, "targets.shop.currency"),
        ({"colour": "red"}, "targets.shop.colour: is not a known key"),
        ({"url": "mysql://x"}, "targets.shop.url must start"),
        ({"url_env": "SHOP_URL"}, "SHOP_URL, which is not set"),
        ({"url": "sqlite:///a.db", "url_env": "SHOP_URL"}, "both url and url_env"),
    ],
)
async def test_a_bad_setting_is_named(tmp_path, table, complaint):
    with pytest.raises(OkayedError, match=complaint):
        async with open_shop(shop_context(tmp_path, **table)):
            pass
    assert await asyncio.to_thread(lambda: list(tmp_path.iterdir())) == []


async def test_a_shop_starts_without_its_database_and_works_once_it_comes(tmp_path, postgres_url):
    server, _, name = postgres_url.rpartition("/")
    admin = await asyncpg.connect(f"{server}/postgres")
    await admin.execute(f"DROP DATABASE {name}")
    context = shop_context(tmp_path, url_env="SHOP_URL", environ={"SHOP_URL": postgres_url})

    async with open_target(context) as opened:
        try:
            with pytest.raises(TargetUnreachable):
                await opened.target.reader("viewer").schema()
            assert [finding.level for finding in await opened.target.diagnose()] == ["error"]
        finally:
            await admin.execute(f"CREATE DATABASE {name}")
            await admin.close()

        assert (await opened.target.reader("viewer").schema()).rights.startswith("viewer")
        assert [finding.text for finding in await opened.target.diagnose()][1:] == [
            "It has no items.",
            "It has no prices.",
            "It has no sales.",
            "Nobody can approve an order.",
        ]


async def test_a_link_code_works_once_and_is_not_stored(either):
    code = await issue_code(either.shop, "buyer")
    assert code not in str(await select(either.shop, tables.link_codes.select()))

    typed = {"code": f" {code.lower()} "}
    answers = await asyncio.gather(
        *(either.target.linker.prove("web:a:b", typed) for _ in range(5))
    )

    assert [answer for answer in answers if not isinstance(answer, Refusal)] == ["buyer"]


async def test_a_replaced_orphaned_or_old_code_proves_nothing(desk):
    async def assert_refused(code):
        assert isinstance(await desk.target.linker.prove("web:a:b", {"code": code}), Refusal)

    replaced, old = await issue_code(desk.shop, "buyer"), await issue_code(desk.shop, "buyer")
    orphaned = await issue_code(desk.shop, "buyer2")
    await remove_account(desk.shop, "buyer2")
    for code in (replaced, orphaned, ""):
        await assert_refused(code)

    tomorrow = desk.shop.clock() + timedelta(hours=24)
    desk.shop.clock = lambda: tomorrow
    await assert_refused(old)
