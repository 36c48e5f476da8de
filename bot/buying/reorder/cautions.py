"""Reasons to look twice that come up when an order's figures are worked out again."""

from collections.abc import Collection, Iterator, Mapping

from okayed.bot.buying.model.quantities import pieces
from okayed.bot.buying.reorder import suppliers
from okayed.bot.buying.reorder.assessment import Assessment
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import listed


def ordered_meanwhile(assessment: Assessment, *, counted: Collection[str]) -> Iterator[str]:
    """Name the assessed items' open orders, except those whose numbers were already `counted`."""
    table = assessment.table
    for item_stock in map(table.item_stock, table.row_of.values()):
        new = [d for d in item_stock.deliveries if d.order not in counted]
        unit = item_stock.item.unit
        if orders := listed([f"{pieces(d.quantity, unit)} on {d.order}" for d in new], most=3):
            yield (
                f"{item_stock.item.name} is already on order: {orders}. "
                "Check that this is still needed."
            )


def cheaper_suppliers(
    assessment: Assessment, quantities: Mapping[str, float], supplier: str
) -> Iterator[str]:
    """Name the cheapest supplier of each item that `supplier` sells for more."""
    table = assessment.table
    currency = table.snapshot.currency
    for sku, row in table.row_of.items():
        quotes = suppliers.quotes(table.item_stock(row), quantities.get(sku, 1), priced=True)
        costs = {quote.offer.supplier: quote.offer.unit_cost for quote in quotes}
        best = min(quotes, key=lambda quote: quote.price, default=None)
        if best and (low := best.offer.unit_cost) and (own := costs.get(supplier)) and low < own:
            item = table.snapshot.items[row]
            yield (
                f"{best.offer.supplier} sells {item.name} for {Money(low, currency)} "
                f"a {item.unit or 'piece'}, against {Money(own, currency)} here. "
                "Edit changes the supplier."
            )
