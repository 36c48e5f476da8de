"""Starting and draining the web server, the platforms' connections and the background work."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from yarl import URL

from okayed.adapters.chat.platform import Platform
from okayed.adapters.outside.endpoint import outside_routes
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed
from okayed.bot.flows.assistant.mcp_tokens import admit
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import Feature
from okayed.bot.flows.jobs.sweeps import check_queries
from okayed.bot.flows.jobs.workers import Workers
from okayed.bot.gate.check_settings import check_approvers
from okayed.bot.main.bot import open_parts
from okayed.bot.main.monitoring import monitoring_routes
from okayed.bot.main.platforms import PLATFORMS
from okayed.bot.main.settings_watcher import SettingsWatcher
from okayed.bot.main.site import Site
from okayed.bot.main.tuning import settle_collector

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    url: str
    bot: Bot
    workers: Workers
    watcher: SettingsWatcher


@asynccontextmanager
async def serving(
    site: Site, *, extra: Sequence[Platform] = (), features: Sequence[Feature] = ()
) -> AsyncIterator[Server]:
    """Run a site's server and workers, and finish the work in flight on leaving the block."""
    async with open_parts(site, chat=True, extra=extra, features=features) as parts:
        await check_approvers(parts.bot.gate, site.settings)
        await check_queries(parts.bot, site.settings)
        watcher = SettingsWatcher(site, parts.bot)
        workers = Workers(parts.bot)
        application = web.Application()
        application.add_routes(monitoring_routes(parts.bot, site.environment.okayed_metrics_token))
        application.add_routes(parts.routes)
        hosts = site.settings.outside_agents.hosts
        application.add_routes(outside_routes(partial(admit, parts.bot), hosts))
        for platform in parts.platforms:
            application.add_routes(platform.routes(workers.reception))
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            listener = await _listen(runner, site)

            async def stop_listening() -> None:
                await listener.stop()
                await asyncio.gather(*(platform.stop_listening() for platform in parts.platforms))

            # Only once it is listening, so that a start which fails replaces nobody's settings.
            async with watcher.watching(), workers.running(stop_listening):
                for platform in parts.platforms:
                    await platform.listen(workers.reception)
                host, port = runner.addresses[0][:2]
                url = str(URL.build(scheme="http", host=host, port=port))
                yield Server(url, parts.bot, workers, watcher)
        finally:
            await runner.cleanup()


async def _listen(runner: web.AppRunner, site: Site) -> web.TCPSite:
    host, port = site.environment.host, site.environment.port
    listener = web.TCPSite(runner, host, port)
    try:
        await listener.start()
    except OSError as error:
        raise OkayedError(
            f"Can't listen on {host}:{port} ({error.strerror}). Set HOST or PORT."
        ) from None
    return listener


def on_signal_to_stop() -> asyncio.Event:
    """Return an event that Ctrl-C or SIGTERM sets."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def serve(site: Site) -> None:
    """Serve until Ctrl-C or SIGTERM, and then finish the work in flight."""
    stop = on_signal_to_stop()
    async with serving(site) as server:
        bot = server.bot
        about = {
            "url": server.url,
            "platforms": [*bot.chats],
            "model": bot.model and bot.model.name,
        }
        settle_collector()
        log.info("ready", extra=about)
        if not bot.chats:
            switches = [entry.variables[0] for entry in PLATFORMS.values()]
            log.warning("no chat platform is on: set %s", listed(switches, joiner="or"))
        for warm_up in filter(None, (feature.warm_up for feature in bot.features)):
            await asyncio.to_thread(warm_up)
        await stop.wait()
        log.info("finishing the work in flight")
