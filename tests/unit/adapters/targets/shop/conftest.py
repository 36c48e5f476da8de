from datetime import UTC, datetime

import pytest

from okayed.adapters.targets.shop.opening import open_shop
from tests.support.shop import ShopHarness, fill_shop, shop_context


async def _filled(folder, **table):
    monday = datetime(2026, 3, 2, 9, tzinfo=UTC)
    async with open_shop(shop_context(folder, clock=lambda: monday, **table)) as shop:
        await fill_shop(shop)
        yield ShopHarness(shop)


@pytest.fixture
async def desk(tmp_path):
    """A filled shop on SQLite, on Monday 2 March 2026."""
    async for harness in _filled(tmp_path):
        yield harness


@pytest.fixture
async def either(tmp_path, database_url):
    """The same on each database."""
    async for harness in _filled(tmp_path, url=database_url):
        yield harness
