"""Accepting the reversal of a draft. What has gone further is left to Tryton's own screens."""

from typing import Any

from trytond.modules.okayed import units
from trytond.modules.okayed.accepted import Accepted, outcome
from trytond.modules.okayed.desk import Desk, Record, Refused
from trytond.modules.okayed.names import find_document
from trytond.modules.okayed.shelf import is_forecast
from trytond.modules.okayed.tables import CONFIRMED, INVOICES, ORDERS, SHIPMENTS


def _figures(document: Record, party: Record) -> dict[str, Any]:
    return {"number": units.number_of(document), "supplier": party.name, "state": document.state}


def _cancel(document: Record) -> dict[str, Any]:
    type(document).cancel([document])
    cancelled = outcome(document)
    if cancelled["state"] != "cancelled":
        raise Refused(f"Tryton needs several people to cancel {cancelled['number']}. Do it there.")
    return cancelled


def _require_draft(document: Record) -> None:
    if document.state != "draft":
        raise Refused(
            f"{units.number_of(document)} can't be undone here, as it is no longer a draft: its "
            f"state is {document.state}. Cancel it in Tryton."
        )


def accept_order_cancellation(desk: Desk, order: str) -> Accepted:
    purchase = find_document(desk, ORDERS, order, "")
    number = units.number_of(purchase)
    if purchase.state in CONFIRMED:
        raise Refused(
            f"{number} can't be undone: Tryton never cancels a confirmed purchase. Cancel its "
            "invoices and stock moves there, and then handle its exceptions."
        )
    if live := [invoice for invoice in purchase.invoices if invoice.state != "cancelled"]:
        bills = ", ".join(map(units.number_of, desk.require(INVOICES, live, "number")))
        raise Refused(f"{number} can't be undone while it is billed. Undo {bills} first.")
    return Accepted(_figures(purchase, purchase.party), lambda: _cancel(purchase))


def accept_receipt_cancellation(desk: Desk, receipt: str) -> Accepted:
    shipment = find_document(desk, SHIPMENTS, receipt, "")
    _require_draft(shipment)

    def write() -> dict[str, Any]:
        # Cancelled along with it, the moves would no longer be awaited by their order.
        if ordered := [move.id for move in shipment.moves if move.purchase]:
            type(shipment).write([shipment], {"incoming_moves": [("remove", ordered)]})
        return _cancel(type(shipment)(shipment.id))

    return Accepted(_figures(shipment, shipment.supplier), write)


def accept_invoice_cancellation(desk: Desk, invoice: str) -> Accepted:
    bill = find_document(desk, INVOICES, invoice, "supplier_number")
    _require_draft(bill)
    if is_forecast(bill):
        raise Refused(f"{units.number_of(bill)} is Tryton's own draft: no bill is booked in it.")
    ordered = bool(bill.purchases)

    def write() -> dict[str, Any]:
        if not ordered:
            return _cancel(bill)
        # Cancelling would put the order in exception. After a deletion, Tryton drafts it afresh.
        deleted = outcome(bill, "deleted")
        type(bill).delete([bill])
        return deleted

    figures = _figures(bill, bill.party) | {"reference": bill.reference or "", "deletes": ordered}
    return Accepted(figures, write)
