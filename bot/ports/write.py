"""Writing to a target. Only the gate holds a writer."""

import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from pydantic import TypeAdapter

from okayed.bot.domain.files import Original
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.proposals import Approval, Document, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.read import Target

_APPROVALS = TypeAdapter(tuple[Approval, ...])


@dataclass(frozen=True)
class ApprovedChange:
    """An approved proposal on its way to a target. If it is resent, it is the same to the byte."""

    proposal: Proposal
    approvals: tuple[Approval, ...]
    originals: Sequence[Original] = ()
    """Files to keep with the document."""

    @property
    def approver(self) -> Account:
        """The account that writes."""
        return self.approvals[-1].approver.account

    @cached_property
    def record(self) -> str:
        """The audit record that the target keeps, verbatim, in its receipt."""
        head = f'"format":1,"question":{json.dumps(self.proposal.origin.question)}'
        approvals = _APPROVALS.dump_json(self.approvals).decode()
        return f'{{{head},"approvals":{approvals},"proposal":{self.proposal.json}}}'


@dataclass(frozen=True, slots=True)
class Receipt:
    """A target's proof that it carried out a proposal."""

    proposal_id: str
    document: Document
    record: str

    @property
    def approvals(self) -> tuple[Approval, ...]:
        return _APPROVALS.validate_python(json.loads(self.record)["approvals"])


@dataclass(frozen=True, slots=True)
class Stale:
    """The result when the facts on the card have changed, so that nothing was written."""

    current: Preview
    changes: tuple[str, ...]


def staleness(operation: Operation, proposal: Proposal, current: Preview) -> Stale | None:
    """Return what has changed since the approver's card was made, or None if it is still true."""
    changes = operation.changes(pinned=proposal.preview, current=current)
    if not proposal.fits(operation):
        changes = ("The operation has changed since this was proposed", *changes)
    return Stale(current, changes) if changes else None


class Writer(Protocol):
    """The half of a target that writes.

    Every method raises TargetUnreachable when the target gives no answer.
    """

    @property
    def keeps_receipts(self) -> bool:
        """Whether a resent change cannot be written twice. If not, none is ever resent."""

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        """Refuse unless this account may make this change now.

        It writes nothing, and its answer is never cached.
        """

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        """Refine a preview by the target's rolled-back dry run, or return it as it is."""

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        """In one transaction: take the proposal's key, check rights and facts again, and write.

        An existing receipt is returned before any check. A refusal that was not given while
        holding the key has the cause UNAVAILABLE, and promises that this attempt wrote nothing.
        """

    def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        """Yield every receipt that `login` may read, or all where okayed has its own connection.

        Given the id of the one proposal that is `sought`, a target may leave out the rest.
        """


@dataclass(frozen=True, slots=True)
class OpenTarget:
    """A target's two halves, which the composition root hands to different holders."""

    target: Target
    writer: Writer
