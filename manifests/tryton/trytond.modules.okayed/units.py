"""Tryton's units and names in okayed's terms. A piece is one of a product's default unit."""

from decimal import Decimal

from trytond.modules.currency.exceptions import RateError
from trytond.pool import Pool

from trytond.modules.okayed.desk import Record

UNCODED = "ID-"
PREFIXES = {"purchase.purchase": "TP-", "stock.shipment.in": "TS-", "account.invoice": "TI-"}
"""A draft has no number of its own, so a document goes by its prefix and id."""


def sku_of(product: Record) -> str:
    return product.code or f"{UNCODED}{product.id}"


def number_of(document: Record) -> str:
    return f"{PREFIXES[document.__name__]}{document.id}"


def exact(quantity: float | Decimal) -> Decimal:
    """Tryton keeps quantities as floats."""
    return Decimal(f"{quantity:.6f}".rstrip("0").rstrip("."))


def pieces(product: Record, quantity: float, unit: Record) -> Decimal:
    Uom = Pool().get("product.uom")
    return exact(Uom.compute_qty(unit, quantity, product.default_uom, round=False))


def pieces_on(line: Record) -> Decimal:
    return pieces(line.product, line.quantity, line.unit or line.product.default_uom)


def in_unit(product: Record, quantity: int | Decimal, unit: Record) -> float | None:
    """These pieces in another unit, unless that unit cannot hold them exactly."""
    converted = Pool().get("product.uom").compute_qty(product.default_uom, float(quantity), unit)
    return converted if pieces(product, converted, unit) == quantity else None


def pack_size(product: Record) -> int | None:
    """The fewest whole pieces that can be bought, or None where that cannot be told."""
    unit = product.purchase_uom
    if not unit:
        return None
    held = pieces(product, 1, unit)
    if held == 1 and unit != product.default_uom:
        return None  # A new unit starts with a factor of 1, so this one was never filled in.
    if held == int(held):
        return int(held)
    return 1 if in_unit(product, 1, unit) else None


def piece_cost(product: Record, price: Decimal, unit: Record) -> Decimal:
    cost = Pool().get("product.uom").compute_price(unit, price, product.default_uom)
    coarse = round(cost, 2)
    return coarse if coarse == cost else round(cost, 6).normalize()


def converted(amount: Decimal, source: Record, target: Record) -> Decimal | None:
    """None without an exchange rate."""
    if source == target:
        return amount
    try:
        return round(Pool().get("currency.currency").compute(source, amount, target, False), 6)
    except RateError:
        return None
