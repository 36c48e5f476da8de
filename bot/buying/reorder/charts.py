"""The chart of one item's recent sales, and of its stock ahead with and without an order."""

from collections.abc import Iterable
from datetime import timedelta

from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.domain.cards import Chart, Series

_DAYS_PAST_DELIVERY = 28
_MOST_DAYS_AHEAD = 180


def stock_chart(
    item_stock: ItemStock, *, lead_days: int, days_behind: int, order: float = 0
) -> Chart:
    """Chart an item's sales and projected stock, with an order of `order` pieces if given.

    `days_behind` counts the days since the sales records end, which are left off the axis.
    """
    sales = [round(sold, 1) for sold in item_stock.recent.tolist()]
    ahead = min(lead_days + _DAYS_PAST_DELIVERY, _MOST_DAYS_AHEAD)
    offsets = sorted({*range(1 - days_behind - len(sales), 1 - days_behind), *range(ahead + 1)})
    days = [item_stock.as_of + timedelta(days=offset) for offset in offsets]
    before = (None,) * (len(offsets) - ahead - 1)
    coming = [
        ((due.due_on - item_stock.as_of).days, due.quantity)
        for due in item_stock.deliveries
        if not due.draft
    ]
    without = (*before, *_projected(item_stock, coming, ahead))
    series = [Series("Sold each day", (*sales, *(None,) * (len(days) - len(sales))), "bars")]
    if order:
        ordered = _projected(item_stock, [*coming, (lead_days, order)], ahead)
        # Until the eve of the delivery the two lines are one, and this would hide the other.
        same = min(max(lead_days - 1, 0), ahead)
        series += [
            Series("Stock without this order", without, "dashed"),
            Series("Stock with this order", (*before, *(None,) * same, *ordered[same:])),
        ]
    else:
        series.append(Series("Projected stock", without, "dashed"))
    title = f"{item_stock.item.name} ({item_stock.item.sku})"
    return Chart(title, tuple(f"{day.day} {day:%b}" for day in days), tuple(series))


def _projected(
    item_stock: ItemStock, coming: Iterable[tuple[int, float]], ahead: int
) -> list[float]:
    """Return the free stock on each day from today. Sales missed for lack of stock are lost."""
    arrivals = [0.0] * (ahead + 1)
    for days, quantity in coming:
        if days <= ahead:
            arrivals[max(days, 1)] += quantity
    stock = item_stock.free
    levels = []
    for arrived in arrivals:
        stock += arrived
        levels.append(round(max(stock, 0.0), 1))
        stock -= min(max(stock, 0.0), item_stock.rate)
    return levels
