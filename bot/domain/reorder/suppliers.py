"""Choosing a supplier by price, price history, delivery time, packs and minimums."""

from collections.abc import Sequence
from dataclasses import dataclass

from okayed.bot.domain.buying import Offer, round_up_to_packs
from okayed.bot.domain.reorder.standing import Standing
from okayed.bot.domain.wording import listed

ASSUMED_LEAD_DAYS = 14
_HOLDING_PER_DAY = 0.25 / 365
"""Keeping a piece for a year costs a quarter of its price."""
_MISSED_SALE = 0.3
"""The margin lost on a missed sale, as a share of the piece's cost."""


@dataclass(frozen=True, slots=True)
class Quote:
    """One supplier's answer to a need. Its burdens are in money, and serve only to rank it."""

    offer: Offer
    quantity: int
    price: float
    price_risk: float
    surplus: float
    waiting: float

    @property
    def burden(self) -> float:
        return self.price + self.price_risk + self.surplus + self.waiting

    def resized(self, need: int) -> "Quote":
        quantity = fitted(need, self.offer)
        return Quote(self.offer, quantity, self.price, self.price_risk, self.surplus, self.waiting)


def lead_days(offer: Offer | None) -> int:
    if offer is None or offer.lead_time_days is None:
        return ASSUMED_LEAD_DAYS
    return offer.lead_time_days


def slowest(offers: Sequence[Offer]) -> int:
    return max(map(lead_days, offers), default=ASSUMED_LEAD_DAYS)


def unit_value(offers: Sequence[Offer]) -> float:
    """The lowest listed cost, or 0 where none is known."""
    return float(min((offer.unit_cost for offer in offers if offer.unit_cost), default=0))


def fitted(quantity: int, offer: Offer) -> int:
    if not offer.pack_size:
        return quantity
    return round_up_to_packs(quantity, pack_size=offer.pack_size, min_order=offer.min_order)


def usable(offers: Sequence[Offer], *, priced: bool) -> list[Offer]:
    return [o for o in offers if o.pack_size and not (priced and o.unit_cost is None)]


def why_unusable(offers: Sequence[Offer], *, priced: bool) -> str:
    if not offers:
        return "no supplier is on record for it"
    unpriced = [o.supplier for o in offers if priced and o.unit_cost is None]
    unpacked = [o.supplier for o in offers if not o.pack_size]
    lacks = {"price": unpriced, "pack size": unpacked}
    return "; ".join(
        f"no {what} is on record from {listed(who)}" for what, who in lacks.items() if who
    )


def quotes(standing: Standing, need: int, *, priced: bool) -> list[Quote]:
    """The best first. Unpriced, every piece counts as costing the same, so terms alone decide."""
    offers = usable(standing.offers, priced=priced)
    costs = [float(offer.unit_cost or 0) if priced else 1.0 for offer in offers]
    rate = standing.forecast or standing.rate
    found = []
    for offer, cost in zip(offers, costs, strict=True):
        quantity = fitted(need, offer)
        spare = quantity - need
        idle_days = (need + spare / 2) / rate if rate else float("inf")
        missed = max(rate * lead_days(offer) - max(standing.supply, 0), 0)
        found.append(
            Quote(
                offer,
                quantity,
                price=need * cost,
                price_risk=need * _price_risk(offer, cost) if priced else 0.0,
                surplus=spare * cost * min(idle_days * _HOLDING_PER_DAY, 1),
                waiting=missed * min(costs) * _MISSED_SALE,
            )
        )
    return sorted(found, key=lambda q: (q.burden, lead_days(q.offer), q.offer.supplier))


def _price_risk(offer: Offer, cost: float) -> float:
    """How much more a piece may cost than listed, trusted more with each past purchase."""
    dearer = max((offer.paid_mean or cost) - cost, 0)
    return (dearer + (offer.paid_deviation or 0)) / 2 * offer.paid_count / (offer.paid_count + 2)
