"""An expected no, returned as a value."""

from dataclasses import dataclass
from enum import StrEnum

from okayed.bot.domain.plans import Source

UNPROVEN = "It may have done part of the work first, so look there before asking again."


class Cause(StrEnum):
    """Whether another account or a later try could succeed. It decides what the gate does next."""

    INVALID = "invalid"
    """The content is wrong, whoever sends it."""
    FORBIDDEN = "forbidden"
    """This account may not; another might."""
    UNAVAILABLE = "unavailable"
    """Turned away before the target looked at it: no connection, or an expired token."""


class Code(StrEnum):
    """Which check said no. The audit trail records it, so a value never changes with wording."""

    OTHER = "other"
    """Anything without a code of its own, such as a target's objection to the content."""
    UNAVAILABLE = "unavailable"
    NOT_A_MEMBER = "not_a_member"
    """A guest, or someone from another organisation."""
    NOT_LINKED = "not_linked"
    NO_RIGHT = "no_right"
    MAY_NOT_SEE = "may_not_see"
    NOT_AN_OPERATOR = "not_an_operator"
    OWN_REQUEST = "own_request"
    """A rule bars the person who requested or edited the proposal."""
    OTHER_APPROVER = "other_approver"
    """A rule names someone else to approve it."""
    ALREADY_SIGNED = "already_signed"
    ALREADY_DECIDED = "already_decided"
    ALREADY_UNDONE = "already_undone"
    EXPIRED = "expired"
    REPLACED = "replaced"
    NOT_READY = "not_ready"
    """The proposal must first be priced or edited."""
    NOT_OFFERED = "not_offered"
    """The target or the operation is not there, or is no longer."""
    UNKNOWN_BUTTON = "unknown_button"
    UNKNOWN_TABLE = "unknown_table"
    PAUSED = "paused"
    SETTINGS_NOT_IN_FORCE = "settings_not_in_force"


_CODE_BY_CAUSE = {Cause.FORBIDDEN: Code.NO_RIGHT, Cause.UNAVAILABLE: Code.UNAVAILABLE}


@dataclass(frozen=True, slots=True)
class Refusal:
    reason: str
    """Whole sentences of plain text, holding only what the refused account may read."""
    cause: Cause = Cause.INVALID
    sources: tuple[Source, ...] | None = None
    """What the reason reveals. None means unknown, so only the refused account may see it."""
    unproven: bool = False
    """Part of the work may remain, because a commit failed in a target that rolls nothing back."""
    code: Code = Code.OTHER
    """Follows from the cause unless one is given, so a target never has to name one."""

    def __post_init__(self) -> None:
        if self.code is Code.OTHER:
            object.__setattr__(self, "code", _CODE_BY_CAUSE.get(self.cause, Code.OTHER))

    @property
    def with_outcome(self) -> str:
        """The reason, followed by a sentence on whether anything changed."""
        return f"{self.reason} {UNPROVEN if self.unproven else 'Nothing changed.'}"


class TargetUnreachable(Exception):
    """A target gave no answer. If this was a write, it may have happened or may yet happen."""
