"""Calling a write tool as the approver, at most once."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from okayed.adapters.targets.calls import handle_for, may_not, number_for
from okayed.adapters.targets.mcp.access import Access, Visit
from okayed.adapters.targets.mcp.arguments import ARGUMENT_CHARACTERS
from okayed.adapters.targets.mcp.declaration import Undo, Write
from okayed.adapters.targets.mcp.previews import Call, plan_call, write_behind
from okayed.adapters.targets.mcp.tools import Json, ToolReply, follow
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.proposals import Document, Proposal
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale, staleness

# With the time to connect and check, this stays within the gate's own limit for a commit.
_WRITE_SECONDS = 120


@dataclass(frozen=True)
class McpWriter:
    _access: Access
    keeps_receipts = False

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        access = self._access
        if not access.may_approve(login):
            return may_not(operation, access.label)

        async def ask(visit: Visit) -> Refusal | None:
            return self._missing_right(visit, operation, preview)

        return await access.visit(login, ask) if access.declaration.login else None

    def _missing_right(
        self, visit: Visit, operation: Operation, preview: Preview
    ) -> Refusal | None:
        access = self._access
        own = {source.account.login for source in preview.sources} == {visit.identity.login}
        allowed = access.may_call(visit, *write_behind(access.declaration, operation), own=own)
        return None if allowed else may_not(operation, access.label)

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        return preview

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        access, proposal, sent = self._access, approved_change.proposal, asyncio.Event()

        async def write(visit: Visit) -> Receipt | Stale | Refusal:
            operation = access.catalogue.operations.get(proposal.operation)
            if operation is None or operation.effect is Effect.MARK_ONLY:
                return Refusal(f"{proposal.full_name} is no longer carried out.", sources=())
            call = self._accept(visit, operation, approved_change)
            if not isinstance(call, Call):
                return call
            sent.set()
            reply = await visit.session.call(call.tool.name, call.arguments, seconds=_WRITE_SECONDS)
            declared, _ = write_behind(access.declaration, operation)
            if not reply.failed:
                document = _document(proposal, declared, call, reply)
                return Receipt(proposal.id, document, approved_change.record)
            if declared.errors_may_write or reply.broke_down:
                raise TargetUnreachable("the tool failed, perhaps after writing")
            return Refusal(
                f"It was turned down by {access.label}: {reply.complaint}", unproven=True
            )

        try:
            return await access.visit(approved_change.approver.login, write)
        except TargetUnreachable:
            if sent.is_set():
                raise
            reason = f"I couldn't reach {access.label}, so nothing was sent. Try again shortly."
            return Refusal(reason, Cause.UNAVAILABLE, ())

    def _accept(
        self, visit: Visit, operation: Operation, approved_change: ApprovedChange
    ) -> Call | Stale | Refusal:
        proposal, listing = approved_change.proposal, visit.session.tools
        refusal = self._missing_right(visit, operation, proposal.preview)
        given = refusal or operation.parse(proposal.preview.arguments)
        if isinstance(given, Refusal):
            return given
        requester = proposal.origin.requester.account
        call = plan_call(self._access, requester, operation, given, listing)
        if isinstance(call, Refusal):
            return call
        if call.tool.name not in listing:
            reason = f"There is no tool {call.tool.name} in {self._access.label} just now."
            return Refusal(reason, Cause.UNAVAILABLE, ())
        return staleness(operation, proposal, call.preview) or call

    async def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        none_are_kept: tuple[Receipt, ...] = ()
        for receipt in none_are_kept:
            yield receipt


def _document(proposal: Proposal, write: Write, call: Call, reply: ToolReply) -> Document:
    if undone := proposal.preview.undoes:
        return Document(undone[0], "call", "undone")
    assert write.undo
    number = number_for(proposal)
    if (arguments := _undo_arguments(write.undo, call.arguments, reply)) is None:
        return Document(number, "call", "its reply does not say how to undo it")
    handle = handle_for(proposal.operation, {"number": number, "arguments": arguments})
    return Document(number, "call", handle=handle)


def _undo_arguments(undo: Undo, sent: Json, reply: ToolReply) -> Json | None:
    """Worked out now, so that the reply need not be kept."""
    found = dict(undo.fixed)
    for name, reference in undo.arguments.items():
        root, _, path = reference.partition(".")
        try:
            found[name] = reply.at(path) if root == "result" else follow(sent, path)
        except LookupError:
            # What the write left to a default, its reversal leaves to one too.
            if root == "result":
                return None
    return found if len(str(found)) <= ARGUMENT_CHARACTERS else None
