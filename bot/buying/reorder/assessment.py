"""What to order for each item, and what cannot be ordered. Flows start here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from okayed.bot.buying.model.quantities import MOST_PIECES
from okayed.bot.buying.model.records import StockSnapshot
from okayed.bot.buying.reorder import suppliers
from okayed.bot.buying.reorder.calibration import calibrate
from okayed.bot.buying.reorder.forecast_table import ForecastTable, StoredSupply
from okayed.bot.buying.reorder.history import HISTORY_DAYS, Floats, Ints
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.buying.reorder.order_levels import Calibration, shortfall
from okayed.bot.buying.reorder.suppliers import SupplierQuote
from okayed.bot.domain.plans import QUANTITY_PLACES, as_number
from okayed.bot.domain.wording import counted

__all__ = ["HISTORY_DAYS", "Assessment", "Calibration", "StoredSupply", "assess", "calibrate"]

_STALE_DAYS = 4
"""Sales records older than this get a caveat. It outlasts a weekend with a holiday."""
_THIN_DAYS = 14
"""A history shorter than this gets a caveat."""
_MOST_YEARS = 3
"""A supplier's minimum that would last longer than this is left for a person to decide."""


@dataclass(frozen=True, slots=True)
class Purchase:
    """One item to order, with the chosen supplier's quote and the figures behind it."""

    item_stock: ItemStock
    quantity: float
    level: float
    quote: SupplierQuote | None
    """The chosen quote, or None if a person named a supplier whose terms are not on record."""
    rival: SupplierQuote | None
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
    """The verdict on a target's stock: what to buy, what was skipped and what is sold out."""

    table: ForecastTable
    purchases: dict[str, list[Purchase]]
    """The items to order, by supplier."""
    skipped: list[Skipped]
    """Items that need ordering and cannot be ordered."""
    sold_out: list[str]

    @property
    def outdated(self) -> bool:
        """Whether the sales records end too long ago to forecast from."""
        return self.table.records.days_behind >= HISTORY_DAYS

    @property
    def caveats(self) -> list[str]:
        """Sentences about anything that makes every item's figures less sure."""
        return list(_caveats(self.table))

    @property
    def notes(self) -> list[str]:
        """Remarks for a sweep's digest: the caveats, and how safety stock fared in a replay."""
        return [*self.caveats, *_replay(self.table)]

    @property
    def checked(self) -> int:
        return len(self.table.snapshot.items)


def assess(snapshot: StockSnapshot, stored: StoredSupply, calibration: Calibration) -> Assessment:
    """Decide which items to order, how many and from whom.

    Each item is judged by its own figures alone, so that asking about one item and sweeping them
    all give the same answer.
    """
    table = ForecastTable(snapshot, stored, calibration)
    purchases: dict[str, list[Purchase]] = {}
    skipped = []
    for item_stock, need, level in _needs(table):
        ranked = suppliers.quotes(item_stock, need, priced=snapshot.priced, or_more=True)
        acceptable, passed_over = stored.objections.acceptable(ranked), ""
        if acceptable and not _obstacle(table, item_stock, need, acceptable):
            passed_over = "" if acceptable[0] is ranked[0] else ranked[0].offer.supplier
            ranked = acceptable
        elif reason := _obstacle(table, item_stock, need, ranked):
            skipped.append(Skipped(item_stock.item.sku, reason))
            continue
        best, rival = ranked[0], ranked[1] if len(ranked) > 1 else None
        purchase = Purchase(item_stock, best.quantity, level, best, rival, passed_over)
        purchases.setdefault(best.offer.supplier, []).append(purchase)
    sold_out = [snapshot.items[row].sku for row in np.flatnonzero(table.on_hand <= 0)]
    return Assessment(table, purchases, skipped, sold_out)


def planning_levels(table: ForecastTable, rows: Ints, item_stocks: Sequence[ItemStock]) -> Floats:
    """Return each item's reorder level. Supply plays no part, so an order cannot move it."""
    batches = np.ceil(table.batches(rows)).tolist()
    regulars = (
        suppliers.regular(item_stock, max(int(batch), 1), priced=table.snapshot.priced)
        for item_stock, batch in zip(item_stocks, batches, strict=True)
    )
    return table.levels(rows, [suppliers.lead_days(offer) for offer in regulars])


def _needs(table: ForecastTable) -> Iterator[tuple[ItemStock, float, float]]:
    """Yield each item below its reorder level, with the quantity that it needs and that level."""
    rows = table.below_level(table.supply)
    item_stocks = [table.item_stock(row) for row in rows.tolist()]
    levels = planning_levels(table, rows, item_stocks)
    batches = table.batches(rows)
    # Pieces are whole. What is measured is rounded to two figures of its batch: 8.3 kg, 0.025 kg.
    places = np.clip(1 - np.floor(np.log10(batches + 1e-9)), 0, QUANTITY_PLACES)
    scale = 10.0 ** (places * np.array([bool(stock.item.unit) for stock in item_stocks]))
    needs = shortfall(table.supply[rows] * scale, levels * scale, batches * scale) / scale
    for item_stock, need, level in zip(item_stocks, needs.tolist(), levels.tolist(), strict=True):
        if need:
            yield item_stock, as_number(need), level


def _obstacle(
    table: ForecastTable, item_stock: ItemStock, need: float, ranked: list[SupplierQuote]
) -> str:
    """Return why the item cannot be ordered on the first of these quotes, or "" if it can."""
    if (sku := item_stock.item.sku) in table.stored.holds:
        return table.stored.holds[sku] or "it is on hold"
    if not ranked:
        return suppliers.why_unusable(item_stock.offers, priced=table.snapshot.priced)
    supplier, quantity = ranked[0].offer.supplier, ranked[0].quantity
    if quantity > MOST_PIECES:
        return f"it needs {quantity:,}, and an order line holds at most {MOST_PIECES:,}"
    lasting = _MOST_YEARS * 365 * max(item_stock.rate, item_stock.forecast)
    if quantity - need > lasting and item_stock.supply >= 0:
        return f"the least that {supplier} sells is {quantity:,}, over {_MOST_YEARS} years of sales"
    return ""


def _caveats(table: ForecastTable) -> Iterator[str]:
    last, days_behind = table.snapshot.last_sale, table.records.days_behind
    if last is None:
        yield "No sales are on record, so there is nothing to forecast from."
    elif days_behind > _STALE_DAYS:
        age = counted(days_behind, "day")
        ended = f"The sales records end on {last.day} {last:%b %Y}, {age} ago"
        if days_behind >= HISTORY_DAYS:
            yield f"{ended}, which is too old to forecast from. Bring them up to date."
        else:
            yield f"{ended}. Rates are as they stood then."
    elif table.records.days < _THIN_DAYS:
        yield f"Rates rest on only {counted(table.records.days, 'day')} of sales."


def _replay(table: ForecastTable) -> Iterator[str]:
    """Yield a sentence on how the policy did in a replay, if there was one."""
    if (measured := table.calibration.measured_fill_rate) is not None:
        asked, days = table.calibration.fill_rate, table.calibration.replayed_days
        served = (
            f"In a replay of the last {days} days, reordering this way served "
            f"{measured * 100:.3g}% of established items' sales"
        )
        missed = f", short of the {asked * 100:.3g}% asked for: more stock would mostly sit unsold"
        yield f"{served}{missed if measured < round(asked, 4) else ''}."
