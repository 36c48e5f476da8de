"""An expected no, returned as a value."""

from dataclasses import dataclass
from enum import StrEnum

from okayed.bot.domain.plans import Source


class Cause(StrEnum):
    INVALID = "invalid"
    """The content is wrong, whoever sends it."""
    FORBIDDEN = "forbidden"
    """This account may not; another might."""
    UNAVAILABLE = "unavailable"
    """Turned away before the target looked at it: no connection, or an expired token."""


@dataclass(frozen=True, slots=True)
class Refusal:
    reason: str
    """Whole sentences of plain text, holding only what the refused account may read."""
    cause: Cause = Cause.INVALID
    sources: tuple[Source, ...] | None = None
    """What the reason reveals. None means unknown, so only the refused account may see it."""


class TargetUnreachable(Exception):
    """A target gave no answer. If this was a write, it may have happened or may yet happen."""
