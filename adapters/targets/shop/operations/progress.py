"""Accepting the steps of an existing order: submitting, closing and reopening it."""

from dataclasses import replace
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop.desk import Declined, Desk
from okayed.adapters.targets.shop.documents import (
    DRAFT,
    ORDERS,
    Order,
    deliveries_of,
    goods_line,
    lines_of,
    refresh_status,
)
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import orders
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.records import OrderNumber
from okayed.bot.domain.operations import Fact, Line, Preview
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.wording import counted, listed

_UPDATE = orders.update().where(orders.c.id == sa.bindparam("order"))
_SUBMIT = _UPDATE.values(submitted_on=sa.bindparam("day"))
_CLOSE = _UPDATE.values(closed_on=sa.bindparam("day"))


def awaiting_goods(desk: Desk, number: str) -> Order:
    order = Order(*ORDERS.find(desk.tx, number))
    if order.status == DRAFT:
        raise Declined(f"{order.number} is still a draft. Submit it first.")
    if order.closed_on:
        raise Declined(f"{order.number} is closed. Undo the closing first.")
    return order


def accept_submission(desk: Desk, named: OrderNumber) -> Accepted:
    order = Order(*ORDERS.find(desk.tx, named.order))
    if order.status != DRAFT:
        raise Declined(f"{order.number} has already been submitted.")
    priced, money = desk.role.sees_costs, desk.shop.money
    total = money(order.total) if priced else None
    preview = Preview(
        title=f"Submit {order.number} to {order.supplier}" + (f" for {total}" if total else ""),
        afterwards=f"{order.number} counts as placed, and goods can be received against it. "
        "Nothing is sent to the supplier.",
        arguments={"order": order.number},
        sources=desk.sources(PRICED_DOCUMENTS if priced else DOCUMENTS),
        lines=tuple(
            goods_line(
                line.sku, line.name, line.quantity, money(line.unit_cost) if priced else None
            )
            for line in lines_of(desk.tx, order)
        ),
        party=order.supplier,
        amount=total,
        unpriced=not priced,
    )
    return Accepted(preview, partial(_stamp, desk, order, _SUBMIT, desk.shop.today().isoformat()))


def accept_closing(desk: Desk, named: OrderNumber) -> Accepted:
    order = awaiting_goods(desk, named.order)
    missing = _missing(desk, order)
    if not missing:
        raise Declined(f"Everything on {order.number} has arrived, so there is nothing to close.")
    if drafts := [d.number for d in deliveries_of(desk.tx, order) if d.status == DRAFT]:
        raise Declined(f"Post or undo {listed(drafts)} before closing {order.number}.")
    pieces = counted(int(sum(line.quantity or 0 for line in missing)), "piece")
    title = f"Close {order.number} from {order.supplier}, dropping the {pieces} still to come"
    afterwards = "what has arrived stays, and the rest no longer counts as on order."
    preview = _about_the_rest(desk, order, missing, title=title, afterwards=afterwards)
    return Accepted(preview, partial(_stamp, desk, order, _CLOSE, desk.shop.today().isoformat()))


def accept_reopening(desk: Desk, named: OrderNumber) -> Accepted:
    order = Order(*ORDERS.find(desk.tx, named.order))
    if not order.closed_on:
        raise Declined(f"{order.number} is not closed.")
    title = f"Reopen {order.number} from {order.supplier}"
    afterwards = "what has not arrived counts as on order again."
    preview = _about_the_rest(
        desk, order, _missing(desk, order), title=title, afterwards=afterwards
    )
    return Accepted(
        replace(preview, undoes=(order.number,)), partial(_stamp, desk, order, _CLOSE, None)
    )


def _missing(desk: Desk, order: Order) -> tuple[Line, ...]:
    return tuple(
        goods_line(line.sku, line.name, line.quantity - line.received)
        for line in lines_of(desk.tx, order)
        if line.received < line.quantity
    )


def _about_the_rest(
    desk: Desk, order: Order, missing: tuple[Line, ...], *, title: str, afterwards: str
) -> Preview:
    return Preview(
        title=title,
        afterwards=f"{afterwards} Nothing is sent to the supplier.",
        arguments={"order": order.number},
        sources=desk.sources(DOCUMENTS),
        lines=missing,
        party=order.supplier,
        facts=tuple(
            Fact(f"The {line.key} still to come", f"{line.quantity:,}") for line in missing
        ),
    )


def _stamp(desk: Desk, order: Order, statement: sa.Update, day: str | None) -> Document:
    desk.tx.run(statement, order=order.id, day=day)
    return refresh_status(desk.tx, order.id)


OFFERINGS = (
    Offering(BUYING_OPERATIONS[records.SUBMIT_ORDER], accept_submission, BUYER),
    Offering(BUYING_OPERATIONS[records.CLOSE_ORDER], accept_closing, BUYER),
    Offering(BUYING_OPERATIONS[records.REOPEN_ORDER], accept_reopening, BUYER),
)
