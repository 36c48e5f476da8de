"""The shop's operations, gathered from this folder: their acceptors, rights and undoing."""

from pydantic import BaseModel

from okayed.adapters.targets.offerings import offerings_in
from okayed.adapters.targets.shop import operations
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import MANAGER, ROLES
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations.cancelling import naming
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed

_EVERYDAY = (
    records.PURCHASE_ORDER,
    records.SUBMIT_ORDER,
    records.CLOSE_ORDER,
    records.GOODS_RECEIPT,
    records.POST_RECEIPT,
    records.SUPPLIER_INVOICE,
    records.MESSAGE_SUPPLIER,
)
"""These come first in forms and in the agent's menu. Any others follow."""


def _gather() -> dict[str, Offering]:
    found = offerings_in(operations)
    return {name: found[name] for name in _EVERYDAY} | found


_OFFERINGS = _gather()
OPERATIONS = {name: offering.operation for name, offering in _OFFERINGS.items()}


def accept(operation: Operation, arguments: BaseModel, desk: Desk) -> Accepted:
    return _OFFERINGS[operation.name].accept(desk, arguments)


def is_heavy(operation: str) -> bool:
    return operation in _OFFERINGS and _OFFERINGS[operation].heavy


def may_approve(role: str, operation: str) -> bool:
    offering = _OFFERINGS[operation]
    return role in (MANAGER, offering.role, offering.also)


def missing_right(operation: Operation, preview: Preview, desk: Desk) -> Refusal | None:
    """Refuse a role that may not approve this. An undo needs the right to cancel each dependant."""
    dependants = (_cancellation_of(number).operation.name for number in preview.undoes[:-1])
    needed = sorted({operation.name, *dependants})
    lacking = [OPERATIONS[name].title for name in needed if not may_approve(desk.role.name, name)]
    if not lacking:
        return None
    able = [role for role in ROLES if all(may_approve(role, name) for name in needed)]
    return Refusal(
        f"You can't {listed(lacking, joiner='or')}: your role in the shop is {desk.role.name}, "
        f"and this needs the role {listed(able, joiner='or')}.",
        Cause.FORBIDDEN,
        sources=(),
    )


def plan_undo(desk: Desk, number: str) -> Intent:
    """Propose undoing a document. Its acceptor runs now, so that any obstacle is named at once."""
    for offering in _OFFERINGS.values():
        if offering.instead and (intent := offering.instead(desk, number)):
            return intent
    reversal = _cancellation_of(number)
    named = naming(reversal.operation, number)
    accepted = reversal.accept(desk, reversal.operation.arguments.model_construct(None, **named))
    return Intent(desk.shop.name, reversal.operation.name, accepted.preview.arguments)


def _cancellation_of(number: str) -> Offering:
    for offering in _OFFERINGS.values():
        if offering.cancels and number.strip().upper().startswith(offering.cancels):
            return offering
    raise Declined(f"The shop has no document '{number}'. Its numbers look like PO-0001.")
