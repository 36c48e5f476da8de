"""The reads behind reordering and invoice capture. Requests grow with pages, never with items."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby

from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, Unreadable, visible_columns, where
from okayed.adapters.targets.erpnext.names import find_supplier
from okayed.adapters.targets.erpnext.session import Record, together
from okayed.adapters.targets.erpnext.terms import Goods, fetch_goods, per_piece
from okayed.adapters.targets.erpnext.views import (
    DRAFT,
    INVOICE_LINES,
    INVOICES,
    ITEMS,
    ORDER_LINES,
    SALES,
    STOCK,
    SUPPLIERS,
    WAREHOUSES,
)
from okayed.bot.buying.model.records import (
    BookedInvoice,
    CatalogueNames,
    Item,
    Offer,
    OpenOrder,
    OrderBook,
    OrderLine,
    Stock,
    StockSnapshot,
    SupplierDocuments,
)
from okayed.bot.buying.model.snapshot_builder import StockSnapshotBuilder
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain import limits
from okayed.bot.domain.money import Money
from okayed.bot.domain.plans import Filter

_OPEN = ["Draft", "On Hold", "To Receive and Bill", "To Receive", "To Bill", "Closed"]
_OPEN_LINE = "order line supplier stage currency date due sku name quantity units_received"
_CREDITED_WITHIN = timedelta(days=180)
"""How far back a completed order is looked for, as a credit note may be for one."""
_SALES_PAGE = 50_000
"""Larger than other pages, since ERPNext sums the whole ledger again for each."""


async def position(
    desk: Desk, as_of: date, days: int, skus: Collection[str] | None = None
) -> StockSnapshot:
    named = list(skus) if skus is not None and len(skus) <= limits.FILTER_VALUES else None
    goods = await fetch_goods(desk, named)
    orders = await _open_orders(desk, where(sku=named))
    sellers, places, bins = await together(
        [
            desk.rows(SUPPLIERS, "name currency", where(disabled=False)),
            desk.rows(WAREHOUSES, "name"),
            desk.rows(STOCK, "sku warehouse on_hand reserved", where(sku=named)),
        ]
    )
    sold, first_sale, last_sale = await _sales(desk, as_of, days, named)
    wanted = None if skus is None else {sku.casefold() for sku in skus}
    goods = [g for g in goods if g.item.stocked and (not wanted or g.item.sku.casefold() in wanted)]
    ours = {place.name for place in places}
    holdings = StockSnapshotBuilder(
        currency=desk.options.currency,
        items=[Item(one.item.sku, one.item.name, unit_named(one.item.unit)) for one in goods],
        orders=orders,
        stock=(
            Stock(row.sku, row.warehouse, float(row.on_hand), float(row.reserved))
            for row in bins
            if row.warehouse in ours
        ),
        offers=_offers(desk, goods, sellers),
        sold=(_sale(record, as_of) for record in sold),
        first_sale=first_sale,
        last_sale=last_sale,
    )
    costs = desk.cost_sources if desk.priced else None
    return await asyncio.to_thread(holdings.position, as_of, plain=desk.plain_sources, costs=costs)


def _offers(desk: Desk, goods: Sequence[Goods], sellers: Sequence[Row]) -> Iterator[Offer]:
    usable = {row.name for row in sellers if row.currency in (None, desk.options.currency)}
    return (
        one.offer(supplier, priced=desk.priced)
        for one in goods
        if one.item.purchased
        for supplier in sorted(one.suppliers() & usable)
    )


async def _sales(
    desk: Desk, as_of: date, days: int, skus: list[str] | None
) -> tuple[list[Record], date | None, date | None]:
    """Each item's net movement by day, and the first and last day of any sale."""
    session, columns, company = desk.session, ["date", "sku", "quantity"], desk.options.company
    if not set(columns) <= set(await visible_columns(session, SALES)):
        raise Unreadable(SALES.doctype)
    until = Filter(column="date", op="<=", value=as_of.isoformat())
    after = Filter(column="date", op=">", value=(as_of - timedelta(days)).isoformat())
    wanted = [until, after, *where(sku=skus)]
    total: object = {"SUM": "actual_qty", "as": "moved"}
    if int((await session.versions())["frappe"].partition(".")[0]) < 16:
        total = "sum(actual_qty) as moved"
    by_day = "posting_date, item_code"
    pages = session.pages(
        SALES.doctype,
        ["posting_date", "item_code", total],
        SALES.filters(wanted, company=company),
        size=_SALES_PAGE,
        group_by=by_day,
        order_by=by_day,
    )
    sold = [record async for page in pages for record in page]
    so_far = SALES.filters([until], company=company)
    ends = await together(
        session.page(SALES.doctype, ["posting_date"], so_far, most=1, order_by=order)
        for order in ("posting_date asc", "posting_date desc")
    )
    desk.note(SALES, columns, wanted, cost=False)
    first, last = (date.fromisoformat(end[0]["posting_date"]) if end else None for end in ends)
    return sold, first, last


def _sale(record: Record, as_of: date) -> tuple[str, int, float]:
    age = (as_of - date.fromisoformat(record["posting_date"])).days
    return record["item_code"], age, -float(record["moved"] or 0)


async def _open_orders(desk: Desk, wanted: list[Filter]) -> list[OpenOrder]:
    """Drafts count, although ERPNext's own quantity on order leaves them out."""
    found = await _orders(desk, [*wanted, *where(status=_OPEN)])
    return [
        order
        for order, status in found
        if status != "Closed" or any(line.received > line.invoiced for line in order.lines)
    ]


async def orders_to_bill(
    desk: Desk, supplier: str, *, named: Sequence[str] = (), recent: bool = False
) -> list[OpenOrder]:
    """Return a supplier's orders that are open or named, or if asked recent, oldest first."""
    theirs, apart = where(supplier=supplier), desk.apart()
    wanted = [where(status=_OPEN), where(order=list(named))]
    if recent:
        wanted.append([_recent(desk)])
    try:
        found = [pair for one in wanted for pair in await _orders(apart, [*theirs, *one])]
    except Unreadable:
        return []  # The role Accounts User books invoices without seeing any order.
    desk.cost_sources += apart.sources
    orders = {order.number: order for order, _ in found}
    return sorted(orders.values(), key=lambda order: (order.ordered_on, order.number))


def _recent(desk: Desk) -> Filter:
    since = desk.session.site.today() - _CREDITED_WITHIN
    return Filter(column="date", op=">=", value=since.isoformat())


async def _orders(desk: Desk, wanted: list[Filter]) -> list[tuple[OpenOrder, str]]:
    """Return live orders, each with its status."""
    columns = f"{_OPEN_LINE} unit pieces_per_unit status"
    lines = await desk.rows(ORDER_LINES, columns, [*wanted, LIVE], costs="rate")
    billed = await billed_lines(desk, sorted({line.order for line in lines if line.stage != DRAFT}))

    def order_line(line: Row) -> OrderLine:
        known = desk.priced and line.currency == desk.options.currency
        cost = per_piece(line.rate, line.pieces_per_unit) if known else None
        received = float(line.units_received * line.pieces_per_unit)
        pieces = [float(entry.quantity) for entry in billed[line.line]]
        charged = sum(entry.amount or 0 for entry in billed[line.line]) if known else 0
        return OrderLine(
            line.sku,
            line.name,
            float(line.quantity),
            received,
            cost,
            sum(count for count in pieces if count > 0),
            unit=unit_named(line.unit) if line.pieces_per_unit == 1 else "",
            due_on=line.due,
            charged=Decimal(charged) or None,
        ).less_credits(-sum(count for count in pieces if count < 0))

    orders = []
    for number, group in groupby(lines, key=lambda line: line.order):
        own = list(group)
        head, due = own[0], max((line.due for line in own if line.due), default=None)
        closed = head.status in ("Closed", "To Bill", "Completed")
        goods, draft = tuple(map(order_line, own)), head.stage == DRAFT
        order = OpenOrder(number, head.supplier, draft, head.date, due, goods, closed)
        orders.append((order, head.status))
    return orders


async def billed_lines(desk: Desk, orders: list[str]) -> defaultdict[str, list[Row]]:
    """Return invoices' lines by order line. Whoever can't read invoices gets none."""
    billed = defaultdict(list)
    for start in range(0, len(orders), limits.FILTER_VALUES):
        wanted = [LIVE, *where(order=orders[start : start + limits.FILTER_VALUES])]
        apart, columns = desk.apart(), "order_line quantity"
        for line in await apart.rows_if_allowed(INVOICE_LINES, columns, wanted, costs="amount"):
            billed[line.order_line].append(line)
        desk.cost_sources += apart.sources
    return billed


async def order_book(desk: Desk, number: str | None = None) -> OrderBook:
    orders = await _open_orders(desk, where(order=number))
    costs = tuple(desk.cost_sources) if desk.priced else None
    return OrderBook(desk.options.currency, orders, tuple(desk.plain_sources), costs)


async def directory(desk: Desk) -> CatalogueNames:
    enabled = where(disabled=False)
    items, sellers = await together(
        [desk.rows(ITEMS, "sku name", enabled), desk.rows(SUPPLIERS, "name", enabled)]
    )
    goods = [Item(row.sku, row.name) for row in items]
    return CatalogueNames(desk.options.currency, goods, [row.name for row in sellers], desk.sources)


async def dealings(desk: Desk, name: str) -> SupplierDocuments:
    theirs = where(supplier=(await find_supplier(desk, name)).name)
    try:
        orders = await _open_orders(desk, theirs)
        done = await _orders(desk, [*theirs, *where(status=["Completed"]), _recent(desk)])
    except Unreadable:
        # The role Accounts User books invoices without seeing any order.
        orders, done = [], []
    columns = "number supplier_number issued_on date currency"
    booked = await desk.rows_if_allowed(INVOICES, columns, [*theirs, LIVE], costs="total")
    invoices = bills_in(booked) if desk.priced else []
    return SupplierDocuments(orders, invoices, desk.sources, [order for order, _ in done])


def bills_in(invoices: Sequence[Row]) -> list[BookedInvoice]:
    """Return those of these invoices that have the supplier's own number."""
    return [
        BookedInvoice(
            row.number,
            row.supplier_number,
            row.issued_on or row.date,
            Money(row.total, row.currency),
        )
        for row in invoices
        if row.supplier_number
    ]
