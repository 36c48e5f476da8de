"""The bulk reads behind reordering and invoice capture, a page at a time."""

import statistics
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from sql.aggregate import Max, Min, Sum
from sql.conditionals import Case
from trytond.pool import Pool
from trytond.transaction import Transaction

from trytond.modules.okayed import tables, units
from trytond.modules.okayed.desk import Desk, Record
from trytond.modules.okayed.names import find_supplier, with_sku, with_skus
from trytond.modules.okayed.reading import following
from trytond.modules.okayed.tables import INVOICES, ITEMS, ORDER_LINES, ORDERS, PRICES, SALES, STOCK

_PRICE_HISTORY = timedelta(days=730)
_TERMS = "sku supplier pack_size min_order lead_time_days"

_BILL = "number supplier_number date total currency"


def page(
    desk: Desk, as_of: str, days: int, skus: list[str] | None, after: int, size: int
) -> dict[str, Any]:
    last, priced = date.fromisoformat(as_of), tables.sees_costs(desk)
    named = [] if skus is None else ["OR", with_skus(skus), *map(with_sku, skus[:20])]
    products = desk.find(ITEMS, [("id", ">", after), named], "sku name", limit=size)
    ids = [product.id for product in products]
    levels = "sku warehouse on_hand reserved"
    terms = f"{_TERMS} unit_cost" if priced else _TERMS
    offered = desk.find(PRICES, [("template", "in", [p.template.id for p in products])], terms)
    # Tryton prefers a variant's own terms, and then the first in sequence.
    offered.sort(key=lambda term: (term.product is None, term.sequence or 0))
    return {
        "currency": desk.company.currency.code,
        "priced": priced,
        "items": tables.rows_of(desk, ITEMS, products, "sku name"),
        "stock": tables.rows_of(desk, STOCK, desk.require(STOCK, products, levels), levels),
        "offers": tables.rows_of(desk, PRICES, offered, terms),
        "paid": _paid(desk, ids, last) if priced else [],
        "sales": _sales(desk, products, last, days),
        "span": None if after else _span(desk, last),
        "next": following(products, size),
    }


def _cost(desk: Desk, line: Record) -> Decimal | None:
    cost = ORDER_LINES.columns["unit_cost"].of(line)
    return cost and units.converted(cost, line.purchase.currency, desk.company.currency)


def _paid(desk: Desk, ids: list[int], last: date) -> list[list[Any]]:
    bought = [
        ("product", "in", ids),
        ("quantity", ">", 0),
        ("purchase.state", "in", tables.CONFIRMED),
        ("purchase.purchase_date", ">", last - _PRICE_HISTORY),
        ("purchase.purchase_date", "<=", last),
    ]
    costs = defaultdict(list)
    for line in desk.find(ORDER_LINES, bought, "sku supplier unit_cost"):
        if (cost := _cost(desk, line)) is not None:
            costs[units.sku_of(line.product), line.purchase.party.name].append(float(cost))
    return [[*k, len(c), statistics.fmean(c), statistics.pstdev(c)] for k, c in costs.items()]


def _sales(desk: Desk, products: list[Record], last: date, days: int) -> dict[str, list[Any]]:
    """Three lists, with an entry for each product and day: its place in the page, age and units."""
    pool, cursor = Pool(), Transaction().connection.cursor()
    move, place = pool.get(SALES.model).__table__(), pool.get("stock.location").__table__()
    index = {product.id: position for position, product in enumerate(products)}
    recent = [
        ("product", "in", list(index)),
        ("effective_date", ">", last - timedelta(days)),
        ("effective_date", "<=", last),
    ]
    signed = Case((place.type == "customer", move.internal_quantity), else_=-move.internal_quantity)
    cursor.execute(
        *move.join(place, condition=move.to_location == place.id).select(
            move.product,
            move.effective_date,
            Sum(signed),
            where=move.id.in_(desk.select(SALES, recent, "date sku quantity")),
            group_by=[move.product, move.effective_date],
        )
    )
    found = cursor.fetchall()
    return {
        "item": [index[product] for product, _, _ in found],
        "days_ago": [(last - day).days for _, day, _ in found],
        "quantity": [quantity for _, _, quantity in found],
    }


def _span(desk: Desk, last: date) -> list[Any]:
    move, cursor = Pool().get(SALES.model).__table__(), Transaction().connection.cursor()
    sold = move.id.in_(desk.select(SALES, [("effective_date", "<=", last)], "date"))
    cursor.execute(*move.select(Min(move.effective_date), Max(move.effective_date), where=sold))
    return list(cursor.fetchone())


def open_orders(desk: Desk, supplier: str | None, after: int, size: int) -> dict[str, Any]:
    """Drafts and quotations are among them, though Tryton's own forecast leaves them out."""
    priced, billing = tables.sees_costs(desk), desk.may_read(INVOICES, "supplier_number status")
    live = [("id", ">", after), ("state", "not in", ["done", "cancelled"])]
    if supplier is not None:
        live.append(("party", "=", find_supplier(desk, supplier).id))
    orders = desk.find(ORDERS, live, "number date supplier status", limit=size)
    lines = _lines_of(desk, orders, "order sku name quantity received" + " unit_cost" * priced)
    found = [_order(desk, order, lines[order], priced, billing) for order in orders]
    return {"orders": list(filter(_awaits_anything, found)), "next": following(orders, size)}


def orders_to_bill(desk: Desk, party: Record, order: Record | None) -> list[dict[str, Any]]:
    """Return the order that a bill is for or, if it has none, the supplier's open ones."""
    shown = "order sku name quantity received unit_cost"
    if not desk.may_read(ORDER_LINES, shown):
        return []
    live = [("party", "=", party.id), ("state", "not in", ["done", "cancelled"])]
    orders = [order] if order else desk.find(ORDERS, live, "number date supplier status")
    lines = _lines_of(desk, orders, shown)
    return [_order(desk, one, lines[one], priced=True, billing=True) for one in orders]


def _lines_of(desk: Desk, orders: list[Record], shown: str) -> dict[Record, list[Record]]:
    lines = defaultdict(list)
    goods = [("purchase", "in", [order.id for order in orders]), ("quantity", ">", 0)]
    for line in desk.find(ORDER_LINES, goods, shown):
        lines[line.purchase].append(line)
    return lines


def _awaits_anything(order: dict[str, Any]) -> bool:
    unbilled = (row["invoiced"] + row["credited"] < row["received"] for row in order["lines"])
    return not order["closed"] or any(unbilled)


def _order(
    desk: Desk, order: Record, lines: list[Record], priced: bool, billing: bool
) -> dict[str, Any]:
    rows = [
        {
            "sku": units.sku_of(line.product),
            "name": line.product.name,
            "quantity": float(_expected(line)),
            "received": float(tables.received(line)),
            "invoiced": float(sum(_billed(line))) if billing else 0,
            "credited": -float(sum(min(n, 0) for n in _billed(line))) if billing else 0,
            "due_on": line.delivery_date,
            "unit_cost": _cost(desk, line) if priced else None,
        }
        for line in lines
    ]
    closed = all(row["received"] >= row["quantity"] for row in rows)
    return {
        "number": units.number_of(order),
        "supplier": order.party.name,
        "draft": order.state not in tables.CONFIRMED,
        "ordered_on": order.purchase_date or order.create_date.date(),
        "due_on": max(filter(None, (line.delivery_date for line in lines)), default=None),
        "lines": rows,
        "closed": closed,
    }


def _expected(line: Record) -> Decimal:
    """Once a line has moves, a cancelled one is no longer coming."""
    if not line.moves:
        return units.pieces_on(line)
    return sum((units.pieces_on(m) for m in line.moves if m.state != "cancelled"), Decimal(0))


def is_forecast(invoice: Record) -> bool:
    """A draft that Tryton made from an order, and that no supplier's bill stands behind yet."""
    return invoice.state == "draft" and not invoice.reference and bool(invoice.purchases)


def _billed(line: Record) -> list[Decimal]:
    """Return the pieces on each bill for an order line. A credit's are negative."""
    return [
        units.pieces_on(entry)
        for entry in line.invoice_lines
        if entry.product and entry.invoice and entry.invoice.state != "cancelled"
        if not is_forecast(entry.invoice)
    ]


def invoices(desk: Desk, supplier: str, after: int, size: int) -> dict[str, Any]:
    found = _booked(desk, find_supplier(desk, supplier), [("id", ">", after)], size)
    return {"rows": _bill_rows(desk, found), "next": following(found, size)}


def bills_from(desk: Desk, party: Record) -> list[Any]:
    return _bill_rows(desk, _booked(desk, party, [], None))


def _booked(desk: Desk, party: Record, also: list[Any], limit: int | None) -> list[Record]:
    live = [("party", "=", party.id), ("state", "!=", "cancelled"), ("invoice_date", "!=", None)]
    readable = desk.may_read(INVOICES, _BILL)
    return desk.find(INVOICES, [*also, *live], _BILL, limit=limit) if readable else []


def _bill_rows(desk: Desk, found: list[Record]) -> list[Any]:
    return tables.rows_of(desk, INVOICES, [bill for bill in found if bill.reference], _BILL)
