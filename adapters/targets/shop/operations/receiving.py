"""Accepting goods receipts, and moving stock when one is posted or taken back."""

from datetime import date
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import Declined, Desk
from okayed.adapters.targets.shop.documents import (
    DELIVERIES,
    DRAFT,
    ORDERS,
    POSTED,
    Delivery,
    Order,
    Ordered,
    deliveries_of,
    goods_line,
    lines_of,
    refresh_status,
)
from okayed.adapters.targets.shop.names import merged
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.operations.progress import awaiting_goods
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS
from okayed.adapters.targets.shop.tables import key_of
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.quantities import goods_in_words
from okayed.bot.buying.model.records import GoodsReceipt, ReceiptNumber
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.proposals import Document


class Arrival(NamedTuple):
    sku: str
    name: str
    quantity: int
    warehouse: str
    """Where the goods went, or would go: the warehouse that holds most of the item."""
    on_hand: int
    stock_before: int | None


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
    .add_columns(sa.func.coalesce(_stock.on_hand, 0), _arrival.stock_before)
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
    set_={"on_hand": _stock.on_hand + _NEW_STOCK.excluded.on_hand},
)
_ADD_RECEIVED = (
    tables.order_lines.update()
    .where(_line.order_id == sa.bindparam("order"), _line.sku == sa.bindparam("item"))
    .values(received=_line.received + sa.bindparam("pieces"))
)


def accept_receipt(desk: Desk, receipt: GoodsReceipt) -> Accepted:
    order = awaiting_goods(desk, receipt.order)
    reference = receipt.reference.strip()
    for earlier in deliveries_of(desk.tx, order):
        if reference and key_of(earlier.reference) == key_of(reference):
            raise Declined(f"Delivery note {reference} is already recorded as {earlier.number}.")
    arriving = _arriving(desk.tx, order, receipt)
    first, quantity = arriving[0]
    goods = goods_in_words(first.name, quantity, lines=len(arriving))
    preview = Preview(
        title=f"Receive {goods} from {order.supplier} on {order.number}",
        afterwards="a draft goods receipt exists in the shop. "
        "Next, post it: stock rises only then.",
        arguments={
            "order": order.number,
            "items": [{"sku": line.sku, "quantity": pieces} for line, pieces in arriving],
            "reference": reference,
        },
        sources=desk.sources(DOCUMENTS),
        lines=tuple(goods_line(line.sku, line.name, pieces) for line, pieces in arriving),
        party=order.supplier,
    )

    def write() -> Document:
        serial, made = DELIVERIES.create(
            desk, order_id=order.id, reference=reference, posted_on=None
        )
        lines = [{"goods_receipt_id": serial, **line} for line in preview.arguments["items"]]
        desk.tx.run_many(_ADD_LINE, lines)
        return made

    return Accepted(preview, write)


def _arriving(tx: Tx, order: Order, receipt: GoodsReceipt) -> list[tuple[Ordered, int]]:
    # Drafts count, so that no two receipts can claim the same goods.
    drafted = {sku: int(pieces) for sku, pieces in tx.rows(_DRAFTED, order=order.id)}
    lines = {key_of(line.sku): line for line in lines_of(tx, order)}
    due = {key: o.quantity - o.received - drafted.get(o.sku, 0) for key, o in lines.items()}
    counting = ", counting its draft goods receipts" if drafted else ""
    for given in receipt.items:
        if key_of(given.sku) not in lines:
            raise Declined(f"'{given.sku}' is not on {order.number}.")
    asked = merged(receipt.items) or {key: pieces for key, pieces in due.items() if pieces}
    if not asked:
        raise Declined(f"Nothing more is due on {order.number}{counting}.")
    for key, pieces in asked.items():
        if pieces > due[key]:
            raise Declined(
                f"{order.number} has {due[key]:,} of {lines[key].name} still due{counting}, "
                f"so {pieces:,} can't be received."
            )
    return [(lines[key], pieces) for key, pieces in asked.items()]


def accept_posting(desk: Desk, named: ReceiptNumber) -> Accepted:
    delivery = Delivery(*DELIVERIES.find(desk.tx, named.receipt))
    if delivery.status != DRAFT:
        raise Declined(f"{delivery.number} has already been posted.")
    order = Order(*ORDERS.get(desk.tx, delivery.order_id))
    arrivals = arrivals_of(desk.tx, delivery)
    goods = goods_in_words(arrivals[0].name, arrivals[0].quantity, lines=len(arrivals))
    preview = Preview(
        title=f"Post {delivery.number}: add {goods} from {order.supplier} to stock",
        afterwards=f"the goods are on hand, and count as received on {order.number}.",
        arguments={"receipt": delivery.number},
        sources=desk.sources(DOCUMENTS),
        lines=tuple(goods_line(line.sku, line.name, line.quantity) for line in arrivals),
        party=order.supplier,
        notes=tuple(f"{a.name} goes to {a.warehouse}." for a in arrivals if a.warehouse),
    )
    return Accepted(preview, partial(_post, desk, delivery, arrivals))


def _post(desk: Desk, delivery: Delivery, arrivals: list[Arrival]) -> Document:
    places = [
        {"receipt": delivery.id, "item": line.sku, "place": line.warehouse, "before": line.on_hand}
        for line in arrivals
    ]
    desk.tx.run_many(_PLACE, places)
    desk.tx.run(_DATE, receipt=delivery.id, day=desk.shop.today().isoformat())
    move_stock(desk.tx, delivery, arrivals, sign=1)
    refresh_status(desk.tx, delivery.order_id)
    return DELIVERIES.mark(desk.tx, delivery, POSTED)


def arrivals_of(tx: Tx, delivery: Delivery) -> list[Arrival]:
    return [Arrival(*row) for row in tx.rows(_ARRIVALS, receipt=delivery.id)]


def sold_from(tx: Tx, delivery: Delivery, arrivals: list[Arrival]) -> dict[str, int]:
    """The pieces of a posted delivery that later days' sales took, once other stock ran out.

    Importing sales does not lower the stock, so the stock alone would not show this.
    """
    day = date.fromisoformat(delivery.posted_on or delivery.date).toordinal()
    beyond_elsewhere = {
        sku: int(sold or 0) - max(0, int(elsewhere or 0))
        for sku, sold, elsewhere in tx.rows(_SOLD_SINCE, receipt=delivery.id, day=day)
    }
    taken = {a.sku: beyond_elsewhere[a.sku] - max(0, a.stock_before or 0) for a in arrivals}
    return {a.sku: min(taken[a.sku], a.quantity) for a in arrivals if taken[a.sku] > 0}


def move_stock(tx: Tx, delivery: Delivery, arrivals: list[Arrival], *, sign: int) -> None:
    stock = [
        {"sku": a.sku, "warehouse": a.warehouse, "on_hand": sign * a.quantity, "reserved": 0}
        for a in arrivals
    ]
    received = [
        {"order": delivery.order_id, "item": a.sku, "pieces": sign * a.quantity} for a in arrivals
    ]
    tx.run_many(_ADD_STOCK, stock)
    tx.run_many(_ADD_RECEIVED, received)


OFFERINGS = (
    Offering(BUYING_OPERATIONS[records.GOODS_RECEIPT], accept_receipt, BUYER),
    Offering(BUYING_OPERATIONS[records.POST_RECEIPT], accept_posting, BUYER),
)
