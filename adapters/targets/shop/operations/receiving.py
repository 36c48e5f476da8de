"""Accepting goods receipts, and entering one in the stock ledger when it is posted."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    DELIVERIES,
    DRAFT,
    ORDERS,
    POSTED,
    Delivery,
    Order,
    deliveries_of,
    heading_of,
    lines_of,
    refresh_status,
)
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER, WAREHOUSE
from okayed.adapters.targets.shop.sources import DOCUMENTS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.goods import Goods
from okayed.bot.buying.model.operations import receiving
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.buying.model.records import GoodsReceipt, ReceiptNumber
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.proposals import Document


class Arrival(NamedTuple):
    sku: str
    name: str
    quantity: Decimal
    warehouse: str
    """Where the goods went, or would go: the warehouse that holds most of the item."""
    on_hand: Decimal
    stock_before: Decimal
    unit: str

    @property
    def goods(self) -> Goods:
        return Goods(self.sku, self.name, self.quantity, unit=self.unit)


_receipt, _arrival = tables.goods_receipts.c, tables.goods_receipt_lines.c
_stock, _line, _day = tables.stock.c, tables.order_lines.c, tables.daily_sales.c
_DRAFTED = (
    sa.select(_arrival.sku, sa.func.sum(_arrival.quantity))
    .join_from(tables.goods_receipt_lines, tables.goods_receipts)
    .where(_receipt.order_id == sa.bindparam("order"), _receipt.status == DRAFT)
    .group_by(_arrival.sku)
)
_other = tables.stock.alias().c
_FULLEST = (
    sa.select(_other.warehouse)
    .where(_other.sku == _arrival.sku)
    .order_by(_other.on_hand.desc(), _other.warehouse)
    .limit(1)
    .correlate(tables.goods_receipt_lines)
    .scalar_subquery()
)
_WAREHOUSE = sa.func.coalesce(_arrival.warehouse, _FULLEST, "")
_OF_RECEIPT = _arrival.goods_receipt_id == sa.bindparam("receipt")
# A count may since have put in warehouses the goods that arrived when there were none.
_ON_HAND = sa.func.coalesce(
    _stock.on_hand,
    sa.select(sa.func.sum(_other.on_hand)).where(_other.sku == _arrival.sku).scalar_subquery(),
    0,
)
_ARRIVALS = (
    sa.select(_arrival.sku, tables.items.c.name, _arrival.quantity, _WAREHOUSE)
    .add_columns(_ON_HAND, _arrival.stock_before, tables.items.c.unit)
    .join_from(tables.goods_receipt_lines, tables.items)
    .outerjoin(tables.stock, (_stock.sku == _arrival.sku) & (_stock.warehouse == _WAREHOUSE))
    .where(_OF_RECEIPT)
    .order_by(_arrival.sku)
)
_SOLD_SINCE = (
    sa.select(_arrival.sku, sa.func.sum(_day.quantity))
    .join_from(tables.goods_receipt_lines, tables.daily_sales, _day.sku == _arrival.sku)
    .where(_OF_RECEIPT, _day.day > sa.bindparam("day"))
    .where(sa.select(sa.func.count()).where(_stock.sku == _arrival.sku).scalar_subquery() == 1)
    .group_by(_arrival.sku)
)
_ADD_LINE = insert_into(tables.goods_receipt_lines, omit=["warehouse", "stock_before"])
_PLACE = (
    tables.goods_receipt_lines.update()
    .where(_OF_RECEIPT, _arrival.sku == sa.bindparam("item"))
    .values(warehouse=sa.bindparam("place"), stock_before=sa.bindparam("before"))
)
_DATE = (
    tables.goods_receipts.update()
    .where(_receipt.id == sa.bindparam("receipt"))
    .values(posted_on=sa.bindparam("day"))
)
_ADD_RECEIVED = (
    tables.order_lines.update()
    .where(_line.order_id == sa.bindparam("order"), _line.sku == sa.bindparam("item"))
    .values(received=tables.exact(_line.received + sa.bindparam("pieces")))
)


def accept_receipt(desk: Desk, receipt: GoodsReceipt) -> Accepted:
    order, reference = Order(*ORDERS.find(desk.tx, receipt.order)), receipt.reference.strip()
    heading, awaited = heading_of(desk, order), _awaited(desk.tx, order)
    references = {earlier.number: earlier.reference for earlier in deliveries_of(desk.tx, order)}
    arriving = receiving.arriving_pieces(receipt, heading, awaited, references, takes_excess=True)
    goods = [
        Goods(awaited[n].sku, awaited[n].name, pieces, unit=awaited[n].unit)
        for n, pieces in arriving.items()
    ]
    preview = receiving.receipt_preview(heading, goods, reference, WORDS)
    due = (awaited[n].due for n in arriving)
    preview = receiving.flag_excess(preview, order.number, zip(goods, due, strict=True))

    def write() -> Document:
        serial, made = DELIVERIES.create(
            desk, order_id=order.id, reference=reference, posted_on=None
        )
        lines = [{"goods_receipt_id": serial, **line} for line in preview.arguments["items"]]
        desk.tx.run_many(_ADD_LINE, lines)
        return made

    return Accepted(preview, write)


def _awaited(tx: Tx, order: Order) -> list[receiving.AwaitedLine]:
    drafted = {sku: as_quantity(pieces) for sku, pieces in tx.rows(_DRAFTED, order=order.id)}
    return [
        receiving.AwaitedLine(
            line.sku,
            line.name,
            outstanding=as_quantity(line.quantity - line.received),
            drafted=drafted.get(line.sku, Decimal(0)),
            unit=line.unit,
        )
        for line in lines_of(tx, order)
    ]


def accept_posting(desk: Desk, named: ReceiptNumber) -> Accepted:
    delivery = Delivery(*DELIVERIES.find(desk.tx, named.receipt))
    order = Order(*ORDERS.get(desk.tx, delivery.order_id))
    arrivals, draft = arrivals_of(desk.tx, delivery), delivery.status == DRAFT
    heading = Heading(delivery.number, order.supplier, desk.sources(DOCUMENTS), draft)
    placed = [(arrival.goods, arrival.warehouse) for arrival in arrivals]
    preview = receiving.posting_preview(heading, placed, [order.number])
    due = {line.sku: line.quantity - line.received for line in lines_of(desk.tx, order)}
    preview = receiving.flag_excess(
        preview, order.number, ((a.goods, due[a.sku]) for a in arrivals)
    )
    return Accepted(preview, partial(_post, desk, delivery, arrivals))


def _post(desk: Desk, delivery: Delivery, arrivals: list[Arrival]) -> Document:
    places = [
        {
            "receipt": delivery.id,
            "item": line.sku,
            "place": line.warehouse,
            "before": as_number(line.on_hand),
        }
        for line in arrivals
    ]
    desk.tx.run_many(_PLACE, places)
    desk.tx.run(_DATE, receipt=delivery.id, day=desk.shop.today().isoformat())
    day = writing.now(desk.tx, desk.shop.today())
    entries = [Entry(a.sku, day, Kind.DELIVERY, a.warehouse, a.quantity) for a in arrivals]
    writing.enter(desk.tx, delivery.number, entries)
    add_received(desk.tx, delivery.order_id, {a.sku: a.quantity for a in arrivals})
    return DELIVERIES.mark(desk.tx, delivery, POSTED)


def arrivals_of(tx: Tx, delivery: Delivery) -> list[Arrival]:
    return [
        Arrival(sku, name, as_quantity(n), place, as_quantity(held), as_quantity(before or 0), unit)
        for sku, name, n, place, held, before, unit in tx.rows(_ARRIVALS, receipt=delivery.id)
    ]


def sold_from(tx: Tx, delivery: Delivery, arrivals: list[Arrival]) -> dict[str, Decimal]:
    """Return how much of a posted delivery later days' sales took, once earlier stock ran out.

    A later delivery or count can hide this in the stock. It is known for items in one warehouse.
    """
    day = date.fromisoformat(delivery.posted_on or delivery.date).toordinal()
    sold = {sku: as_quantity(n) for sku, n in tx.rows(_SOLD_SINCE, receipt=delivery.id, day=day)}
    taken = {a.sku: sold.get(a.sku, Decimal(0)) - a.stock_before.max(0) for a in arrivals}
    return {a.sku: min(taken[a.sku], a.quantity) for a in arrivals if taken[a.sku] > 0}


def add_received(tx: Tx, order_id: int, quantities: Mapping[str, Decimal]) -> None:
    """Change what an order has received of each SKU, and its status with that."""
    rows = [{"order": order_id, "item": s, "pieces": as_number(n)} for s, n in quantities.items()]
    tx.run_many(_ADD_RECEIVED, rows)
    refresh_status(tx, order_id)


OFFERINGS = (
    Offering(receiving.RECEIVE, accept_receipt, BUYER, also=WAREHOUSE),
    Offering(receiving.POST, accept_posting, BUYER, also=WAREHOUSE),
)
