"""Accepting a supplier's invoice, so that the draft adds up to the penny."""

from collections.abc import Iterator
from decimal import Decimal

from babel.numbers import get_currency_precision

from okayed.adapters.targets.erpnext.buying import billed_pieces
from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, where
from okayed.adapters.targets.erpnext.names import find_document, find_supplier, require_skus
from okayed.adapters.targets.erpnext.operations.change import (
    WORDS,
    Change,
    Draft,
    Offering,
    heading_of,
)
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.terms import by_sku
from okayed.adapters.targets.erpnext.views import (
    DRAFT,
    INVOICE,
    INVOICES,
    ITEMS,
    ORDER,
    ORDER_LINES,
)
from okayed.bot.buying.model.operations import invoicing
from okayed.bot.buying.model.records import BookedInvoice, InvoiceLine, SupplierInvoice
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import clipped, number

_NAME_CHARACTERS = 140


async def accept_invoice(desk: Desk, given: SupplierInvoice) -> Change:
    seller, currency = await find_supplier(desk, given.supplier), desk.options.currency
    _check_figures(desk, given, given.currency or seller.currency or currency)
    await _check_not_booked(desk, given, seller.name)
    order, ordered = await _order_for(desk, given, seller.name)
    skus = [line.sku for line in given.lines if line.sku]
    found = await desk.rows(ITEMS, "sku unit", where(sku=skus))
    require_skus(desk, skus, found)
    items = {item.sku.casefold(): item for item in found}
    lines = [
        line.model_copy(update={"sku": items[line.sku.casefold()].sku}) if line.sku else line
        for line in given.lines
    ]
    resolved = {"supplier": seller.name, "order": order, "lines": lines, "currency": currency}
    invoice = given.model_copy(update=resolved)
    rows = [row for line in lines for row in _rows(desk, invoice, line, items, ordered)]
    document = _values(desk, invoice, rows)

    async def values() -> Record:
        return document

    shown = currency if desk.priced else None
    preview = invoicing.bill_preview(invoice, WORDS, currency=shown, sources=desk.sources)
    return Change(preview, Draft(INVOICE, values, invoice.total))


def _check_figures(desk: Desk, invoice: SupplierInvoice, currency: str) -> None:
    invoicing.check_currency(currency, booked_in=desk.options.currency, sources=desk.sources)
    invoicing.check_figures(invoice, currency, desk.sources)
    for amount in (invoice.tax, *(line.amount for line in invoice.lines)):
        if Money(amount, currency).rounded().amount != amount:
            desk.decline(f"ERPNext can't book {Money(amount, currency)}. Round it to a whole coin.")
    if invoice.tax and not desk.options.tax_account:
        desk.decline("That invoice has tax. Ask an operator to set this target's tax_account.")


async def _check_not_booked(desk: Desk, invoice: SupplierInvoice, supplier: str) -> None:
    """Refuse a second copy. ERPNext's check is off by default, and tells INV 7 from INV-7."""
    wanted = [*where(supplier=supplier), LIVE]
    rows = await desk.cost_rows(INVOICES, "number supplier_number issued_on date total", wanted)
    booked = [
        BookedInvoice(
            row.number, row.supplier_number, row.issued_on or row.date, Money(row.total, "")
        )
        for row in rows
        if row.supplier_number
    ]
    bill = invoice.model_copy(update={"supplier": supplier})
    invoicing.check_not_booked(bill, booked, priced=desk.priced, sources=desk.sources)


async def _order_for(
    desk: Desk, invoice: SupplierInvoice, supplier: str
) -> tuple[str | None, dict[str, list[Row]]]:
    """The order's number, and its lines by SKU, each with the pieces that are still `unbilled`."""
    if not invoice.order:
        return None, {}
    order = await find_document(desk, ORDER, invoice.order)
    invoicing.check_same_supplier(heading_of(desk, order), supplier)
    if order.stage == DRAFT:
        desk.decline(f"{order.number} is still a draft. Submit it, or book this without an order.")
    columns = "line sku quantity unit pieces_per_unit project warehouse"
    lines = await desk.rows(ORDER_LINES, columns, where(order=order.number))
    named = {line.sku.casefold() for line in invoice.lines if line.sku}
    if named.isdisjoint(line.sku.casefold() for line in lines):
        desk.decline(f"No line names an item on {order.number}, and ERPNext links them by item.")
    billed = await billed_pieces(desk, [order.number])
    for line in lines:
        line.unbilled = float(line.quantity) - billed[line.line]
    return order.number, by_sku(lines)


def _charged_to(its: list[Row], pieces: float) -> Row:
    """The item's first order line with room for these pieces, or else the one with the most."""
    chosen = max(its, key=lambda line: min(line.unbilled, pieces))
    chosen.unbilled -= pieces
    return chosen


def _rows(
    desk: Desk,
    invoice: SupplierInvoice,
    line: InvoiceLine,
    items: dict[str, Row],
    ordered: dict[str, list[Row]],
) -> Iterator[Record]:
    """A credit note's quantities are negative, and its rates are not."""
    sign = -1 if invoice.total < 0 else 1
    amount = sign * line.amount
    if not line.sku or amount < 0 or not line.quantity:
        if not desk.options.expense_account:
            desk.decline(
                f"“{clipped(line.description, 60)}” is no purchase of an item. Give it a SKU, or "
                "ask an operator to set this target's expense_account."
            )
        text = line.description if abs(line.quantity) == 1 else _counted(line)
        charge = {
            "item_name": clipped(text, _NAME_CHARACTERS),
            "uom": "Nos",
            "conversion_factor": 1,
        }
        yield charge | {
            "qty": sign,
            "rate": amount,
            "expense_account": desk.options.expense_account,
        }
        return
    goods = {"item_code": line.sku, "uom": items[line.sku.casefold()].unit, "conversion_factor": 1}
    if its := ordered.get(line.sku):
        on = _charged_to(its, sign * float(abs(line.quantity)))
        goods |= {"uom": on.unit, "conversion_factor": on.pieces_per_unit, "project": on.project}
        goods |= {"purchase_order": invoice.order, "po_detail": on.line, "warehouse": on.warehouse}
    for units, rate in _rates(desk, line, abs(line.quantity) / goods["conversion_factor"], amount):
        # With no list price beside it, ERPNext would replace a rate of nothing with its own.
        yield goods | {"qty": sign * units, "rate": rate, "price_list_rate": rate}


def _rates(
    desk: Desk, line: InvoiceLine, units: Decimal, amount: Decimal
) -> list[tuple[Decimal, Decimal]]:
    """ERPNext keeps rates in whole coins, so 3 for 10.00 is booked as 2 at 3.33 and 1 at 3.34."""
    currency = desk.options.currency
    rate = Money(amount / units, currency).rounded().amount
    if units == round(units, 3) and Money(rate * units, currency).rounded().amount == amount:
        return [(units, rate)]
    if units % 1:
        desk.decline(
            f"{_counted(line)} does not divide into the units and coins that ERPNext keeps."
        )
    coin = Decimal(1).scaleb(-get_currency_precision(currency))
    coins, dearer = divmod(amount / coin, units)
    return [(units - dearer, coins * coin), (dearer, (coins + 1) * coin)]


def _counted(line: InvoiceLine) -> str:
    return f"{number(line.quantity)} × {line.description}"


def _values(desk: Desk, invoice: SupplierInvoice, rows: list[Record]) -> Record:
    tax = {
        "charge_type": "Actual",
        "category": "Total",
        "add_deduct_tax": "Add",
        "account_head": desk.options.tax_account,
        "description": "Tax",
        "tax_amount": invoice.tax,
    }
    return {
        "supplier": invoice.supplier,
        "company": desk.options.company,
        "currency": desk.options.currency,
        "bill_no": invoice.number,
        "bill_date": invoice.issued_on,
        "is_return": int(invoice.total < 0),
        "disable_rounded_total": 1,
        "items": rows,
        # Even for no tax, since ERPNext would fill an empty table from its templates.
        "taxes": [tax] if desk.options.tax_account else [],
    }


OFFERINGS = [Offering(invoicing.BOOK_INVOICE, accept_invoice, INVOICE)]
