"""Every order, for the operator."""

from itertools import groupby
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import from_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.tables import order_lines, orders
from okayed.bot.domain.plans import as_number

_HEAD = ("number", "date", "supplier", "status", "created_by")
_LINES = (
    sa.select(*orders.c[_HEAD], orders.c.total)
    .add_columns(*order_lines.c["sku", "quantity", "unit_cost", "received"])
    .join_from(orders, order_lines)
    .order_by(orders.c.id, order_lines.c.position)
)


async def list_orders(shop: Shop) -> list[dict[str, Any]]:
    rows = await shop.database.scan(lambda tx: tx.rows(_LINES))
    return [
        {
            **dict(zip(_HEAD, head, strict=True)),
            "total": from_stored(total),
            "currency": shop.currency,
            "lines": [
                {
                    "sku": sku,
                    "quantity": as_number(pieces),
                    "unit_cost": from_stored(cost),
                    "received": as_number(came),
                }
                for *_, sku, pieces, cost, came in lines
            ],
        }
        for (*head, total), lines in groupby(rows, key=lambda row: row[: len(_HEAD) + 1])
    ]
