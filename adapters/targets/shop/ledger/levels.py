"""Reading the ledger: what the stock is, or what it would be after a change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.ledger.replay import UNPLACED, Entry, Kind, Levels, Sold, replay
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Row, Tx

_item, _stock, _entry = tables.items.c, tables.stock.c, tables.stock_entries.c
_day, _sale = tables.daily_sales.c, tables.sales.c
_count = tables.stock_entries.alias().c
_WITHOUT = sa.bindparam("without", type_=sa.Text)
_KEPT_IN = sa.select(_stock.warehouse).where(_stock.sku == _item.sku).correlate(tables.items)
# Nothing matters that came before a day on which all of an item's warehouses were counted.
_FULL_COUNT = (
    sa.select(_count.day)
    .where(_count.sku == _item.sku, _count.day <= sa.bindparam("latest"))
    .where(_count.kind == Kind.COUNT.value, _count.warehouse.in_(_KEPT_IN))
    .where(_count.cancelled == 0, _count.document != _WITHOUT)
    .group_by(_count.day)
    .having(
        sa.func.count(_count.warehouse.distinct())
        == _KEPT_IN.with_only_columns(sa.func.count()).scalar_subquery()
    )
    .order_by(_count.day.desc())
    .limit(1)
    .correlate(tables.items)
    .scalar_subquery()
)
_ENTRIES = (
    sa.select(*_entry[Entry._fields])
    .join_from(tables.items, tables.stock_entries, _entry.sku == _item.sku)
    .where(one_of(_item.sku, "skus"), _entry.day >= sa.func.coalesce(_FULL_COUNT, ""))
    .where(_entry.cancelled == 0, _entry.document != _WITHOUT)
    .order_by(_item.sku, _entry.day, _entry.id)
)
_OF_DOCUMENT = (
    sa.select(*_entry[Entry._fields])
    .where(_entry.document == sa.bindparam("number"))
    .order_by(_entry.id)
)
_FIRST_DAY = sa.select(sa.func.min(_entry.day)).where(_entry.document == _WITHOUT)
_TOTALS = (
    sa.select(_day.sku, sa.func.sum(_day.quantity))
    .where(one_of(_day.sku, "skus"), _day.day > sa.bindparam("after"))
    .group_by(_day.sku)
)
_DAILY = (
    sa.select(_sale.sku, _sale.date, _sale.warehouse, sa.func.sum(_sale.quantity))
    .where(one_of(_sale.sku, "skus"), _sale.date > sa.bindparam("after"))
    .group_by(_sale.date, _sale.warehouse, _sale.sku)
)


def levels_of(
    tx: Tx, skus: Collection[str], *, adding: Sequence[Entry] = (), without: str = ""
) -> dict[str, Levels]:
    """Return these items' stock, as it would be with more entries or without one document's."""
    withdrawn = tx.value(_FIRST_DAY, without=without) if without else None
    latest = min([withdrawn or str(date.max), *{str(entry.day) for entry in adding}])
    entries: dict[str, list[Entry]] = {sku: [] for sku in skus}
    stored = tx.rows(_ENTRIES, skus=as_list(skus), latest=latest, without=without)
    for entry in (*map(_read, stored), *adding):
        entries[entry.sku].append(entry)
    sales = defaultdict(list)
    for sku, sold in _sales_since(tx, entries):
        sales[sku].append(sold)
    return {sku: replay(entries[sku], sales[sku]) for sku in skus}


def _sales_since(tx: Tx, entries: Mapping[str, Sequence[Entry]]) -> Iterator[tuple[str, Sold]]:
    """Yield the sales that may lower each item.

    Only an item in several warehouses needs them day by day. For any other, the total will do.
    """
    by_last_count: defaultdict[date, list[str]] = defaultdict(list)
    spread: dict[str, date] = {}
    for sku, own in entries.items():
        if len({entry.warehouse for entry in own}) > 1:
            spread[sku] = min(entry.sold_to or entry.day for entry in own)
        elif own:
            (level,) = replay(own, ()).values()
            by_last_count[max(level.sold_to, min(entry.day for entry in own))].append(sku)
    for after, skus in by_last_count.items():
        for sku, sold in tx.rows(_TOTALS, skus=as_list(skus), after=after.toordinal()):
            yield sku, Sold(date.max, UNPLACED, as_quantity(sold))
    if spread:
        days = tx.rows(_DAILY, skus=as_list(spread), after=str(min(spread.values())))
        # Within a day, the sales that name a warehouse take their goods first.
        for sku, day, warehouse, sold in sorted(days, key=lambda row: row[2], reverse=True):
            yield sku, Sold(date.fromisoformat(day), warehouse, as_quantity(sold))


def entries_of(tx: Tx, number: str) -> list[Entry]:
    return list(map(_read, tx.rows(_OF_DOCUMENT, number=number)))


def _read(row: Row) -> Entry:
    sku, day, kind, warehouse, quantity, sold_to = row
    sold_to = sold_to and date.fromisoformat(sold_to)
    return Entry(sku, date.fromisoformat(day), kind, warehouse, as_quantity(quantity), sold_to)
