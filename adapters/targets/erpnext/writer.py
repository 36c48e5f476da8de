"""Checking, rehearsing and committing as the approver."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.erpnext import audit, rights
from okayed.adapters.targets.erpnext.calls import CHANGED, DUPLICATE, Complaint
from okayed.adapters.targets.erpnext.operations.change import Offering
from okayed.adapters.targets.erpnext.session import ErpnextSession, ErpnextSite, Record
from okayed.adapters.targets.erpnext.settling import receipt_for
from okayed.adapters.targets.erpnext.write_paths import route_for
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale, staleness

_NOT_DELETED = Refusal("ERPNext refused to delete that draft. Try it there to see why.", sources=())
_ROUNDS = 8
"""Of cards approved together that rest on the same documents, one is written in each round."""


@dataclass(frozen=True)
class ErpnextWriter:
    site: ErpnextSite
    offerings: Mapping[str, Offering]
    keeps_receipts = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        offering = self.offerings[operation.name]
        return await self.site.run_as(login, lambda s: rights.check(s, offering, preview))

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        async def rehearse(session: ErpnextSession) -> Preview:
            change = await rights.change_now(session, self.offerings[operation.name], preview)
            if not (change.draft or change.steps):
                return preview
            total, net = await route_for(session).rehearse(change), preview.amount
            if total is None or net is None or total == net.amount:
                return preview
            taxed = f"With tax it comes to {Money(total, net.currency)}."
            return replace(preview, notes=(*preview.notes, taxed))

        return await self.site.run_as(login, rehearse)

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        try:
            session = await self.site.session(approved_change.approver.login)
            await rights.require_role(session)
            written = await audit.kept(
                session, audit.RECEIPTS, "record", approved_change.proposal.id
            )
        except (Declined, Complaint, NeverSent) as no:
            return replace(no.refusal, cause=Cause.UNAVAILABLE)
        offering = self.offerings.get(approved_change.proposal.operation)
        answer = None if written else await _attempt(session, offering, approved_change)
        if not isinstance(answer, Stale | Refusal):
            return await receipt_for(session, offering, approved_change, answer) or _NOT_DELETED
        return await _confirmed(session, offering, approved_change, answer)

    async def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        """okayed has no account of its own, so with no login it asks those in the settings."""
        seen = set()
        for one in [login] if login else self.site.credentials.keys:
            try:
                async for receipt in audit.receipts(await self.site.session(one), sought):
                    if receipt.proposal_id not in seen:
                        seen.add(receipt.proposal_id)
                        yield receipt
            except (Declined, Complaint) as no:
                # An account that is turned away may read none. A fault must not pass for that.
                if no.refusal.cause is not Cause.FORBIDDEN:
                    raise TargetUnreachable(no.refusal.reason) from no


async def _attempt(
    session: ErpnextSession, offering: Offering | None, approved_change: ApprovedChange
) -> Record | Stale | Refusal | None:
    """Return the result, or None if it must be looked up."""
    if offering is None or offering.operation.effect is Effect.MARK_ONLY:
        return Refusal(
            f"ERPNext is not written to by {approved_change.proposal.operation}.", sources=()
        )
    for _ in range(_ROUNDS):
        try:
            return await _check_and_write(session, offering, approved_change)
        except (Declined, Complaint, NeverSent) as no:
            if not (isinstance(no, Complaint) and no.kind == CHANGED):
                return no.refusal
    return Refusal("ERPNext's figures keep changing. Try again shortly.", Cause.UNAVAILABLE, ())


async def _check_and_write(
    session: ErpnextSession, offering: Offering, approved_change: ApprovedChange
) -> Record | Stale | None:
    proposal, operation = approved_change.proposal, offering.operation
    change = await rights.permitted_change(session, offering, proposal.preview)
    if stale := staleness(operation, proposal, change.preview):
        return stale
    return await route_for(session).write(change, proposal.id, approved_change.record)


async def _confirmed(
    session: ErpnextSession,
    offering: Offering | None,
    approved_change: ApprovedChange,
    answer: Stale | Refusal,
) -> Receipt | Stale | Refusal:
    """A no counts only once the key has been held: an earlier attempt may be about to land."""
    refusal = answer if isinstance(answer, Refusal) else _NOT_DELETED
    try:
        await route_for(session).try_key(approved_change.proposal.id)
    except (Declined, Complaint, NeverSent) as no:
        if isinstance(no, Complaint) and no.kind == DUPLICATE:
            receipt = await receipt_for(session, offering, approved_change, None)
            return receipt or replace(refusal, cause=Cause.INVALID)
        if refusal.cause is Cause.UNAVAILABLE:
            # ERPNext can fail after it has committed, so this very attempt may have written.
            raise TargetUnreachable("The proposal's key could not be tried.") from no
        return replace(no.refusal, cause=Cause.UNAVAILABLE)
    return answer
