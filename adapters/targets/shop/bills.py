"""The reads behind matching one bill. None builds more than it needs, as a click waits on them."""

from collections.abc import Iterator
from decimal import Decimal

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.allotted import BILLED, CREDITED
from okayed.adapters.targets.shop.amounts import from_stored
from okayed.adapters.targets.shop.dealings import BOOKED, LIVE_LINES, booked_invoices, every_order
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    INVOICED,
    Invoice,
    Ordered,
    lines_of,
    orders_of,
)
from okayed.bot.buying.model.records import BookedInvoice, OpenOrder, SupplierInvoice, bill_key
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Tx

_RECENT_ORDERS = 50
"""How far back a credit note that names no order is looked for."""

_order, _invoice, _part = tables.orders.c, tables.invoices.c, tables.allotments.c
_SUPPLIER, _addition = sa.bindparam("supplier", type_=sa.Text), tables.supplier_additions.c
_ALIKE = BOOKED.where(
    (_invoice.key == sa.bindparam("key")) | (_invoice.date == sa.bindparam("day"))
)
_earlier = tables.orders.alias().c
_RECENT = (
    sa.select(_earlier.id)
    .where(_earlier.supplier == _SUPPLIER, _earlier.status == INVOICED)
    .order_by(_earlier.id.desc())
    .limit(_RECENT_ORDERS)
)
_THEIRS = LIVE_LINES.where(_order.supplier == _SUPPLIER)
_OPEN_OR_NAMED = (_order.status != INVOICED) | one_of(_order.number, "named")
_FOR_INVOICE = _THEIRS.where(_OPEN_OR_NAMED)
_FOR_CREDIT = _THEIRS.where(_OPEN_OR_NAMED | _order.id.in_(_RECENT))
_TERMS = sa.select(tables.suppliers.c.payment_days).where(tables.suppliers.c.name == _SUPPLIER)
_UNTRIED = sa.select(_addition.id).where(
    _addition.supplier == _SUPPLIER,
    _addition.status != CANCELLED,
    ~sa.exists().where(_invoice.supplier == _SUPPLIER, _invoice.status != CANCELLED),
)
_EFFECT = (
    sa.select(
        _part.order_id,
        _part.sku,
        sa.func.sum(BILLED - _part.released),
        sa.func.sum(CREDITED - _part.released),
    )
    .where(_part.invoice_id == sa.bindparam("invoice"))
    .group_by(_part.order_id, _part.sku)
)


def bills_like(desk: Desk, bill: SupplierInvoice) -> list[BookedInvoice]:
    """Return the supplier's booked bills that have this one's number or date."""
    key, day = bill_key(bill.number), bill.issued_on.isoformat()
    return booked_invoices(desk, desk.tx.rows(_ALIKE, supplier=bill.supplier, key=key, day=day))


def orders_for(desk: Desk, bill: SupplierInvoice) -> list[OpenOrder]:
    """Return the supplier's orders that this bill could be set against, oldest first."""
    statement = _FOR_CREDIT if bill.is_credit else _FOR_INVOICE
    rows = desk.tx.rows(statement, supplier=bill.supplier, named=as_list(bill.orders))
    return every_order(rows, priced=True)


def payment_days_of(tx: Tx, supplier: str) -> int | None:
    days: int | None = tx.value(_TERMS, supplier=supplier)
    return days


def awaits_first_bill(tx: Tx, supplier: str) -> bool:
    """Whether a supplier was added by a proposal, and has no booked bill yet."""
    return tx.row(_UNTRIED, supplier=supplier) is not None


def overbilling_without(tx: Tx, invoice: Invoice) -> dict[str, Decimal]:
    """Return the goods that cancelling a credit note would leave billed but not received."""
    excess = {
        goods: from_stored(line.invoiced - billed) - line.received
        for goods, line, billed, _ in _effects(tx, invoice)
        if billed < 0
    }
    return {goods: quantity for goods, quantity in excess.items() if quantity > 0}


def reissued_since(tx: Tx, invoice: Invoice) -> list[str]:
    """Return the goods on a credit note that a reissued bill has charged for again."""
    effects = _effects(tx, invoice)
    return [goods for goods, line, _, credited in effects if credited > max(line.credited, 0)]


def _effects(tx: Tx, invoice: Invoice) -> Iterator[tuple[str, Ordered, int, int]]:
    """Yield each order line that a bill changed, with what it adds to billed and to credited."""
    added = {(order, sku): sums for order, sku, *sums in tx.rows(_EFFECT, invoice=invoice.id)}
    for order in orders_of(tx, invoice.id):
        for line in lines_of(tx, order):
            if sums := added.get((order.id, line.sku)):
                yield f"{line.sku} on {order.number}", line, int(sums[0]), int(sums[1])
