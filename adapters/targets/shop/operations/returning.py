"""Accepting returns to a supplier, which lower the stock and what an order has received."""

from dataclasses import dataclass
from decimal import Decimal

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    ORDERS,
    POSTED,
    DocumentSeries,
    Order,
    Stored,
    heading_of,
    invoices_of,
    lines_of,
)
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.holdings import fullest, holding, restored_by_undoing
from okayed.adapters.targets.shop.ledger.levels import entries_of, levels_of
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind
from okayed.adapters.targets.shop.operations.counting import post
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.operations.receiving import add_received
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.goods import item_key, pieces_by_item
from okayed.bot.buying.model.operations import returning
from okayed.bot.buying.model.operations.counting import DocumentNumber, undo_preview
from okayed.bot.buying.model.operations.returning import ReturnedLine, SupplierReturn
from okayed.bot.buying.model.records import Item
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.proposals import Document

RETURNS = DocumentSeries("RT-", "return", tables.supplier_returns)

_return = tables.supplier_returns.c
_OF_ORDER = (
    sa.select(tables.supplier_returns)
    .where(_return.order_id == sa.bindparam("order"), _return.status != CANCELLED)
    .order_by(_return.id.desc())
)
_entry, _receipt = tables.stock_entries.c, tables.goods_receipts.c
_sent = tables.stock_entries.alias().c
# The newest of the order's deliveries that brought a returned item after it was returned.
_REPLACED = (
    sa.select(_receipt.number)
    .where(_receipt.order_id == sa.bindparam("order"), _receipt.status == POSTED)
    .where(_entry.document == _receipt.number, _sent.document == sa.bindparam("number"))
    .where(_entry.sku == _sent.sku, _entry.id > _sent.id)
    .order_by(_entry.id.desc())
)


@dataclass(frozen=True, slots=True)
class Return(Stored):
    order_id: int
    reason: str


def accept_return(desk: Desk, asked: SupplierReturn) -> Accepted:
    """Goods leave the named warehouse, or else the one that holds most of them."""
    tx, priced = desk.tx, desk.role.sees_costs
    order = Order(*ORDERS.find(tx, asked.order))
    ordered = {item_key(line.sku): line for line in lines_of(tx, order)}
    for given in asked.items:
        if item_key(given.sku) not in ordered:
            raise Declined(f"'{given.sku}' is not on {order.number}.")
    returned = [(ordered[key], n) for key, n in pieces_by_item(asked.items).items()]
    stock, lines = levels_of(tx, [line.sku for line, _ in returned]), []
    for line, quantity in returned:
        item, levels, named = (
            Item(line.sku, line.name, line.unit),
            stock[line.sku],
            asked.warehouse.strip(),
        )
        held = holding(desk, item, levels, named) if named else fullest(desk, item, levels)
        cost = desk.shop.money(line.unit_cost) if priced else None
        lines.append(ReturnedLine(held, quantity, line.received, cost))
    heading = heading_of(desk, order, PRICED_DOCUMENTS if priced else DOCUMENTS)
    invoices = [invoice.number for invoice in invoices_of(tx, order)]
    preview = returning.return_preview(heading, asked, lines, WORDS, invoices=invoices)

    def write() -> Document:
        day = writing.now(tx, desk.shop.today())
        entries = [
            Entry(x.held.item.sku, day, Kind.RETURN, x.held.warehouse, -x.quantity) for x in lines
        ]
        made = post(desk, RETURNS, entries, order_id=order.id, reason=asked.reason.strip())
        add_received(tx, order.id, {entry.sku: entry.quantity for entry in entries})
        return made

    return Accepted(preview, write)


def returns_of(tx: Tx, order_id: int) -> list[Return]:
    """Return those that are not cancelled, newest first."""
    return [Return(*row) for row in tx.rows(_OF_ORDER, order=order_id)]


def goods_on(tx: Tx, sent: Return) -> dict[str, Decimal]:
    """Return the quantity that went back, by SKU."""
    return {entry.sku: -entry.quantity for entry in entries_of(tx, sent.number)}


def cancel_return(tx: Tx, sent: Return) -> Document:
    add_received(tx, sent.order_id, goods_on(tx, sent))
    writing.cancel(tx, sent.number)
    return RETURNS.mark(tx, sent, CANCELLED)


def accept_return_cancellation(desk: Desk, named: DocumentNumber) -> Accepted:
    sent = Return(*RETURNS.find(desk.tx, named.document))
    order, goods = Order(*ORDERS.get(desk.tx, sent.order_id)), goods_on(desk.tx, sent)
    later = desk.tx.value(_REPLACED, number=sent.number, order=order.id)
    for line in lines_of(desk.tx, order):
        if later and line.sku in goods and line.received + goods[line.sku] > line.quantity:
            raise Declined(
                f"{sent.number} can't be undone: {order.number} would have received more "
                f"{line.name} than was ordered. Undo {later} first."
            )
    restored = list(restored_by_undoing(desk, sent.number).values())
    again = f"The goods count as received on {order.number} again."
    preview = undo_preview(returning.CANCEL_RETURN, sent.number, RETURNS.kind, restored, also=again)
    return Accepted(preview, lambda: cancel_return(desk.tx, sent))


OFFERINGS = (
    Offering(returning.RETURN, accept_return, BUYER),
    Offering(returning.CANCEL_RETURN, accept_return_cancellation, BUYER, cancels=RETURNS.prefix),
)
