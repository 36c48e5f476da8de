"""SQL for what bills and credit notes have set against an order's line."""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.tables import allotments, invoices, order_lines


def allotted(value: sa.ColumnElement[Any]) -> sa.ColumnElement[int]:
    """Sum something over the live bills' allotments to a row of `order_lines`."""
    return (
        sa.select(sa.cast(sa.func.coalesce(sa.func.sum(value), 0), sa.BigInteger))
        .select_from(allotments.join(invoices))
        .where(allotments.c.order_id == order_lines.c.order_id)
        .where(allotments.c.sku == order_lines.c.sku, invoices.c.status != "cancelled")
        .correlate(order_lines)
        .scalar_subquery()
    )


BILLED = sa.case((allotments.c.quantity > 0, allotments.c.quantity), else_=0)
CREDITED = sa.case((allotments.c.quantity < 0, -allotments.c.quantity), else_=0)
