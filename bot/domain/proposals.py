"""Intents, the immutable proposals made from them, and what becomes of each."""

import hashlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from pydantic import TypeAdapter

from okayed.bot.domain.cards import Chart, Grid
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.plans import Evidence, Source


@dataclass(frozen=True, slots=True)
class Grounds:
    """Why a change is proposed. Code writes all of it but the rationale."""

    summary: str = ""
    """One sentence for the whole proposal."""
    reasons: dict[str, str] = field(default_factory=dict)
    """The reason for each line, by the line's key."""
    rationale: str = ""
    """The model's words, always labelled as such."""
    evidence: tuple[Evidence, ...] = ()
    sources: tuple[Source, ...] = ()
    """Reads behind these grounds besides the evidence, such as earlier turns."""
    charts: tuple[Chart, ...] = ()
    comparison: Grid | None = None
    """What a document says beside what is proposed, differences first."""
    flags: tuple[str, ...] = ()
    """Reasons to look twice. "Approve all" and promotions pass over a flagged proposal."""
    blockers: tuple[str, ...] = ()
    """What a person must settle, by editing, before this can be approved."""
    files: tuple[str, ...] = ()
    """The SHA-256 digests of stored originals."""
    memo: dict[str, Any] = field(default_factory=dict)
    """JSON that the proposing flow wants kept in the audit record. Never shown."""


@dataclass(frozen=True, slots=True)
class Intent:
    """A suggested change, which the gate has not yet checked or stored."""

    target: str
    operation: str
    arguments: dict[str, Any]
    grounds: Grounds = field(default_factory=Grounds)
    replaces: str = ""
    """The id of the proposal that this revises."""


RevisionCause = Literal["edit", "review", "stale"]
OriginKind = Literal[
    "command", "agent", "sweep", "check", "scheduled-question", "invoice", "outside-agent"
]


@dataclass(frozen=True, slots=True)
class Origin:
    """Who asked for a proposal, how, and in what words."""

    kind: OriginKind
    question: str
    """The request exactly as it was typed, or the name of the sweep."""
    requester: Actor
    conversation: str = ""
    turn: str = ""
    model: str = ""


@dataclass(frozen=True, slots=True)
class Revision:
    """How a proposal differs from the one that it replaces."""

    of: str
    cause: RevisionCause
    by: Actor
    changes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Proposal:
    """A checked change that awaits or has had a decision. It never changes once stored."""

    id: str
    target: str
    operation: str
    version: int
    effect: Effect
    preview: Preview
    grounds: Grounds
    origin: Origin
    created_at: datetime
    expires_at: datetime
    revisions: tuple[Revision, ...] = ()
    """The revisions that led here, oldest first, so the last one made this proposal."""
    unpriced: Preview | None = None
    """The same change as a requester who may not see prices sees it."""
    flags: tuple[str, ...] = ()
    """The gate's own reasons to look twice, which rest on what the store remembers."""
    requester_has_right: bool = False
    first_asked_at: datetime | None = None
    """When the original request was made, if this proposal is a revision of it."""

    @property
    def full_name(self) -> str:
        return f"{self.target}.{self.operation}"

    @property
    def sources(self) -> tuple[Source, ...]:
        return (*self.preview.sources, *self.grounds_sources)

    @property
    def grounds_sources(self) -> tuple[Source, ...]:
        cited = (source for evidence in self.grounds.evidence for source in evidence.sources)
        return (*self.grounds.sources, *cited)

    @property
    def choice_sources(self) -> tuple[Source, ...]:
        """The reads on which the content was chosen.

        A reviewer's reads are left out, because a review chooses nothing.
        """
        reviewers = {r.by.account for r in self.revisions if r.cause == "review"} - self.authors
        return tuple(source for source in self.grounds_sources if source.account not in reviewers)

    @property
    def all_flags(self) -> tuple[str, ...]:
        return (*self.preview.flags, *self.grounds.flags, *self.flags)

    @property
    def authors(self) -> frozenset[Account]:
        """Whoever chose the content: the requester, unless that was a sweep, and any editors."""
        editors = (revision.by.account for revision in self.revisions if revision.cause == "edit")
        requester = self.origin.requester
        return frozenset({*editors, *([requester.account] if requester.chat_id else [])})

    def fits(self, operation: Operation) -> bool:
        """Whether the operation still has the version and effect that this was proposed under."""
        return (operation.version, operation.effect) == (self.version, self.effect)

    @cached_property
    def json(self) -> str:
        return _PROPOSAL.dump_json(self).decode()

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the stored text, which ties a click to exactly what the card showed."""
        return hashlib.sha256(self.json.encode()).hexdigest()[:24]

    @classmethod
    def from_json(cls, text: str) -> "Proposal":
        proposal = _PROPOSAL.validate_json(text)
        # The stored text stays the truth, so that a later release cannot shift a fingerprint.
        vars(proposal)["json"] = text
        return proposal


_PROPOSAL = TypeAdapter(Proposal)


def new_id(now: datetime) -> str:
    return id_prefix(now) + secrets.token_hex(6)


def id_prefix(moment: datetime) -> str:
    """Return the start of any id made at this moment.

    Ids sort by time, so their indexes grow at one end and a period is a range of them.
    """
    return f"{max(0, int(moment.timestamp() * 1000)):011x}"


@dataclass(frozen=True, slots=True)
class Approval:
    """One person's decision to approve a proposal."""

    approver: Actor
    at: datetime
    stands_in_for: Account | None = None
    standing: bool = False
    """Whether this is a standing approval, given by a promotion in the settings and not a click."""


@dataclass(frozen=True, slots=True)
class Document:
    """What a write made or changed, as read back from the target."""

    number: str
    kind: str
    """What sort of document it is, in lower case, such as "purchase order"."""
    state: str = ""
    """Its state in the target, such as "draft" or a workflow's own "awaiting finance"."""
    url: str = ""
    handle: dict[str, Any] = field(default_factory=dict)
    """JSON that the target needs in order to undo it. Never shown."""


class State(StrEnum):
    PENDING = "pending"
    EXECUTING = "executing"
    APPLIED = "applied"
    MARKED = "marked"
    REJECTED = "rejected"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    FAILED = "failed"
    UNKNOWN = "unknown"


UNSETTLED = (State.PENDING, State.EXECUTING, State.UNKNOWN)
Verdict = Literal["approved", "edited", "rejected", "expired", "promoted"]


@dataclass(frozen=True, slots=True)
class Decision:
    """A person's rejection, withdrawal, edit or finding."""

    by: Actor
    at: datetime
    note: str = ""
    reason: str = ""
    """The ready-made reason that they picked for a rejection, if any."""


@dataclass(frozen=True, slots=True)
class Status:
    """What has become of a proposal so far. Unlike the proposal, this changes."""

    state: State = State.PENDING
    approvals: tuple[Approval, ...] = ()
    decision: Decision | None = None
    document: Document | None = None
    successor: str = ""
    replaced_because: RevisionCause | None = None
    unanswered: int = 0
    """How many attempts to write got no answer.

    After one, only the target can say what happened.
    """
    undone_by: str = ""
    shadow: bool = False
    """The approval was recorded without a write only because shadow mode was on."""
    unproven: bool = False
    """The write failed with an error that leaves open whether anything was written."""
    restored: bool = False
    """It was unsettled in a backup that has been restored, so it may have been carried out."""


MAY_BE_DONE = "This may already have been carried out: my records were restored from a backup."


@dataclass(frozen=True, slots=True)
class Case:
    """A proposal and its status, as read at one step. A change succeeds only from that step."""

    proposal: Proposal
    status: Status = field(default_factory=Status)
    step: int = 0

    @property
    def ref(self) -> str:
        """The proposal's id and fingerprint, which are all that a button carries."""
        return f"{self.proposal.id}.{self.proposal.fingerprint}"

    @property
    def status_flags(self) -> tuple[str, ...]:
        """Reasons to look twice that arose after it was filed. Anyone who sees it may see them."""
        return (f"{MAY_BE_DONE} Check before approving.",) if self.status.restored else ()

    @property
    def all_flags(self) -> tuple[str, ...]:
        return (*self.status_flags, *self.proposal.all_flags)

    @property
    def is_routine(self) -> bool:
        """True with no flag, blocker or revision. Only then may it be approved without a look."""
        return not (self.all_flags or self.proposal.grounds.blockers or self.proposal.revisions)

    @property
    def was_withdrawn(self) -> bool:
        """Whether it was rejected by the person who asked for it."""
        requester, decision = self.proposal.origin.requester, self.status.decision
        own = requester.chat_id and decision and decision.by.account == requester.account
        return self.status.state is State.REJECTED and bool(own)

    def is_open(self, now: datetime) -> bool:
        return self.status.state is State.PENDING and now < self.proposal.expires_at

    @property
    def verdict(self) -> Verdict | None:
        """How the request fared. A proposal that was replaced leaves that to its successor."""
        status = self.status
        if status.state in (State.APPLIED, State.MARKED):
            if status.approvals[-1].standing:
                return "promoted"
            edited = any(revision.cause == "edit" for revision in self.proposal.revisions)
            return "edited" if edited else "approved"
        if status.state is State.REJECTED:
            return "rejected"
        return "expired" if status.state is State.EXPIRED else None
