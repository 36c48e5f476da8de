"""What each supplier sells, in which unit and at what price: one rule for sweeps and orders."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, where
from okayed.adapters.targets.erpnext.session import together
from okayed.adapters.targets.erpnext.views import (
    ITEM_DEFAULTS,
    ITEM_SUPPLIERS,
    ITEM_UNITS,
    ITEMS,
    ORDER_LINES,
    PRICES,
    SUBMITTED,
)
from okayed.bot.buying.model.records import Offer
from okayed.bot.domain.money import Money
from okayed.bot.domain.plans import Filter

_REMEMBERED = timedelta(days=730)
"""How far back past orders count."""
_ITEM = "sku name unit purchase_unit min_order lead_time_days stocked purchased"


def per_piece(rate: Decimal, pieces: Decimal | int) -> Decimal:
    cost = rate / pieces
    return round(cost, 2) if round(cost, 2) == cost else round(cost, 6).normalize()


@dataclass(frozen=True)
class Goods:
    """One item, with all that the account may read about buying it."""

    item: Row
    currency: str
    units: Sequence[Row]
    sellers: Sequence[Row]
    defaults: Sequence[Row]
    orders: Sequence[Row]
    """Its lines on orders that are not cancelled, oldest first."""
    prices: Sequence[Row]

    @property
    def unit(self) -> str:
        return str(self.item.purchase_unit or self.item.unit)

    @property
    def pack_size(self) -> int | None:
        """ERPNext would take a missing factor for 1."""
        pieces = self._pieces_in(self.unit)
        return int(pieces) if pieces and pieces == int(pieces) else None

    @property
    def min_order(self) -> int:
        return math.ceil(self.item.min_order or 0)

    @property
    def warehouse(self) -> str | None:
        return next((default.warehouse for default in self.defaults), None)

    def suppliers(self) -> set[str]:
        named = (*self.sellers, *self.defaults, *self.prices, *self._bought())
        return {row.supplier for row in named if row.supplier}

    def rate(self, supplier: str) -> Decimal | None:
        """For one pack: the supplier's listed price, the list's general one, or the last paid."""
        for rate, pieces in self._quotes(supplier):
            if rate and pieces and self.pack_size:
                exact: Decimal = rate * self.pack_size / pieces
                scaled = self.pack_size % pieces == 0
                return exact if scaled else Money(exact, self.currency).rounded().amount or None
        return None

    def offer(self, supplier: str, *, priced: bool) -> Offer:
        rate, pack = self.rate(supplier) if priced else None, self.pack_size
        bought = self._bought(supplier) if priced else ()
        paid = [float(line.rate / line.pieces_per_unit) for line in bought if line.rate]
        return Offer(
            self.item.sku,
            supplier,
            per_piece(rate, pack) if rate and pack else None,
            pack,
            self.min_order,
            # ERPNext keeps 0 for a lead time that nobody has entered.
            self.item.lead_time_days or None,
            len(paid),
            statistics.fmean(paid) if paid else None,
            statistics.pstdev(paid) if paid else None,
        )

    def _quotes(self, supplier: str) -> Iterator[tuple[Decimal | None, Decimal | None]]:
        newest = list(reversed(self.prices))
        newest.sort(key=lambda price: str(price.valid_from or ""), reverse=True)
        newest.sort(key=lambda price: (price.supplier is None, price.unit != self.unit))
        for price in newest:
            if price.supplier in (supplier, None):
                yield price.rate, self._pieces_in(price.unit or self.item.unit)
        for line in reversed(self._bought(supplier)):
            yield line.rate, line.pieces_per_unit

    def _bought(self, supplier: str | None = None) -> list[Row]:
        return [
            line
            for line in self.orders
            if line.stage == SUBMITTED and line.currency == self.currency and line.pieces_per_unit
            if supplier in (None, line.supplier)
        ]

    def _pieces_in(self, unit: str) -> Decimal | None:
        if unit == self.item.unit:
            return Decimal(1)
        return next((known.pieces for known in self.units if known.unit == unit), None)


async def fetch_goods(desk: Desk, skus: list[str] | None) -> list[Goods]:
    """Items that are not disabled, in a fixed number of reads."""
    options, named = desk.options, where(sku=skus)
    since = (desk.session.site.today() - _REMEMBERED).isoformat()
    recent = [*named, LIVE, Filter(column="date", op=">=", value=since)]
    ordered = "sku order supplier created currency pieces_per_unit"
    items, *details = await together(
        [
            desk.rows(ITEMS, _ITEM, [*named, *where(disabled=False)]),
            desk.rows(ITEM_UNITS, "sku unit pieces", named),
            desk.rows(ITEM_SUPPLIERS, "sku supplier", named),
            desk.rows(
                ITEM_DEFAULTS, "sku supplier warehouse", [*named, *where(company=options.company)]
            ),
            desk.rows(ORDER_LINES, ordered, recent, costs="rate"),
            _current_prices(desk, named),
        ]
    )
    grouped = list(map(by_sku, details))
    return [Goods(item, options.currency, *(own[item.sku] for own in grouped)) for item in items]


async def _current_prices(desk: Desk, named: list[Filter]) -> list[Row]:
    options, today = desk.options, desk.session.site.today()
    if not options.price_list:
        return []
    wanted = [*named, *where(price_list=options.price_list, currency=options.currency)]
    prices = await desk.cost_rows(PRICES, "sku supplier unit rate valid_from valid_upto", wanted)
    return [p for p in prices if (p.valid_from or today) <= today <= (p.valid_upto or today)]


def by_sku(rows: list[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.sku].append(row)
    return grouped
