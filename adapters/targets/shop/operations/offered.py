"""The shop's operations, gathered from this folder: their acceptors, rights and undoing."""

from pydantic import BaseModel

from okayed.adapters.targets.offerings import offerings_in
from okayed.adapters.targets.shop import operations
from okayed.adapters.targets.shop.desk import Declined, Desk
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import MANAGER, ROLES
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed


def _gather() -> dict[str, Offering]:
    found = offerings_in(operations)
    # Forms and the agent's menu follow this order, which puts the everyday ones first.
    return {name: found[name] for name in BUYING_OPERATIONS if name in found} | found


_OFFERINGS = _gather()
OPERATIONS = {name: offering.operation for name, offering in _OFFERINGS.items()}


def accept(operation: Operation, arguments: BaseModel, desk: Desk) -> Accepted:
    return _OFFERINGS[operation.name].accept(desk, arguments)


def may_approve(role: str, operation: str) -> bool:
    return role in (MANAGER, _OFFERINGS[operation].role)


def missing_right(operation: Operation, preview: Preview, desk: Desk) -> Refusal | None:
    """An undo also needs the right to cancel each dependant."""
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
    """The acceptor is run here too, so that what cannot be undone is named at once."""
    reversal = _cancellation_of(number)
    if reversal.instead and (intent := reversal.instead(desk, number)):
        return intent
    model = reversal.operation.arguments
    (field,) = model.model_fields
    accepted = reversal.accept(desk, model.model_construct(None, **{field: number}))
    return Intent(desk.shop.name, reversal.operation.name, accepted.preview.arguments)


def _cancellation_of(number: str) -> Offering:
    for offering in _OFFERINGS.values():
        if offering.cancels and number.strip().upper().startswith(offering.cancels):
            return offering
    raise Declined(f"The shop has no document '{number}'. Its numbers look like PO-0001.")
