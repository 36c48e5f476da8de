"""The cost at which a change in stock is valued."""

from collections.abc import Collection
from decimal import Decimal

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.amounts import from_stored
from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Tx

_item, _line = tables.items.c, tables.order_lines.c
_price, _purchase = tables.prices.c, tables.purchases.c
_CHOICES = (
    sa.select(_line.unit_cost)
    .where(_line.sku == _item.sku, _line.received > 0)
    .order_by(_line.order_id.desc()),
    sa.select(_price.unit_cost)
    .where(_price.sku == _item.sku, _price.unit_cost.is_not(None))
    .order_by(_price.min_order, _price.unit_cost),
    sa.select(_purchase.unit_cost)
    .where(_purchase.sku == _item.sku)
    .order_by(_purchase.date.desc(), _purchase.unit_cost),
)
_COSTS = sa.select(
    _item.sku, sa.func.coalesce(*(choice.limit(1).scalar_subquery() for choice in _CHOICES))
).where(one_of(_item.sku, "skus"))


def unit_costs(tx: Tx, skus: Collection[str]) -> dict[str, Decimal]:
    """Return the cost of each item that has one.

    It is that of the newest order that arrived, or else the price list's for the smallest order,
    or else that of the last imported purchase.
    """
    rows = tx.rows(_COSTS, skus=as_list(skus))
    return {sku: from_stored(cost) for sku, cost in rows if cost is not None}
