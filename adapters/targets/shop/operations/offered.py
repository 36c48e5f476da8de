"""The list of the shop's operations, and the right that each needs."""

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
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed


def _reversal(name: str, title: str, arguments: type[BaseModel]) -> Operation:
    return Operation(
        name=name,
        version=1,
        title=title,
        description="",
        arguments=arguments,
        effect=Effect.POSTED,
        reversal=None,
        approve_label="Approve undo",
        reverses=True,
    )


_OFFERED: tuple[tuple[Operation, Acceptor], ...] = (
    (
        Operation(
            name=buying.PURCHASE_ORDER,
            version=1,
            title="create purchase orders",
            description="Create a draft order with one supplier. Prices are the shop's, and"
            " quantities are rounded up to the supplier's packs.",
            arguments=buying.PurchaseOrder,
            effect=Effect.DRAFT,
            reversal=roles.CANCEL_ORDER,
            approve_label="Approve order",
            tolerances=ordering.TOLERANCES,
        ),
        ordering.accept_order,
    ),
    (
        Operation(
            name=buying.SUBMIT_ORDER,
            version=1,
            title="submit purchase orders",
            description="Mark a draft purchase order as placed, so that goods can be received.",
            arguments=buying.OrderNumber,
            effect=Effect.POSTED,
            reversal=roles.CANCEL_ORDER,
            approve_label="Approve and submit",
        ),
        progress.accept_submission,
    ),
    (
        Operation(
            name=buying.CLOSE_ORDER,
            version=1,
            title="close purchase orders",
            description="Stop waiting for whatever has not arrived on a submitted order.",
            arguments=buying.OrderNumber,
            effect=Effect.POSTED,
            reversal=roles.REOPEN_ORDER,
            approve_label="Approve and close",
        ),
        progress.accept_closing,
    ),
    (
        Operation(
            name=buying.GOODS_RECEIPT,
            version=1,
            title="create goods receipts",
            description="Record a delivery against a submitted order, as a draft goods receipt.",
            arguments=buying.GoodsReceipt,
            effect=Effect.DRAFT,
            reversal=roles.CANCEL_RECEIPT,
            approve_label="Approve receipt",
        ),
        receiving.accept_receipt,
    ),
    (
        Operation(
            name=roles.POST_RECEIPT,
            version=1,
            title="post goods receipts",
            description="Post a draft goods receipt, which adds its goods to the stock.",
            arguments=receiving.ReceiptNumber,
            effect=Effect.POSTED,
            reversal=roles.CANCEL_RECEIPT,
            approve_label="Approve and post",
        ),
        receiving.accept_posting,
    ),
    (
        Operation(
            name=buying.SUPPLIER_INVOICE,
            version=1,
            title="create supplier invoices",
            description="Book a supplier's invoice as a draft. Lines and tax must make the total.",
            arguments=buying.SupplierInvoice,
            effect=Effect.DRAFT,
            reversal=roles.CANCEL_INVOICE,
            approve_label="Approve invoice",
        ),
        invoicing.accept_invoice,
    ),
    (
        Operation(
            name=buying.MESSAGE_SUPPLIER,
            version=1,
            title="approve messages to suppliers",
            description="Word a message to a supplier. It is never sent: a person copies it.",
            arguments=buying.SupplierMessage,
            effect=Effect.MARK_ONLY,
            reversal=None,
            approve_label="Approve wording",
        ),
        messaging.accept_message,
    ),
    (
        _reversal(roles.REOPEN_ORDER, "reopen purchase orders", buying.OrderNumber),
        progress.accept_reopening,
    ),
    (
        _reversal(roles.CANCEL_ORDER, "cancel purchase orders", buying.OrderNumber),
        undoing.accept_order_cancellation,
    ),
    (
        _reversal(roles.CANCEL_RECEIPT, "cancel goods receipts", receiving.ReceiptNumber),
        undoing.accept_receipt_cancellation,
    ),
    (
        _reversal(roles.CANCEL_INVOICE, "cancel supplier invoices", undoing.InvoiceNumber),
        undoing.accept_invoice_cancellation,
    ),
)
OPERATIONS = {operation.name: operation for operation, _ in _OFFERED}
_ACCEPTORS = {operation.name: acceptor for operation, acceptor in _OFFERED}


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
