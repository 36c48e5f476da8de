"""Choosing a supplier by price, price history, delivery time, packs and minimums."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from okayed.bot.buying.model.records import Offer
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import listed

ASSUMED_LEAD_DAYS = 14
_HOLDING_PER_DAY = 0.25 / 365
"""Keeping a piece for a year costs a quarter of its price."""
_MISSED_SALE = 0.5
"""The margin lost on a missed sale, as a share of the piece's cost."""


@dataclass(frozen=True, slots=True)
class SupplierQuote:
    """What one supplier would send to meet a need, and the costs of choosing it.

    The costs are estimates in money, and serve only to rank suppliers.
    """

    offer: Offer
    """The terms that apply to this quantity, which may be a price break."""
    quantity: float
    price: float
    price_risk: float
    surplus: float
    """The cost of keeping the extra pieces that packs and minimums force on the buyer."""
    waiting: float
    """The margin on the sales that are missed before the delivery comes."""

    @property
    def burden(self) -> float:
        return self.price + self.price_risk + self.surplus + self.waiting


@dataclass(frozen=True, slots=True)
class Objections:
    """The offers that people have rejected, each as its SKU and supplier."""

    wrong: Collection[tuple[str, str]] = ()
    too_dear: Collection[tuple[str, str]] = ()

    def acceptable(self, ranked: Sequence[SupplierQuote]) -> list[SupplierQuote]:
        """Keep the quotes from no wrong supplier that are cheaper than any that was too dear."""
        dear = (q.price for q in ranked if (q.offer.sku, q.offer.supplier) in self.too_dear)
        ceiling = min(dear, default=math.inf)
        return [
            q
            for q in ranked
            if q.price < ceiling and (q.offer.sku, q.offer.supplier) not in self.wrong
        ]


def lead_days(offer: Offer | None) -> int:
    """Return the offer's delivery time, or an assumed one if none is on record."""
    if offer is None or offer.lead_time_days is None:
        return ASSUMED_LEAD_DAYS
    return max(offer.lead_time_days, 0)


def cheapest(offers: Sequence[Offer]) -> Offer | None:
    """Return the offer with the lowest listed cost, or any offer if no cost is known."""
    return min(offers, key=lambda offer: unit_value(offer) or math.inf, default=None)


def quickest(offers: Sequence[Offer]) -> Offer | None:
    return min(offers, key=lead_days, default=None)


def unit_value(offer: Offer | None) -> float:
    """Return the listed cost, or 0 if none is known."""
    return float(offer.unit_cost or 0) if offer else 0.0


def fitted(quantity: float, offer: Offer) -> float:
    """Round a quantity up to the offer's minimum order and whole packs."""
    return as_number(offer.rounded_up(quantity))


def usable(offers: Sequence[Offer], *, priced: bool) -> list[Offer]:
    """Keep the offers that have a pack size and, where costs can be seen, a cost."""
    return [o for o in offers if _packed(o) and not (priced and o.unit_cost is None)]


def why_unusable(offers: Sequence[Offer], *, priced: bool) -> str:
    if not offers:
        return "no supplier is on record for it"
    unpriced = [o.supplier for o in offers if priced and o.unit_cost is None]
    unpacked = [o.supplier for o in offers if not _packed(o)]
    lacks = {"price": unpriced, "pack size": unpacked}
    return "; ".join(
        f"no {what} is on record from {listed(who)}" for what, who in lacks.items() if who
    )


def quotes(
    item_stock: ItemStock, need: float, *, priced: bool, or_more: bool = False
) -> list[SupplierQuote]:
    """Return a quote from each usable offer, the best first.

    Unless `priced`, every piece counts as costing the same, so the other terms alone decide. With
    `or_more`, a quote goes up to a price break where that makes the whole line no dearer.
    """
    terms = _cheapest_terms if or_more and priced else Offer.terms_for
    offers = usable([terms(offer, need) for offer in item_stock.offers], priced=priced)
    costs = [unit_value(offer) if priced else 1.0 for offer in offers]
    rate = item_stock.forecast or item_stock.rate
    found = []
    for offer, cost in zip(offers, costs, strict=True):
        quantity = fitted(need, offer)
        spare = quantity - need
        idle_days = (need + spare / 2) / rate if rate else math.inf
        missed = max(item_stock.rate * lead_days(offer) - max(item_stock.supply, 0), 0)
        found.append(
            SupplierQuote(
                offer,
                quantity,
                price=need * cost,
                price_risk=need * _price_risk(offer, cost) if priced else 0.0,
                surplus=spare * cost * min(idle_days * _HOLDING_PER_DAY, 1),
                waiting=missed * min(costs) * _MISSED_SALE,
            )
        )
    return sorted(found, key=lambda q: (q.burden, lead_days(q.offer), q.offer.supplier))


def regular(item_stock: ItemStock, batch: int, *, priced: bool) -> Offer | None:
    """Return the offer to use when there is no hurry. Its delivery time sets the reorder level."""
    calm = min(
        quotes(item_stock, batch, priced=priced, or_more=True),
        key=lambda q: (q.price + q.price_risk + q.surplus, lead_days(q.offer)),
        default=None,
    )
    return calm.offer if calm else quickest(item_stock.offers)


def _cheapest_terms(offer: Offer, need: float) -> Offer:
    """Return the price break, of those that cover a need, whose whole line costs least."""
    reached = offer.terms_for(need)
    if not offer.breaks or reached.unit_cost is None:
        return reached
    larger = usable([b for b in offer.breaks if b.min_order > reached.min_order], priced=True)
    return min([*larger, reached], key=lambda t: t.rounded_up(need) * (t.unit_cost or 0))


def _packed(offer: Offer) -> bool:
    return (offer.pack_size or 0) > 0


def _price_risk(offer: Offer, cost: float) -> float:
    """Estimate how much more a piece may cost than listed. More past purchases weigh it more."""
    dearer = max((offer.paid_mean or cost) - cost, 0)
    return (dearer + (offer.paid_deviation or 0)) / 2 * offer.paid_count / (offer.paid_count + 2)
