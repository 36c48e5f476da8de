"""Accepting goods receipts, and moving stock when one is posted or taken back."""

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
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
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
_ARRIVALS = (
    sa.select(_arrival.sku, tables.items.c.name, _arrival.quantity, _WAREHOUSE)
    .add_columns(sa.func.coalesce(_stock.on_hand, 0), _arrival.stock_before, tables.items.c.unit)
    .join_from(tables.goods_receipt_lines, tables.items)
    .outerjoin(tables.stock, (_stock.sku == _arrival.sku) & (_stock.warehouse == _WAREHOUSE))
    .where(_OF_RECEIPT)
    .order_by(_arrival.sku)
)
_SOLD_SINCE = sa.select(
    _arrival.sku,
    sa.select(sa.func.sum(_day.quantity))
    .where(_day.sku == _arrival.sku, _day.day > sa.bindparam("day"))
    .scalar_subquery(),
    sa.select(sa.func.sum(_stock.on_hand))
    .where(_stock.sku == _arrival.sku, _stock.warehouse != _arrival.warehouse)
    .scalar_subquery(),
).where(_OF_RECEIPT)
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
_NEW_STOCK = insert_into(tables.stock)
_ADD_STOCK = _NEW_STOCK.on_conflict_do_update(
    index_elements=list(tables.stock.primary_key),
    set_={"on_hand": tables.exact(_stock.on_hand + _NEW_STOCK.excluded.on_hand)},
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
    move_stock(desk.tx, delivery, arrivals, sign=1)
    refresh_status(desk.tx, delivery.order_id)
    return DELIVERIES.mark(desk.tx, delivery, POSTED)


def arrivals_of(tx: Tx, delivery: Delivery) -> list[Arrival]:
    return [
        Arrival(sku, name, as_quantity(n), place, as_quantity(held), as_quantity(before or 0), unit)
        for sku, name, n, place, held, before, unit in tx.rows(_ARRIVALS, receipt=delivery.id)
    ]


def sold_from(tx: Tx, delivery: Delivery, arrivals: list[Arrival]) -> dict[str, Decimal]:
    """The pieces of a posted delivery that later days' sales took, once other stock ran out.

    Importing sales does not lower the stock, so the stock alone would not show this.
    """
    day = date.fromisoformat(delivery.posted_on or delivery.date).toordinal()
    beyond_elsewhere = {
        sku: as_quantity(sold or 0) - max(Decimal(0), as_quantity(elsewhere or 0))
        for sku, sold, elsewhere in tx.rows(_SOLD_SINCE, receipt=delivery.id, day=day)
    }
    taken = {a.sku: beyond_elsewhere[a.sku] - max(Decimal(0), a.stock_before) for a in arrivals}
    return {a.sku: min(taken[a.sku], a.quantity) for a in arrivals if taken[a.sku] > 0}


def move_stock(tx: Tx, delivery: Delivery, arrivals: list[Arrival], *, sign: int) -> None:
    stock = [
        {
            "sku": a.sku,
            "warehouse": a.warehouse,
            "on_hand": as_number(sign * a.quantity),
            "reserved": 0,
        }
        for a in arrivals
    ]
    received = [
        {"order": delivery.order_id, "item": a.sku, "pieces": as_number(sign * a.quantity)}
        for a in arrivals
    ]
    tx.run_many(_ADD_STOCK, stock)
    tx.run_many(_ADD_RECEIVED, received)


OFFERINGS = (
    Offering(receiving.RECEIVE, accept_receipt, BUYER),
    Offering(receiving.POST, accept_posting, BUYER),
)
