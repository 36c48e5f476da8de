"""The shop's tables.

Money is a whole number of millionths (see `amounts`), and dates are ISO text. A quantity is in its
item's unit: write it with `as_number`, read it with `as_quantity`, and wrap a sum that SQL stores
or compares in `exact`.

A `key` is `key_of` a name, and finds it in any letter case; every other table spells SKUs
and suppliers exactly as `items` and `suppliers` do.
"""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.columns import parent, quantity, text, whole
from okayed.adapters.targets.sql.receipts import receipts_table
from okayed.bot.database.statements import Serial
from okayed.bot.domain.plans import QUANTITY_PLACES

metadata = sa.MetaData()


def key_of(name: str) -> str:
    return name.strip().casefold()


def exact(figure: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """Round a computed quantity, since on SQLite 0.1 + 0.2 is not quite 0.3."""
    return sa.func.round(figure, sa.literal_column(str(QUANTITY_PLACES)), type_=figure.type)


def _document(name: str, *parts: sa.schema.SchemaItem) -> sa.Table:
    """Documents are never deleted, so the next id, and the number made from it, is always new."""
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        text("number", unique=True),
        text("status"),
        text("created_by"),
        text("date"),
        *parts,
    )


settings = sa.Table("settings", metadata, text("name", primary_key=True), text("value"))

accounts = sa.Table("accounts", metadata, text("login", primary_key=True), text("role"))

link_codes = sa.Table(
    "link_codes",
    metadata,
    text("login", sa.ForeignKey("accounts.login", ondelete="CASCADE"), primary_key=True),
    text("digest", unique=True),
    whole("expires_at"),
)

items = sa.Table(
    "items",
    metadata,
    text("sku", primary_key=True),
    text("key", unique=True),
    text("name"),
    text("unit", server_default=""),  # Empty for an item that is counted in whole pieces.
)

# What `stock_entries` and `sales` add up to. Only the `ledger` folder changes `on_hand`.
stock = sa.Table(
    "stock",
    metadata,
    text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    text("warehouse", primary_key=True),  # Empty where none is named.
    quantity("on_hand"),
    quantity("reserved"),
)

suppliers = sa.Table(
    "suppliers",
    metadata,
    text("name", primary_key=True),
    text("key", unique=True),
    whole("payment_days", nullable=True),
    text("removed_on", nullable=True),  # A removed supplier stays, for its cancelled documents.
    text("email", nullable=True),
    text("order_days", nullable=True),  # Such as mon,thu.
    whole("min_order_value", nullable=True),
    whole("carriage_paid", nullable=True),
)
SUPPLIER_DETAILS = [column.name for column in suppliers.c if column.nullable]
"""What a supplier that is only named lacks."""

supplier_additions = _document(
    "supplier_additions", text("supplier", sa.ForeignKey("suppliers.name"))
)

# Several rows for one item and supplier are price breaks.
prices = sa.Table(
    "prices",
    metadata,
    text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    text("supplier", sa.ForeignKey("suppliers.name"), primary_key=True),
    whole("unit_cost", nullable=True),
    quantity("pack_size", nullable=True),
    quantity("min_order", primary_key=True),
    whole("lead_time_days", nullable=True),
    sa.CheckConstraint("pack_size > 0", name="packs_hold_something"),
)

# History has no foreign keys: checking one for each line would slow an import severalfold.
purchases = sa.Table(
    "purchases",
    metadata,
    text("date"),
    text("supplier"),
    text("sku"),
    quantity("quantity"),
    whole("unit_cost"),
    sa.Index("purchases_by_offer", "sku", "supplier", "unit_cost"),
)

sales = sa.Table(
    "sales",
    metadata,
    text("date"),
    text("sku"),
    quantity("quantity"),
    whole("unit_price", nullable=True),
    text("warehouse"),
    text("channel", server_default=""),
    text("order_number", nullable=True),
    text("customer", nullable=True),
    text("country", nullable=True),
    sa.Index("sales_by_date", "date"),
)
SALE_DETAILS = {"order": "order_number", "customer": "customer", "country": "country"}
"""The column for each field that only some files of sales have."""

# The layout of the file that each day's sales came from.
sales_layouts = sa.Table(
    "sales_layouts",
    metadata,
    text("date", primary_key=True),
    text("channel", primary_key=True),
    text("warehouse", primary_key=True),
    text("layout"),
)

# Whoever writes `sales` keeps this equal to its sum for each item and day.
daily_sales = sa.Table(
    "daily_sales",
    metadata,
    text("sku", primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),  # date.toordinal()
    quantity("quantity"),
    sqlite_with_rowid=False,
)

orders = _document(
    "orders",
    text("supplier", sa.ForeignKey("suppliers.name")),
    whole("total"),
    text("needed_by", nullable=True),
    text("submitted_on", nullable=True),
    text("closed_on", nullable=True),
    whole("lead_time_days", nullable=True),
    sa.Index("orders_by_status", "status"),
)

order_lines = sa.Table(
    "order_lines",
    metadata,
    text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    parent("order_id", "orders", primary_key=True),
    whole("position"),
    quantity("quantity"),
    whole("unit_cost"),
    quantity("received"),
    sa.Index("order_lines_by_order", "order_id"),
    sqlite_with_rowid=False,
)

goods_receipts = _document(
    "goods_receipts",
    parent("order_id", "orders", nullable=False),
    text("reference"),
    text("posted_on", nullable=True),
    sa.Index("goods_receipts_by_order", "order_id"),
)

goods_receipt_lines = sa.Table(
    "goods_receipt_lines",
    metadata,
    parent("goods_receipt_id", "goods_receipts", primary_key=True),
    text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    quantity("quantity"),
    # Set by posting: where the goods went, and how many were there already.
    text("warehouse", nullable=True),
    quantity("stock_before", nullable=True),
)

invoices = _document(
    "invoices",
    text("supplier", sa.ForeignKey("suppliers.name")),
    text("supplier_number"),
    text("key"),  # The supplier's number, as duplicates are compared.
    parent("order_id", "orders", nullable=True),  # The first of its orders.
    whole("tax"),
    whole("total"),
    text("due_on", nullable=True),
    whole("prepaid", server_default="0"),
    sa.Index("invoices_by_supplier", "supplier", "key"),
    sa.Index("invoices_by_order", "order_id"),
)

invoice_lines = sa.Table(
    "invoice_lines",
    metadata,
    parent("invoice_id", "invoices", primary_key=True),
    whole("position", primary_key=True),
    text("description"),
    text("sku", sa.ForeignKey("items.sku"), nullable=True),
    whole("quantity"),  # In millionths, since a bill may be for hours or kilos.
    whole("amount"),
    sa.Index("invoice_lines_by_item", "invoice_id", "sku"),
)

# What each line of a bill is set against. The columns are those of buying's `Allotment`.
allotments = sa.Table(
    "allotments",
    metadata,
    parent("invoice_id", "invoices", primary_key=True),
    whole("position", primary_key=True),
    whole("line"),
    parent("order_id", "orders", nullable=False),
    text("sku", sa.ForeignKey("items.sku"), nullable=True),
    whole("quantity"),  # In millionths, as on the bill. So is the next.
    whole("released"),
    whole("amount"),
    sa.Index("allotments_by_order", "order_id", "sku"),
)

# The stock ledger, which holds the lines of the four kinds of document after it.
stock_entries = sa.Table(
    "stock_entries",
    metadata,
    sa.Column("id", Serial, primary_key=True, autoincrement=False),
    text("sku", sa.ForeignKey("items.sku")),
    text("day"),
    text("kind"),
    text("warehouse"),
    quantity("quantity"),
    text("sold_to", nullable=True),
    text("document"),
    whole("cancelled", server_default="0"),
    sa.Index("stock_entries_by_item", "sku", "day"),
    sa.Index("stock_entries_by_day", "day"),
    sa.Index("stock_entries_by_document", "document"),
)

imports = _document(
    "imports", text("kind"), text("as_of", nullable=True), text("digest"), text("sheet")
)

# What each import that was approved in chat replaced, as compressed JSON.
import_undos = sa.Table(
    "import_undos",
    metadata,
    text("number", sa.ForeignKey("imports.number"), primary_key=True),
    sa.Column("replaced", sa.LargeBinary, nullable=False),
)

stock_counts = _document("stock_counts")

write_offs = _document("write_offs", text("reason"))

supplier_returns = _document(
    "supplier_returns",
    parent("order_id", "orders", nullable=False),
    text("reason"),
    sa.Index("supplier_returns_by_order", "order_id"),
)

originals = sa.Table(
    "originals",
    metadata,
    text("document", primary_key=True),
    text("digest", primary_key=True),
    text("name"),
    text("media_type"),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

receipts = receipts_table("receipts", metadata)
