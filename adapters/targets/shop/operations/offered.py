"""The list of the shop's operations, and the right that each needs."""

from dataclasses import replace

from pydantic import BaseModel

from okayed.adapters.targets.shop import roles
from okayed.adapters.targets.shop.desk import Acceptor, Desk
from okayed.adapters.targets.shop.operations import (
    invoicing,
    messaging,
    ordering,
    progress,
    receiving,
    undoing,
)
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.domain import buying
from okayed.bot.domain.buying_operations import BUYING_OPERATIONS
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed

_ACCEPTORS: dict[str, Acceptor] = {
    buying.PURCHASE_ORDER: ordering.accept_order,
    buying.SUBMIT_ORDER: progress.accept_submission,
    buying.CLOSE_ORDER: progress.accept_closing,
    buying.GOODS_RECEIPT: receiving.accept_receipt,
    buying.POST_RECEIPT: receiving.accept_posting,
    buying.SUPPLIER_INVOICE: invoicing.accept_invoice,
    buying.MESSAGE_SUPPLIER: messaging.accept_message,
    buying.REOPEN_ORDER: progress.accept_reopening,
    buying.CANCEL_ORDER: undoing.accept_order_cancellation,
    buying.CANCEL_RECEIPT: undoing.accept_receipt_cancellation,
    buying.CANCEL_INVOICE: undoing.accept_invoice_cancellation,
}
OPERATIONS = {name: BUYING_OPERATIONS[name] for name in _ACCEPTORS} | {
    buying.PURCHASE_ORDER: replace(
        BUYING_OPERATIONS[buying.PURCHASE_ORDER], tolerances=ordering.TOLERANCES
    )
}


def accept(operation: Operation, arguments: BaseModel, desk: Desk) -> Accepted:
    return _ACCEPTORS[operation.name](desk, arguments)


def missing_right(operation: Operation, preview: Preview, desk: Desk) -> Refusal | None:
    """An undo also needs the right to cancel each dependant."""
    dependants = (
        name
        for number in preview.undoes[:-1]
        for series, name in undoing.CANCELLATIONS.items()
        if series.owns(number)
    )
    needed = {operation.name, *dependants}
    if needed <= desk.role.operations:
        return None
    lacking = [OPERATIONS[name].title for name in sorted(needed - desk.role.operations)]
    able = [role.name for role in roles.ROLES.values() if needed <= role.operations]
    return Refusal(
        f"You can't {listed(lacking, joiner='or')}: your role in the shop is {desk.role.name}, "
        f"and this needs the role {listed(able, joiner='or')}.",
        Cause.FORBIDDEN,
        sources=(),
    )
