import pytest

from tests.support.sql import open_site, set_up_office
from tests.support.sql_depot import open_depot


@pytest.fixture
async def office(tmp_path):
    async with open_site(*await set_up_office(tmp_path), "manager", "viewer") as site:
        yield site


@pytest.fixture
async def depot(tmp_path, postgres_url):
    async with open_depot(tmp_path, postgres_url) as site:
        yield site
