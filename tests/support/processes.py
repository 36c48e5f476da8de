"""The real `okayed` command, in processes of its own."""

import asyncio
import itertools
import os
import re
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.domain.people import Account
from okayed.bot.flows.commands.link import link_account
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.store import inbox, sending
from tests.support.model import model_double
from tests.support.shop import fill_shop
from tests.support.waiting import eventually
from tests.support.world import PEOPLE, open_surface, write_settings

SCRIPTS = Path(sys.executable).parent
_numbers = itertools.count()


def faulty(*fault):
    return [sys.executable, Path(__file__).with_name("faulty_serve.py"), *map(str, fault)]


class Process:
    def __init__(self, command, folder, environ):
        self._log = folder / f"serve-{next(_numbers)}.log"
        path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
        with self._log.open("wb") as log:
            self.popen = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "PATH": path, **environ},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def log(self):
        return self._log.read_text("utf-8")

    async def ready(self):
        def announced():
            assert self.popen.poll() is None, self.log
            return re.search(r'"url": "(.*?)"', self.log)

        self.url = (await eventually(announced, seconds=60))[1]
        return self

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    async def ended(self):
        return await asyncio.to_thread(self.popen.wait, 60)

    async def kill(self):
        self.signal(signal.SIGKILL)
        await self.ended()


class Deployment:
    """A stocked site with chat and a model. `bot` and `shop` look at its data from outside."""

    def __init__(self, chat, model, site, bot, shop, stack):
        self.chat, self.model, self.site, self.bot, self.shop = chat, model, site, bot, shop
        self._stack = stack

    async def quiet(self, seconds=30):
        """Wait until every event has been handled and every message sent."""

        def idle(tx):
            return not inbox.backlog(tx) and not sending.backlog(tx)[0]

        await eventually(lambda: self.bot.store.read(idle), seconds=seconds, every=seconds / 3000)

    def start(self, command, **environ):
        process = Process(command, self.site.folder, self.site.environ | environ)
        self._stack.push_async_callback(process.kill)
        return process

    async def serve(self, command=(SCRIPTS / "okayed", "serve"), **environ):
        return await self.start(command, **environ).ready()


@asynccontextmanager
async def deployment(
    folder, url=None, tables="", *, top="", lease=0.5, surface="slack-http", channels=()
):
    async with open_surface(surface) as chat, model_double() as model, AsyncExitStack() as stack:
        for name in channels:
            tables += (
                f'[channels.{name}]\nid = "{chat.channel_id(name)}"\naudience = "shop:viewer"\n'
            )
        config = write_settings(folder, chat, tables, top=top, url=url)
        environ = {"PORT": "0", "DATABASE_URL": url or "", "OKAYED_LEASE_SECONDS": str(lease)}
        site = Site.load(config, {**environ, **chat.env, **model.env})
        shop = await stack.enter_async_context(open_shop(target_context(site, "shop")))
        await fill_shop(shop)
        bot = await stack.enter_async_context(open_bot(site))
        for who, login in PEOPLE.items():
            await link_account(bot, chat.chat_id(who), Account("shop", login))
        yield Deployment(chat, model, site, bot, shop, stack)
