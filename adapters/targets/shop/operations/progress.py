"""Accepting the steps of an existing order: submitting, closing and reopening it."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    DRAFT,
    ORDERS,
    POSTED,
    SUBMITTED,
    Order,
    deliveries_of,
    heading_of,
    lines_of,
    refresh_status,
)
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS, PRICED_DOCUMENTS
from okayed.adapters.targets.shop.tables import orders
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.goods import Goods, Price
from okayed.bot.buying.model.operations import closing, submitting
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.buying.model.records import OrderNumber
from okayed.bot.domain.operations import Fact, Preview
from okayed.bot.domain.proposals import Document, Intent

_UPDATE = orders.update().where(orders.c.id == sa.bindparam("order"))
_SUBMIT = _UPDATE.values(submitted_on=sa.bindparam("day"))
_CLOSE = _UPDATE.values(closed_on=sa.bindparam("day"))


def accept_submission(desk: Desk, named: OrderNumber) -> Accepted:
    order = Order(*ORDERS.find(desk.tx, named.order))
    priced, money = desk.role.sees_costs, desk.shop.money
    goods = [
        Goods(
            line.sku,
            line.name,
            line.quantity,
            Price.of_pieces(money(line.unit_cost), line.quantity) if priced else None,
            unit=line.unit,
        )
        for line in lines_of(desk.tx, order)
    ]
    # Only a draft gets a card with prices. The refusal of any other reveals none.
    shows_prices = priced and order.status == DRAFT
    heading = heading_of(desk, order, PRICED_DOCUMENTS if shows_prices else DOCUMENTS)
    total = money(order.total) if priced else None
    preview = submitting.submission_preview(heading, goods, total, WORDS)
    return Accepted(preview, partial(_stamp, desk, order, _SUBMIT, desk.shop.today().isoformat()))


def accept_closing(desk: Desk, named: OrderNumber) -> Accepted:
    order = Order(*ORDERS.find(desk.tx, named.order))
    drafts = [d.number for d in deliveries_of(desk.tx, order) if d.status == DRAFT]
    preview = closing.closing_preview(heading_of(desk, order), _missing(desk, order), drafts, WORDS)
    today = desk.shop.today().isoformat()
    return Accepted(_with_facts(preview), partial(_stamp, desk, order, _CLOSE, today))


def accept_reopening(desk: Desk, named: OrderNumber) -> Accepted:
    order = Order(*ORDERS.find(desk.tx, named.order))
    preview = closing.reopening_preview(heading_of(desk, order), _missing(desk, order), WORDS)
    return Accepted(_with_facts(preview), partial(_stamp, desk, order, _CLOSE, None))


def _reopen_or_close(desk: Desk, number: str) -> Intent | None:
    """Answer `undo` of an order that is closed, or that has partly arrived."""
    if not number.strip().upper().startswith(ORDERS.prefix):
        return None
    order = Order(*ORDERS.find(desk.tx, number))
    if order.closed_on:
        return closing.reopen_instead(desk.shop.name, heading_of(desk, order))
    posted = [d.number for d in reversed(deliveries_of(desk.tx, order)) if d.status == POSTED]
    if not posted or order.status != SUBMITTED:
        return None
    lines = lines_of(desk.tx, order)
    arrived = Decimal(sum(min(line.received, line.quantity) for line in lines))
    missing = sum(line.quantity for line in lines) - arrived
    heading, units = heading_of(desk, order), {line.unit or "pieces" for line in lines}
    unit = units.pop() if len(units) == 1 else "units"
    return closing.close_instead(
        desk.shop.name, heading, posted, arrived=arrived, missing=missing, unit=unit
    )


def _missing(desk: Desk, order: Order) -> list[Goods]:
    return [
        Goods(line.sku, line.name, as_quantity(line.quantity - line.received), unit=line.unit)
        for line in lines_of(desk.tx, order)
        if line.received < line.quantity
    ]


def _with_facts(preview: Preview) -> Preview:
    """Pin the pieces still to come, so that a delivery meanwhile puts the card out of date."""
    facts = (Fact(f"The {line.key} still to come", f"{line.quantity:,}") for line in preview.lines)
    return replace(preview, facts=tuple(facts))


def _stamp(desk: Desk, order: Order, statement: sa.Update, day: str | None) -> Document:
    desk.tx.run(statement, order=order.id, day=day)
    return refresh_status(desk.tx, order.id)


OFFERINGS = (
    Offering(submitting.SUBMIT, accept_submission, BUYER),
    Offering(closing.CLOSE, accept_closing, BUYER),
    Offering(closing.REOPEN, accept_reopening, BUYER, instead=_reopen_or_close),
)
