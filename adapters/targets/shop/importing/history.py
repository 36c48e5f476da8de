"""Sales and purchases: which lines count, and how they take the place of stored days."""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.channels import ChannelDays, channel_of
from okayed.adapters.targets.shop.importing.counts import lower_stock
from okayed.adapters.targets.shop.importing.days import Replacement
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError


def load_sales(tx: Tx, table: FileTable) -> None:
    sales = tables.sales
    warehouses = names.warehouses(tx, table.choices, *names.stored(tx, sales.c.warehouse))
    channel = channel_of(tx, table.choices)
    replacement = Replacement(
        tx,
        sales,
        price="unit_price",
        party="warehouse",
        fixed={"channel": channel} if channel else None,
    )
    _stage(tx, table, replacement, warehouses)
    replacement.apply(
        table, ChannelDays(tx, table, replacement, channel, warehouses.values()).claim()
    )
    _total_days(tx, replacement.days)
    replacement.finish()
    lower_stock(tx, table.report)


def load_purchases(tx: Tx, table: FileTable) -> None:
    suppliers = names.Spellings(names.stored(tx, tables.suppliers.c.name))
    replacement = Replacement(tx, tables.purchases, price="unit_cost", party="supplier")
    _stage(tx, table, replacement, suppliers)
    names.add_suppliers(tx, set(suppliers.values()))
    theirs = tables.purchases.c.supplier.in_(set(suppliers.values()))
    replacement.apply(table, replacement.on_stored_days(tables.purchases) & theirs)
    replacement.finish()


def _stage(tx: Tx, table: FileTable, replacement: Replacement, parties: names.Spellings) -> None:
    report, skus = table.report, names.Skus(tx)
    sku_of, party_of = skus.__getitem__, parties.__getitem__
    for lines in table.batches():
        kept: list[Any] = []
        for _, code, day, quantity, price, party in lines:
            if (sku := sku_of(code)) is None:
                report.skip_unknown(code or "no code")
                continue
            if not quantity or price is None or price <= 0:
                if reason := _reason_to_skip(table, quantity, price):
                    report.skipped[reason] += 1
                    continue
                # Some tills write a return's sign on its price as well.
                price = price and -price
            kept += (day, sku, quantity, price, party_of(party))
        replacement.stage(kept)
    replacement.end_of_file()
    report.imported = replacement.count
    names.refuse_mostly_unknown(report, table.choices)
    free = report.skipped[Reason.FREE] + report.skipped[Reason.STOCK_ADJUSTMENT]
    if free > report.imported and table.choices.free_lines is None:
        raise OkayedError(
            f"most of its lines ({free:,}) have a price of zero. Pass --free-lines keep if they "
            f"are real {report.kind}, or --free-lines skip if they are stock corrections."
        )


def _reason_to_skip(table: FileTable, quantity: int, price: int | None) -> Reason | None:
    if not quantity:
        return Reason.NO_QUANTITY
    if price is None:
        return Reason.NO_COST if table.report.kind == "purchases" else None
    if price < 0:
        return Reason.NEGATIVE_PRICE if quantity > 0 else None
    if table.choices.free_lines == "keep":
        return None
    return Reason.FREE if quantity > 0 else Reason.STOCK_ADJUSTMENT


def _total_days(tx: Tx, days: sa.Table) -> None:
    sales, daily = tables.sales.c, tables.daily_sales
    if stale := tx.connection.scalars(sa.select(days.c.day).where(days.c.was_stored)).all():
        tx.connection.execute(daily.delete().where(daily.c.day.in_(stale)))
    # Every day has lines. The join is outer so that SQLite reads those days' and no others.
    totals = (
        sa.select(sales.sku, days.c.day, sa.func.sum(sales.quantity))
        .outerjoin_from(days, tables.sales, sales.date == days.c.date)
        .group_by(sales.sku, days.c.day)
    )
    tx.connection.execute(daily.insert().from_select(["sku", "day", "quantity"], totals))
