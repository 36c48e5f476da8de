"""Putting a target's rows together as the stock snapshot that reordering reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from okayed.bot.buying.model.records import DailySales, Item, Offer, OpenOrder, Stock, StockSnapshot
from okayed.bot.domain.plans import Source


@dataclass(frozen=True)
class StockSnapshotBuilder:
    """The rows that were read. Read `orders` before `stock`, so as not to miss a delivery."""

    currency: str
    items: list[Item]
    orders: list[OpenOrder]
    stock: Iterable[Stock]
    offers: Iterable[Offer]
    """Where a supplier has several for an item, the one that applies comes first."""
    sold: Iterable[tuple[str, int, float]]
    """A SKU, a number of days ago, and the pieces sold on that day."""
    first_sale: date | None
    last_sale: date | None

    def position(
        self, as_of: date, *, plain: Sequence[Source], costs: Sequence[Source] | None
    ) -> StockSnapshot:
        """Build the snapshot, off the event loop. `costs` is None if the account sees none."""
        index = {item.sku: n for n, item in enumerate(self.items)}
        offers: dict[tuple[str, str], Offer] = {}
        for offer in self.offers:
            if offer.sku in index:
                offers.setdefault((offer.sku, offer.supplier), offer)
        return StockSnapshot(
            as_of=as_of,
            currency=self.currency,
            items=self.items,
            stock=[row for row in self.stock if row.sku in index],
            offers=list(offers.values()),
            open_orders=self.orders,
            sales=self._daily(index),
            first_sale=self.first_sale,
            last_sale=self.last_sale,
            priced=costs is not None,
            stock_sources=tuple(plain),
            cost_sources=tuple(costs or ()),
        )

    def _daily(self, index: dict[str, int]) -> DailySales:
        import numpy as np

        known = ((index[sku], age, n) for sku, age, n in self.sold if n and sku in index)
        columns = [("item", np.int32), ("days_ago", np.int32), ("quantity", np.float64)]
        table = np.fromiter(known, dtype=columns)
        return DailySales(*(table[name].copy() for name, _ in columns))
