"""Accepting a supplier's invoice, and marking one as paid."""

from dataclasses import replace
from datetime import date
from functools import partial

from okayed.adapters.targets.shop import bills
from okayed.adapters.targets.shop.amounts import to_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    DRAFT,
    INVOICES,
    ORDERS,
    PAID,
    Invoice,
    Order,
    heading_of,
    refresh_status,
)
from okayed.adapters.targets.shop.names import find_skus, find_supplier
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import ACCOUNTANT
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import allotments, invoice_lines, key_of
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.billing.allotting import Allotment, Match, match_bill
from okayed.bot.buying.model.billing.tallies import ZERO
from okayed.bot.buying.model.operations import invoicing, suppliers
from okayed.bot.buying.model.records import SupplierInvoice, bill_key
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.operations import Fact
from okayed.bot.domain.proposals import Document

_ADD_LINE, _ALLOT = insert_into(invoice_lines), insert_into(allotments)


def accept_invoice(desk: Desk, given: SupplierInvoice) -> Accepted:
    currency, priced = desk.shop.currency, desk.role.sees_costs
    plain, sources = (
        desk.sources(DOCUMENTS),
        desk.sources(PRICED_DOCUMENTS if priced else DOCUMENTS),
    )
    supplier = find_supplier(desk, given.supplier, advice=suppliers.how_to_add(given.supplier))
    invoicing.check_currency(given.currency, booked_in=currency, sources=plain)
    invoicing.check_figures(given, currency, sources)
    bill = _as_the_shop_spells_it(desk, given, supplier)
    booked = bills.bills_like(desk, bill)
    invoicing.check_not_booked(bill, booked, priced=priced, sources=plain)
    if not priced:
        # Whoever reviews it has it matched, since the choice of an order may rest on prices.
        preview = invoicing.bill_preview(bill, WORDS, currency=None, sources=sources)
        return Accepted(preview, write=None)
    orders = bills.orders_for(desk, bill)
    match, payment_days = match_bill(bill, orders), bills.payment_days_of(desk.tx, supplier)
    bill, due_on = match.bill, invoicing.due_date(bill, payment_days)
    invoicing.check_not_booked(bill, booked, priced=priced, sources=sources)
    preview = invoicing.bill_preview(
        bill.against(match.orders), WORDS, currency=currency, sources=sources, due_on=due_on
    )
    notes = [f"{o.number} is still a draft." for o in orders if o.draft and o.number in bill.orders]
    if due_on is None:
        notes.append("It has no due date, as the supplier has no terms. Give one under Edit.")
    by_terms = due_on and not (bill.due_on or bill.is_credit)
    facts = (Fact("The due date", str(due_on)),) if by_terms else ()
    preview = replace(preview, arguments=bill.as_arguments(), notes=tuple(notes), facts=facts)
    first = bills.awaits_first_bill(desk.tx, supplier)
    preview = invoicing.with_findings(preview, match, booked, first=first)
    return Accepted(preview, partial(_write, desk, match, due_on))


def _as_the_shop_spells_it(desk: Desk, given: SupplierInvoice, supplier: str) -> SupplierInvoice:
    """Resolve a bill's orders and SKUs, refusing unknown ones and other suppliers' orders."""
    orders = [Order(*ORDERS.find(desk.tx, number)) for number in given.orders]
    for order in orders:
        invoicing.check_same_supplier(heading_of(desk, order), supplier)
    skus = find_skus(desk, [line.sku for line in given.lines if line.sku])
    lines = [
        line.model_copy(update={"sku": skus[key_of(line.sku)]}) if line.sku else line
        for line in given.lines
    ]
    resolved = {"supplier": supplier, "lines": lines, "currency": desk.shop.currency}
    return given.against([order.number for order in orders]).model_copy(update=resolved)


def _write(desk: Desk, match: Match, due_on: date | None) -> Document:
    bill, tx = match.bill, desk.tx
    ids = {number: Order(*ORDERS.find(tx, number)).id for number in match.orders}
    serial, document = INVOICES.create(
        desk,
        date=bill.issued_on.isoformat(),
        supplier=bill.supplier,
        supplier_number=bill.number,
        key=bill_key(bill.number),
        order_id=next(iter(ids.values()), None),
        tax=to_stored(bill.tax),
        total=to_stored(bill.total),
        due_on=due_on.isoformat() if due_on else None,
        prepaid=to_stored(bill.paid),
    )
    lines = [
        {
            "invoice_id": serial,
            "position": position,
            "description": line.description,
            "sku": line.sku,
            # A credit's quantity is negative, whichever figure carries its sign.
            "quantity": to_stored(-abs(line.quantity) if line.amount < 0 else line.quantity),
            "amount": to_stored(line.amount),
        }
        for position, line in enumerate(bill.lines)
    ]
    tx.run_many(_ADD_LINE, lines)
    # An order that is named but gets nothing is tied all the same, so that its undo finds the bill.
    idle = ids.keys() - {part.order for part in match.allotments}
    parts = [*match.allotments, *(Allotment(0, order, None, ZERO, ZERO) for order in sorted(idle))]
    rows = [
        {
            "invoice_id": serial,
            "position": position,
            "line": part.position,
            "order_id": ids[part.order],
            "sku": part.sku,
            "quantity": to_stored(part.quantity),
            "released": to_stored(part.released),
            "amount": to_stored(part.amount),
        }
        for position, part in enumerate(parts)
    ]
    if rows:
        tx.run_many(_ALLOT, rows)
    for order_id in ids.values():
        refresh_status(tx, order_id)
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
