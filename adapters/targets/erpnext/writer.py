"""Checking, rehearsing and committing as the approver."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import DUPLICATE, Complaint
from okayed.adapters.targets.erpnext.desk import Desk, where
from okayed.adapters.targets.erpnext.operations.change import Change, Step
from okayed.adapters.targets.erpnext.operations.offered import ACCEPTORS, CREATES
from okayed.adapters.targets.erpnext.routes import route_for
from okayed.adapters.targets.erpnext.session import Declined, Record, Session, Site, together
from okayed.adapters.targets.erpnext.settling import receipt_for
from okayed.adapters.targets.erpnext.views import SUPPLIERS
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
        async def check(session: Session) -> None:
            await _require_role(session)
            if operation.name in CREATES:
                await _require_creating(session, operation, preview)
            else:
                await _require_steps(session, await _accept(session, operation, preview))

        return await self.site.run_as(login, check)

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        async def rehearse(session: Session) -> Preview:
            change = await _accept(session, operation, preview)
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
            await _require_role(session)
            written = await audit.kept(session, audit.RECEIPTS, "record", mandate.proposal.id)
        except (Declined, Complaint, NeverSent) as no:
            return replace(no.refusal, cause=Cause.UNAVAILABLE)
        answer = None if written else await self._attempt(session, mandate)
        if not isinstance(answer, Stale | Refusal):
            return await receipt_for(session, mandate, answer) or _NOT_DELETED
        if await _key_is_free(session, mandate.proposal.id):
            return answer
        return await receipt_for(session, mandate, None) or replace(
            answer if isinstance(answer, Refusal) else _NOT_DELETED, cause=Cause.INVALID
        )

    async def _attempt(self, session: Session, mandate: Mandate) -> Record | Stale | Refusal | None:
        """Check rights and facts, and write. Return the result, or None if it must be looked up."""
        proposal, pinned = mandate.proposal, mandate.proposal.preview
        operation = self.operations.get(proposal.operation)
        if operation is None or operation.effect is Effect.MARK_ONLY:
            return Refusal(f"ERPNext is not written to by {proposal.operation}.", sources=())
        try:
            if operation.name in CREATES:
                await _require_creating(session, operation, pinned)
            change = await _accept(session, operation, pinned)
            await _require_steps(session, change)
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


async def _key_is_free(session: Session, proposal: str) -> bool:
    """A no counts only once the key has been held: an earlier attempt may be about to land."""
    try:
        await route_for(session).try_key(proposal)
    except (Declined, Complaint, NeverSent) as no:
        if isinstance(no, Complaint) and no.kind == DUPLICATE:
            return False
        # After a fault in ERPNext or a half-made delete, this attempt itself may have written.
        raise TargetUnreachable("The proposal's key could not be tried.") from no
    return True


async def _accept(session: Session, operation: Operation, preview: Preview) -> Change:
    arguments = operation.parse(preview.arguments)
    if isinstance(arguments, Refusal):
        raise Declined(arguments.reason)
    change = await ACCEPTORS[operation.name](Desk(session), arguments)
    if change.preview.unpriced and not preview.unpriced:
        raise Declined("Your ERPNext account may not read the prices on this.", Cause.FORBIDDEN)
    return change


async def _require_role(session: Session) -> None:
    if not await session.may("read", audit.RECEIPTS):
        raise Declined(f"Approving needs the role {audit.ROLE} in ERPNext.", Cause.FORBIDDEN, ())


async def _require_creating(session: Session, operation: Operation, preview: Preview) -> None:
    """Creating can be asked only of roles, so the supplier is looked up too. The write decides."""
    doctype = CREATES[operation.name]
    if not await session.may("create", doctype):
        reason = f"You can't {operation.title}: none of your ERPNext roles may create a {doctype}."
        raise Declined(reason, Cause.FORBIDDEN, ())
    if not await Desk(session).rows(SUPPLIERS, "name", where(name=preview.party)):
        raise Declined(f"You can't {operation.title} for this supplier.", Cause.FORBIDDEN, ())


async def _require_steps(session: Session, change: Change) -> None:
    async def require(step: Step) -> None:
        name, move = step.head.number, step.transition
        if not await session.may(step.right, step.doctype, name):
            raise Declined(f"You can't {step.action} {name} in ERPNext.", Cause.FORBIDDEN)
        if move and not move.permitted:
            who = f"the workflow leaves its next step, {move.action}, to another {move.role}"
            raise Declined(f"You can't {step.action} {name}: {who}.", Cause.FORBIDDEN)

    await together(map(require, change.steps))
