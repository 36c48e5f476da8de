"""The operations offered in ERPNext."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from okayed.adapters.targets.erpnext.desk import Desk
from okayed.adapters.targets.erpnext.operations import invoicing, ordering, progress, receiving
from okayed.adapters.targets.erpnext.operations.change import Change
from okayed.adapters.targets.erpnext.operations.undoing import CANCELLATIONS, accept_cancellation
from okayed.adapters.targets.erpnext.views import INVOICE, ORDER, RECEIPT
from okayed.bot.domain import buying
from okayed.bot.domain.buying_operations import BUYING_OPERATIONS
from okayed.bot.domain.operations import Operation

_Acceptor = Callable[[Desk, Any], Awaitable[Change]]

_ALWAYS: dict[str, _Acceptor] = {
    buying.PURCHASE_ORDER: ordering.accept_order,
    buying.GOODS_RECEIPT: receiving.accept_receipt,
    buying.SUPPLIER_INVOICE: invoicing.accept_invoice,
    buying.MESSAGE_SUPPLIER: ordering.accept_message,
    buying.CANCEL_ORDER: lambda desk, named: accept_cancellation(ORDER, desk, named.order),
    buying.CANCEL_RECEIPT: lambda desk, named: accept_cancellation(RECEIPT, desk, named.receipt),
    buying.CANCEL_INVOICE: lambda desk, named: accept_cancellation(INVOICE, desk, named.invoice),
}
_SCRIPTED: dict[str, _Acceptor] = {
    buying.SUBMIT_ORDER: progress.accept_submission,
    buying.POST_RECEIPT: progress.accept_posting,
    buying.CLOSE_ORDER: progress.accept_closing,
    buying.REOPEN_ORDER: progress.accept_reopening,
}
"""The stock API can't keep a receipt in the same transaction as these."""
ACCEPTORS = _ALWAYS | _SCRIPTED

CREATES = {
    buying.PURCHASE_ORDER: ORDER,
    buying.GOODS_RECEIPT: RECEIPT,
    buying.SUPPLIER_INVOICE: INVOICE,
    buying.MESSAGE_SUPPLIER: ORDER,
}
"""Whoever may create this kind of document may approve the operation."""
UNDOES = {name: doctype for doctype, name in CANCELLATIONS.items()}
CHANGES = UNDOES | dict.fromkeys(_SCRIPTED, ORDER) | {buying.POST_RECEIPT: RECEIPT}


def offered(*, scripted: bool) -> dict[str, Operation]:
    operations = {name: BUYING_OPERATIONS[name] for name in (ACCEPTORS if scripted else _ALWAYS)}
    operations[buying.PURCHASE_ORDER] = replace(
        operations[buying.PURCHASE_ORDER],
        description="Create a draft order with one supplier. Prices are ERPNext's, and quantities"
        " are rounded up to whole purchase units.",
        tolerances=ordering.TOLERANCES,
    )
    return operations
