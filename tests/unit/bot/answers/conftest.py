import pytest

from tests.support.selects import open_engine


@pytest.fixture
async def engine():
    async with open_engine() as opened:
        yield opened
