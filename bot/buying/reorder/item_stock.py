"""Where one item stands: what there is, what is coming and how fast it goes."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from okayed.bot.buying.model.records import Item, Offer, Stock
from okayed.bot.buying.reorder.history import Floats

_FORESEEABLE_DAYS = 730


@dataclass(frozen=True, slots=True)
class ExpectedDelivery:
    quantity: float
    due_on: date | None
    order: str
    """The number of the order that brings it."""


@dataclass(slots=True)
class ItemStock:
    """One item's stock, expected deliveries, suppliers' offers and sales."""

    item: Item
    as_of: date
    stock: list[Stock]
    deliveries: list[ExpectedDelivery]
    offers: list[Offer]
    on_hand: float
    reserved: float
    on_order: float
    proposed: float
    sold: float
    days: int
    sold_out_days: int
    rate: float
    """The plain rate: `sold`, divided by those of `days` that were not sold out."""
    recent: Floats
    forecast: float
    """Pieces a day that the policy plans on, which looks further back and tames freak days."""
    dormant: bool

    @property
    def supply(self) -> float:
        return self.on_hand - self.reserved + self.on_order + self.proposed

    @property
    def cover(self) -> float:
        """The number of days that the supply lasts at the plain rate."""
        if self.rate:
            return max(self.supply, 0) / self.rate
        return 0.0 if self.supply < 0 else math.inf

    @property
    def runs_out(self) -> date | None:
        """The day on which the supply ends, or None if that is too far off to foresee."""
        if self.cover > _FORESEEABLE_DAYS:
            return None
        return self.as_of + timedelta(days=round(self.cover))

    def urgency(self, lead_days: int) -> tuple[float, float, str]:
        """Return a sort key: most sales missed before a delivery first, then shortest cover."""
        missed = max(self.rate * lead_days - self.supply, 0)
        return -missed, self.cover, self.item.sku
