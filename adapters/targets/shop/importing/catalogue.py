"""Importing items and their stock, which updates those that the file names and leaves the rest."""

from collections import defaultdict

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.importing.claims import Claims, lines_in
from okayed.adapters.targets.shop.importing.counts import Figure, apply_count, compare_count
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.wording import listed

_NEW_ITEM = insert_into(tables.items, omit=["unit"])
_NAME_ITEM = _NEW_ITEM.on_conflict_do_update(
    index_elements=["sku"], set_={"name": _NEW_ITEM.excluded.name}
)


def load_items(tx: Tx, table: FileTable) -> None:
    skus = names.Spellings(names.stored(tx, tables.items.c.sku))
    warehouses = names.warehouses(tx, table.choices)
    held: defaultdict[str, list[str]] = defaultdict(list)
    for sku, warehouse, *_ in tx.connection.execute(tables.stock.select()):
        held[sku].append(warehouse)
    named, levels = Claims(table, "names"), Claims(table, "stock")
    for index, code, name, on_hand, reserved, place in lines_in(table):
        sku, warehouse = skus[code], warehouses[place]
        if not warehouse and not table.has("warehouse"):
            warehouse = _only_warehouse(table, index, sku, held[sku])
        named.add(sku, index, (name,), about=sku)
        if not levels.add((sku, warehouse), index, (on_hand, reserved or 0), about=sku):
            table.report.skipped[Reason.REPEATED] += 1
    items = [{"sku": s, "key": tables.key_of(s), "name": name} for s, (_, (name,)) in named.items()]
    tx.run_many(_NAME_ITEM, items)
    figures = {
        place: Figure(on_hand, reserved if table.has("reserved") else None)
        for place, (_, (on_hand, reserved)) in levels.items()
    }
    table.report.imported = len(figures)
    apply_count(tx, compare_count(tx, table.shop, figures, table.choices.as_of), table.report)


def _only_warehouse(table: FileTable, index: int, sku: str, held: list[str]) -> str:
    if len(held) > 1:
        raise ChoiceNeeded(
            f"{table.place(index)}: {sku} is kept in {listed(sorted(map(repr, held)))}, and the "
            "file names no warehouse. Add that column, or pass --warehouse NAME.",
            option="warehouse",
            choices=sorted(filter(None, held)),
        )
    return held[0] if held else ""
