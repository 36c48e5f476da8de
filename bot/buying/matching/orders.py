"""Which open order a document belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from okayed.bot.buying.invoices.content import Kind
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.names import ItemFinder, best, plain
from okayed.bot.buying.model.records import OpenOrder, OrderLine


def pieces(quantity: float) -> Decimal:
    """Return a quantity as a decimal, without a float's stray digits."""
    return Decimal(f"{quantity:.6f}").normalize()


def lines_by_sku(order: OpenOrder | None) -> dict[str, OrderLine]:
    """Return an order's lines by SKU. An item listed twice is added up, at its average cost."""
    merged: dict[str, OrderLine] = {}
    for line in order.lines if order else ():
        merged[line.sku] = _together(merged[line.sku], line) if line.sku in merged else line
    return merged


def _together(one: OrderLine, other: OrderLine) -> OrderLine:
    quantity, cost = one.quantity + other.quantity, None
    if quantity and one.unit_cost is not None and other.unit_cost is not None:
        value = one.unit_cost * pieces(one.quantity) + other.unit_cost * pieces(other.quantity)
        cost = round(value / pieces(quantity), 6)
    received, invoiced = one.received + other.received, one.invoiced + other.invoiced
    return OrderLine(one.sku, one.name, quantity, received, cost, invoiced)


def outstanding(order: OpenOrder, captured: Captured) -> dict[str, Decimal]:
    """Return, by SKU, what a document of this kind could still deliver or bill on the order."""
    if order.draft or (order.closed and captured.is_delivery):
        return {}
    left = {
        sku: pieces(line.quantity - (line.received if captured.is_delivery else line.invoiced))
        for sku, line in lines_by_sku(order).items()
    }
    return {sku: quantity for sku, quantity in left.items() if quantity > 0}


def find_order(
    captured: Captured, orders: Sequence[OpenOrder], items: ItemFinder
) -> OpenOrder | None:
    """Return the order that the document names or, if it names none, that its lines fit best."""
    if named := captured.stated("order"):
        return best((_names(named, order.number), order) for order in orders)
    if captured.reading.kind is Kind.CREDIT_NOTE:
        return None
    lines, could_be = captured.reading.lines, defaultdict(list)
    for place, line in enumerate(lines):
        for sku in items.candidates(line):
            could_be[sku].append(place)

    def fit(order: OpenOrder) -> int:
        left = outstanding(order, captured)
        places = {place for sku in left for place in could_be.get(sku, ())}
        found = ((items.find(lines[place], left), lines[place].quantity) for place in places)
        return sum(1 + (left[sku] == quantity) for sku, quantity in found if sku and sku in left)

    return best((fit(order), order) for order in orders)


def _names(printed: str, number: str) -> int:
    """Score a printed order number: 2 if it is the whole number, 1 if its end, or else 0.

    Suppliers often drop the prefix of an order's number.
    """
    whole, part = plain(number), plain(printed)
    return 2 if whole == part else int(whole.endswith(f" {part}"))
