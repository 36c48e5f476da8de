"""Accepting stock counts and write-offs, and their undoing."""

from dataclasses import replace
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import CANCELLED, DRAFT, POSTED, DocumentSeries, Stored
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.costs import unit_costs
from okayed.adapters.targets.shop.ledger.holdings import holding, restored_by_undoing
from okayed.adapters.targets.shop.ledger.levels import levels_of
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind, Level, Levels
from okayed.adapters.targets.shop.names import decline_skus, item_with_sku
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import MANAGER, WAREHOUSE
from okayed.adapters.targets.shop.sources import COSTS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations import counting
from okayed.bot.buying.model.operations.counting import (
    DocumentNumber,
    Holding,
    StockCount,
    WriteOff,
)
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.proposals import Document

COUNTS = DocumentSeries("SC-", "stock count", tables.stock_counts)
WRITE_OFFS = DocumentSeries("WO-", "write-off", tables.write_offs)

_receipt, _arrival = tables.goods_receipts.c, tables.goods_receipt_lines.c
_UNPOSTED = (
    sa.select(_receipt.number, _arrival.quantity)
    .join_from(tables.goods_receipts, tables.goods_receipt_lines)
    .where(_receipt.status == DRAFT, _arrival.sku == sa.bindparam("item"))
    .order_by(_receipt.id)
)


def accept_count(desk: Desk, count: StockCount) -> Accepted:
    """A count keeps the day on which it was asked for, however long its approval takes."""
    tx, today = desk.tx, desk.shop.today()
    held, levels = _find(desk, count.sku, count.warehouse)
    sku, taken, level = (
        held.item.sku,
        count.counted_on or today,
        levels.get(held.warehouse, Level()),
    )
    if taken > today:
        held.decline(f"A count can't be dated {taken}: today is {today}.")
    day = writing.now(tx, today) if taken == today else taken
    if level.counted_on > day:
        held.decline(f"{held.item.name} has been counted since {taken}, and that count stands.")
    entry = Entry(sku, day, Kind.COUNT, held.warehouse, count.quantity)
    after = levels_of(tx, [sku], adding=[entry])[sku][held.warehouse]
    preview = counting.count_preview(
        held,
        count,
        day=taken,
        afterwards=after.on_hand,
        cost=_cost(desk, sku),
        deliveries=level.deliveries[: len(level.deliveries) - len(after.deliveries)],
        unposted={number: as_quantity(n) for number, n in tx.rows(_UNPOSTED, item=sku)},
    )
    return Accepted(preview, partial(post, desk, COUNTS, [entry]))


def accept_write_off(desk: Desk, write_off: WriteOff) -> Accepted:
    held, _ = _find(desk, write_off.sku, write_off.warehouse)
    sku, priced = held.item.sku, desk.role.sees_costs
    preview = counting.write_off_preview(held, write_off, _cost(desk, sku), priced=priced)
    if priced:
        preview = replace(preview, sources=(*preview.sources, *desk.sources(COSTS)))
    day = writing.now(desk.tx, desk.shop.today())
    entry = Entry(sku, day, Kind.WRITE_OFF, held.warehouse, -write_off.quantity)
    reason = preview.arguments["reason"]
    return Accepted(preview, partial(post, desk, WRITE_OFFS, [entry], reason=reason))


def post(desk: Desk, series: DocumentSeries, entries: list[Entry], **columns: object) -> Document:
    """Make a document whose lines are entries in the ledger."""
    _, made = series.create(desk, status=POSTED, **columns)
    writing.enter(desk.tx, made.number, entries)
    return made


def _find(desk: Desk, sku: str, warehouse: str) -> tuple[Holding, Levels]:
    if not (found := item_with_sku(desk.tx, sku)):
        decline_skus(desk, [sku])
    levels = levels_of(desk.tx, [found[0].sku])[found[0].sku]
    return holding(desk, found[0], levels, warehouse), levels


def _cost(desk: Desk, sku: str) -> Money | None:
    cost = unit_costs(desk.tx, [sku]).get(sku)
    return None if cost is None else Money(cost, desk.shop.currency)


def _accept_undo(
    operation: Operation, series: DocumentSeries, desk: Desk, named: DocumentNumber
) -> Accepted:
    document = Stored(*series.find(desk.tx, named.document)[:5])
    restored = list(restored_by_undoing(desk, document.number).values())

    def write() -> Document:
        writing.cancel(desk.tx, document.number)
        return series.mark(desk.tx, document, CANCELLED)

    return Accepted(counting.undo_preview(operation, document.number, series.kind, restored), write)


def _reversal(operation: Operation, series: DocumentSeries, role: str) -> Offering:
    accept = partial(_accept_undo, operation, series)
    return Offering(operation, accept, role, cancels=series.prefix)


OFFERINGS = (
    Offering(counting.COUNT, accept_count, WAREHOUSE),
    Offering(counting.WRITE_OFF, accept_write_off, MANAGER),
    _reversal(counting.CANCEL_COUNT, COUNTS, WAREHOUSE),
    _reversal(counting.CANCEL_WRITE_OFF, WRITE_OFFS, MANAGER),
)
