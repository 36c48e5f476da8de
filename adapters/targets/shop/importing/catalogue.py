"""Importing items and their stock, which updates those that the file names and leaves the rest."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.claims import Claims, lines_in
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import listed

_stock = tables.stock.c
_NEW_ITEM = insert_into(tables.items, omit=["unit"])
_NAME_ITEM = _NEW_ITEM.on_conflict_do_update(
    index_elements=["sku"], set_={"name": _NEW_ITEM.excluded.name}
)
_REMOVE_UNPLACED = tables.stock.delete().where(
    _stock.sku == sa.bindparam("sku"), _stock.warehouse == ""
)


def _upsert(tx: Tx, target: sa.Table, rows: list[tuple[Any, ...]], table: FileTable) -> None:
    """A column that the file lacks keeps what is stored."""
    insert = insert_into(target)
    given = [c.name for c in target.columns if not c.primary_key and table.has(c.name)]
    statement = insert.on_conflict_do_update(
        index_elements=list(target.primary_key), set_={n: insert.excluded[n] for n in given}
    )
    columns = target.columns.keys()
    tx.run_many(statement, [dict(zip(columns, row, strict=True)) for row in rows])
    table.report.imported = len(rows)


def load_items(tx: Tx, table: FileTable) -> None:
    skus = names.Spellings(names.stored(tx, tables.items.c.sku))
    warehouses = names.warehouses(tx, table.choices)
    held: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for sku, warehouse, _, reserved in tx.connection.execute(tables.stock.select()):
        held[sku][warehouse] = as_number(reserved)
    named, levels = Claims(table, "names"), Claims(table, "stock")
    for index, code, name, on_hand, reserved, place in lines_in(table):
        sku, warehouse = skus[code], warehouses[place]
        if not warehouse and not table.has("warehouse"):
            warehouse = _only_warehouse(table, index, sku, list(held[sku]))
        named.add(sku, index, (name,), about=sku)
        if not levels.add((sku, warehouse), index, (on_hand, reserved or 0), about=sku):
            table.report.skipped[Reason.REPEATED] += 1
    items = [{"sku": s, "key": tables.key_of(s), "name": name} for s, (_, (name,)) in named.items()]
    tx.run_many(_NAME_ITEM, items)
    # Stock that had no warehouse is the same stock that the file now places.
    unplaced = {sku: held[sku][""] for sku in named if "" in held[sku] and (sku, "") not in levels}
    tx.run_many(_REMOVE_UNPLACED, [{"sku": sku} for sku in unplaced])
    table.report.replaced = len(unplaced) + sum(place in held[sku] for sku, place in levels)
    stock = [
        (sku, place, on_hand, reserved if table.has("reserved") else unplaced.pop(sku, 0))
        for (sku, place), (_, (on_hand, reserved)) in levels.items()
    ]
    _upsert(tx, tables.stock, stock, table)


def _only_warehouse(table: FileTable, index: int, sku: str, held: list[str]) -> str:
    if len(held) > 1:
        raise OkayedError(
            f"{table.place(index)}: {sku} is kept in {listed(sorted(map(repr, held)))}, and the "
            "file names no warehouse. Add that column, or pass --warehouse NAME."
        )
    return held[0] if held else ""
