"""Accepting a supplier's invoice, so that the draft adds up to the penny."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from babel.numbers import get_currency_precision

from okayed.adapters.targets.erpnext.buying import billed_lines, bills_in, orders_to_bill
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
from okayed.bot.buying.model.billing.allotting import Match, match_bill
from okayed.bot.buying.model.operations import invoicing
from okayed.bot.buying.model.records import BookedInvoice, InvoiceLine, OpenOrder, SupplierInvoice
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import clipped, listed, number

_NAME_CHARACTERS = 140


async def accept_invoice(desk: Desk, given: SupplierInvoice) -> Change:
    seller, currency = await find_supplier(desk, given.supplier), desk.options.currency
    _check_figures(desk, given, given.currency or seller.currency or currency)
    booked = await _booked(desk, seller.name)
    given = given.model_copy(update={"supplier": seller.name, "currency": currency})
    invoicing.check_not_booked(given, booked, priced=desk.priced, sources=desk.sources)
    given = given.against([await _order_named(desk, one, seller.name) for one in given.orders])
    skus = [line.sku for line in given.lines if line.sku]
    found = await desk.rows(ITEMS, "sku unit", where(sku=skus))
    require_skus(desk, skus, found)
    items = {item.sku.casefold(): item for item in found}
    lines = [
        line.model_copy(update={"sku": items[line.sku.casefold()].sku}) if line.sku else line
        for line in given.lines
    ]
    invoice = given.model_copy(update={"lines": lines})
    recent = invoice.is_credit and not invoice.order
    orders = await orders_to_bill(desk, seller.name, named=invoice.orders, recent=recent)
    match = _linkable(desk, invoice, orders)
    invoice, ordered = match.bill, await _order_lines(desk, match.orders)
    if guessed := sorted(set(match.guessed.values())):
        items |= {
            x.sku.casefold(): x for x in await desk.rows(ITEMS, "sku unit", where(sku=guessed))
        }
    rows = [
        row
        for line, order in _parts(match)
        for row in _rows(desk, invoice, line, items, ordered.get(order, {}))
    ]
    document = _values(desk, invoice, rows)

    async def values() -> Record:
        return document

    shown = currency if desk.priced else None
    tied = invoice.against(match.orders)
    preview = invoicing.bill_preview(tied, WORDS, currency=shown, sources=desk.sources)
    preview = replace(preview, arguments=invoice.as_arguments())
    if shown:
        preview = replace(preview, notes=invoicing.unrecorded_deposit(invoice, WORDS))
        preview = invoicing.with_findings(preview, match, booked, first=not (booked or orders))
    return Change(preview, Draft(INVOICE, values, invoice.total))


def _check_figures(desk: Desk, invoice: SupplierInvoice, currency: str) -> None:
    invoicing.check_currency(currency, booked_in=desk.options.currency, sources=desk.sources)
    invoicing.check_figures(invoice, currency, desk.sources)
    for amount in (invoice.tax, *(line.amount for line in invoice.lines)):
        if Money(amount, currency).rounded().amount != amount:
            desk.decline(f"ERPNext can't book {Money(amount, currency)}. Round it to a whole coin.")
    if invoice.tax and not desk.options.tax_account:
        desk.decline("That invoice has tax. Ask an operator to set this target's tax_account.")


async def _booked(desk: Desk, supplier: str) -> list[BookedInvoice]:
    """Return the supplier's bills. ERPNext's own check for copies is off by default."""
    columns = "number supplier_number issued_on date total currency"
    rows = await desk.cost_rows(INVOICES, columns, [*where(supplier=supplier), LIVE])
    return bills_in(rows)


async def _order_named(desk: Desk, named: str, supplier: str) -> str:
    order = await find_document(desk, ORDER, named)
    invoicing.check_same_supplier(heading_of(desk, order), supplier)
    if order.stage == DRAFT:
        desk.decline(f"{order.number} is still a draft. Submit it, or book this without an order.")
    return str(order.number)


def _linkable(desk: Desk, invoice: SupplierInvoice, orders: list[OpenOrder]) -> Match:
    """Match a bill as far as ERPNext can record it, which is only by a line's item."""
    # Whoever reviews an unpriced bill has its order found, since the choice may rest on prices.
    match = match_bill(invoice, orders if desk.priced or invoice.orders else ())
    if match.touched and not match.by_value:
        return match
    if invoice.orders:
        named = listed(invoice.orders, joiner="or")
        desk.decline(f"No line names an item on {named}, and ERPNext links them by item.")
    return match_bill(invoice, ())


async def _order_lines(desk: Desk, orders: list[str]) -> dict[str, dict[str, list[Row]]]:
    """Return each order's lines by SKU, each with the pieces that are still `unbilled`."""
    columns = "order line sku quantity unit pieces_per_unit project warehouse"
    lines = await desk.rows(ORDER_LINES, columns, where(order=orders))
    billed = await billed_lines(desk, orders)
    for line in lines:
        line.unbilled = float(line.quantity - sum(entry.quantity for entry in billed[line.line]))
    return {order: by_sku([line for line in lines if line.order == order]) for order in orders}


def _parts(match: Match) -> Iterator[tuple[InvoiceLine, str]]:
    """Yield the bill's lines with their orders. One that is for several orders is split."""
    for position, line in enumerate(match.bill.lines):
        parts = [part for part in match.parts_of(position) if part.sku]
        for part in parts:
            quantity = part.quantity or line.quantity
            share = {"sku": part.sku, "quantity": quantity, "amount": part.amount}
            yield line.model_copy(update=share), part.order
        if not parts:
            yield line, ""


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
        goods |= {"purchase_order": on.order, "po_detail": on.line, "warehouse": on.warehouse}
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
        **({"due_date": invoice.due_on} if invoice.due_on else {}),
        "is_return": int(invoice.total < 0),
        "disable_rounded_total": 1,
        "items": rows,
        # Even for no tax, since ERPNext would fill an empty table from its templates.
        "taxes": [tax] if desk.options.tax_account else [],
    }


OFFERINGS = [Offering(invoicing.BOOK_INVOICE, accept_invoice, INVOICE)]
