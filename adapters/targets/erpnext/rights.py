"""May this account make this change? ERPNext is asked afresh, and its write has the last word."""

from dataclasses import replace

from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.desk import Desk, Stamps, where
from okayed.adapters.targets.erpnext.names import Unseen
from okayed.adapters.targets.erpnext.operations.change import Change, Offering, Step
from okayed.adapters.targets.erpnext.session import ErpnextSession, together
from okayed.adapters.targets.erpnext.views import SUPPLIERS
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.refusals import Cause, Refusal


async def check(session: ErpnextSession, offering: Offering, preview: Preview) -> None:
    await require_role(session)
    if offering.creates:
        return await _require(session, offering, preview, "create")
    try:
        await permitted_change(session, offering, preview)
    except Declined as declined:
        if declined.refusal.cause is not Cause.INVALID:
            raise
        # Events have overtaken the card, and someone must still be able to close it.
        await _require(session, offering, preview, "write")
    return None


async def require_role(session: ErpnextSession) -> None:
    if audit.ROLE not in await session.roles():
        raise Declined(f"Approving needs the role {audit.ROLE} in ERPNext.", Cause.FORBIDDEN, ())


async def permitted_change(session: ErpnextSession, offering: Offering, preview: Preview) -> Change:
    if offering.creates:
        await _require(session, offering, preview, "create")
    change = await change_now(session, offering, preview)
    await together(_require_step(session, step) for step in change.steps)
    return change


async def change_now(session: ErpnextSession, offering: Offering, preview: Preview) -> Change:
    """Run the acceptor again, as this account."""
    arguments = offering.operation.parse(preview.arguments)
    if isinstance(arguments, Refusal):
        raise Declined(arguments.reason)
    stamps: list[Stamps] = []
    try:
        change = await offering.accept(Desk(session, stamps), arguments)
    except Unseen as unseen:
        # What is merely hidden from one approver must not fail the proposal for all.
        if await _hidden(session, unseen):
            raise Declined(unseen.refusal.reason, Cause.FORBIDDEN) from None
        raise
    if change.preview.unpriced and not preview.unpriced:
        raise Declined("Your ERPNext account may not read the prices on this.", Cause.FORBIDDEN)
    return replace(change, rests_on=stamps)


async def _hidden(session: ErpnextSession, unseen: Unseen) -> bool:
    try:
        return not await session.may("read", unseen.doctype, unseen.name)
    except Complaint as complaint:
        return complaint.status != 404


async def _require(
    session: ErpnextSession, offering: Offering, preview: Preview, right: str
) -> None:
    """With no document to name, ERPNext asks only roles, so the supplier is looked up too."""
    operation, doctype = offering.operation, offering.doctype
    if not await session.may(right, doctype):
        reason = f"You can't {operation.title}: no ERPNext role of yours may {right} a {doctype}."
        raise Declined(reason, Cause.FORBIDDEN, ())
    if not await Desk(session).rows(SUPPLIERS, "name", where(name=preview.party)):
        raise Declined(f"You can't {operation.title} for this supplier.", Cause.FORBIDDEN, ())


async def _require_step(session: ErpnextSession, step: Step) -> None:
    name, move = step.head.number, step.transition
    if not await session.may(step.right, step.doctype, name):
        raise Declined(f"You can't {step.action} {name} in ERPNext.", Cause.FORBIDDEN)
    if move and not move.permitted:
        who = f"the workflow leaves its next step, {move.action}, to someone else ({move.role})"
        raise Declined(f"You can't {step.action} {name}: {who}.", Cause.FORBIDDEN)
