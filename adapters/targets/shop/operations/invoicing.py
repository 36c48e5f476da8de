"""Accepting a supplier's invoice, and marking one as paid."""

from dataclasses import replace
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    DRAFT,
    INVOICES,
    ORDERS,
    PAID,
    Invoice,
    Order,
    heading_of,
    invoices_of,
    refresh_status,
)
from okayed.adapters.targets.shop.names import find_skus, find_supplier
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import ACCOUNTANT
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import invoice_lines, invoices, key_of
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.operations import invoicing
from okayed.bot.buying.model.records import SupplierInvoice
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Document

_SAME_BILL = sa.select(invoices.c.number).where(
    invoices.c.supplier == sa.bindparam("supplier"),
    invoices.c.key == sa.bindparam("key"),
    invoices.c.status != CANCELLED,
)
_ADD_LINE = insert_into(invoice_lines)


def accept_invoice(desk: Desk, given: SupplierInvoice) -> Accepted:
    supplier, currency = find_supplier(desk, given.supplier), desk.shop.currency
    plain = desk.sources(DOCUMENTS)
    invoicing.check_currency(given.currency, booked_in=currency, sources=plain)
    invoicing.check_total(given, currency, _sources(desk))
    if booked := desk.tx.value(_SAME_BILL, supplier=supplier, key=_key(given)):
        invoicing.decline_as_booked(given, Heading(booked, supplier, plain))
    order = Order(*ORDERS.find(desk.tx, given.order)) if given.order else None
    if order:
        invoicing.check_same_supplier(heading_of(desk, order), supplier)
    skus = find_skus(desk, [line.sku for line in given.lines if line.sku])
    lines = [
        line.model_copy(update={"sku": skus[key_of(line.sku)]}) if line.sku else line
        for line in given.lines
    ]
    resolved = {"supplier": supplier, "order": order.number if order else None, "lines": lines}
    invoice = given.model_copy(update=resolved | {"currency": desk.shop.currency})
    return Accepted(_preview(desk, invoice, order), partial(_write, desk, invoice, order))


def _sources(desk: Desk) -> tuple[Source, ...]:
    return desk.sources(PRICED_DOCUMENTS if desk.role.sees_costs else DOCUMENTS)


def _key(invoice: SupplierInvoice) -> str:
    return invoicing.booking_key(invoice.number, invoice.issued_on)


def _preview(desk: Desk, invoice: SupplierInvoice, order: Order | None) -> Preview:
    currency = desk.shop.currency if desk.role.sees_costs else None
    preview = invoicing.bill_preview(invoice, WORDS, currency=currency, sources=_sources(desk))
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
    """Record, for an operator, that an invoice was paid elsewhere or that it was not."""

    def mark(tx: Tx) -> Document:
        invoice = Invoice(*INVOICES.find(tx, invoice_number))
        return INVOICES.mark(tx, invoice, PAID if paid else DRAFT)

    try:
        return await shop.database.write(mark)
    except Declined as declined:
        raise OkayedError(f"{declined} Give a live invoice, such as PI-0001.") from None


OFFERINGS = (Offering(invoicing.BOOK_INVOICE, accept_invoice, ACCOUNTANT),)
