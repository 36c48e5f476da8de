"""Importing a price list, which replaces the terms that it names and leaves the rest."""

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
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import counted

_Terms = dict[str, Any]
"""A row of `prices`."""
_Offers = defaultdict[tuple[str, str], list[_Terms]]
"""The rows for each SKU and supplier. Several are price breaks."""

_price = tables.prices.c
_STORED = tables.prices.select().order_by(_price.min_order)
_ADD = insert_into(tables.prices)
_REMOVE = tables.prices.delete().where(
    _price.sku == sa.bindparam("sku"), _price.supplier == sa.bindparam("supplier")
)


def load_prices(tx: Tx, table: FileTable) -> None:
    report, offers, stored = table.report, _read(tx, table), _stored(tx)
    given = [terms for rows in offers.values() for terms in rows]
    report.imported = len(given)
    names.refuse_mostly_unknown(report, table.choices)
    for column, what in (("unit_cost", "cost"), ("pack_size", "pack size")):
        if blank := sum(terms[column] is None for terms in given):
            report.notes.append(
                f"The {what} is blank, and so unknown, on {counted(blank, 'line')}."
            )
    known = [key for key in offers if key in stored]
    lacking = [name for name in ("pack_size", "min_order", "lead_time_days") if not table.has(name)]
    for key in known:
        for terms in offers[key]:
            reached = [row for row in stored[key] if row["min_order"] <= terms["min_order"]]
            earlier = reached[-1] if reached else stored[key][0]
            terms |= {name: earlier[name] for name in lacking}
    # A file with no minimums gives only the first price, and says nothing of the breaks.
    kept = [row for key in known for row in stored[key][1:]] if "min_order" in lacking else []
    if kept:
        report.notes.append(f"It has no min_order, so it left {counted(len(kept), 'price break')}.")
    report.replaced = sum(len(stored[key]) for key in known) - len(kept)
    names.add_suppliers(tx, {supplier for _, supplier in offers})
    tx.run_many(_REMOVE, [{"sku": sku, "supplier": supplier} for sku, supplier in known])
    tx.run_many(_ADD, [*given, *kept])


def _read(tx: Tx, table: FileTable) -> _Offers:
    skus, claims = names.Skus(tx), Claims(table, "terms")
    suppliers = names.Spellings(names.stored(tx, tables.suppliers.c.name))
    offers: _Offers = defaultdict(list)
    for index, code, written, cost, pack_size, min_order, lead_time in lines_in(table):
        if (sku := skus[code]) is None:
            table.report.skip_unknown(code)
            continue
        supplier = suppliers[written]
        least = min_order or (0 if table.measures.any and table.measures.unit_of(sku) else 1)
        pack = pack_size if table.has("pack_size") else 1
        row = (sku, supplier, cost, pack, least, lead_time)
        if claims.add((sku, supplier, least), index, row, about=f"{sku} from {supplier}"):
            offers[sku, supplier].append(dict(zip(_price.keys(), row, strict=True)))
        else:
            table.report.skipped[Reason.REPEATED] += 1
    return offers


def _stored(tx: Tx) -> _Offers:
    stored: _Offers = defaultdict(list)
    for row in tx.connection.execute(_STORED):
        pack, least = row.pack_size and as_number(row.pack_size), as_number(row.min_order)
        stored[row.sku, row.supplier].append(
            row._asdict() | {"pack_size": pack, "min_order": least}
        )
    return stored
