"""The shop's tables.

Money is a whole number of millionths (see `amounts`), and dates are ISO text. A quantity is in its
item's unit: write it with `as_number`, read it with `as_quantity`, and wrap a sum that SQL stores
or compares in `exact`.

A `key` is `key_of` a name, and finds it in any letter case; every other table spells SKUs
and suppliers exactly as `items` and `suppliers` do.
"""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.receipts import receipts_table
from okayed.bot.database.statements import Serial
from okayed.bot.domain.plans import QUANTITY_PLACES

metadata = sa.MetaData()


def key_of(name: str) -> str:
    return name.strip().casefold()


def _text(name: str, *references: sa.ForeignKey, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Text, *references, **{"nullable": False, **options})


def _whole(name: str, *references: sa.ForeignKey, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, *references, **{"nullable": False, **options})


def _quantity(name: str, **options: Any) -> sa.Column[Any]:
    """SQLite keeps a fraction in an integer column as a float, whose 15 digits are enough."""
    kind = sa.BigInteger().with_variant(sa.Numeric(22, QUANTITY_PLACES), "postgresql")
    return sa.Column(name, kind, **{"nullable": False, **options})


def exact(quantity: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """Round a computed quantity, since on SQLite 0.1 + 0.2 is not quite 0.3."""
    return sa.func.round(quantity, sa.literal_column(str(QUANTITY_PLACES)), type_=quantity.type)


def _document(name: str, *parts: sa.schema.SchemaItem) -> sa.Table:
    """Documents are never deleted, so the next id, and the number made from it, is always new."""
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        _text("number", unique=True),
        _text("status"),
        _text("created_by"),
        _text("date"),
        *parts,
    )


def _parent(name: str, table: str, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), **options)


settings = sa.Table("settings", metadata, _text("name", primary_key=True), _text("value"))

accounts = sa.Table("accounts", metadata, _text("login", primary_key=True), _text("role"))

link_codes = sa.Table(
    "link_codes",
    metadata,
    _text("login", sa.ForeignKey("accounts.login", ondelete="CASCADE"), primary_key=True),
    _text("digest", unique=True),
    _whole("expires_at"),
)

items = sa.Table(
    "items",
    metadata,
    _text("sku", primary_key=True),
    _text("key", unique=True),
    _text("name"),
    _text("unit", server_default=""),  # Empty for an item that is counted in whole pieces.
)

# What `stock_entries` and `sales` add up to. Only the `ledger` folder changes `on_hand`.
stock = sa.Table(
    "stock",
    metadata,
    _text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    _text("warehouse", primary_key=True),  # Empty where none is named.
    _quantity("on_hand"),
    _quantity("reserved"),
)

suppliers = sa.Table(
    "suppliers",
    metadata,
    _text("name", primary_key=True),
    _text("key", unique=True),
    _whole("payment_days", nullable=True),
    _text("removed_on", nullable=True),  # A removed supplier stays, for its cancelled documents.
    _text("email", nullable=True),
    _text("order_days", nullable=True),  # Such as mon,thu.
    _whole("min_order_value", nullable=True),
    _whole("carriage_paid", nullable=True),
)
SUPPLIER_DETAILS = [column.name for column in suppliers.c if column.nullable]
"""What a supplier that is only named lacks."""

supplier_additions = _document(
    "supplier_additions", _text("supplier", sa.ForeignKey("suppliers.name"))
)

# Several rows for one item and supplier are price breaks.
prices = sa.Table(
    "prices",
    metadata,
    _text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    _text("supplier", sa.ForeignKey("suppliers.name"), primary_key=True),
    _whole("unit_cost", nullable=True),
    _quantity("pack_size", nullable=True),
    _quantity("min_order", primary_key=True),
    _whole("lead_time_days", nullable=True),
    sa.CheckConstraint("pack_size > 0", name="packs_hold_something"),
)

# History has no foreign keys: checking one for each line would slow an import severalfold.
purchases = sa.Table(
    "purchases",
    metadata,
    _text("date"),
    _text("supplier"),
    _text("sku"),
    _quantity("quantity"),
    _whole("unit_cost"),
    sa.Index("purchases_by_offer", "sku", "supplier", "unit_cost"),
)

sales = sa.Table(
    "sales",
    metadata,
    _text("date"),
    _text("sku"),
    _quantity("quantity"),
    _whole("unit_price", nullable=True),
    _text("warehouse"),
    _text("channel", server_default=""),
    _text("order_number", nullable=True),
    _text("customer", nullable=True),
    _text("country", nullable=True),
    sa.Index("sales_by_date", "date"),
)
SALE_DETAILS = {"order": "order_number", "customer": "customer", "country": "country"}
"""The column for each field that only some files of sales have."""

# The layout of the file that each day's sales came from.
sales_layouts = sa.Table(
    "sales_layouts",
    metadata,
    _text("date", primary_key=True),
    _text("channel", primary_key=True),
    _text("warehouse", primary_key=True),
    _text("layout"),
)

# Whoever writes `sales` keeps this equal to its sum for each item and day.
daily_sales = sa.Table(
    "daily_sales",
    metadata,
    _text("sku", primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),  # date.toordinal()
    _quantity("quantity"),
    sqlite_with_rowid=False,
)

orders = _document(
    "orders",
    _text("supplier", sa.ForeignKey("suppliers.name")),
    _whole("total"),
    _text("needed_by", nullable=True),
    _text("submitted_on", nullable=True),
    _text("closed_on", nullable=True),
    _whole("lead_time_days", nullable=True),
    sa.Index("orders_by_status", "status"),
)

order_lines = sa.Table(
    "order_lines",
    metadata,
    _text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    _parent("order_id", "orders", primary_key=True),
    _whole("position"),
    _quantity("quantity"),
    _whole("unit_cost"),
    _quantity("received"),
    sa.Index("order_lines_by_order", "order_id"),
    sqlite_with_rowid=False,
)

goods_receipts = _document(
    "goods_receipts",
    _parent("order_id", "orders", nullable=False),
    _text("reference"),
    _text("posted_on", nullable=True),
    sa.Index("goods_receipts_by_order", "order_id"),
)

goods_receipt_lines = sa.Table(
    "goods_receipt_lines",
    metadata,
    _parent("goods_receipt_id", "goods_receipts", primary_key=True),
    _text("sku", sa.ForeignKey("items.sku"), primary_key=True),
    _quantity("quantity"),
    # Set by posting: where the goods went, and how many were there already.
    _text("warehouse", nullable=True),
    _quantity("stock_before", nullable=True),
)

invoices = _document(
    "invoices",
    _text("supplier", sa.ForeignKey("suppliers.name")),
    _text("supplier_number"),
    _text("key"),  # The supplier's number, as duplicates are compared.
    _parent("order_id", "orders", nullable=True),  # The first of its orders.
    _whole("tax"),
    _whole("total"),
    _text("due_on", server_default=""),
    _whole("prepaid", server_default="0"),
    sa.Index("invoices_by_supplier", "supplier", "key"),
    sa.Index("invoices_by_order", "order_id"),
)

invoice_lines = sa.Table(
    "invoice_lines",
    metadata,
    _parent("invoice_id", "invoices", primary_key=True),
    _whole("position", primary_key=True),
    _text("description"),
    _text("sku", sa.ForeignKey("items.sku"), nullable=True),
    _whole("quantity"),  # In millionths, since a bill may be for hours or kilos.
    _whole("amount"),
    sa.Index("invoice_lines_by_item", "invoice_id", "sku"),
)

# What each line of a bill is set against. The columns are those of buying's `Allotment`.
allotments = sa.Table(
    "allotments",
    metadata,
    _parent("invoice_id", "invoices", primary_key=True),
    _whole("position", primary_key=True),
    _whole("line"),
    _parent("order_id", "orders", nullable=False),
    _text("sku", sa.ForeignKey("items.sku"), nullable=True),
    _whole("quantity"),  # In millionths, as on the bill. So is the next.
    _whole("released"),
    _whole("amount"),
    sa.Index("allotments_by_order", "order_id", "sku"),
)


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

# The stock ledger, which holds the lines of the four kinds of document after it.
stock_entries = sa.Table(
    "stock_entries",
    metadata,
    sa.Column("id", Serial, primary_key=True, autoincrement=False),
    _text("sku", sa.ForeignKey("items.sku")),
    _text("day"),
    _text("kind"),
    _text("warehouse"),
    _quantity("quantity"),
    _text("sold_to", nullable=True),
    _text("document"),
    _whole("cancelled", server_default="0"),
    sa.Index("stock_entries_by_item", "sku", "day"),
    sa.Index("stock_entries_by_day", "day"),
    sa.Index("stock_entries_by_document", "document"),
)

imports = _document(
    "imports", _text("kind"), _text("as_of", nullable=True), _text("digest"), _text("sheet")
)

# What each import that was approved in chat replaced, as compressed JSON.
import_undos = sa.Table(
    "import_undos",
    metadata,
    _text("number", sa.ForeignKey("imports.number"), primary_key=True),
    sa.Column("replaced", sa.LargeBinary, nullable=False),
)

stock_counts = _document("stock_counts")

write_offs = _document("write_offs", _text("reason"))

supplier_returns = _document(
    "supplier_returns",
    _parent("order_id", "orders", nullable=False),
    _text("reason"),
    sa.Index("supplier_returns_by_order", "order_id"),
)

originals = sa.Table(
    "originals",
    metadata,
    _text("document", primary_key=True),
    _text("digest", primary_key=True),
    _text("name"),
    _text("media_type"),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

receipts = receipts_table("receipts", metadata)
