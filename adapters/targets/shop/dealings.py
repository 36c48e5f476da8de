"""What is open and booked with suppliers, and the names that documents are matched against."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import groupby, starmap

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import PLACES, from_stored
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    CLOSED,
    DRAFT,
    INVOICED,
    ORDERED,
    RECEIVED,
    SUBMITTED,
    Order,
    Ordered,
)
from okayed.adapters.targets.shop.names import LISTED_SUPPLIERS, find_supplier
from okayed.adapters.targets.shop.sources import DOCUMENTS, NAMES, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import (
    allotments,
    invoices,
    items,
    order_lines,
    orders,
    prices,
    suppliers,
)
from okayed.bot.buying.model.records import (
    BookedInvoice,
    CatalogueNames,
    Item,
    OpenOrder,
    OrderBook,
    OrderLine,
    SupplierDocuments,
)
from okayed.bot.database.transactions import Row
from okayed.bot.domain.plans import as_number

ALL_ITEMS = sa.select(*items.c["sku", "name", "unit"]).order_by(items.c.sku)
_LEAD_TIME = (
    sa.select(sa.func.max(prices.c.lead_time_days))
    .where(prices.c.sku == order_lines.c.sku, prices.c.supplier == orders.c.supplier)
    .scalar_subquery()
)
LIVE_LINES = (
    ORDERED.add_columns(_LEAD_TIME, orders)
    .join(orders, orders.c.id == order_lines.c.order_id)
    .where(orders.c.status != CANCELLED)
    .order_by(orders.c.id, order_lines.c.position)
)
OPEN_LINES = LIVE_LINES.where(orders.c.status.in_([DRAFT, SUBMITTED, RECEIVED, CLOSED]))
_SUPPLIERS = LISTED_SUPPLIERS.order_by(suppliers.c.name)
_OPEN_WITH = OPEN_LINES.where(orders.c.supplier == sa.bindparam("supplier"))
_INVOICED_WITH = LIVE_LINES.where(
    orders.c.supplier == sa.bindparam("supplier"), orders.c.status == INVOICED
)
_NUMBERED = OPEN_LINES.where(orders.c.number == sa.bindparam("number"))
BOOKED = (
    sa.select(*invoices.c["number", "supplier_number", "date", "total"], orders.c.number)
    .select_from(
        invoices.outerjoin(allotments).outerjoin(orders, orders.c.id == allotments.c.order_id)
    )
    .where(invoices.c.supplier == sa.bindparam("supplier"), invoices.c.status != CANCELLED)
    .order_by(invoices.c.id)
)


def fetch_directory(desk: Desk) -> Callable[[], CatalogueNames]:
    """The result builds the directory, and may run on another thread."""
    goods, sellers = desk.tx.rows(ALL_ITEMS), desk.tx.rows(_SUPPLIERS)
    return lambda: CatalogueNames(
        desk.shop.currency,
        list(starmap(Item, goods)),
        [name for (name,) in sellers],
        desk.sources(NAMES),
    )


def fetch_order_book(desk: Desk, number: str | None = None) -> Callable[[], OrderBook]:
    tx, priced = desk.tx, desk.role.sees_costs
    rows = tx.rows(OPEN_LINES) if number is None else tx.rows(_NUMBERED, number=number.upper())
    costs = desk.sources(PRICED_DOCUMENTS) if priced else None
    return lambda: OrderBook(
        desk.shop.currency, open_orders(rows, priced=priced), desk.sources(DOCUMENTS), costs
    )


def dealings_with(desk: Desk, name: str) -> SupplierDocuments:
    supplier, priced = find_supplier(desk, name), desk.role.sees_costs
    tx = desk.tx
    return SupplierDocuments(
        open_orders(tx.rows(_OPEN_WITH, supplier=supplier), priced=priced),
        booked_invoices(desk, tx.rows(BOOKED, supplier=supplier)) if priced else [],
        desk.sources(PRICED_DOCUMENTS if priced else DOCUMENTS),
        every_order(tx.rows(_INVOICED_WITH, supplier=supplier), priced=priced),
    )


def booked_invoices(desk: Desk, rows: Sequence[Row]) -> list[BookedInvoice]:
    """Build bills from rows of BOOKED."""
    return [
        BookedInvoice(
            document,
            number,
            date.fromisoformat(day),
            desk.shop.money(total),
            tuple({order: None for *_, order in parts if order}),
        )
        for (document, number, day, total), parts in groupby(rows, key=lambda row: row[:-1])
    ]


def open_orders(rows: Sequence[Row], *, priced: bool) -> list[OpenOrder]:
    """Build orders from rows of OPEN_LINES, less those that were closed before anything came."""
    found = every_order(rows, priced=priced)
    return [o for o in found if not o.closed or any(line.received for line in o.lines)]


def every_order(rows: Sequence[Row], *, priced: bool) -> list[OpenOrder]:
    """Build orders from rows of LIVE_LINES."""
    width = len(Ordered._fields)
    found = []
    for columns, group in groupby(rows, key=lambda row: row[width + 1 :]):
        order = Order(*columns)
        placed = date.fromisoformat(order.submitted_on or order.date)
        lines = tuple(
            _line(Ordered.read(row[:width]), priced, _due(order, placed, row[width]))
            for row in group
        )
        closed = order.status in (CLOSED, RECEIVED, INVOICED)
        draft = order.status == DRAFT
        found.append(
            OpenOrder(
                order.number,
                order.supplier,
                draft,
                placed,
                _due(order, placed),
                lines,
                closed,
                takes_excess=True,
            )
        )
    return found


def _line(line: Ordered, priced: bool, due_on: date | None) -> OrderLine:
    return OrderLine(
        line.sku,
        line.name,
        as_number(line.quantity),
        as_number(line.received),
        from_stored(line.unit_cost) if priced else None,
        line.invoiced / 10**PLACES,
        line.unit,
        due_on,
        credited=line.credited / 10**PLACES,
        charged=from_stored(line.charged) if priced and line.charged else None,
    )


def _due(order: Order, placed: date, own_days: int | None = None) -> date | None:
    """Return when an order is due, or one of its lines that takes `own_days` to come."""
    if order.needed_by:
        return date.fromisoformat(order.needed_by)
    known = [days for days in (order.lead_time_days, own_days) if days is not None]
    return placed + timedelta(min(known)) if known else None
