"""Sales and purchases: which lines count, and how they take the place of stored days."""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.channels import ChannelDays, channel_of
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.importing.counts import lower_stock
from okayed.adapters.targets.shop.importing.days import Replacement
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.transactions import Tx


def load_sales(tx: Tx, table: FileTable) -> None:
    sales = tables.sales
    warehouses = names.warehouses(tx, table.choices, *names.stored(tx, sales.c.warehouse))
    channel = channel_of(tx, table.choices)
    replacement = Replacement(
        tx,
        sales,
        price="unit_price",
        party="warehouse",
        has_party=table.has("warehouse") or bool(warehouses[None]),
        details=[column for field, column in tables.SALE_DETAILS.items() if table.has(field)],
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
    price, party = replacement.price, replacement.party
    for lines in table.columns():
        values, size = lines.columns, len(lines.rows)
        columns = [
            values["date"],
            list(map(skus.__getitem__, values["sku"])),
            values["quantity"],
            values.get(price) or [None] * size,
            *([values.get(party) or [None] * size] if replacement.has_party else []),
            *(values[field] for field in tables.SALE_DETAILS if field in values),
        ]
        for line in reversed(_lines_to_skip(table, values["sku"], *columns[1:4])):
            for column in columns:
                del column[line]
        if replacement.has_party:
            columns[4] = list(map(parties.__getitem__, columns[4]))
        replacement.stage(columns)
        for gone in lines.withdrawn:
            if sku := skus[gone["sku"]]:
                replacement.withdraw(gone["date"], sku, gone["quantity"], parties[gone.get(party)])
    replacement.end_of_file()
    report.imported = replacement.count
    names.refuse_mostly_unknown(report, table.choices)
    free = report.skipped[Reason.FREE] + report.skipped[Reason.STOCK_ADJUSTMENT]
    if free > report.imported and table.choices.free_lines is None:
        raise ChoiceNeeded(
            f"most of its lines ({free:,}) have a price of zero. Pass --free-lines keep if they "
            f"are real {report.kind}, or --free-lines skip if they are stock corrections.",
            option="free_lines",
            choices=("keep", "skip"),
        )


def _lines_to_skip(
    table: FileTable, codes: list[Any], skus: list[Any], quantities: list[Any], prices: list[Any]
) -> list[int]:
    """Count and return the lines that are no trade, and make the other lines' prices positive."""
    unusual = [
        line
        for line, (sku, quantity, price) in enumerate(zip(skus, quantities, prices, strict=True))
        if not (sku and quantity and price and price > 0)
    ]
    skipped = []
    for line in unusual:
        if skus[line] is None:
            table.report.skip_unknown(codes[line] or "no code")
        elif reason := _reason_to_skip(table, quantities[line], prices[line]):
            table.report.skipped[reason] += 1
        else:
            # Some tills write a return's sign on its price as well.
            prices[line] = prices[line] and -prices[line]
            continue
        skipped.append(line)
    return skipped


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
    # The join is outer so that SQLite reads those days' lines and no others.
    totals = (
        sa.select(sales.sku, days.c.day, sa.func.sum(sales.quantity))
        .outerjoin_from(days, tables.sales, sales.date == days.c.date)
        .group_by(sales.sku, days.c.day)
        .having(sa.func.count(sales.sku) > 0)
    )
    tx.connection.execute(daily.insert().from_select(["sku", "day", "quantity"], totals))
