"""Accepting a draft purchase, its step to quotation, and a message to a supplier."""

import math
from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from sql.aggregate import Max
from trytond.pool import Pool
from trytond.transaction import Transaction

from trytond.modules.okayed import units
from trytond.modules.okayed.accepted import Accepted, outcome, values_of
from trytond.modules.okayed.desk import Desk, Record, Refused
from trytond.modules.okayed.names import find_document, find_products, find_supplier
from trytond.modules.okayed.tables import ORDER_LINES, ORDERS, PRICE_BREAKS, PRICES, sees_costs

_HEADER = "company party currency warehouse invoice_method invoice_address payment_term"
_LINE = "product product_supplier quantity unit unit_price taxes"


def accept_order(
    desk: Desk, supplier: str, items: list[dict[str, Any]], needed_by: str | None
) -> Accepted:
    Purchase, priced = Pool().get(ORDERS.model), sees_costs(desk)
    party = find_supplier(desk, supplier)
    products = find_products(desk, (item["sku"] for item in items))
    asked: Counter[Record] = Counter()
    for item in items:
        asked[products[item["sku"]]] += item["quantity"]
    warehouse = Purchase.default_warehouse()
    order = Purchase(company=desk.company, party=party, warehouse=warehouse, lines=[])
    order.on_change_party()
    terms = _terms(desk, party, list(asked), priced)
    lines = [_line(order, product, terms[product], pieces) for product, pieces in asked.items()]
    order.lines = lines
    order.on_change_lines()
    latest = _latest_orders(desk, list(asked)) if priced else {}
    figures = _figures(order, lines, priced) | {"needed_by": needed_by}
    for row, line in zip(figures["lines"], lines, strict=True):
        row |= {"asked": asked[line.product], "latest_order": latest.get(line.product.id)}
        row["min_order"] = math.ceil(_least(line.product, terms[line.product]))

    def write() -> dict[str, Any]:
        values = values_of(order, _HEADER)
        values["delivery_date"] = needed_by and date.fromisoformat(needed_by)
        values["lines"] = [("create", [values_of(line, _LINE) for line in lines])]
        (made,) = Purchase.create([values])
        if made.total_amount != order.total_amount:
            raise Refused(f"Tryton saves that order at {made.total_amount}, not as it priced it.")
        return outcome(made)

    return Accepted(figures, write)


def _terms(desk: Desk, party: Record, products: list[Record], priced: bool) -> dict[Record, Record]:
    terms = {}
    for product in products:
        used = product.product_suppliers_used(party=party.id, company=desk.company.id)
        terms[product] = next(used, None)
        if not terms[product] or not terms[product].prices:
            raise Refused(
                f"{party.name} has no price for {product.name} ({units.sku_of(product)}). "
                "Add one under the product's suppliers in Tryton."
            )
    desk.require(PRICES, terms.values(), "supplier sku pack_size min_order")
    breaks = (price for term in terms.values() for price in term.prices)
    desk.require(PRICE_BREAKS, breaks, "quantity" + " unit_price" * priced)
    return terms


def _least(product: Record, term: Record) -> Decimal:
    """Return the minimum order in pieces, which is the lowest price break."""
    return units.pieces(product, min(price.quantity for price in term.prices), product.purchase_uom)


def _line(order: Record, product: Record, term: Record, pieces: int) -> Record:
    """Tryton prices it, as it would on its own form. `create` alone would leave it at nothing."""
    if not product.purchasable:
        raise Refused(f"{product.name} is not purchasable in Tryton.")
    unit, pack = product.purchase_uom, units.pack_size(product)
    if pack is None:
        raise Refused(
            f"How many {product.name} are in one {unit.name}? Set that unit's factor in Tryton to "
            f"a whole number of {product.default_uom.name}, and ask again."
        )
    least = _least(product, term)
    quantity = units.in_unit(product, math.ceil(max(pieces, least) / Decimal(pack)) * pack, unit)
    line = Pool().get(ORDER_LINES.model)(
        purchase=order,
        company=order.company,
        type="line",
        product=product,
        product_supplier=term,
        quantity=quantity,
    )
    line.on_change_product()
    if quantity is None or line.unit_price is None:
        raise Refused(f"Tryton gives no price for {pieces:,} of {product.name}.")
    return line


def _latest_orders(desk: Desk, products: list[Record]) -> dict[int, int]:
    Line, cursor = Pool().get(ORDER_LINES.model), Transaction().connection.cursor()
    desk.require(ORDER_LINES, [], "order sku unit_cost")
    live = [("product", "in", [p.id for p in products]), ("purchase.state", "!=", "cancelled")]
    line, seen = Line.__table__(), Line.search([ORDER_LINES.domain(desk), live], query=True)
    cursor.execute(
        *line.select(
            line.product, Max(line.purchase), where=line.id.in_(seen), group_by=line.product
        )
    )
    return dict(cursor.fetchall())


def _figures(order: Record, lines: list[Record], priced: bool) -> dict[str, Any]:
    return {
        "priced": priced,
        "supplier": order.party.name,
        "warehouse": order.warehouse and order.warehouse.name,
        "currency": order.currency.code,
        "tax": order.tax_amount if priced else None,
        "total": order.total_amount if priced else None,
        "lines": [_line_figures(line, priced) for line in lines],
    }


def _line_figures(line: Record, priced: bool) -> dict[str, Any]:
    product, term = line.product, line.product_supplier
    figures = {"sku": "", "name": line.summary or "", "pieces": units.exact(line.quantity)}
    if product:
        figures = {
            "sku": units.sku_of(product),
            "name": product.name,
            "pieces": units.pieces_on(line),
            "pack_size": units.pack_size(product),
            "lead_time_days": getattr(term and term.lead_time_used, "days", None),
        }
        if line.unit != product.default_uom:
            figures |= {"quantity": units.exact(line.quantity), "unit": line.unit.name}
    if priced and line.unit_price is not None:
        cost = units.piece_cost(product, line.unit_price, line.unit) if product else line.unit_price
        figures |= {"price": line.unit_price, "unit_cost": cost, "amount": line.amount}
    return figures


def accept_submission(desk: Desk, order: str) -> Accepted:
    Purchase, priced = Pool().get(ORDERS.model), sees_costs(desk)
    draft = find_document(desk, ORDERS, order, "total" * priced)
    number, lines = units.number_of(draft), list(draft.line_lines)
    if draft.state != "draft":
        raise Refused(f"{number} is no longer a draft: its state is {draft.state}.")
    shown = "sku name quantity" + " unit_cost amount" * priced
    desk.require(ORDER_LINES, (line for line in lines if line.product), shown)

    def write() -> dict[str, Any]:
        Purchase.quote([draft])
        held = Purchase(draft.id).state == "draft"
        return outcome(draft, "draft, awaiting another approval in Tryton" if held else "")

    return Accepted(_figures(draft, lines, priced) | {"order": number}, write)


def accept_message(desk: Desk, supplier: str, text: str) -> Accepted:
    return Accepted({"supplier": find_supplier(desk, supplier).name, "text": text}, None)
