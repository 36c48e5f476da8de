"""Slack's Socket Mode client, kept trying through an outage."""

import asyncio
import logging
from contextlib import suppress

from slack_sdk.socket_mode.aiohttp import SocketModeClient

from okayed.adapters.chat.slack.screening import check_payload

log = logging.getLogger(__name__)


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

    async def enqueue_message(self, message: str) -> None:
        """Leave a frame that is past a limit unacknowledged, which is the only way to refuse it."""
        try:
            check_payload(message)
        except ValueError as error:
            log.warning("Refused a frame from Slack: %s", error)
        else:
            await super().enqueue_message(message)
