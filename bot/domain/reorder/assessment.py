"""What to order for each item, and what cannot be ordered. Flows start here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from okayed.bot.domain import limits
from okayed.bot.domain.buying import Position
from okayed.bot.domain.reorder import suppliers
from okayed.bot.domain.reorder.calibration import calibrate
from okayed.bot.domain.reorder.history import HISTORY_DAYS, Floats, Ints
from okayed.bot.domain.reorder.policy import Calibration, shortfall
from okayed.bot.domain.reorder.standing import Standing
from okayed.bot.domain.reorder.suppliers import Quote
from okayed.bot.domain.reorder.survey import Known, Survey
from okayed.bot.domain.wording import counted

__all__ = ["HISTORY_DAYS", "Assessment", "Calibration", "Known", "assess", "calibrate"]

_STALE_DAYS = 4
"""Longer than a weekend with a holiday."""
_THIN_DAYS = 14
_MOST_YEARS = 3
"""A supplier's minimum that would last longer than this is left for a person to decide."""


@dataclass(frozen=True, slots=True)
class Purchase:
    standing: Standing
    quantity: int
    level: float
    quote: Quote | None
    """None when a person named a supplier whose terms are not on record."""
    rival: Quote | None
    """The best of the other suppliers."""
    passed_over: str = ""
    """The supplier that would have been chosen, had its last order not been rejected."""

    @property
    def lead_days(self) -> int:
        return suppliers.lead_days(self.quote.offer if self.quote else None)


@dataclass(frozen=True, slots=True)
class Skipped:
    sku: str
    reason: str


@dataclass(frozen=True)
class Assessment:
    survey: Survey
    purchases: dict[str, list[Purchase]]
    """By supplier."""
    skipped: list[Skipped]
    """Items that need ordering and cannot be ordered."""
    sold_out: list[str]

    @property
    def outdated(self) -> bool:
        """The sales records end too long ago to forecast from."""
        return self.survey.records.gap >= HISTORY_DAYS

    @property
    def caveats(self) -> list[str]:
        """What makes any item's figures less sure."""
        return list(_caveats(self.survey))

    @property
    def notes(self) -> list[str]:
        """For a whole sweep: the caveats, and how its safety stock fared."""
        return [*self.caveats, *_replay(self.survey)]

    @property
    def checked(self) -> int:
        return len(self.survey.position.items)


def assess(position: Position, known: Known, calibration: Calibration) -> Assessment:
    """Judge each item by its own figures alone, so that one item and a whole sweep agree."""
    survey = Survey(position, known, calibration)
    purchases: dict[str, list[Purchase]] = {}
    skipped = []
    for standing, need, level in _needs(survey):
        ranked = suppliers.quotes(standing, need, priced=position.priced)
        acceptable, passed_over = known.objections.acceptable(ranked), ""
        if acceptable and not _obstacle(survey, standing, need, acceptable):
            passed_over = "" if acceptable[0] is ranked[0] else ranked[0].offer.supplier
            ranked = acceptable
        elif reason := _obstacle(survey, standing, need, ranked):
            skipped.append(Skipped(standing.item.sku, reason))
            continue
        best, rival = ranked[0], ranked[1] if ranked[1:] else None
        purchase = Purchase(standing, best.quantity, level, best, rival, passed_over)
        purchases.setdefault(best.offer.supplier, []).append(purchase)
    sold_out = [position.items[row].sku for row in np.flatnonzero(survey.on_hand <= 0)]
    return Assessment(survey, purchases, skipped, sold_out)


def planning_levels(survey: Survey, rows: Ints, standings: Sequence[Standing]) -> Floats:
    """Each item's reorder level. Supply plays no part, so an order cannot move it."""
    batches = np.ceil(survey.batches(rows)).tolist()
    regulars = (
        suppliers.regular(standing, max(int(batch), 1), priced=survey.position.priced)
        for standing, batch in zip(standings, batches, strict=True)
    )
    return survey.levels(rows, [suppliers.lead_days(offer) for offer in regulars])


def _needs(survey: Survey) -> Iterator[tuple[Standing, int, float]]:
    """Each item below its reorder level, with the pieces that it needs and that level."""
    rows = survey.below_level(survey.supply, max)
    standings = [survey.standing(row) for row in rows.tolist()]
    levels = planning_levels(survey, rows, standings)
    needs = shortfall(survey.supply[rows], levels, survey.batches(rows))
    for standing, need, level in zip(standings, needs.tolist(), levels.tolist(), strict=True):
        if need:
            yield standing, int(need), level


def _obstacle(survey: Survey, standing: Standing, need: int, ranked: list[Quote]) -> str:
    if (sku := standing.item.sku) in survey.known.holds:
        return survey.known.holds[sku] or "it is on hold"
    if not ranked:
        return suppliers.why_unusable(standing.offers, priced=survey.position.priced)
    supplier, quantity = ranked[0].offer.supplier, ranked[0].quantity
    if quantity > limits.QUANTITY:
        return f"it needs {quantity:,}, and an order line holds at most {limits.QUANTITY:,}"
    lasting = _MOST_YEARS * 365 * max(standing.rate, standing.forecast)
    if quantity - need > lasting and standing.supply >= 0:
        return f"the least that {supplier} sells is {quantity:,}, over {_MOST_YEARS} years of sales"
    return ""


def _caveats(survey: Survey) -> Iterator[str]:
    last, gap = survey.position.last_sale, survey.records.gap
    if last is None:
        yield "No sales are on record, so there is nothing to forecast from."
    elif gap > _STALE_DAYS:
        ended = f"The sales records end on {last.day} {last:%b %Y}, {counted(gap, 'day')} ago"
        if gap >= HISTORY_DAYS:
            yield f"{ended}, which is too old to forecast from. Bring them up to date."
        else:
            yield f"{ended}. Rates are as they stood then."
    elif survey.records.days < _THIN_DAYS:
        yield f"Rates rest on only {counted(survey.records.days, 'day')} of sales."


def _replay(survey: Survey) -> Iterator[str]:
    if (measured := survey.calibration.measured_fill_rate) is not None:
        asked, days = survey.calibration.fill_rate, survey.calibration.replayed_days
        served = (
            f"In a replay of the last {days} days, reordering this way served "
            f"{measured * 100:.3g}% of established items' sales"
        )
        missed = f", short of the {asked * 100:.3g}% asked for: more stock would mostly sit unsold"
        yield f"{served}{missed if measured < round(asked, 4) else ''}."
