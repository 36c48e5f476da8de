"""Items and prices, which update what they name and leave the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.statements import insert_into, upsert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import counted, listed

LINES = 1_000_000
"""These files are held in memory, to find the lines that disagree."""

_stock = tables.stock.c
_REMOVE_UNPLACED = tables.stock.delete().where(
    _stock.sku == sa.bindparam("sku"), _stock.warehouse == ""
)


class _Claims(dict[Any, tuple[int, tuple[Any, ...]]]):
    """What the file says about each thing, and the row that first said it."""

    def __init__(self, table: FileTable, what: str) -> None:
        self._table, self._what = table, what

    def add(self, key: Hashable, index: int, values: tuple[Any, ...], *, about: str) -> bool:
        """False if the file has said so already."""
        first, said = self.setdefault(key, (index, values))
        if said != values:
            raise OkayedError(
                f"{self._table.place(first)} and {self._table.place(index)} give different "
                f"{self._what} for {about}. Keep one of them."
            )
        return first == index


def _lines(table: FileTable) -> Iterator[tuple[Any, ...]]:
    for count, line in enumerate(chain.from_iterable(table.batches())):
        if count == LINES:
            raise OkayedError(f"it has over {LINES:,} lines. Split it.")
        yield line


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
    held: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for sku, warehouse, _, reserved in tx.connection.execute(tables.stock.select()):
        held[sku][warehouse] = reserved
    named, levels = _Claims(table, "names"), _Claims(table, "stock")
    for index, code, name, on_hand, reserved, place in _lines(table):
        sku, warehouse = skus[code], warehouses[place]
        if not warehouse and not table.has("warehouse"):
            warehouse = _only_warehouse(table, index, sku, list(held[sku]))
        named.add(sku, index, (name,), about=sku)
        if not levels.add((sku, warehouse), index, (on_hand, reserved or 0), about=sku):
            table.report.skipped[Reason.REPEATED] += 1
    items = [{"sku": s, "key": tables.key_of(s), "name": name} for s, (_, (name,)) in named.items()]
    tx.run_many(upsert_into(tables.items), items)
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


def load_prices(tx: Tx, table: FileTable) -> None:
    report, skus = table.report, names.Skus(tx)
    suppliers = names.Spellings(names.stored(tx, tables.suppliers.c.name))
    offers = _Claims(table, "terms")
    for index, code, written, cost, pack_size, min_order, lead_time in _lines(table):
        if (sku := skus[code]) is None:
            report.skip_unknown(code)
            continue
        supplier = suppliers[written]
        terms = (cost, pack_size if table.has("pack_size") else 1, min_order or 1, lead_time)
        if not offers.add((sku, supplier), index, terms, about=f"{sku} from {supplier}"):
            report.skipped[Reason.REPEATED] += 1
    before = tx.connection.execute(sa.select(tables.prices.c.sku, tables.prices.c.supplier))
    report.replaced = sum(tuple(key) in offers for key in before)
    names.add_suppliers(tx, set(suppliers.values()))
    _upsert(tx, tables.prices, [(*key, *terms) for key, (_, terms) in offers.items()], table)
    names.refuse_mostly_unknown(report, table.choices)
    for at, what in enumerate(("cost", "pack size")):
        if blank := sum(terms[at] is None for _, terms in offers.values()):
            report.notes.append(
                f"The {what} is blank, and so unknown, on {counted(blank, 'line')}."
            )
