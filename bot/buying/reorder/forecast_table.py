"""Every item's supply, sales and forecast side by side, before anything is decided."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TypeVar

import numpy as np

from okayed.bot.buying.model.records import Offer, OpenOrder, OrderLine, Stock, StockSnapshot
from okayed.bot.buying.reorder import order_levels, suppliers
from okayed.bot.buying.reorder.forecast import Forecast, forecast
from okayed.bot.buying.reorder.history import Floats, Ints, Records
from okayed.bot.buying.reorder.item_stock import ExpectedDelivery, ItemStock
from okayed.bot.buying.reorder.order_levels import Calibration
from okayed.bot.domain.plans import Source

_Row = TypeVar("_Row", Stock, Offer)
_RECENT_DAYS = 56
"""This many days of sales are kept for sparklines and charts."""


@dataclass(frozen=True)
class StoredSupply:
    """What okayed's own store knows about supply, and the target does not."""

    proposed: Mapping[str, float] = field(default_factory=dict)
    """Pieces in unsettled proposals, by SKU."""
    sold_out: Mapping[date, Collection[str]] = field(default_factory=dict)
    """The SKUs that each past sweep found with nothing on hand."""
    holds: Mapping[str, str] = field(default_factory=dict)
    """SKUs not to order, with the reason."""
    objections: suppliers.Objections = field(default_factory=suppliers.Objections)


class ForecastTable:
    """The supply and forecast of a snapshot's items, as arrays with one entry for each item.

    Stock in all warehouses is pooled.
    """

    def __init__(
        self, snapshot: StockSnapshot, stored: StoredSupply, calibration: Calibration
    ) -> None:
        self.snapshot, self.stored, self.calibration = snapshot, stored, calibration
        self.row_of = {item.sku: row for row, item in enumerate(snapshot.items)}
        self.offers = by_sku(snapshot.offers)
        self._stock = by_sku(snapshot.stock)
        self._deliveries = _deliveries(snapshot, self.offers)
        self.on_hand = self._totals((s.sku, s.on_hand) for s in snapshot.stock)
        self._reserved = self._totals((s.sku, s.reserved) for s in snapshot.stock)
        awaited = [(sku, one) for sku, due in self._deliveries.items() for one in due]
        self.on_order = self._totals((sku, d.quantity) for sku, d in awaited if not d.draft)
        self._drafted = self._totals((sku, d.quantity) for sku, d in awaited if d.draft)
        self.free = self.on_hand - self._reserved
        self.proposed = self._totals(stored.proposed.items())
        self.supply = self.free + self.on_order + self._drafted + self.proposed
        self.records = Records(snapshot, stored.sold_out)
        forecasts, recent = [], []
        for history in self.records.blocks():
            forecasts.append(vars(forecast(history, calibration.agility)).values())
            recent.append(history.sold[:, -_RECENT_DAYS:].copy())
        self._forecast = Forecast(*map(np.hstack, zip(*forecasts, strict=True)))
        self.plain_rate = self._forecast.plain_rate.ravel()
        self._recent = np.vstack(recent)

    @property
    def sources(self) -> tuple[Source, ...]:
        """The reads behind these figures."""
        snapshot = self.snapshot
        return snapshot.stock_sources + (snapshot.cost_sources if snapshot.priced else ())

    def item_stock(self, row: int) -> ItemStock:
        item = self.snapshot.items[row]
        return ItemStock(
            item=item,
            as_of=self.snapshot.as_of,
            stock=self._stock.get(item.sku, []),
            deliveries=self._deliveries.get(item.sku, []),
            offers=self.offers.get(item.sku, []),
            on_hand=self.on_hand.item(row),
            reserved=self._reserved.item(row),
            on_order=self.on_order.item(row),
            drafted=self._drafted.item(row),
            proposed=self.proposed.item(row),
            sold=self._forecast.sold.item(row),
            days=self._forecast.days.item(row),
            sold_out_days=int(self._forecast.sold_out_days.item(row)),
            rate=self.plain_rate.item(row),
            recent=self._recent[row],
            forecast=self._forecast.rate.item(row),
            dormant=self._forecast.dormant.item(row),
        )

    def levels(self, rows: Ints, lead_days: Sequence[int]) -> Floats:
        """Return the reorder level of each of these rows, given its delivery time."""
        lead = np.array(lead_days, dtype=float)
        return order_levels.reorder_level(self._forecast.at(0, rows), lead, self.calibration.safety)

    def batches(self, rows: Ints) -> Floats:
        """Return how many pieces above its reorder level an order should take each row."""
        items, fitted = self.snapshot.items, self.calibration
        offers = (self.offers.get(items[row].sku, ()) for row in rows.tolist())
        values = np.array([suppliers.unit_value(suppliers.cheapest(own)) for own in offers])
        turnover = fitted.turnover if self.snapshot.priced else 0.0
        return order_levels.batch(self._forecast.at(0, rows), values, turnover, fitted.safety)

    def below_level(self, supply: Floats) -> Ints:
        """Return the rows whose supply is below the reorder level of their slowest supplier."""
        offers = (self.offers.get(item.sku, ()) for item in self.snapshot.items)
        assumed = suppliers.ASSUMED_LEAD_DAYS
        leads = [max(map(suppliers.lead_days, own), default=assumed) for own in offers]
        return np.flatnonzero(supply < self.levels(np.arange(len(leads)), leads))

    def _totals(self, amounts: Iterable[tuple[str, float]]) -> Floats:
        totals = [0.0] * len(self.snapshot.items)
        for sku, amount in amounts:
            if (row := self.row_of.get(sku)) is not None:
                totals[row] += amount
        return np.array(totals, dtype=float)


def by_sku(rows: Iterable[_Row]) -> dict[str, list[_Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.sku].append(row)
    return grouped


def _deliveries(
    snapshot: StockSnapshot, offers: Mapping[str, list[Offer]]
) -> dict[str, list[ExpectedDelivery]]:
    """Return what open orders have still to deliver, by SKU."""
    due = defaultdict(list)
    for order in snapshot.open_orders:
        for line, day in awaited_lines(order, offers):
            awaited = line.quantity - line.received
            due[line.sku].append(ExpectedDelivery(awaited, day, order.number, order.draft))
    return due


def awaited_lines(
    order: OpenOrder, offers: Mapping[str, list[Offer]]
) -> Iterator[tuple[OrderLine, date]]:
    """Yield each line that an order has still to deliver, with the day on which it is due.

    Where the target gives no date, the line is due after its supplier's delivery time.
    """
    for line in () if order.closed else order.lines:
        if line.quantity > line.received:
            offer = next(
                (o for o in offers.get(line.sku, ()) if o.supplier == order.supplier), None
            )
            usual = order.ordered_on + timedelta(days=suppliers.lead_days(offer))
            yield line, line.due_on or order.due_on or usual
