"""The Slack adapter, connected to the double, with a recorder in place of the flows."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web
from aiohttp.test_utils import TestServer

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.chat.slack.opening import open_platform
from okayed.bot.domain.places import Place
from tests.support.memory import DictMemory
from tests.support.slack_surface import slack_surface


class Recorder:
    def __init__(self):
        self.messages, self.clicks, self.homes = [], [], []
        self.responses = []
        """One for each coming click. A future stands for a slow one."""
        self.broken = False

    async def message(self, message):
        self._store(self.messages, message)

    async def click(self, click):
        self._store(self.clicks, click)
        response = self.responses.pop(0) if self.responses else None
        return response if asyncio.isfuture(response) else asyncio.sleep(0, response)

    async def home_opened(self, chat_id):
        self.homes.append(chat_id)

    def _store(self, kept, event):
        if self.broken:
            raise OSError("the store is down")
        kept.append(event)


@dataclass
class SlackBot:
    slack: object
    chat: object
    got: Recorder

    async def post(self, card, *, thread=""):
        """Put a card in #buying, and return it as people see it."""
        await self.chat.post(Place(self.slack.channel_id("buying"), thread), card)
        return self.slack.channel("buying")[-1]


def opened(environ):
    return open_platform(PlatformContext(environ, "127.0.0.1", DictMemory()))


@asynccontextmanager
async def slack_bot(transport="http", *, prepare=lambda double: None):
    async with slack_surface(transport) as slack:
        prepare(slack.double)
        chat, got, app = opened(slack.env), Recorder(), web.Application()
        app.add_routes(chat.routes(got))
        try:
            async with TestServer(app) as server:
                await chat.listen(got)
                await slack.connect(server.make_url(""))
                yield SlackBot(slack, chat, got)
        finally:
            await chat.close()
