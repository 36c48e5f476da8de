"""/healthz, /metrics and the logs. None of them holds a secret or a business row."""

import hmac
import logging
import traceback
from typing import Any

from aiohttp import web
from pythonjsonlogger.json import JsonFormatter

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.health import gauges
from okayed.store import audit


def monitoring_routes(bot: Bot, metrics_token: str) -> list[web.RouteDef]:
    async def healthz(_: web.Request) -> web.Response:
        try:
            await bot.store.read(audit.head)
        except DatabaseUnavailable:
            return web.Response(status=503, text="The store is unavailable.\n")
        return web.Response(text="ok\n")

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
        """Where it happened and its type. Its message may quote a row or a token."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__]) if ei[0] else ""


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines("%(levelname)s %(name)s %(message)s", timestamp=True))
    # Below warnings, libraries log whole payloads.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("okayed").setLevel(logging.INFO)
