"""/healthz, /metrics and the logs. None of them holds a secret or a business row."""

import asyncio
import hmac
import logging
import traceback
from datetime import datetime, timedelta
from typing import Any

from aiohttp import web
from pythonjsonlogger.json import JsonFormatter

from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable
from okayed.bot.flows.admin.health import gauges
from okayed.bot.flows.bot import Bot
from okayed.store import audit, key_values

_WRITE_EVERY = timedelta(seconds=10)
"""How often /healthz tests a write. Anyone may call it, so most calls only read."""
_PATIENCE_SECONDS = 3
"""How long the store may take to answer. Slack waits this long for an event to be stored."""


class _StoreProbe:
    """Finds out whether the store works, with at most one write under way."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._written_at: datetime | None = None
        self._writing: asyncio.Task[bool] | None = None

    async def works(self) -> bool:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._bot.store.read(audit.head)
                if (
                    self._written_at
                    and abs(self._bot.gate.clock() - self._written_at) < _WRITE_EVERY
                ):
                    return True
                if self._writing is None or self._writing.done():
                    self._writing = asyncio.create_task(self._write())
                return await asyncio.shield(self._writing)
        except (DatabaseUnavailable, DatabaseRefused, TimeoutError):
            return False

    async def _write(self) -> bool:
        now = self._bot.gate.clock()
        try:
            # A new value each time, or the database might have nothing to put on its disk.
            await self._bot.store.write(lambda tx: key_values.put(tx, "probed", now.isoformat()))
        except (DatabaseUnavailable, DatabaseRefused):
            return False
        self._written_at = now
        return True


def monitoring_routes(bot: Bot, metrics_token: str) -> list[web.RouteDef]:
    """Return the route of /healthz, and that of /metrics if there is a token to guard it."""
    probe = _StoreProbe(bot)

    async def healthz(_: web.Request) -> web.Response:
        if await probe.works():
            return web.Response(text="ok\n")
        return web.Response(status=503, text="The store can't be read or written.\n")

    async def metrics(request: web.Request) -> web.Response:
        from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {metrics_token}".encode()):
            raise web.HTTPUnauthorized
        registry = CollectorRegistry()
        for name, meaning, value in await bot.store.read(lambda tx: gauges(bot, tx)):
            Gauge(f"okayed_{name}", meaning, registry=registry).set(value)
        return web.Response(
            body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    return [
        web.get("/healthz", healthz),
        *([web.get("/metrics", metrics)] if metrics_token else []),
    ]


class _Lines(JsonFormatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """Return the traceback and type, but not the message, which may quote a row or a token."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__]) if ei[0] else ""


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines("%(levelname)s %(name)s %(message)s", timestamp=True))
    # Below warnings, libraries log whole payloads.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("okayed").setLevel(logging.INFO)
