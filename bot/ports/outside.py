"""What an outside agent can reach: one person's tools, for as long as its token holds."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.model import Tool


@dataclass(frozen=True, slots=True)
class McpTool:
    tool: Tool
    proposes: bool = False
    """Whether the tool files a proposal. Any other tool only reads."""


class McpRequest(Protocol):
    """One request by a token's holder. Nothing here decides, edits or undoes."""

    async def offers(self) -> list[McpTool]:
        """Return the tools that this token's person may use."""

    async def call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any] | Refusal:
        """Run a tool, and return JSON that holds only what the token's person may see."""


@dataclass(frozen=True, slots=True)
class Denial:
    """Why a request was turned away before any tool ran."""

    cause: Literal["token", "person", "rate", "outage"]
    reason: str
    retry_seconds: int = 0


Admit = Callable[[str], Awaitable[McpRequest | Denial]]
"""Checks a token's secret, and counts one request against its rate limit."""
