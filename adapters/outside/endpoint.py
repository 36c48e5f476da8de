"""The /mcp address: who gets in, and how much they may send."""

import asyncio
import importlib
import re
from collections.abc import Collection

from aiohttp import hdrs, web

from okayed.bot.ports.outside import Admit, Denial

REQUEST_BYTES = 1024 * 1024
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_STATUSES = {"token": 401, "person": 403, "rate": 429, "outage": 503}


def outside_routes(admit: Admit, hosts: Collection[str]) -> list[web.RouteDef]:
    """`hosts` are the names, besides loopback, under which agents may reach it."""
    known = {host.lower() for host in (*_LOOPBACK, *hosts)}

    async def handle(request: web.Request) -> web.Response:
        # Browsers send an Origin with every POST, and no page has any business here.
        if hdrs.ORIGIN in request.headers:
            return _error(403, "Requests from web pages are refused.")
        if re.sub(r":\d+$", "", request.headers.get(hdrs.HOST, "")).lower() not in known:
            return _error(421, "Add this host's name to outside_agents.hosts in okayed.toml.")
        scheme, _, secret = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        visit = await admit(secret.strip() if scheme.lower() == "bearer" else "")
        if isinstance(visit, Denial):
            return _denied(visit)
        try:
            body = await request.clone(client_max_size=REQUEST_BYTES).read()
        except web.HTTPRequestEntityTooLarge:
            return _error(413, f"A request can be at most {REQUEST_BYTES:,} bytes.")
        # The SDK is slow to import: only a valid token loads it, and not on the event loop.
        wire = await asyncio.to_thread(importlib.import_module, "okayed.adapters.outside.wire")
        response: web.Response = await wire.answer(visit, request, body)
        return response

    return [web.route(hdrs.METH_ANY, "/mcp", handle)]


def _denied(denial: Denial) -> web.Response:
    response = _error(_STATUSES[denial.cause], denial.reason)
    if denial.cause == "token":
        response.headers[hdrs.WWW_AUTHENTICATE] = 'Bearer realm="okayed"'
    if denial.retry_seconds:
        response.headers[hdrs.RETRY_AFTER] = str(denial.retry_seconds)
    return response


def _error(status: int, message: str) -> web.Response:
    """As a JSON-RPC error, which clients pass on to whoever runs them."""
    error = {"code": -32000, "message": message}
    return web.json_response({"jsonrpc": "2.0", "id": None, "error": error}, status=status)
