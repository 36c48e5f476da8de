"""Everything that reordering needs, in one snapshot and a fixed number of statements."""

import math
from collections.abc import Callable, Collection, Sequence
from datetime import date
from itertools import starmap
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.amounts import PLACES, from_stored
from okayed.adapters.targets.shop.dealings import ALL_ITEMS, OPEN_LINES, open_orders
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.sources import COSTS, STOCK
from okayed.adapters.targets.shop.tables import key_of
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Row
from okayed.bot.domain.buying import DailySales, Item, Offer, Position, Stock

_DAY_BITS = 22
"""Enough for any date's ordinal."""

_price, _purchase = tables.prices.c, tables.purchases.c
_sale, _day = tables.sales.c, tables.daily_sales.c
_NAMED = ALL_ITEMS.where(one_of(tables.items.c.key, "keys"))
_STOCK = sa.select(tables.stock).order_by(*tables.stock.primary_key)
_OFFERS = sa.select(tables.prices).order_by(*tables.prices.primary_key)
_COST = sa.cast(_purchase.unit_cost, sa.Double)
_PAID = sa.select(
    _purchase.sku,
    _purchase.supplier,
    sa.func.count(),
    sa.func.avg(_COST),
    sa.func.avg(_COST * _COST),
).group_by(_purchase.sku, _purchase.supplier)
# A row for each item and day would cost the event loop most of a second a year. So the database
# packs each day into one number, and each item's days into one text.
_PACKED = sa.cast(_day.quantity * (1 << _DAY_BITS) + _day.day, sa.Text)
_SALES = (
    sa.select(_day.sku, sa.func.count(), sa.func.aggregate_strings(_PACKED, ","))
    .where(_day.day > sa.bindparam("before"), _day.day <= sa.bindparam("last"))
    .group_by(_day.sku)
)
_SPAN = sa.select(
    *(
        sa.select(end(_sale.date)).where(_sale.date <= sa.bindparam("as_of")).scalar_subquery()
        for end in (sa.func.min, sa.func.max)
    )
)


def fetch(
    desk: Desk, as_of: date, days: int, skus: Collection[str] | None
) -> Callable[[], Position]:
    """The result builds the position, and is slow enough to belong on another thread."""
    tx, priced, last = desk.tx, desk.role.sees_costs, as_of.toordinal()
    items = tx.rows(ALL_ITEMS) if skus is None else tx.rows(_NAMED, keys=as_list(map(key_of, skus)))

    def rows(statement: sa.Select[*tuple[Any, ...]], **values: Any) -> Sequence[Row]:
        if skus is None:
            return tx.rows(statement, **values)
        narrowed = statement.where(one_of(statement.selected_columns.sku, "skus"))
        return tx.rows(narrowed, skus=as_list(sku for sku, _ in items), **values)

    stock, offers, on_order = rows(_STOCK), rows(_OFFERS), rows(OPEN_LINES)
    paid = rows(_PAID) if priced else ()
    sales = rows(_SALES, before=max(0, last - days), last=last)
    (span,) = tx.rows(_SPAN, as_of=as_of.isoformat())
    first_sale, last_sale = (date.fromisoformat(day) if day else None for day in span)
    return lambda: Position(
        as_of=as_of,
        currency=desk.shop.currency,
        items=list(starmap(Item, items)),
        stock=list(starmap(Stock, stock)),
        offers=_offers(offers, paid, priced=priced),
        open_orders=open_orders(on_order, priced=priced),
        sales=_unpacked(sales, items, last),
        first_sale=first_sale,
        last_sale=last_sale,
        priced=priced,
        stock_sources=desk.sources(STOCK),
        cost_sources=desk.sources(COSTS) if priced else (),
    )


def _offers(offers: Sequence[Row], paid: Sequence[Row], *, priced: bool) -> list[Offer]:
    history = {
        (sku, supplier): (count, _unscaled(mean), _unscaled(math.sqrt(max(0, square - mean**2))))
        for sku, supplier, count, mean, square in paid
    }
    return [
        Offer(
            sku,
            supplier,
            from_stored(cost) if priced and cost is not None else None,
            pack_size,
            min_order,
            lead_time,
            *history.get((sku, supplier), ()),
        )
        for sku, supplier, cost, pack_size, min_order, lead_time in offers
    ]


def _unscaled(stored: float) -> float:
    return round(stored) / 10.0**PLACES


def _unpacked(sales: Sequence[Row], items: Sequence[Row], last: int) -> DailySales:
    import numpy as np

    index = {sku: n for n, (sku, _) in enumerate(items)}
    known = [row for row in sales if row[0] in index]
    packed = np.fromstring(",".join(row[2] for row in known), dtype=np.int64, sep=",")
    owners = np.array([index[row[0]] for row in known], dtype=np.int32)
    return DailySales(
        item=np.repeat(owners, np.array([row[1] for row in known], dtype=np.intp)),
        days_ago=(last - (packed & ((1 << _DAY_BITS) - 1))).astype(np.int32),
        quantity=(packed >> _DAY_BITS).astype(np.float64),
    )
