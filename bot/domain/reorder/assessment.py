"""Which items are low, and what to order for each. Flows start here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from okayed.bot.domain import limits
from okayed.bot.domain.buying import Position
from okayed.bot.domain.reorder import suppliers
from okayed.bot.domain.reorder.calibration import calibrate
from okayed.bot.domain.reorder.history import HISTORY_DAYS
from okayed.bot.domain.reorder.policy import Calibration, shortfall
from okayed.bot.domain.reorder.standing import Standing
from okayed.bot.domain.reorder.suppliers import Quote
from okayed.bot.domain.reorder.survey import Known, Survey
from okayed.bot.domain.wording import counted

__all__ = ["HISTORY_DAYS", "Assessment", "Calibration", "Known", "assess", "calibrate"]

_STALE_DAYS = 4
"""Longer than a weekend with a holiday."""
_MOST_YEARS = 3
"""A supplier's minimum that would last longer than this is left for a person to decide."""


@dataclass(frozen=True, slots=True)
class Low:
    """An item whose supply would not see it safely through its slowest supplier's delivery."""

    row: int
    standing: Standing
    lead_days: int
    level: float


@dataclass(frozen=True, slots=True)
class Purchase:
    standing: Standing
    quantity: int
    level: float
    quote: Quote | None
    """None when a person named a supplier whose terms are not on record."""
    rival: Quote | None
    """The best of the other suppliers."""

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
    low: list[Low]
    """Most urgent first. Costs play no part in it."""
    purchases: dict[str, list[Purchase]]
    """By supplier."""
    skipped: list[Skipped]
    """Items that need ordering and cannot be ordered."""
    sold_out: list[str]
    notes: list[str]

    @property
    def checked(self) -> int:
        return len(self.survey.position.items)


def assess(position: Position, known: Known, calibration: Calibration) -> Assessment:
    """Judge each item by its own figures alone, so that one item and a whole sweep agree."""
    survey = Survey(position, known, calibration)
    low = _low(survey)
    purchases: dict[str, list[Purchase]] = {}
    skipped = []
    for entry, need, ranked, level in _needs(survey, low):
        standing = entry.standing
        if reason := _obstacle(survey, standing, need, ranked):
            skipped.append(Skipped(standing.item.sku, reason))
            continue
        best, rival = ranked[0], ranked[1] if ranked[1:] else None
        purchase = Purchase(standing, best.quantity, level, best, rival)
        purchases.setdefault(best.offer.supplier, []).append(purchase)
    sold_out = [position.items[row].sku for row in np.flatnonzero(survey.on_hand <= 0)]
    return Assessment(survey, low, purchases, skipped, sold_out, list(_notes(survey)))


def _low(survey: Survey) -> list[Low]:
    leads = [suppliers.slowest(survey.offers.get(item.sku, ())) for item in survey.position.items]
    levels = survey.levels(np.arange(len(leads)), leads)
    rows = np.flatnonzero(survey.supply < levels).tolist()
    low = [Low(row, survey.standing(row), leads[row], levels.item(row)) for row in rows]
    return sorted(low, key=lambda entry: entry.standing.urgency(entry.lead_days))


def _needs(survey: Survey, low: list[Low]) -> Iterator[tuple[Low, int, list[Quote], float]]:
    """Choose each supplier, then size the order for that supplier's own delivery time."""
    priced = survey.position.priced
    rows = np.array([entry.row for entry in low], dtype=np.int64)
    supply = survey.supply[rows]
    batches = survey.batches(rows, [suppliers.unit_value(entry.standing.offers) for entry in low])
    most = shortfall(supply, np.array([entry.level for entry in low]), batches).tolist()
    rankings = [
        suppliers.quotes(entry.standing, int(need), priced=priced)
        for entry, need in zip(low, most, strict=True)
    ]
    leads = [
        suppliers.lead_days(ranked[0].offer) if ranked else entry.lead_days
        for entry, ranked in zip(low, rankings, strict=True)
    ]
    levels = survey.levels(rows, leads)
    needs = map(int, shortfall(supply, levels, batches).tolist())
    for entry, need, ranked, level in zip(low, needs, rankings, levels.tolist(), strict=True):
        if need:
            yield entry, need, [quote.resized(need) for quote in ranked[:2]], level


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


def _notes(survey: Survey) -> Iterator[str]:
    last, gap = survey.position.last_sale, survey.records.gap
    if last is None:
        yield "No sales are on record, so there is nothing to forecast from."
    elif gap > _STALE_DAYS:
        ended = f"The sales records end on {last.day} {last:%b %Y}, {counted(gap, 'day')} ago"
        if gap >= HISTORY_DAYS:
            yield f"{ended}, which is too old to forecast from. Bring them up to date."
        else:
            yield f"{ended}. Rates are as they stood then."
