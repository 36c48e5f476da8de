"""All that the shop needs to know about one of its operations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.proposals import Intent


@dataclass(frozen=True, slots=True)
class Offering:
    operation: Operation
    accept: Callable[[Desk, Any], Accepted]
    role: str
    """Who may approve it, besides a manager."""
    cancels: str = ""
    """For a reversal: how the numbers of its documents begin. The number is its one argument."""
    instead: Callable[[Desk, str], Intent | None] | None = None
    """Is asked first on every `undo`, and returns what to propose in place of a cancellation."""
    also: str = ""
    """A second role that may approve it."""
    heavy: bool = False
    """Its acceptor runs in a worker process, and may try writes that it then takes back."""
