"""Keeping other machines and other sites out of the browser chat, which has no sign-in."""

import ipaddress
import re
from functools import wraps

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(handler: Handler) -> Handler:
    @wraps(handler)
    async def check(request: web.Request) -> web.StreamResponse:
        if not request.remote or not ipaddress.ip_address(request.remote).is_loopback:
            raise web.HTTPForbidden(text="The demo answers only on the machine that runs it.")
        # Another site can point its own name at 127.0.0.1, but cannot change the Host that is sent.
        host = request.headers.get(hdrs.HOST, "")
        if not _LOOPBACK_HOST.fullmatch(host):
            raise web.HTTPForbidden(text="Open the demo at 127.0.0.1 or localhost.")
        origin = request.headers.get(hdrs.ORIGIN)
        only_reads = request.method in ("GET", "HEAD") and hdrs.UPGRADE not in request.headers
        if origin != f"http://{host}" and not (only_reads and origin is None):
            raise web.HTTPForbidden(text="The demo takes requests only from its own page.")
        return await handler(request)

    return check
