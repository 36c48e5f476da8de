"""The Teams adapter, installed in the double of its services."""

import pytest

from tests.support.teams_bot import installed_bot


@pytest.fixture
async def bot():
    async with installed_bot() as bot:
        yield bot


@pytest.fixture
def teams(bot):
    return bot.teams
