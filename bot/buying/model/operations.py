"""The operations of buying, as plain data. A target offers those that it can carry out safely."""

from pydantic import BaseModel

from okayed.bot.buying.model import records
from okayed.bot.domain.operations import Effect, Operation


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


_ALL = (
    Operation(
        name=records.PURCHASE_ORDER,
        version=1,
        title="create purchase orders",
        description="Order or buy goods from one supplier, as a draft. Prices are the system's, and"
        " quantities are rounded up to the supplier's packs.",
        arguments=records.PurchaseOrder,
        effect=Effect.DRAFT,
        reversal=records.CANCEL_ORDER,
        approve_label="Approve order",
    ),
    Operation(
        name=records.SUBMIT_ORDER,
        version=1,
        title="submit purchase orders",
        description="Mark an existing draft purchase order as placed. Not for ordering goods.",
        arguments=records.OrderNumber,
        effect=Effect.POSTED,
        reversal=records.CANCEL_ORDER,
        approve_label="Approve and submit",
    ),
    Operation(
        name=records.CLOSE_ORDER,
        version=1,
        title="close purchase orders",
        description="Stop waiting for whatever has not arrived on a submitted order.",
        arguments=records.OrderNumber,
        effect=Effect.POSTED,
        reversal=records.REOPEN_ORDER,
        approve_label="Approve and close",
    ),
    Operation(
        name=records.GOODS_RECEIPT,
        version=1,
        title="create goods receipts",
        description="Record a delivery against a submitted order, as a draft goods receipt.",
        arguments=records.GoodsReceipt,
        effect=Effect.DRAFT,
        reversal=records.CANCEL_RECEIPT,
        approve_label="Approve receipt",
    ),
    Operation(
        name=records.POST_RECEIPT,
        version=1,
        title="post goods receipts",
        description="Post a draft goods receipt, which adds its goods to the stock.",
        arguments=records.ReceiptNumber,
        effect=Effect.POSTED,
        reversal=records.CANCEL_RECEIPT,
        approve_label="Approve and post",
    ),
    Operation(
        name=records.SUPPLIER_INVOICE,
        version=1,
        title="create supplier invoices",
        description="Book a supplier's invoice as a draft. Lines and tax must make the total.",
        arguments=records.SupplierInvoice,
        effect=Effect.DRAFT,
        reversal=records.CANCEL_INVOICE,
        approve_label="Approve invoice",
    ),
    Operation(
        name=records.MESSAGE_SUPPLIER,
        version=1,
        title="approve messages to suppliers",
        description="Word a message to a supplier. It is never sent: a person copies it.",
        arguments=records.SupplierMessage,
        effect=Effect.MARK_ONLY,
        reversal=None,
        approve_label="Approve wording",
    ),
    _reversal(records.REOPEN_ORDER, "reopen purchase orders", records.OrderNumber),
    _reversal(records.CANCEL_ORDER, "cancel purchase orders", records.OrderNumber),
    _reversal(records.CANCEL_RECEIPT, "cancel goods receipts", records.ReceiptNumber),
    _reversal(records.CANCEL_INVOICE, "cancel supplier invoices", records.InvoiceNumber),
)
BUYING_OPERATIONS = {operation.name: operation for operation in _ALL}
