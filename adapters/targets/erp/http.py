"""JSON over HTTP, telling a request that was never sent from one that got no answer."""

import asyncio
import io
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import aiohttp

from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 1.5
"""Below gunicorn's 2, since a write on a connection that has just closed counts as unanswered."""
_PARSED_ON_THE_LOOP = 256 * 1024


class NeverSent(TargetUnreachable):
    """The ERP did not look at this request. A writer may return `refusal`; readers let it rise."""

    @property
    def refusal(self) -> Refusal:
        return Refusal(str(self), Cause.UNAVAILABLE, sources=())


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    body: Any
    """Fractions are Decimals. None when the body is not JSON."""
    text: str = ""
    """The body, when it is not JSON."""


def to_json(value: Any) -> str:
    """Decimals and dates become text."""
    return json.dumps(value, default=str, separators=(",", ":"))


class JsonClient:
    """One ERP's address. It keeps no cookies, so one person's session never serves another."""

    def __init__(self, session: aiohttp.ClientSession, *, url: str, label: str) -> None:
        self._session = session
        self._url = url.rstrip("/")
        self._label = label

    async def request(
        self,
        method: Literal["GET", "POST"],
        path: str,
        *,
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, str] | None = None,
        body: Any = None,
        form: Mapping[str, str] | None = None,
    ) -> HttpReply:
        """Raises NeverSent or TargetUnreachable. Any other status is the caller's to judge.

        A `body` of bytes is JSON already. PUT and DELETE are left out because aiohttp silently
        sends those twice when a line drops.
        """
        sent = {"Accept": "application/json", **(headers or {})}
        if body is not None:
            sent["Content-Type"] = "application/json"
            body = body if isinstance(body, bytes) else to_json(body).encode()
        try:
            async with self._session.request(
                method,
                self._url + path,
                headers=sent,
                params=params,
                data=form if body is None else io.BytesIO(body),
                allow_redirects=False,
            ) as response:
                content = await response.read()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise NeverSent(f"{self._label} can't be reached.") from error
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TargetUnreachable(f"{self._label} gave no answer.") from error
        self._judge(response.status)
        if len(content) > _PARSED_ON_THE_LOOP:
            return await asyncio.to_thread(_reply, response.status, content)
        return _reply(response.status, content)

    def _judge(self, status: int) -> None:
        if 300 <= status < 400:
            raise NeverSent(f"{self._label} redirects elsewhere; its address needs correcting.")
        if status == 429:
            raise NeverSent(f"{self._label} is too busy just now.")
        # These come from a proxy, which may have passed the request on.
        if status == 408 or status > 501:
            raise TargetUnreachable(f"{self._label} gave no answer (HTTP {status}).")


def _reply(status: int, content: bytes) -> HttpReply:
    try:
        return HttpReply(status, json.loads(content, parse_float=Decimal))
    except ValueError:
        return HttpReply(status, None, content.decode(errors="replace"))


@asynccontextmanager
async def json_client(url: str, *, label: str, seconds: float) -> AsyncIterator[JsonClient]:
    """`label` starts the sentences of its errors, and `seconds` bounds each request."""
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(keepalive_timeout=_IDLE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=_CONNECT_SECONDS),
    ) as session:
        yield JsonClient(session, url=url, label=label)
