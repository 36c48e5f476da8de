"""Where one item stands: what there is, what is coming and how fast it goes."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from okayed.bot.buying.model.quantities import pieces
from okayed.bot.buying.model.records import Item, Offer, Stock
from okayed.bot.buying.reorder.history import Floats
from okayed.bot.domain.wording import listed

_FORESEEABLE_DAYS = 730


@dataclass(frozen=True, slots=True)
class ExpectedDelivery:
    quantity: float
    due_on: date
    order: str
    """The number of the order that brings it."""
    draft: bool = False
    """Its order has not been placed, so nothing is on its way."""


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
    """On orders that have been placed."""
    drafted: float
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
    def free(self) -> float:
        """What is on the shelf and not reserved."""
        return self.on_hand - self.reserved

    @property
    def supply(self) -> float:
        """All that counts against ordering more, whether or not it is here yet."""
        return self.free + self.on_order + self.drafted + self.proposed

    @property
    def cover(self) -> float:
        """The days until the shelf is first empty, at the plain rate.

        A delivery counts only if it is placed, not overdue, and due before then.
        """
        if not self.rate:
            return 0.0 if self.free < 0 else math.inf
        days = max(self.free, 0) / self.rate
        placed = (d for d in self.deliveries if not d.draft)
        for due_in, quantity in sorted(((d.due_on - self.as_of).days, d.quantity) for d in placed):
            if days and 0 <= due_in <= days:
                days += quantity / self.rate
        return days

    @property
    def runs_out(self) -> date | None:
        """The day on which the shelf is empty, or None if that is too far off to foresee."""
        if self.cover > _FORESEEABLE_DAYS:
            return None
        return self.as_of + timedelta(days=round(self.cover))

    @property
    def imbalance(self) -> str:
        """Say which warehouses are out while another has stock, or return "" if none is."""
        empty = [s.warehouse for s in self.stock if s.warehouse and s.on_hand <= s.reserved]
        best = max(self.stock, key=lambda s: s.on_hand - s.reserved, default=None)
        if not empty or best is None or best.on_hand <= best.reserved:
            return ""
        held = pieces(best.on_hand - best.reserved, self.item.unit)
        spare = f"{best.warehouse or 'another place'} has {held}"
        return f"{listed(empty, most=3)} {'is' if len(empty) == 1 else 'are'} out, while {spare}"

    def urgency(self, lead_days: int) -> tuple[float, float, str]:
        """Return a sort key: most sales missed before a delivery first, then shortest cover."""
        missed = max(self.rate * lead_days - self.free - self.on_order, 0)
        return -missed, self.cover, self.item.sku
