"""The second format. Each function below says what it adds."""

from typing import TYPE_CHECKING

import sqlalchemy as sa

if TYPE_CHECKING:
    from alembic.operations import Operations

_QUANTITY = sa.BigInteger().with_variant(sa.Numeric(22, 3), "postgresql")


def upgrade(op: "Operations") -> None:
    _settings(op)
    _fractions(op)
    _price_breaks(op)


def _settings(op: "Operations") -> None:
    """The shop remembers its currency and the series of its document numbers."""
    op.create_table(
        "settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )


def _fractions(op: "Operations") -> None:
    """Items have units, and quantities may be fractions. SQLite's columns already hold those."""
    op.add_column("items", sa.Column("unit", sa.Text, nullable=False, server_default=""))
    if op.get_bind().dialect.name == "sqlite":
        return
    for table, columns in {
        "stock": ("on_hand", "reserved"),
        "purchases": ("quantity",),
        "sales": ("quantity",),
        "daily_sales": ("quantity",),
        "order_lines": ("quantity", "received"),
        "goods_receipt_lines": ("quantity", "stock_before"),
    }.items():
        for column in columns:
            op.alter_column(table, column, type_=_QUANTITY)


def _price_breaks(op: "Operations") -> None:
    """A supplier may have a price for each minimum order. SQLite cannot alter a key in place."""
    op.execute("CREATE TABLE earlier_prices AS SELECT * FROM prices")
    op.drop_table("prices")
    op.create_table(
        "prices",
        sa.Column("sku", sa.Text, sa.ForeignKey("items.sku"), primary_key=True),
        sa.Column("supplier", sa.Text, sa.ForeignKey("suppliers.name"), primary_key=True),
        sa.Column("unit_cost", sa.BigInteger),
        sa.Column("pack_size", _QUANTITY),
        sa.Column("min_order", _QUANTITY, primary_key=True),
        sa.Column("lead_time_days", sa.BigInteger),
        sa.CheckConstraint("pack_size > 0", name="packs_hold_something"),
    )
    op.execute("INSERT INTO prices SELECT * FROM earlier_prices")
    op.drop_table("earlier_prices")
