"""Every order, every bill and all the stock, for the operator."""

from itertools import groupby
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.amounts import from_stored
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.tables import (
    allotments,
    invoices,
    items,
    order_lines,
    orders,
    stock,
)
from okayed.bot.domain.plans import as_number

_HEAD = ("number", "date", "supplier", "status", "created_by")
_LINES = (
    sa.select(*orders.c[_HEAD], orders.c.total)
    .add_columns(*order_lines.c["sku", "quantity", "unit_cost", "received"])
    .join_from(orders, order_lines)
    .order_by(orders.c.id, order_lines.c.position)
)
_BILL = ("number", "date", "supplier", "supplier_number", "status", "due_on", "created_by")
_BILLS = (
    sa.select(*invoices.c[_BILL], invoices.c.total, invoices.c.prepaid, orders.c.number)
    .select_from(
        invoices.outerjoin(allotments).outerjoin(orders, orders.c.id == allotments.c.order_id)
    )
    .order_by(invoices.c.id, orders.c.id)
)
_STOCK = (
    sa.select(*items.c["sku", "name", "unit"], *stock.c["warehouse", "on_hand", "reserved"])
    .outerjoin_from(items, stock)
    .order_by(items.c.sku, stock.c.warehouse)
)


async def list_stock(shop: Shop) -> list[dict[str, Any]]:
    return [
        {
            "sku": sku,
            "name": name,
            "warehouse": warehouse or "",
            "on_hand": as_number(on_hand or 0),
            "reserved": as_number(reserved or 0),
            "unit": unit,
        }
        for sku, name, unit, warehouse, on_hand, reserved in await shop.database.scan(
            lambda tx: tx.rows(_STOCK)
        )
    ]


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


async def list_invoices(shop: Shop) -> list[dict[str, Any]]:
    rows = await shop.database.scan(lambda tx: tx.rows(_BILLS))
    return [
        {
            **dict(zip(_BILL, head, strict=True)),
            "total": from_stored(total),
            "prepaid": from_stored(prepaid),
            "currency": shop.currency,
            "orders": list(dict.fromkeys(order for *_, order in parts if order)),
        }
        for (*head, total, prepaid), parts in groupby(rows, key=lambda row: row[:-1])
    ]
