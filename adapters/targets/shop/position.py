"""Everything that reordering needs, in one snapshot and a fixed number of statements."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.amounts import PLACES
from okayed.adapters.targets.shop.dealings import ALL_ITEMS, OPEN_LINES, open_orders
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.offers import offers_from
from okayed.adapters.targets.shop.sources import COSTS, STOCK
from okayed.adapters.targets.shop.tables import key_of
from okayed.bot.buying.model.records import DailySales, Item, Stock, StockSnapshot
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Row
from okayed.bot.domain.plans import QUANTITY_PLACES, as_number

_SCALE = 10**QUANTITY_PLACES

_item, _price, _purchase = tables.items.c, tables.prices.c, tables.purchases.c
_sale, _day = tables.sales.c, tables.daily_sales.c
# A row for each item and day would cost the event loop most of a second a year. So the database
# packs each day into one number, and each item's days into one text.
_LAST, _DAYS = sa.bindparam("last", type_=sa.Integer), sa.bindparam("days", type_=sa.Integer)
_SCALED = sa.cast(sa.func.round(_day.quantity * _SCALE), sa.BigInteger)
_PACKED = sa.cast(_SCALED * _DAYS + (_LAST - _day.day), sa.Text)
_ITEMS = ALL_ITEMS.add_columns(
    sa.select(sa.func.aggregate_strings(_PACKED, ","))
    .where(_day.sku == _item.sku, _day.day > _LAST - _DAYS, _day.day <= _LAST)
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
    period = {"days": min(days, last), "last": last}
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
        items=[Item(sku, name, unit) for sku, name, unit, _ in items],
        stock=[Stock(sku, place, as_number(n), as_number(held)) for sku, place, n, held in stock],
        offers=offers_from(_with_history(offers, priced=priced), priced=priced),
        open_orders=open_orders(on_order, priced=priced),
        sales=_unpacked([item[-1] for item in items], period["days"]),
        first_sale=first_sale,
        last_sale=last_sale,
        priced=priced,
        stock_sources=desk.sources(STOCK),
        cost_sources=desk.sources(COSTS) if priced else (),
    )


def _with_history(offers: Sequence[Row], *, priced: bool) -> Iterator[Row]:
    for *terms, count, mean, square in offers:
        yield (*terms, count, *_mean_and_deviation(mean, square)) if priced and count else terms


def _mean_and_deviation(mean: float, square: float) -> tuple[float, float]:
    deviation = math.sqrt(max(0, square - mean**2))
    return round(mean) / 10**PLACES, round(deviation) / 10**PLACES


def _unpacked(sales: Sequence[str | None], period: int) -> DailySales:
    """Unpack each item's days, which were packed for a period of this many days."""
    import numpy as np

    packed = np.fromstring(",".join(filter(None, sales)), dtype=np.int64, sep=",")
    counts = np.array([days.count(",") + 1 if days else 0 for days in sales], dtype=np.intp)
    scaled, days_ago = np.divmod(packed, period)
    return DailySales(
        item=np.repeat(np.arange(len(sales), dtype=np.int32), counts),
        days_ago=days_ago.astype(np.int32),
        quantity=scaled / _SCALE,
    )
