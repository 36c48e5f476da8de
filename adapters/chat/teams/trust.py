"""Whom the bot believes, and how it proves itself in return."""

import ipaddress
from dataclasses import dataclass, field
from typing import Protocol

from aiohttp import web
from yarl import URL


@dataclass(frozen=True, slots=True)
class Registration:
    """The bot's app in Microsoft Entra, and the cloud that it lives in."""

    app_id: str
    password: str = field(repr=False)
    tenant: str
    metadata_url: str
    login_url: str
    issuer: str
    """Signs what comes in, and is the audience of what goes out."""
    ca_bundle: str | None


class Trust(Protocol):
    @property
    def tenant(self) -> str | None:
        """The only tenant served. None in development, where the emulator makes one up."""

    async def admits(self, request: web.Request, service_url: str) -> bool:
        """Whether Teams sent this request and named that address. May raise ChatUnavailable."""

    async def headers(self) -> dict[str, str]:
        """What proves a call to be the bot's. May raise ChatUnavailable."""

    async def check(self) -> None:
        """Raise ChatUnavailable unless requests can be both admitted and made."""


class Development:
    """For an emulator, which signs nothing: believes programs on this machine."""

    tenant = None

    async def admits(self, request: web.Request, service_url: str) -> bool:
        # A tunnel or a web page can reach loopback too, but each leaves one of these marks.
        relayed = any(
            name in request.headers for name in ("Origin", "Forwarded", "X-Forwarded-For")
        )
        hosts = (request.url.host, URL(service_url).host)
        return not relayed and all(is_loopback(host or "") for host in hosts)

    async def headers(self) -> dict[str, str]:
        return {}

    async def check(self) -> None:
        """There are no keys to fetch and no password to try."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
