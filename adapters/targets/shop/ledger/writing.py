"""Writing the ledger, and keeping the `stock` table equal to it so that reading stays quick."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.ledger.levels import entries_of, levels_of
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind, Level, Levels
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.database.statements import as_list, insert_into, one_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import as_number

_entry, _stock = tables.stock_entries.c, tables.stock.c
_FIRST_DAY, _LAST_DAY = sa.select(sa.func.min(_entry.day)), sa.select(sa.func.max(_entry.day))
_LAST_ID = sa.select(sa.func.max(_entry.id))
_ADD = insert_into(tables.stock_entries, omit=["sold_to", "cancelled"])
_CANCEL = (
    tables.stock_entries.update()
    .where(_entry.document == sa.bindparam("number"))
    .values(cancelled=1)
)
_SKUS = sa.select(tables.items.c.sku)
_STORED = sa.select(_stock.sku, _stock.warehouse, _stock.on_hand).where(one_of(_stock.sku, "skus"))
_NEW_STOCK = insert_into(tables.stock)
_SET_STOCK = _NEW_STOCK.on_conflict_do_update(
    index_elements=list(tables.stock.primary_key), set_={"on_hand": _NEW_STOCK.excluded.on_hand}
)
_DROP_STOCK = tables.stock.delete().where(
    _stock.sku == sa.bindparam("item"), _stock.warehouse == sa.bindparam("place")
)


def now(tx: Tx, today: date) -> date:
    """Return the day for an entry that must follow all others, even if the clock was put back."""
    return max(today, date.fromisoformat(tx.value(_LAST_DAY) or str(today)))


def enter(tx: Tx, number: str, entries: Sequence[Entry]) -> None:
    """Add a document's entries. Each comes after whatever is already entered on its day."""
    skus = {entry.sku for entry in entries}
    if any(entry.kind == Kind.COUNT for entry in entries):
        after = levels_of(tx, skus, adding=entries)
    else:
        # Goods move only now, after all that is known, so a click need not replay the sales.
        after = _stored(tx, skus)
        for entry in entries:
            after[entry.sku].setdefault(entry.warehouse, Level()).on_hand += entry.quantity
    rows = [
        {
            "id": serial,
            "sku": entry.sku,
            "day": str(entry.day),
            "kind": str(entry.kind),
            "warehouse": entry.warehouse,
            "quantity": as_number(entry.quantity),
            "document": number,
        }
        for serial, entry in enumerate(entries, start=(tx.value(_LAST_ID) or 0) + 1)
    ]
    tx.run_many(_ADD, rows)
    _store(tx, after)


def cancel(tx: Tx, number: str) -> None:
    """Make the stock what it would be had this document never been entered."""
    after = levels_of(tx, {entry.sku for entry in entries_of(tx, number)}, without=number)
    tx.run(_CANCEL, number=number)
    _store(tx, after)


def follow_sales(tx: Tx, *, last_day: date) -> dict[str, Levels]:
    """Bring the stock up to date after sales up to this day changed, and return what moved."""
    if str(last_day) <= (tx.value(_FIRST_DAY) or ""):
        return {}
    stock = levels_of(tx, [sku for (sku,) in tx.rows(_SKUS)])
    return {sku: stock[sku] for sku in sorted(_store(tx, stock))}


def _stored(tx: Tx, skus: Collection[str]) -> dict[str, Levels]:
    """Return what the `stock` table has on hand."""
    stock: dict[str, Levels] = {sku: {} for sku in skus}
    for sku, place, on_hand in tx.rows(_STORED, skus=as_list(skus)):
        stock[sku][place] = Level(as_quantity(on_hand))
    return stock


def _store(tx: Tx, stock: Mapping[str, Levels]) -> set[str]:
    """Write the rows of `stock` that differ, and return their SKUs."""
    stored = {
        (sku, place): level.on_hand
        for sku, levels in _stored(tx, stock).items()
        for place, level in levels.items()
    }
    changed = [
        {"sku": sku, "warehouse": place, "on_hand": as_number(level.on_hand), "reserved": 0}
        for sku, levels in stock.items()
        for place, level in levels.items()
        if stored.pop((sku, place), None) != level.on_hand
    ]
    tx.run_many(_SET_STOCK, changed)
    tx.run_many(_DROP_STOCK, [{"item": sku, "place": place} for sku, place in stored])
    return {str(row["sku"]) for row in changed}
