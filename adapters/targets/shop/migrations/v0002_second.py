"""The second format. Each function below says what it adds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

if TYPE_CHECKING:
    from alembic.operations import Operations

_QUANTITY = sa.BigInteger().with_variant(sa.Numeric(22, 3), "postgresql")


def upgrade(op: "Operations") -> None:
    _settings(op)
    _fractions(op)
    _price_breaks(op)
    _channels(op)
    _ledger(op)
    _opening_counts(op)
    _supplier_additions(op)
    _bills(op)
    _imported_details(op)
    _import_undos(op)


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


def _supplier_additions(op: "Operations") -> None:
    """A supplier has payment terms, and may be added by a proposal and removed by its undo."""
    op.add_column("suppliers", sa.Column("payment_days", sa.BigInteger))
    op.add_column("suppliers", sa.Column("removed_on", sa.Text))
    op.create_table(
        "supplier_additions",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Text, nullable=False, unique=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_by", sa.Text, nullable=False),
        sa.Column("date", sa.Text, nullable=False),
        sa.Column("supplier", sa.Text, sa.ForeignKey("suppliers.name"), nullable=False),
    )


def _bills(op: "Operations") -> None:
    """Bills have due dates and deposits, and their lines are allotted to orders."""
    op.add_column("invoices", sa.Column("due_on", sa.Text))
    op.add_column(
        "invoices", sa.Column("prepaid", sa.BigInteger, nullable=False, server_default="0")
    )
    op.execute("UPDATE invoices SET key = substr(key, 6)")  # It began with the year.
    allotments = op.create_table(
        "allotments",
        sa.Column("invoice_id", sa.Integer, sa.ForeignKey("invoices.id"), primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("line", sa.BigInteger, nullable=False),
        sa.Column("order_id", sa.Integer, sa.ForeignKey("orders.id"), nullable=False),
        sa.Column("sku", sa.Text, sa.ForeignKey("items.sku")),
        sa.Column("quantity", sa.BigInteger, nullable=False),
        sa.Column("released", sa.BigInteger, nullable=False),
        sa.Column("amount", sa.BigInteger, nullable=False),
    )
    op.create_index("allotments_by_order", "allotments", ["order_id", "sku"])
    run = op.get_bind().execute
    bills = """SELECT order_id, invoice_id, status, total, position, sku, quantity, amount
        FROM invoices JOIN invoice_lines ON invoice_id = id
        WHERE order_id IS NOT NULL ORDER BY order_id, invoice_id, position"""
    goods = """SELECT sku, quantity, received, unit_cost, closed_on
        FROM order_lines JOIN orders ON order_id = id WHERE id = :id ORDER BY position"""
    for order, lines in groupby(run(sa.text(bills)).all(), key=lambda line: line.order_id):
        ordered = {line.sku: line for line in run(sa.text(goods), {"id": order})}
        names = allotments.c.keys()
        rows = [
            dict(zip(names, (bill, position, line, order, *figures), strict=True))
            for position, (bill, line, *figures) in enumerate(_allotted(list(lines), ordered))
        ]
        op.bulk_insert(allotments, rows)


def _allotted(lines: Sequence[Any], ordered: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    """Yield the bill, line, SKU, quantity, released quantity and amount of each allotment."""
    million, billed, prices = 10**6, Counter[str](), dict[str, int]()
    live = [line for line in lines if line.status != "cancelled"]
    # The first format took an invoice that names none of an order's items to be for all of them.
    unitemised = sum(line.total for line in live) > 0 and not any(x.sku in ordered for x in live)
    whole = max(live, key=lambda line: line.amount) if unitemised else None
    for line in lines:
        where, quantity, amount = (line.invoice_id, line.position), line.quantity, line.amount
        if line is whole:
            for item in ordered.values():
                count = int(item.received if item.closed_on else item.quantity)
                amount -= count * item.unit_cost
                yield *where, item.sku, count * million, 0, count * item.unit_cost
        if (item := ordered.get(line.sku)) is None:
            yield *where, None, 0, 0, amount
            continue
        each, released = amount * million // (quantity or million), 0
        if quantity > 0:
            prices[item.sku] = each
        elif (
            min(abs(each - p) for p in (item.unit_cost, prices.get(item.sku, item.unit_cost)))
            > million // 100
        ):
            quantity = 0  # A credit of less than the goods' price changed only that price.
        else:
            released = min(-quantity, max(billed[item.sku] - int(item.received) * million, 0))
        if line.status != "cancelled":
            billed[item.sku] += max(quantity, 0) - released
        yield *where, item.sku, quantity, released, amount


def _channels(op: "Operations") -> None:
    """Sales belong to a channel, and each day remembers the layout of its file."""
    op.add_column("sales", sa.Column("channel", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "sales_layouts",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("date", "channel", "warehouse")),
        sa.Column("layout", sa.Text, nullable=False),
    )


def _ledger(op: "Operations") -> None:
    """Stock is a ledger, which imports, counts, write-offs and returns write to."""

    def texts(*names: str) -> list[sa.Column[str]]:
        return [sa.Column(name, sa.Text, nullable=False) for name in names]

    def document(name: str, *columns: sa.schema.SchemaItem) -> None:
        serial = sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)
        number = sa.Column("number", sa.Text, nullable=False, unique=True)
        op.create_table(name, serial, number, *texts("status", "created_by", "date"), *columns)

    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "stock_entries",
        sa.Column("id", serial, primary_key=True, autoincrement=False),
        sa.Column("sku", sa.Text, sa.ForeignKey("items.sku"), nullable=False),
        *texts("day", "kind", "warehouse"),
        sa.Column("quantity", _QUANTITY, nullable=False),
        sa.Column("sold_to", sa.Text),
        *texts("document"),
        sa.Column("cancelled", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_index("stock_entries_by_item", "stock_entries", ["sku", "day"])
    op.create_index("stock_entries_by_day", "stock_entries", ["day"])
    op.create_index("stock_entries_by_document", "stock_entries", ["document"])
    document("imports", *texts("kind"), sa.Column("as_of", sa.Text), *texts("digest", "sheet"))
    document("stock_counts")
    document("write_offs", *texts("reason"))
    order = sa.Column("order_id", sa.Integer, sa.ForeignKey("orders.id"), nullable=False)
    document("supplier_returns", order, *texts("reason"))
    op.create_index("supplier_returns_by_order", "supplier_returns", ["order_id"])


def _opening_counts(op: "Operations") -> None:
    """The stored stock becomes a count, and the deliveries that no stock file has replaced.

    When it was counted is unknown. So only sales after today lower it, and it is dated as early as
    it can be, which lets any later count take its place.
    """
    run = op.get_bind().execute
    last_sale = run(sa.text("SELECT max(date) FROM sales")).scalar()
    sold_to = max(str(op.get_context().opts["today"]), last_sale or "")
    rows = run(sa.text("SELECT sku, warehouse, on_hand FROM stock ORDER BY sku, warehouse"))
    counted = {(sku, warehouse): on_hand for sku, warehouse, on_hand in rows}
    newest_first = sa.text(
        "SELECT sku, warehouse, quantity, stock_before, posted_on, number FROM goods_receipt_lines "
        "JOIN goods_receipts ON id = goods_receipt_id WHERE status = 'posted' "
        "ORDER BY posted_on DESC, stock_before DESC"
    )
    counted_on: defaultdict[str, str] = defaultdict(lambda: "1970-01-01")
    replaced, since = set(), []
    for sku, warehouse, quantity, before, day, number in run(newest_first).all():
        if (sku, warehouse) not in replaced and counted.get((sku, warehouse)) == before + quantity:
            counted[sku, warehouse] = before
            since.append((sku, day, warehouse, quantity, number))
        else:
            replaced.add((sku, warehouse))
            counted_on[sku] = max(counted_on[sku], day)
    entries = [
        (sku, counted_on[sku], "count", warehouse, quantity, sold_to, "opening")
        for (sku, warehouse), quantity in counted.items()
    ] + [
        (sku, max(day, counted_on[sku]), "delivery", warehouse, quantity, None, number)
        for sku, day, warehouse, quantity, number in reversed(since)
    ]
    names = ("id", "sku", "day", "kind", "warehouse", "quantity", "sold_to", "document")
    op.bulk_insert(
        sa.table("stock_entries", *map(sa.column, names)),
        [dict(zip(names, (n, *entry), strict=True)) for n, entry in enumerate(entries, start=1)],
    )


def _imported_details(op: "Operations") -> None:
    """Suppliers have terms for ordering, and a sale may say whose order it was."""
    for name in ("email", "order_days"):
        op.add_column("suppliers", sa.Column(name, sa.Text))
    for name in ("min_order_value", "carriage_paid"):
        op.add_column("suppliers", sa.Column(name, sa.BigInteger))
    for name in ("order_number", "customer", "country"):
        op.add_column("sales", sa.Column(name, sa.Text))


def _import_undos(op: "Operations") -> None:
    """An import that was approved in chat keeps what it replaced, so that it can be undone."""
    op.create_table(
        "import_undos",
        sa.Column("number", sa.Text, sa.ForeignKey("imports.number"), primary_key=True),
        sa.Column("replaced", sa.LargeBinary, nullable=False),
    )
