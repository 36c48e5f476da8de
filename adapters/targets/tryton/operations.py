"""The changes that okayed offers in Tryton. None goes past a draft or a quotation."""

from pydantic import BaseModel

from okayed.bot.domain import buying
from okayed.bot.domain.operations import Effect, Operation, Tolerance

LATEST_ORDER = "latest order"


def _undoing(name: str, what: str, arguments: type[BaseModel]) -> Operation:
    label = "Approve undo"
    return Operation(name, 1, f"cancel {what}", "", arguments, Effect.POSTED, None, label, {}, True)


_OFFERED = (
    Operation(
        buying.PURCHASE_ORDER,
        1,
        "create purchases",
        "Create a draft purchase from one supplier. Tryton sets the prices and taxes, and"
        " quantities are rounded up to the product's purchase unit.",
        buying.PurchaseOrder,
        Effect.DRAFT,
        buying.CANCEL_ORDER,
        "Approve order",
        # An id rises only with a new order, and falls only with a cancellation.
        {LATEST_ORDER: Tolerance(fall=None)},
    ),
    Operation(
        buying.SUBMIT_ORDER,
        1,
        "quote purchases",
        "Turn a draft purchase into a quotation. A person confirms it in Tryton.",
        buying.OrderNumber,
        Effect.POSTED,
        buying.CANCEL_ORDER,
        "Approve and quote",
    ),
    Operation(
        buying.GOODS_RECEIPT,
        1,
        "create supplier shipments",
        "Record a delivery against a confirmed purchase, as a draft supplier shipment.",
        buying.GoodsReceipt,
        Effect.DRAFT,
        buying.CANCEL_RECEIPT,
        "Approve receipt",
    ),
    Operation(
        buying.SUPPLIER_INVOICE,
        1,
        "create supplier invoices",
        "Book a supplier's invoice as a draft, in Tryton's own draft for the purchase if it has"
        " one. Lines and tax must make the total.",
        buying.SupplierInvoice,
        Effect.DRAFT,
        buying.CANCEL_INVOICE,
        "Approve invoice",
    ),
    Operation(
        buying.MESSAGE_SUPPLIER,
        1,
        "approve messages to suppliers",
        "Word a message to a supplier. It is never sent: a person copies it.",
        buying.SupplierMessage,
        Effect.MARK_ONLY,
        None,
        "Approve wording",
    ),
    _undoing(buying.CANCEL_ORDER, "purchases", buying.OrderNumber),
    _undoing(buying.CANCEL_RECEIPT, "supplier shipments", buying.ReceiptNumber),
    _undoing(buying.CANCEL_INVOICE, "supplier invoices", buying.InvoiceNumber),
)
OPERATIONS = {operation.name: operation for operation in _OFFERED}

UNDOING = {
    "TP-": (buying.CANCEL_ORDER, "order"),
    "TS-": (buying.CANCEL_RECEIPT, "receipt"),
    "TI-": (buying.CANCEL_INVOICE, "invoice"),
}
"""By a number's prefix: the reversal, and the name of its one argument."""

KINDS = {
    "purchase.purchase": "purchase order",
    "stock.shipment.in": "goods receipt",
    "account.invoice": "supplier invoice",
}
