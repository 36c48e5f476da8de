"""Accepting a supplier's invoice, and marking one as paid."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import Declined, Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    DRAFT,
    INVOICES,
    ORDERS,
    PAID,
    Invoice,
    Order,
    invoices_of,
    refresh_status,
)
from okayed.adapters.targets.shop.names import find_skus, find_supplier
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import ACCOUNTANT
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import invoice_lines, invoices, key_of
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.previews import bill_preview
from okayed.bot.buying.model.records import SupplierInvoice, bill_key
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.proposals import Document

_SAME_BILL = sa.select(invoices.c.number).where(
    invoices.c.supplier == sa.bindparam("supplier"),
    invoices.c.key == sa.bindparam("key"),
    invoices.c.status != CANCELLED,
)
_ADD_LINE = insert_into(invoice_lines)


def accept_invoice(desk: Desk, given: SupplierInvoice) -> Accepted:
    supplier = find_supplier(desk.tx, given.supplier)
    _check_figures(desk, given)
    if booked := desk.tx.value(_SAME_BILL, supplier=supplier, key=_key(given)):
        raise Declined(f"Invoice {given.number} from {supplier} is already booked as {booked}.")
    order = Order(*ORDERS.find(desk.tx, given.order)) if given.order else None
    if order and order.supplier != supplier:
        raise Declined(f"{order.number} was ordered from {order.supplier}, not {supplier}.")
    skus = find_skus(desk.tx, [line.sku for line in given.lines if line.sku])
    lines = [
        line.model_copy(update={"sku": skus[key_of(line.sku)]}) if line.sku else line
        for line in given.lines
    ]
    resolved = {"supplier": supplier, "order": order.number if order else None, "lines": lines}
    invoice = given.model_copy(update=resolved | {"currency": desk.shop.currency})
    return Accepted(_preview(desk, invoice, order), partial(_write, desk, invoice, order))


def _check_figures(desk: Desk, invoice: SupplierInvoice) -> None:
    currency = desk.shop.currency
    if invoice.currency not in (None, currency):
        raise Declined(f"That invoice is in {invoice.currency}; the shop books only {currency}.")
    net = sum((line.amount for line in invoice.lines), Decimal(0))
    if net + invoice.tax != invoice.total:
        lines, tax, both, total = (
            Money(amount, currency)
            for amount in (net, invoice.tax, net + invoice.tax, invoice.total)
        )
        raise Declined(
            f"The lines ({lines}) and tax ({tax}) come to {both}, but the total is {total}.",
            PRICED_DOCUMENTS if desk.role.sees_costs else DOCUMENTS,
        )


def _key(invoice: SupplierInvoice) -> str:
    """A supplier may start its numbers again each year."""
    return f"{invoice.issued_on.year} {bill_key(invoice.number)}"


def _preview(desk: Desk, invoice: SupplierInvoice, order: Order | None) -> Preview:
    priced = desk.role.sees_costs
    preview = bill_preview(
        invoice,
        holder="a new draft in the shop",
        currency=desk.shop.currency if priced else None,
        sources=desk.sources(PRICED_DOCUMENTS if priced else DOCUMENTS),
    )
    return replace(preview, notes=tuple(_notes(desk, invoice, order))) if order else preview


def _notes(desk: Desk, invoice: SupplierInvoice, order: Order) -> list[str]:
    notes = [f"{order.number} is still a draft."] if order.status == DRAFT else []
    billed = sum(other.total - other.tax for other in invoices_of(desk.tx, order))
    excess = billed + to_stored(invoice.total - invoice.tax) - order.total
    if desk.role.sees_costs and excess > 0:
        over = desk.shop.money(excess)
        notes.append(f"Before tax, {order.number} would be billed {over} more than was ordered.")
    return notes


def _write(desk: Desk, invoice: SupplierInvoice, order: Order | None) -> Document:
    serial, document = INVOICES.create(
        desk,
        date=invoice.issued_on.isoformat(),
        supplier=invoice.supplier,
        supplier_number=invoice.number,
        key=_key(invoice),
        order_id=order.id if order else None,
        tax=to_stored(invoice.tax),
        total=to_stored(invoice.total),
    )
    lines = [
        {
            "invoice_id": serial,
            "position": position,
            "description": line.description,
            "sku": line.sku,
            # A credit takes pieces off what was billed, whichever figure carries its sign.
            "quantity": to_stored(-abs(line.quantity) if line.amount < 0 else line.quantity),
            "amount": to_stored(line.amount),
        }
        for position, line in enumerate(invoice.lines)
    ]
    desk.tx.run_many(_ADD_LINE, lines)
    if order:
        refresh_status(desk.tx, order.id)
    return document


async def mark_paid(shop: Shop, invoice_number: str, *, paid: bool) -> Document:
    """The operator's record of a payment made elsewhere."""

    def mark(tx: Tx) -> Document:
        invoice = Invoice(*INVOICES.find(tx, invoice_number))
        return INVOICES.mark(tx, invoice, PAID if paid else DRAFT)

    try:
        return await shop.database.write(mark)
    except Declined as complaint:
        raise OkayedError(f"{complaint.reason} Give a live invoice, such as PI-0001.") from None


OFFERINGS = (Offering(BUYING_OPERATIONS[records.SUPPLIER_INVOICE], accept_invoice, ACCOUNTANT),)
