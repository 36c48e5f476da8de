"""Checking, rehearsing and committing as the approver."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.erpnext import audit, rights
from okayed.adapters.targets.erpnext.calls import DUPLICATE, Complaint
from okayed.adapters.targets.erpnext.routes import route_for
from okayed.adapters.targets.erpnext.session import Declined, Record, Session, Site
from okayed.adapters.targets.erpnext.settling import receipt_for
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.write import Mandate, Receipt, Stale

_NOT_DELETED = Refusal("ERPNext refused to delete that draft. Try it there to see why.", sources=())


@dataclass(frozen=True)
class ErpnextWriter:
    site: Site
    operations: Mapping[str, Operation]
    keeps_receipts = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        return await self.site.run_as(login, lambda s: rights.check(s, operation, preview))

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        async def rehearse(session: Session) -> Preview:
            change = await rights.change_now(session, operation, preview)
            if not (change.draft or change.steps):
                return preview
            total, net = await route_for(session).rehearse(change), preview.amount
            if total is None or net is None or total == net.amount:
                return preview
            taxed = f"With tax it comes to {Money(total, net.currency)}."
            return replace(preview, notes=(*preview.notes, taxed))

        return await self.site.run_as(login, rehearse)

    async def commit(self, mandate: Mandate) -> Receipt | Stale | Refusal:
        try:
            session = await self.site.session(mandate.approver.login)
            await rights.require_role(session)
            written = await audit.kept(session, audit.RECEIPTS, "record", mandate.proposal.id)
        except (Declined, Complaint, NeverSent) as no:
            return replace(no.refusal, cause=Cause.UNAVAILABLE)
        answer = None if written else await self._attempt(session, mandate)
        if not isinstance(answer, Stale | Refusal):
            return await receipt_for(session, mandate, answer) or _NOT_DELETED
        return await _confirmed(session, mandate, answer)

    async def _attempt(self, session: Session, mandate: Mandate) -> Record | Stale | Refusal | None:
        """Check rights and facts, and write. Return the result, or None if it must be looked up."""
        proposal, pinned = mandate.proposal, mandate.proposal.preview
        operation = self.operations.get(proposal.operation)
        if operation is None or operation.effect is Effect.MARK_ONLY:
            return Refusal(f"ERPNext is not written to by {proposal.operation}.", sources=())
        try:
            change = await rights.permitted_change(session, operation, pinned)
            changes = operation.changes(pinned=pinned, current=change.preview)
            if operation.version != proposal.version:
                changes = ("The operation has changed since this was proposed", *changes)
            if changes:
                return Stale(change.preview, changes)
            return await route_for(session).write(change, proposal.id, mandate.record)
        except (Declined, Complaint, NeverSent) as no:
            return no.refusal

    async def receipts(self, login: str | None) -> AsyncIterator[Receipt]:
        """okayed has no account of its own, so with no login it asks those in the settings."""
        seen = set()
        for one in [login] if login else self.site.credentials.keys:
            try:
                session = await self.site.session(one)
            except Declined:
                continue
            async for receipt in audit.receipts(session):
                if receipt.proposal_id not in seen:
                    seen.add(receipt.proposal_id)
                    yield receipt


async def _confirmed(
    session: Session, mandate: Mandate, answer: Stale | Refusal
) -> Receipt | Stale | Refusal:
    """A no counts only once the key has been held: an earlier attempt may be about to land."""
    refusal = answer if isinstance(answer, Refusal) else _NOT_DELETED
    try:
        await route_for(session).try_key(mandate.proposal.id)
    except (Declined, Complaint, NeverSent) as no:
        if isinstance(no, Complaint) and no.kind == DUPLICATE:
            return await receipt_for(session, mandate, None) or replace(
                refusal, cause=Cause.INVALID
            )
        if refusal.cause is Cause.UNAVAILABLE:
            # ERPNext can fail after it has committed, so this very attempt may have written.
            raise TargetUnreachable("The proposal's key could not be tried.") from no
        return replace(no.refusal, cause=Cause.UNAVAILABLE)
    return answer
