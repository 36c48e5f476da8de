"""What the composition root needs from a chat adapter, beyond the chat port."""

from typing import Protocol

from aiohttp import web

from okayed.bot.ports.chat import Chat, Receiver
from okayed.bot.ports.health import Finding


class Platform(Chat, Protocol):
    def routes(self, receiver: Receiver) -> list[web.RouteDef]: ...

    async def listen(self, receiver: Receiver) -> None:
        """Start any connection of its own. Returns at once, also during an outage."""

    async def stop_listening(self) -> None:
        """Take no more events, and finish showing the answers to those already taken."""

    async def diagnose(self, channels: list[str]) -> list[Finding]:
        """Check tokens, scopes and the configured channels."""

    async def close(self) -> None: ...
