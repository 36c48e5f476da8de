"""The changes that okayed offers in Tryton. None goes past a draft or a quotation."""

from dataclasses import replace

from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.domain.operations import Tolerance

LATEST_ORDER = "latest order"
_IN_TRYTONS_WORDS = (
    replace(
        BUYING_OPERATIONS[records.PURCHASE_ORDER],
        title="create purchases",
        description="Order or buy goods from one supplier, as a draft. Tryton sets the prices and"
        " taxes, and quantities are rounded up to the product's purchase unit.",
        # An id rises only with a new order, and falls only with a cancellation.
        tolerances={LATEST_ORDER: Tolerance(fall=None)},
    ),
    replace(
        BUYING_OPERATIONS[records.SUBMIT_ORDER],
        title="quote purchases",
        description="Turn a draft purchase into a quotation. A person confirms it in Tryton.",
        approve_label="Approve and quote",
    ),
    replace(
        BUYING_OPERATIONS[records.GOODS_RECEIPT],
        title="create supplier shipments",
        description="Record a delivery against a confirmed purchase, as a draft supplier shipment.",
    ),
    replace(
        BUYING_OPERATIONS[records.SUPPLIER_INVOICE],
        description="Book a supplier's invoice as a draft, in Tryton's own draft for the purchase"
        " if it has one. Lines and tax must make the total.",
    ),
    BUYING_OPERATIONS[records.MESSAGE_SUPPLIER],
    replace(BUYING_OPERATIONS[records.CANCEL_ORDER], title="cancel purchases"),
    replace(BUYING_OPERATIONS[records.CANCEL_RECEIPT], title="cancel supplier shipments"),
    BUYING_OPERATIONS[records.CANCEL_INVOICE],
)
OPERATIONS = {operation.name: operation for operation in _IN_TRYTONS_WORDS}
UNDOING = {
    "TP-": (records.CANCEL_ORDER, "order"),
    "TS-": (records.CANCEL_RECEIPT, "receipt"),
    "TI-": (records.CANCEL_INVOICE, "invoice"),
}
"""By a number's prefix: the reversal, and the name of its one argument."""

KINDS = {
    "purchase.purchase": "purchase order",
    "stock.shipment.in": "goods receipt",
    "account.invoice": "supplier invoice",
}
