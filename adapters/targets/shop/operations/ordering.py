"""Accepting a new purchase order."""

from decimal import Decimal
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import LARGEST, to_stored
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import CANCELLED, ORDERS
from okayed.adapters.targets.shop.names import decline_skus, find_supplier
from okayed.adapters.targets.shop.offers import offers_from
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import OFFERS, PRICED_OFFERS
from okayed.adapters.targets.shop.tables import items, key_of, order_lines, orders, prices
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.goods import Goods, Price, pieces_by_item
from okayed.bot.buying.model.operations import ordering
from okayed.bot.buying.model.records import Offer, PurchaseOrder
from okayed.bot.database.statements import as_list, insert_into, one_of
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Preview
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.wording import listed

_LATEST = (
    sa.select(order_lines.c.order_id)
    .join_from(order_lines, orders)
    .where(order_lines.c.sku == items.c.sku, orders.c.status != CANCELLED)
    .order_by(order_lines.c.order_id.desc())
    .limit(1)
)
_NAMED = one_of(items.c.key, "keys")
_ITEMS = (
    sa.select(*items.c["key", "sku", "name", "unit"], _LATEST.scalar_subquery())
    .add_columns(_LATEST.with_only_columns(orders.c.number).scalar_subquery())
    .where(_NAMED)
)
_OFFERS = (
    sa.select(prices)
    .join_from(items, prices)
    .where(_NAMED, prices.c.supplier == sa.bindparam("supplier"))
    .order_by(*prices.primary_key)
)
_SELLERS = (
    sa.select(prices.c.supplier)
    .distinct()
    .where(prices.c.sku == sa.bindparam("sku"), prices.c.unit_cost.is_not(None))
    .order_by(prices.c.supplier)
)
_ADD_LINE = insert_into(order_lines)


class _Wanted(NamedTuple):
    sku: str
    name: str
    unit: str
    offer: Offer
    terms: Offer
    """The offer, or the price break of it that the quantity reaches."""
    unit_cost: Decimal
    latest_order: int | None
    latest_number: str | None
    asked: Decimal
    quantity: Decimal


def accept_order(desk: Desk, order: PurchaseOrder) -> Accepted:
    supplier = find_supplier(desk, order.supplier)
    wanted = _wanted(desk, order, supplier)
    priced = desk.role.sees_costs
    currency = desk.shop.currency
    exact = Money(sum((line.unit_cost * line.quantity for line in wanted), Decimal(0)), currency)
    # Refusing a clerk here would let them find a cost by trying quantities.
    if priced and exact.amount >= LARGEST:
        desk.decline("That order's total is too large for the shop.", PRICED_OFFERS)
    total = exact.rounded()
    costs = [Money(line.unit_cost, currency) if priced else None for line in wanted]
    new = ordering.NewOrder(
        supplier,
        list(map(_ordered_goods, wanted, costs)),
        order.needed_by,
        total if priced else None,
        desk.sources(PRICED_OFFERS if priced else OFFERS),
        merged=len(wanted) < len(order.items),
    )
    facts = (fact for pair in map(_facts, wanted, costs) for fact in pair)
    preview = ordering.order_preview(new, WORDS, today=desk.shop.today(), facts=facts)
    return Accepted(preview, partial(_write, desk, preview, wanted, total))


def _ordered_goods(line: _Wanted, cost: Money | None) -> ordering.OrderedGoods:
    price = Price.of_pieces(cost, line.quantity) if cost else None
    goods = Goods(line.sku, line.name, line.quantity, price, line.terms.pack_size, unit=line.unit)
    return ordering.OrderedGoods(
        goods, line.asked, line.terms.min_order, line.terms.lead_time_days, line.offer
    )


def _wanted(desk: Desk, order: PurchaseOrder, supplier: str) -> list[_Wanted]:
    asked = pieces_by_item(order.items)
    found = {row[0]: row[1:] for row in desk.tx.rows(_ITEMS, keys=as_list(asked))}
    if len(found) < len(asked):
        decline_skus(desk, [line.sku for line in order.items if key_of(line.sku) not in found])
    rows = desk.tx.rows(_OFFERS, supplier=supplier, keys=as_list(asked))
    offers = {offer.sku: offer for offer in offers_from(rows, priced=True)}
    wanted, sources = [], desk.sources(OFFERS)
    for key, pieces in asked.items():
        sku, name, unit, serial, number = found[key]
        terms = offers[sku].terms_for(pieces) if sku in offers else None
        if terms is None or (cost := terms.unit_cost) is None:
            sellers = listed([seller for (seller,) in desk.tx.rows(_SELLERS, sku=sku)], joiner="or")
            cure = f"Order it from {sellers}." if sellers else "Import a price for it first."
            desk.decline(f"{supplier} has no price for {name} ({sku}). {cure}", OFFERS)
        quantity = ordering.quantity_to_order(
            name,
            pieces,
            pack_size=terms.pack_size,
            min_order=terms.min_order,
            sources=sources,
            unit=unit,
        )
        wanted.append(
            _Wanted(sku, name, unit, offers[sku], terms, cost, serial, number, pieces, quantity)
        )
    return wanted


def _facts(line: _Wanted, cost: Money | None) -> list[Fact]:
    serial = line.latest_order or 0
    latest = line.latest_number or "none"
    facts = [
        Fact(f"The latest order for {line.sku}", latest, ordering.LATEST_ORDER, Decimal(serial))
    ]
    if cost:
        facts.append(Fact(f"The unit cost of {line.sku}", str(cost), number=cost.amount))
    return facts


def _lead_time(wanted: list[_Wanted]) -> int | None:
    days = (line.terms.lead_time_days for line in wanted)
    return max((known for known in days if known is not None), default=None)


def _write(desk: Desk, preview: Preview, wanted: list[_Wanted], total: Money) -> Document:
    serial, document = ORDERS.create(
        desk,
        supplier=preview.party,
        total=to_stored(total.amount),
        needed_by=preview.arguments["needed_by"],
        submitted_on=None,
        closed_on=None,
        lead_time_days=_lead_time(wanted),
    )
    lines = [
        {
            "order_id": serial,
            "position": position,
            "sku": line.sku,
            "quantity": as_number(line.quantity),
            "unit_cost": to_stored(line.unit_cost),
            "received": 0,
        }
        for position, line in enumerate(wanted)
    ]
    desk.tx.run_many(_ADD_LINE, lines)
    return document


OFFERINGS = (Offering(ordering.ORDER, accept_order, BUYER),)
