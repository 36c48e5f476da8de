"""The first format."""

from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from okayed.bot.database.statements import make_append_only

if TYPE_CHECKING:
    from alembic.operations import Operations


def _column(name: str, kind: Any, refers_to: str = "", **options: Any) -> sa.Column[Any]:
    references = [sa.ForeignKey(refers_to)] if refers_to else []
    return sa.Column(name, kind, *references, **{"nullable": False, **options})


def upgrade(op: "Operations") -> None:
    for create in (_people, _catalogue, _history, _orders, _goods_receipts, _invoices, _records):
        create(op)


def _people(op: "Operations") -> None:
    op.create_table(
        "accounts",
        _column("login", sa.Text, primary_key=True),
        _column("role", sa.Text),
    )
    op.create_table(
        "link_codes",
        _column("login", sa.Text, primary_key=True),
        _column("digest", sa.Text, unique=True),
        _column("expires_at", sa.BigInteger),
        sa.ForeignKeyConstraint(["login"], ["accounts.login"], ondelete="CASCADE"),
    )
    op.execute("INSERT INTO accounts VALUES ('viewer', 'viewer'), ('clerk', 'clerk')")


def _catalogue(op: "Operations") -> None:
    op.create_table(
        "items",
        _column("sku", sa.Text, primary_key=True),
        _column("key", sa.Text, unique=True),
        _column("name", sa.Text),
    )
    op.create_table(
        "stock",
        _column("sku", sa.Text, "items.sku", primary_key=True),
        _column("warehouse", sa.Text, primary_key=True),
        _column("on_hand", sa.BigInteger),
        _column("reserved", sa.BigInteger),
    )
    op.create_table(
        "suppliers",
        _column("name", sa.Text, primary_key=True),
        _column("key", sa.Text, unique=True),
    )
    op.create_table(
        "prices",
        _column("sku", sa.Text, "items.sku", primary_key=True),
        _column("supplier", sa.Text, "suppliers.name", primary_key=True),
        _column("unit_cost", sa.BigInteger, nullable=True),
        _column("pack_size", sa.BigInteger, nullable=True),
        _column("min_order", sa.BigInteger),
        _column("lead_time_days", sa.BigInteger, nullable=True),
        sa.CheckConstraint("pack_size > 0", name="packs_hold_something"),
    )


def _history(op: "Operations") -> None:
    op.create_table(
        "purchases",
        _column("date", sa.Text),
        _column("supplier", sa.Text),
        _column("sku", sa.Text),
        _column("quantity", sa.BigInteger),
        _column("unit_cost", sa.BigInteger),
        sa.Index("purchases_by_offer", "sku", "supplier", "unit_cost"),
    )
    op.create_table(
        "sales",
        _column("date", sa.Text),
        _column("sku", sa.Text),
        _column("quantity", sa.BigInteger),
        _column("unit_price", sa.BigInteger, nullable=True),
        _column("warehouse", sa.Text),
        sa.Index("sales_by_date", "date"),
    )
    op.create_table(
        "daily_sales",
        _column("sku", sa.Text, primary_key=True),
        _column("day", sa.Integer, primary_key=True),
        _column("quantity", sa.BigInteger),
        sqlite_with_rowid=False,
    )


def _orders(op: "Operations") -> None:
    op.create_table(
        "orders",
        _column("id", sa.Integer, primary_key=True, autoincrement=False),
        _column("number", sa.Text, unique=True),
        _column("status", sa.Text),
        _column("created_by", sa.Text),
        _column("date", sa.Text),
        _column("supplier", sa.Text, "suppliers.name"),
        _column("total", sa.BigInteger),
        _column("needed_by", sa.Text, nullable=True),
        _column("submitted_on", sa.Text, nullable=True),
        _column("closed_on", sa.Text, nullable=True),
        _column("lead_time_days", sa.BigInteger, nullable=True),
        sa.Index("orders_by_status", "status"),
    )
    op.create_table(
        "order_lines",
        _column("sku", sa.Text, "items.sku", primary_key=True),
        _column("order_id", sa.Integer, "orders.id", primary_key=True),
        _column("position", sa.BigInteger),
        _column("quantity", sa.BigInteger),
        _column("unit_cost", sa.BigInteger),
        _column("received", sa.BigInteger),
        sa.Index("order_lines_by_order", "order_id"),
        sqlite_with_rowid=False,
    )


def _goods_receipts(op: "Operations") -> None:
    op.create_table(
        "goods_receipts",
        _column("id", sa.Integer, primary_key=True, autoincrement=False),
        _column("number", sa.Text, unique=True),
        _column("status", sa.Text),
        _column("created_by", sa.Text),
        _column("date", sa.Text),
        _column("order_id", sa.Integer, "orders.id"),
        _column("reference", sa.Text),
        _column("posted_on", sa.Text, nullable=True),
        sa.Index("goods_receipts_by_order", "order_id"),
    )
    op.create_table(
        "goods_receipt_lines",
        _column("goods_receipt_id", sa.Integer, "goods_receipts.id", primary_key=True),
        _column("sku", sa.Text, "items.sku", primary_key=True),
        _column("quantity", sa.BigInteger),
        _column("warehouse", sa.Text, nullable=True),
        _column("stock_before", sa.BigInteger, nullable=True),
    )


def _invoices(op: "Operations") -> None:
    op.create_table(
        "invoices",
        _column("id", sa.Integer, primary_key=True, autoincrement=False),
        _column("number", sa.Text, unique=True),
        _column("status", sa.Text),
        _column("created_by", sa.Text),
        _column("date", sa.Text),
        _column("supplier", sa.Text, "suppliers.name"),
        _column("supplier_number", sa.Text),
        _column("key", sa.Text),
        _column("order_id", sa.Integer, "orders.id", nullable=True),
        _column("tax", sa.BigInteger),
        _column("total", sa.BigInteger),
        sa.Index("invoices_by_order", "order_id"),
        sa.Index("invoices_by_supplier", "supplier", "key"),
    )
    op.create_table(
        "invoice_lines",
        _column("invoice_id", sa.Integer, "invoices.id", primary_key=True),
        _column("position", sa.BigInteger, primary_key=True),
        _column("description", sa.Text),
        _column("sku", sa.Text, "items.sku", nullable=True),
        _column("quantity", sa.BigInteger),
        _column("amount", sa.BigInteger),
        sa.Index("invoice_lines_by_item", "invoice_id", "sku"),
    )


def _records(op: "Operations") -> None:
    op.create_table(
        "originals",
        _column("document", sa.Text, primary_key=True),
        _column("digest", sa.Text, primary_key=True),
        _column("name", sa.Text),
        _column("media_type", sa.Text),
        _column("content", sa.LargeBinary),
    )
    op.create_table(
        "receipts",
        _column("proposal_id", sa.Text, primary_key=True),
        _column("login", sa.Text),
        _column("document", sa.Text),
        _column("record", sa.Text),
    )
    make_append_only(op, "receipts")
