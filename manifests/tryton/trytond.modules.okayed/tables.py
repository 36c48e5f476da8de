"""Tryton's records as the tables that okayed reads."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

from sql.aggregate import Sum
from trytond.pool import Pool
from trytond.transaction import Transaction, without_check_access

from trytond.modules.okayed import units
from trytond.modules.okayed.desk import Column, Desk, Domain, Record, Table

CONFIRMED = ["confirmed", "processing", "done"]
_PRODUCT = {
    "sku": Column("text", "product.code", lambda row: units.sku_of(row.product)),
    "name": Column("text", "product.template.name"),
}
_STATE = Column("text", "state")
_CURRENCY = Column("text", "currency.code")
_NUMBER = Column("text", "id", units.number_of, "What okayed's commands call it.")
_OWN_NUMBER = Column("text", "number", description="Tryton's own; a draft may have none.")


def _ours(desk: Desk) -> Domain:
    return [("company", "=", desk.company.id)]


def _between(source: str, target: str) -> Domain:
    return [("from_location.type", "=", source), ("to_location.type", "=", target)]


def _dealt_with(desk: Desk) -> Domain:
    """Any party may be a supplier in Tryton, so these are the ones that have been."""
    domain: Domain = ["OR"]
    for table in (PRICES, ORDERS, INVOICES):
        if desk.may_read(table, "supplier"):
            Model = Pool().get(table.model)
            rows, seen = Model.__table__(), Model.search(table.domain(desk), order=[], query=True)
            domain.append(("id", "in", rows.select(rows.party, where=rows.id.in_(seen))))
    return domain if len(domain) > 1 else [("id", "=", None)]


def _stock(desk: Desk, products: list[Record], columns: Sequence[str]) -> Iterator[Any]:
    """A product with no stock anywhere has one row, in no warehouse."""
    pool, ids = Pool(), [product.id for product in products]
    warehouses = desk.find(LOCATIONS, [("type", "=", "warehouse")], "name")
    desk.select(MOVES, [], "quantity")
    # Tryton's own `quantity` field works it out the same way, for whoever may read that field.
    with (
        Transaction().set_context(stock_date_end=pool.get("ir.date").today()),
        without_check_access(),
    ):
        held = pool.get("product.product").products_by_location(
            [warehouse.id for warehouse in warehouses], with_childs=True, grouping_filter=(ids,)
        )
    promised = {warehouse: _promised(desk, warehouse, ids) for warehouse in warehouses}
    for product in products:
        levels = [
            (place.name, held.get((place.id, product.id), 0), promised[place].get(product.id, 0))
            for place in warehouses
        ]
        for name, on_hand, reserved in [x for x in levels if any(x[1:])] or [("", 0, 0)]:
            yield SimpleNamespace(product=product, place=name, on_hand=on_hand, reserved=reserved)


def _promised(desk: Desk, warehouse: Record, ids: list[int]) -> dict[int, float]:
    waiting = [
        ("product", "in", ids),
        ("state", "in", ["draft", "assigned"]),
        ("from_location", "child_of", [warehouse.id], "parent"),
        ("to_location.type", "=", "customer"),
    ]
    move, cursor = Pool().get(MOVES.model).__table__(), Transaction().connection.cursor()
    among = move.id.in_(desk.select(MOVES, waiting, "quantity"))
    totals = move.select(
        move.product, Sum(move.internal_quantity), where=among, group_by=move.product
    )
    cursor.execute(*totals)
    return dict(cursor.fetchall())


def _offers(desk: Desk, terms: list[Record], columns: Sequence[str]) -> Iterator[Any]:
    """A row for each variant that a supplier's terms cover, at the price of the least order."""
    variants, breaks = defaultdict(list), defaultdict(list)
    templates = [("template", "in", list({term.template.id for term in terms}))]
    for product in desk.find(ITEMS, [*templates, ("purchasable", "=", True)], "sku name"):
        variants[product.template].append(product)
    shown = "quantity unit_price" if "unit_cost" in columns else "quantity"
    if desk.may_read(PRICE_BREAKS, shown):
        of_terms = [("product_supplier", "in", [term.id for term in terms])]
        for price in desk.find(PRICE_BREAKS, of_terms, shown):
            breaks[price.product_supplier].append(price)
    for term in terms:
        # Tryton takes the last price that matches.
        listed = sorted(breaks[term], key=lambda price: (price.sequence or 0, price.id))
        least = min((price.quantity for price in listed), default=0)
        price = next((p for p in reversed(listed) if p.quantity <= max(least, 1)), None)
        for product in variants[term.template]:
            if term.product in (None, product):
                yield SimpleNamespace(
                    product=product, term=term, party=term.party, price=price, least=least
                )


def _unit_cost(offer: Any) -> Decimal | None:
    product, term = offer.product, offer.term
    if offer.price is None or units.pack_size(product) is None:
        return None
    cost = units.piece_cost(product, offer.price.unit_price, product.purchase_uom)
    return units.converted(cost, term.currency, term.company.currency)


def _lead_days(offer: Any) -> int | None:
    lead_time = offer.term.lead_time_used
    return None if lead_time is None else math.ceil(lead_time.total_seconds() / 86_400)


def _sold(move: Record, figure: float | Decimal) -> Decimal:
    return units.exact(figure) * (1 if move.to_location.type == "customer" else -1)


def _revenue(move: Record) -> Decimal | None:
    if move.unit_price is None:
        return None
    return move.currency.round(_sold(move, move.quantity) * move.unit_price)


def received(line: Record) -> Decimal:
    return sum((units.pieces_on(move) for move in line.moves if move.state == "done"), Decimal(0))


def _line_cost(line: Record) -> Decimal | None:
    if line.unit_price is None:
        return None
    return units.piece_cost(line.product, line.unit_price, line.unit)


ITEMS = Table(
    "items",
    "product.product",
    {
        "sku": Column("text", "code", units.sku_of),
        "name": Column("text", "template.name"),
        "unit": Column("text", "template.default_uom.name", description="What one piece is."),
    },
    lambda desk: [("template.type", "=", "goods")],
    description="The goods that are bought and sold.",
)
STOCK = Table(
    "stock",
    "product.product",
    {
        "sku": Column("text", "code", lambda row: units.sku_of(row.product)),
        "name": Column("text", "template.name", lambda row: row.product.name),
        "warehouse": Column("text", "quantity", lambda row: row.place),
        "on_hand": Column("decimal", "quantity", lambda row: units.exact(row.on_hand)),
        "reserved": Column(
            "decimal", "quantity", lambda row: units.exact(row.reserved), "Promised to customers."
        ),
    },
    ITEMS.domain,
    description="Stock now, in pieces: a row for each item and warehouse.",
    spread=_stock,
)
PARTIES = Table("parties", "party.party", {"name": Column("text", "name")}, lambda desk: [])
SUPPLIERS = Table(
    "suppliers", PARTIES.model, PARTIES.columns, _dealt_with, description="Who is bought from."
)
LOCATIONS = Table("locations", "stock.location", PARTIES.columns, PARTIES.domain)
MOVES = Table("stock_moves", "stock.move", {"quantity": Column("decimal", "quantity")}, _ours)
PRICE_BREAKS = Table(
    "price_breaks",
    "purchase.product_supplier.price",
    {
        "quantity": Column("decimal", "quantity"),
        "unit_price": Column("decimal", "unit_price", cost=True),
    },
    PARTIES.domain,
)
PRICES = Table(
    "prices",
    "purchase.product_supplier",
    {
        "supplier": Column("text", "party.name"),
        "sku": Column("text", "template.products.code", lambda row: units.sku_of(row.product)),
        "name": Column("text", "template.name", lambda row: row.product.name),
        "unit_cost": Column(
            "decimal",
            "prices.unit_price",
            _unit_cost,
            "For one piece of the least order, in the company's currency.",
            cost=True,
        ),
        "pack_size": Column(
            "integer", "template.purchase_uom", lambda row: units.pack_size(row.product)
        ),
        "min_order": Column(
            "integer",
            "prices.quantity",
            lambda row: math.ceil(units.pieces(row.product, row.least, row.product.purchase_uom)),
            "In pieces.",
        ),
        "lead_time_days": Column("integer", "lead_time", _lead_days),
    },
    lambda desk: [*_ours(desk), ("party.active", "=", True)],
    related=["party"],
    description="Each supplier's current terms for an item.",
    spread=_offers,
)
SALES = Table(
    "sales",
    "stock.move",
    {
        "date": Column("date", "effective_date"),
        **_PRODUCT,
        "quantity": Column(
            "decimal", "quantity", lambda m: _sold(m, m.internal_quantity), "Negative if returned."
        ),
        "revenue": Column("decimal", "unit_price", _revenue, "Before tax."),
        "currency": Column("text", "currency.code", lambda m: m.currency and m.currency.code),
    },
    # Only the move that reaches the customer is demand: picking and packing would count it again.
    lambda desk: [
        *_ours(desk),
        ("state", "=", "done"),
        ["OR", _between("storage", "customer"), _between("customer", "storage")],
    ],
    related=["product"],
    description="A row for each delivery to a customer, or return from one.",
)
ORDERS = Table(
    "orders",
    "purchase.purchase",
    {
        "number": _NUMBER,
        "tryton_number": _OWN_NUMBER,
        "date": Column("date", "purchase_date", description="Empty until it is confirmed."),
        "supplier": Column("text", "party.name"),
        "status": Column(
            "text", "state", None, "draft, quotation, confirmed, processing, done or cancelled"
        ),
        "total": Column("decimal", "total_amount", description="With tax.", cost=True),
        "currency": _CURRENCY,
    },
    _ours,
    related=["party"],
    description="Purchase orders.",
)
ORDER_LINES = Table(
    "order_lines",
    "purchase.line",
    {
        "order": Column("text", "purchase", lambda line: units.number_of(line.purchase)),
        "date": Column("date", "purchase.purchase_date"),
        "supplier": Column("text", "purchase.party.name"),
        "status": Column("text", "purchase.state"),
        **_PRODUCT,
        "quantity": Column("decimal", "quantity", units.pieces_on, "In pieces."),
        "received": Column("decimal", "moves_progress", received),
        "unit_cost": Column("decimal", "unit_price", _line_cost, "For one piece.", cost=True),
        "amount": Column("decimal", "unit_price amount", lambda line: line.amount, cost=True),
        "currency": Column("text", "purchase.currency.code"),
    },
    lambda desk: [("purchase.company", "=", desk.company.id), ("product", "!=", None)],
    related=["product", "purchase.party"],
    description="The products on purchase orders, past and present.",
)
SHIPMENTS = Table(
    "goods_receipts",
    "stock.shipment.in",
    {
        "number": _NUMBER,
        "tryton_number": _OWN_NUMBER,
        "date": Column("date", "effective_date"),
        "supplier": Column("text", "supplier.name"),
        "reference": Column("text", "reference"),
        "status": _STATE,
    },
    _ours,
    related=["supplier"],
    description="Supplier shipments.",
)
INVOICES = Table(
    "supplier_invoices",
    "account.invoice",
    {
        "number": _NUMBER,
        "tryton_number": _OWN_NUMBER,
        "date": Column("date", "invoice_date"),
        "supplier": Column("text", "party.name"),
        "supplier_number": Column("text", "reference"),
        "status": _STATE,
        "tax": Column("decimal", "tax_amount", cost=True),
        "total": Column("decimal", "total_amount", cost=True),
        "currency": _CURRENCY,
    },
    lambda desk: [*_ours(desk), ("type", "=", "in")],
    related=["party"],
    description="Supplier invoices. A draft with no supplier_number is Tryton's own forecast.",
)
_ALL = (ITEMS, STOCK, SUPPLIERS, PRICES, SALES, ORDERS, ORDER_LINES, SHIPMENTS, INVOICES)
TABLES = {table.name: table for table in (*_ALL, PARTIES, LOCATIONS, MOVES, PRICE_BREAKS)}


def sees_costs(desk: Desk) -> bool:
    return desk.may_read(PRICES, "unit_cost") and desk.may_read(ORDER_LINES, "unit_cost amount")


def rows_of(desk: Desk, table: Table, records: list[Record], columns: str) -> list[list[Any]]:
    names = columns.split()
    rows = table.spread(desk, records, names) if table.spread and records else records
    return [[table.columns[name].of(row) for name in names] for row in rows]
