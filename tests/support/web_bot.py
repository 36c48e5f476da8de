"""A bot that only records what the browser chat hands it, served on loopback."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer


class RecordingBot:
    def __init__(self):
        self.url = ""
        self.messages, self.clicks, self.homes = [], [], []
        self.answers = asyncio.Queue()
        """Each click waits for the next of these."""

    async def message(self, message):
        self.messages.append(message)

    async def click(self, click):
        self.clicks.append(click)
        return self.answers.get()

    async def home_opened(self, chat_id):
        self.homes.append(chat_id)


@asynccontextmanager
async def recording_bot(platform):
    bot, app = RecordingBot(), web.Application()
    app.add_routes(platform.routes(bot))
    async with TestServer(app) as server:
        bot.url = f"http://127.0.0.1:{server.port}"
        try:
            yield bot
        finally:
            for _ in bot.clicks:
                bot.answers.put_nowait(None)
            await platform.stop_listening()
