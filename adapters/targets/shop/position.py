"""Everything that reordering needs, in one snapshot and a fixed number of statements."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import starmap
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.amounts import PLACES, from_stored
from okayed.adapters.targets.shop.dealings import ALL_ITEMS, OPEN_LINES, open_orders
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.sources import COSTS, STOCK
from okayed.adapters.targets.shop.tables import key_of
from okayed.bot.buying.model.records import DailySales, Item, Offer, Stock, StockSnapshot
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Row

_DAY_BITS = 22
"""Enough for any date's ordinal."""

_item, _price, _purchase = tables.items.c, tables.prices.c, tables.purchases.c
_sale, _day = tables.sales.c, tables.daily_sales.c
# A row for each item and day would cost the event loop most of a second a year. So the database
# packs each day into one number, and each item's days into one text.
_PACKED = sa.cast(_day.quantity * (1 << _DAY_BITS) + _day.day, sa.Text)
_ITEMS = ALL_ITEMS.add_columns(
    sa.select(sa.func.aggregate_strings(_PACKED, ","))
    .where(_day.sku == _item.sku, _day.day.between(sa.bindparam("first"), sa.bindparam("last")))
    .scalar_subquery()
)
_NAMED = _ITEMS.where(one_of(_item.key, "keys"))
_STOCK = sa.select(tables.stock).order_by(*tables.stock.primary_key)
_PAID = sa.cast(_purchase.unit_cost, sa.Double)
_OFFERS = (
    sa.select(tables.prices, sa.func.count(_purchase.sku))
    .add_columns(sa.func.avg(_PAID), sa.func.avg(_PAID * _PAID))
    .outerjoin(
        tables.purchases, (_purchase.sku == _price.sku) & (_purchase.supplier == _price.supplier)
    )
    .group_by(*tables.prices.primary_key)
    .order_by(*tables.prices.primary_key)
)
_SPAN = sa.select(
    *(
        sa.select(end(_sale.date)).where(_sale.date <= sa.bindparam("as_of")).scalar_subquery()
        for end in (sa.func.min, sa.func.max)
    )
)


def fetch(
    desk: Desk, as_of: date, days: int, skus: Collection[str] | None = None
) -> Callable[[], StockSnapshot]:
    """The result builds the position, and is slow enough to belong on another thread."""
    tx, priced, last = desk.tx, desk.role.sees_costs, as_of.toordinal()
    period = {"first": max(0, last - days) + 1, "last": last}
    if skus is None:
        items = tx.rows(_ITEMS, **period)
    else:
        items = tx.rows(_NAMED, keys=as_list(map(key_of, skus)), **period)

    def rows(statement: sa.Select[*tuple[Any, ...]]) -> Sequence[Row]:
        if skus is None:
            return tx.rows(statement)
        narrowed = statement.where(one_of(statement.selected_columns.sku, "skus"))
        return tx.rows(narrowed, skus=as_list(item[0] for item in items))

    stock, offers, on_order = rows(_STOCK), rows(_OFFERS), rows(OPEN_LINES)
    (span,) = tx.rows(_SPAN, as_of=as_of.isoformat())
    first_sale, last_sale = (date.fromisoformat(day) if day else None for day in span)
    return lambda: StockSnapshot(
        as_of=as_of,
        currency=desk.shop.currency,
        items=[Item(sku, name) for sku, name, _ in items],
        stock=list(starmap(Stock, stock)),
        offers=list(_offers(offers, priced=priced)),
        open_orders=open_orders(on_order, priced=priced),
        sales=_unpacked([days for _, _, days in items], last),
        first_sale=first_sale,
        last_sale=last_sale,
        priced=priced,
        stock_sources=desk.sources(STOCK),
        cost_sources=desk.sources(COSTS) if priced else (),
    )


def _offers(offers: Sequence[Row], *, priced: bool) -> Iterator[Offer]:
    amount = cache(from_stored)  # A catalogue has far fewer prices than offers.
    for sku, supplier, stored, pack_size, min_order, lead_time, count, mean, square in offers:
        cost = amount(stored) if priced and stored is not None else None
        paid = (count, *_mean_and_deviation(mean, square)) if priced and count else ()
        yield Offer(sku, supplier, cost, pack_size, min_order, lead_time, *paid)


def _mean_and_deviation(mean: float, square: float) -> tuple[float, float]:
    deviation = math.sqrt(max(0, square - mean**2))
    return round(mean) / 10**PLACES, round(deviation) / 10**PLACES


def _unpacked(sales: Sequence[str | None], last: int) -> DailySales:
    """From each item's packed days."""
    import numpy as np

    packed = np.fromstring(",".join(filter(None, sales)), dtype=np.int64, sep=",")
    counts = np.array([days.count(",") + 1 if days else 0 for days in sales], dtype=np.intp)
    return DailySales(
        item=np.repeat(np.arange(len(sales), dtype=np.int32), counts),
        days_ago=(last - (packed & ((1 << _DAY_BITS) - 1))).astype(np.int32),
        quantity=(packed >> _DAY_BITS).astype(np.float64),
    )
