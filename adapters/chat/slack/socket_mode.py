"""Slack's Socket Mode client, kept trying through an outage."""

import asyncio
from contextlib import suppress

from slack_sdk.socket_mode.aiohttp import SocketModeClient


class Socket(SocketModeClient):
    ticket_seconds: float = 30
    """About as long as Slack honours the ticket in a socket's address."""

    async def connect(self) -> None:
        """The SDK would retry one address for ever, long after its ticket had lapsed."""
        while not self.closed:
            with suppress(TimeoutError):
                async with asyncio.timeout(self.ticket_seconds):
                    await super().connect()  # type: ignore[no-untyped-call]
                    return
            self.wss_uri = None
