"""May this account make this change? ERPNext is asked afresh, and its write has the last word."""

from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.desk import Desk, where
from okayed.adapters.targets.erpnext.names import Unseen
from okayed.adapters.targets.erpnext.operations.change import Change, Step
from okayed.adapters.targets.erpnext.operations.offered import ACCEPTORS, CHANGES, CREATES
from okayed.adapters.targets.erpnext.session import Declined, Session, together
from okayed.adapters.targets.erpnext.views import SUPPLIERS
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal


async def check(session: Session, operation: Operation, preview: Preview) -> None:
    await require_role(session)
    if operation.name in CREATES:
        return await _require(session, operation, preview, "create", CREATES[operation.name])
    try:
        await permitted_change(session, operation, preview)
    except Declined as declined:
        if declined.refusal.cause is not Cause.INVALID:
            raise
        # Events have overtaken the card, and someone must still be able to close it.
        await _require(session, operation, preview, "write", CHANGES[operation.name])
    return None


async def require_role(session: Session) -> None:
    if audit.ROLE not in await session.roles():
        raise Declined(f"Approving needs the role {audit.ROLE} in ERPNext.", Cause.FORBIDDEN, ())


async def permitted_change(session: Session, operation: Operation, preview: Preview) -> Change:
    if operation.name in CREATES:
        await _require(session, operation, preview, "create", CREATES[operation.name])
    change = await change_now(session, operation, preview)
    await together(_require_step(session, step) for step in change.steps)
    return change


async def change_now(session: Session, operation: Operation, preview: Preview) -> Change:
    """Run the acceptor again, as this account."""
    arguments = operation.parse(preview.arguments)
    if isinstance(arguments, Refusal):
        raise Declined(arguments.reason)
    try:
        change = await ACCEPTORS[operation.name](Desk(session), arguments)
    except Unseen as unseen:
        # What is merely hidden from one approver must not fail the proposal for all.
        if await _hidden(session, unseen):
            raise Declined(unseen.refusal.reason, Cause.FORBIDDEN) from None
        raise
    if change.preview.unpriced and not preview.unpriced:
        raise Declined("Your ERPNext account may not read the prices on this.", Cause.FORBIDDEN)
    return change


async def _hidden(session: Session, unseen: Unseen) -> bool:
    try:
        return not await session.may("read", unseen.doctype, unseen.name)
    except Complaint as complaint:
        return complaint.status != 404


async def _require(
    session: Session, operation: Operation, preview: Preview, right: str, doctype: str
) -> None:
    """With no document to name, ERPNext asks only roles, so the supplier is looked up too."""
    if not await session.may(right, doctype):
        reason = f"You can't {operation.title}: no ERPNext role of yours may {right} a {doctype}."
        raise Declined(reason, Cause.FORBIDDEN, ())
    if not await Desk(session).rows(SUPPLIERS, "name", where(name=preview.party)):
        raise Declined(f"You can't {operation.title} for this supplier.", Cause.FORBIDDEN, ())


async def _require_step(session: Session, step: Step) -> None:
    name, move = step.head.number, step.transition
    if not await session.may(step.right, step.doctype, name):
        raise Declined(f"You can't {step.action} {name} in ERPNext.", Cause.FORBIDDEN)
    if move and not move.permitted:
        who = f"the workflow leaves its next step, {move.action}, to someone else ({move.role})"
        raise Declined(f"You can't {step.action} {name}: {who}.", Cause.FORBIDDEN)
