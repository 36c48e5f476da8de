"""The Teams adapter on loopback, in front of a receiver that only records."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.chat.teams.opening import open_platform
from okayed.bot.domain.places import Place
from tests.support.memory import DictMemory
from tests.support.teams_surface import serving, teams_surface


class Recorder:
    def __init__(self):
        self.messages = []
        self.clicks = []
        self.response = None
        self.broken = False
        self.ready = asyncio.Event()
        """Clear it to hold back the responses to clicks."""
        self.ready.set()

    async def message(self, message):
        self._store(self.messages, message)

    async def click(self, click):
        self._store(self.clicks, click)
        return self._respond()

    async def _respond(self):
        await self.ready.wait()
        return self.response

    def _store(self, events, event):
        if self.broken:
            raise OSError("the store is down")
        events.append(event)


@dataclass
class Bot:
    chat: object
    heard: Recorder
    memory: DictMemory
    url: str
    teams: object = None

    async def show(self, card, channel="buying"):
        await self.chat.post(Place(self.teams.channel_id(channel)), card)
        return self.teams.channel(channel)[-1]


@asynccontextmanager
async def recording_bot(environ, memory=None):
    memory, heard, app = memory or DictMemory(), Recorder(), web.Application()
    chat = open_platform(PlatformContext(environ, "127.0.0.1", memory))
    app.add_routes(chat.routes(heard))
    try:
        async with serving(app) as url:
            yield Bot(chat, heard, memory, url)
            heard.ready.set()
            await chat.stop_listening()
    finally:
        await chat.close()


@asynccontextmanager
async def installed_bot():
    async with teams_surface() as teams, recording_bot(teams.env) as bot:
        await teams.connect(bot.url)
        bot.teams = teams
        yield bot
