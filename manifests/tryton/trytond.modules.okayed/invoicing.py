"""Accepting a supplier's bill, into the draft that Tryton made for it if there is one."""

import re
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from trytond.pool import Pool

from trytond.modules.okayed import units
from trytond.modules.okayed.accepted import Accepted, outcome, values_of
from trytond.modules.okayed.billing import LINE_FIELDS, Bill, lines_for, settle_taxes
from trytond.modules.okayed.desk import Desk, Record, Refused
from trytond.modules.okayed.names import find_document, find_products, find_supplier
from trytond.modules.okayed.shelf import bills_from, is_forecast, orders_to_bill
from trytond.modules.okayed.tables import CONFIRMED, INVOICES, ORDERS, sees_costs

_SHOWN = "number date supplier_number status tax total"
_NO_ORDER = "none"
_HEADER = "type company party currency journal account invoice_address payment_term"


def accept_invoice(desk: Desk, **given: Any) -> Accepted:
    party, bill = find_supplier(desk, given["supplier"]), Bill.parse(given)
    products = find_products(desk, (line["sku"] for line in given["lines"] if line["sku"]))
    lines = [
        line | {"sku": line["sku"] and units.sku_of(products[line["sku"]])}
        for line in given["lines"]
    ]
    resolved = given | {"supplier": party.name, "lines": lines}
    figures = {"priced": False, "arguments": resolved}
    if not (sees_costs(desk) and desk.may_read(INVOICES, _SHOWN)):
        return Accepted(figures, None)
    _check_bill_is_new(desk, party, bill)
    unordered = (given["order"] or "").casefold() == _NO_ORDER
    order, draft, others = (
        (None, None, []) if unordered else _place(desk, party, bill, given["order"])
    )
    header = _header(desk, party, bill, draft or order, given["currency"])
    entries = lines_for(header, bill, products, order, draft)
    untaxed = settle_taxes(header, bill, entries)
    named = units.number_of(order) if order else given["order"]
    resolved |= {"currency": header.currency.code, "order": named}
    figures |= {
        "priced": True,
        "draft": draft and units.number_of(draft),
        "draft_total": draft and draft.total_amount,
        "other_drafts": [units.number_of(other) for other in others],
        "unconfirmed": bool(order and order.state not in CONFIRMED),
        "untaxed": untaxed,
        "orders": orders_to_bill(desk, party, order),
        "booked": bills_from(desk, party),
    }
    return Accepted(figures, partial(_write, header, bill, entries, draft))


def _plain(reference: str) -> list[str]:
    """003411 is 3411, and INV-7 is inv 7."""
    parts = re.findall(r"\d+|[^\W\d_]+", reference.casefold())
    return [part.lstrip("0") for part in parts] or [reference]


def _check_bill_is_new(desk: Desk, party: Record, bill: Bill) -> None:
    """A supplier may start its numbers again each year."""
    year = bill.issued_on.year
    that_year = [
        ("invoice_date", ">=", date(year, 1, 1)),
        ("invoice_date", "<=", date(year, 12, 31)),
    ]
    booked = [
        ("party", "=", party.id),
        ("state", "!=", "cancelled"),
        ["OR", ("invoice_date", "=", None), that_year],
    ]
    for other in desk.find(INVOICES, booked, _SHOWN):
        if other.reference and _plain(other.reference) == _plain(bill.number):
            raise Refused(
                f"Invoice {bill.number} from {party.name} is already booked as "
                f"{units.number_of(other)}."
            )


def _place(
    desk: Desk, party: Record, bill: Bill, named: str | None
) -> tuple[Record | None, Record | None, list[Record]]:
    """The bill's order, Tryton's own draft for it, and any drafts that it might belong to."""
    if named is None:
        found = desk.find(INVOICES, [("party", "=", party.id), ("state", "=", "draft")], _SHOWN)
        drafts = [invoice for invoice in found if is_forecast(invoice)]
        same = [d for d in drafts if d.total_amount == bill.total and len(d.purchases) == 1]
        if len(same) != 1:
            return None, None, drafts
        named = units.number_of(same[0].purchases[0])
    order = find_document(desk, ORDERS, named, "")
    number = units.number_of(order)
    if party != (order.invoice_party or order.party):
        raise Refused(f"{number} is not billed by {party.name}.")
    drafts = desk.require(INVOICES, filter(is_forecast, order.invoices), _SHOWN)
    # A credit note takes no invoice's place, nor an invoice a credit note's.
    drafts = [d for d in drafts if (d.total_amount < 0) == (bill.total < 0)]
    if any(len(draft.purchases) > 1 for draft in drafts):
        raise Refused(f"Tryton has drafted {number} together with other orders. Book this there.")
    if not drafts and order.invoice_method == "fulfillment" and bill.total > 0:
        raise Refused(f"{number} is billed on delivery, and nothing unbilled has been received.")
    drafts.sort(key=lambda draft: abs(draft.total_amount - bill.total))
    return order, next(iter(drafts), None), []


def _header(desk: Desk, party: Record, bill: Bill, basis: Record, code: str | None) -> Record:
    pool = Pool()
    currency = basis.currency if basis else party.supplier_currency or desk.company.currency
    if code not in (None, currency.code):
        if basis:
            number = units.number_of(basis)
            raise Refused(f"That invoice is in {code}, but {number} is in {currency.code}.")
        if not (known := pool.get("currency.currency").search([("code", "=", code)], limit=1)):
            raise Refused(f"Tryton has no currency {code}.")
        (currency,) = known
    if any(currency.round(amount) != amount for amount in bill.amounts):
        raise Refused(
            f"That invoice has an amount finer than the smallest coin of {currency.code}."
        )
    header = pool.get(INVOICES.model)(
        type="in", company=desk.company, party=party, currency=currency, lines=[]
    )
    header.invoice_date, header.accounting_date = bill.issued_on, None
    header.on_change_type()
    return header


def _write(
    header: Record, bill: Bill, entries: list[Record], draft: Record | None
) -> dict[str, Any]:
    Invoice, Tax = Pool().get(INVOICES.model), Pool().get("account.invoice.tax")
    kept = [entry for entry in entries if entry.id is not None]
    lines: list[Any] = [("create", [values_of(e, LINE_FIELDS) for e in entries if e.id is None])]
    values = {"reference": bill.number, "invoice_date": bill.issued_on, "lines": lines}
    if bill.due_on:
        # With no payment term to add its days, this is the day on which the whole falls due.
        values |= {"payment_term": None, "payment_term_date": bill.due_on}
    if draft:
        lines.append(("delete", [line.id for line in draft.line_lines if line not in kept]))
        for entry in kept:
            changed = values_of(entry, "quantity unit unit_price taxes")
            dropped = set(type(entry)(entry.id).taxes) - set(entry.taxes)
            changed["taxes"].append(("remove", [tax.id for tax in dropped]))
            lines.append(("write", [entry.id], changed))
        Invoice.write([draft], values)
    else:
        (draft,) = Invoice.create([values_of(header, _HEADER) | values])
    made = Invoice(draft.id)
    # The supplier's own rounding of the tax is the one that is owed.
    if made.taxes and (gap := bill.tax - made.tax_amount):
        largest = max(made.taxes, key=lambda tax: abs(tax.amount))
        Tax.write([largest], {"amount": largest.amount + gap})
    total: Decimal = Invoice(draft.id).total_amount
    if total != bill.total:
        raise Refused(f"Tryton makes that invoice's total {total}, not {bill.total}.")
    return outcome(made)
