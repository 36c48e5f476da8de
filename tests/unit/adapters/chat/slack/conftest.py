"""A running Slack adapter."""

import pytest

from tests.support.slack_bot import slack_bot


@pytest.fixture
async def bot():
    async with slack_bot() as running:
        yield running


@pytest.fixture(params=["http", "socket"])
async def either(request):
    async with slack_bot(request.param) as running:
        yield running
