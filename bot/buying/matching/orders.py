"""Which open order a document belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.names import ItemFinder, best, plain
from okayed.bot.buying.model.records import OpenOrder, OrderLine


def pieces(quantity: float) -> Decimal:
    """Return a quantity as a decimal, without a float's stray digits."""
    return Decimal(f"{quantity:.6f}").normalize()


def lines_by_sku(order: OpenOrder | None) -> dict[str, OrderLine]:
    return order.lines_by_sku() if order else {}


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
        return order_named(named, orders)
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


def order_named(printed: str, orders: Sequence[OpenOrder]) -> OpenOrder | None:
    """Return the one order that a printed number means."""
    return best((_names(printed, order.number), order) for order in orders)


def _names(printed: str, number: str) -> int:
    """Score a printed order number: 2 if it is the whole number, 1 if its end, or else 0.

    Suppliers often drop the prefix of an order's number.
    """
    whole, part = plain(number), plain(printed)
    return 2 if whole == part else int(whole.endswith(f" {part}"))
