"""The shop's tables as people and the model read them."""

from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.allotted import BILLED, CREDITED, allotted
from okayed.adapters.targets.shop.amounts import PLACES
from okayed.adapters.targets.shop.tables import key_of
from okayed.adapters.targets.sql.catalogue import Join, SqlField, SqlView

COSTS = (
    "prices.unit_cost",
    "purchases.unit_cost",
    "suppliers.min_order_value",
    "suppliers.carriage_paid",
    "orders.total",
    "order_lines.unit_cost",
    "order_lines.amount",
    "supplier_invoices.tax",
    "supplier_invoices.total",
    "supplier_invoices.prepaid",
    "supplier_invoices.outstanding",
    "invoice_allotments.amount",
)
"""What a clerk may not read."""

_Column = tuple[sa.ColumnElement[Any], SqlField]


def _name_in(stored: sa.Column[str]) -> SqlField:
    key = stored.table.c.key
    return SqlField(
        "text", spellings=lambda names: sa.select(stored).where(key.in_(list(map(key_of, names))))
    )


def _money(description: str = "") -> SqlField:
    return SqlField("decimal", description, places=PLACES)


def _millionths(description: str) -> SqlField:
    return SqlField("decimal", description, places=PLACES)


def _view(
    name: str, about: str, rows: sa.FromClause, /, *joins: Join, **columns: _Column
) -> SqlView:
    select = sa.select(*(column.label(label) for label, (column, _) in columns.items()))
    fields = {label: field for label, (_, field) in columns.items()}
    return SqlView(name, select.select_from(rows).subquery(), fields, joins, about)


_TEXT, _DATE, _QUANTITY = SqlField("text"), SqlField("date"), SqlField("quantity")
_UNIT = SqlField("text", "Such as kg. Empty for an item that is counted in pieces.")
_SKU, _SUPPLIER = _name_in(tables.items.c.sku), _name_in(tables.suppliers.c.name)
_item, _stock, _price = tables.items.c, tables.stock.c, tables.prices.c
_purchase, _sale, _order = tables.purchases.c, tables.sales.c, tables.orders.c
_line, _invoice = tables.order_lines.c, tables.invoices.c
_entry, _write_off = tables.stock_entries.c, tables.write_offs.c
_receipt, _arrival = tables.goods_receipts.c, tables.goods_receipt_lines.c
_part = tables.allotments.c
_LISTED = sa.select(tables.suppliers).where(tables.suppliers.c.removed_on.is_(None)).subquery()
_UNBILLED = sa.cast(sa.func.round(_line.received * 10**PLACES), sa.BigInteger) - allotted(
    BILLED - _part.released
)


def _in_all_warehouses(column: sa.Column[int]) -> _Column:
    total = sa.select(sa.func.coalesce(sa.func.sum(column), 0)).where(_stock.sku == _item.sku)
    return tables.exact(total.scalar_subquery()), _QUANTITY


# An item kept in two warehouses has two rows in `items`, which would double whatever was joined.
_TO_ITEM = Join(
    _view(
        "items",
        "",
        tables.items,
        sku=(_item.sku, _SKU),
        name=(_item.name, _TEXT),
        on_hand=_in_all_warehouses(_stock.on_hand),
        reserved=_in_all_warehouses(_stock.reserved),
        unit=(_item.unit, _UNIT),
    ),
    on={"sku": "sku"},
)

_ORDERS = _view(
    "orders",
    "Purchase orders.",
    tables.orders,
    number=(_order.number, _TEXT),
    date=(_order.date, _DATE),
    supplier=(_order.supplier, _SUPPLIER),
    status=(
        _order.status,
        SqlField("text", "draft, submitted, received, invoiced, closed or cancelled"),
    ),
    created_by=(_order.created_by, _TEXT),
    needed_by=(_order.needed_by, _DATE),
    placed_on=(_order.submitted_on, _DATE),
    lead_time_days=(
        _order.lead_time_days,
        SqlField("integer", "With no needed_by, it is due this long after placed_on."),
    ),
    total=(_order.total, _money()),
)
_TO_ORDER = Join(_ORDERS, on={"order": "number"})

VIEWS = (
    _view(
        "items",
        "Stock now: a row for each item and warehouse. Joined to another table, it "
        "has no warehouse and gives the totals of all.",
        tables.items.outerjoin(tables.stock),
        sku=(_item.sku, _SKU),
        name=(_item.name, _TEXT),
        on_hand=(sa.func.coalesce(_stock.on_hand, 0), _QUANTITY),
        reserved=(sa.func.coalesce(_stock.reserved, 0), _QUANTITY),
        warehouse=(sa.func.coalesce(_stock.warehouse, ""), _TEXT),
        unit=(_item.unit, _UNIT),
    ),
    _view(
        "prices",
        "Each supplier's current terms for an item. Several rows for one are price breaks.",
        tables.prices,
        _TO_ITEM,
        supplier=(_price.supplier, _SUPPLIER),
        sku=(_price.sku, _SKU),
        unit_cost=(_price.unit_cost, _money("For one piece or unit.")),
        pack_size=(_price.pack_size, _QUANTITY),
        min_order=(_price.min_order, SqlField("quantity", "The least to which this row applies.")),
        lead_time_days=(_price.lead_time_days, SqlField("integer")),
    ),
    _view(
        "purchases",
        "Imported past purchases. Orders made here are in orders.",
        tables.purchases,
        _TO_ITEM,
        date=(_purchase.date, _DATE),
        supplier=(_purchase.supplier, _SUPPLIER),
        sku=(_purchase.sku, _SKU),
        quantity=(_purchase.quantity, _QUANTITY),
        unit_cost=(_purchase.unit_cost, _money("For one piece or unit.")),
    ),
    _view(
        "sales",
        "A row for each line sold or returned.",
        tables.sales,
        _TO_ITEM,
        date=(_sale.date, _DATE),
        sku=(_sale.sku, _SKU),
        quantity=(_sale.quantity, SqlField("quantity", "Negative for a return.")),
        unit_price=(_sale.unit_price, _money()),
        amount=(_sale.quantity * _sale.unit_price, _money("quantity × unit_price: revenue.")),
        warehouse=(_sale.warehouse, _TEXT),
        channel=(_sale.channel, _TEXT),
        order=(_sale.order_number, SqlField("text", "The customer's order, if it was imported.")),
        customer=(_sale.customer, _TEXT),
        country=(_sale.country, SqlField("text", "As the export wrote it: France, or FR.")),
    ),
    _view(
        "stock_entries",
        "Stock is the last count here, plus the later entries, less later days' sales.",
        tables.stock_entries.outerjoin(tables.write_offs, _write_off.number == _entry.document),
        _TO_ITEM,
        date=(_entry.day, _DATE),
        document=(_entry.document, _TEXT),
        kind=(_entry.kind, SqlField("text", "count, delivery, write-off, return or placed")),
        status=(
            sa.case((_entry.cancelled == 0, "posted"), else_="cancelled"),
            SqlField("text", "posted or cancelled"),
        ),
        sku=(_entry.sku, _SKU),
        warehouse=(_entry.warehouse, _TEXT),
        quantity=(_entry.quantity, SqlField("quantity", "What a count found, or else the change.")),
        reason=(_write_off.reason, SqlField("text", "For a write-off.")),
    ),
    _view(
        "suppliers",
        "",
        _LISTED,
        name=(_LISTED.c.name, _SUPPLIER),
        email=(_LISTED.c.email, _TEXT),
        order_days=(_LISTED.c.order_days, SqlField("text", "When it takes orders, as mon,thu.")),
        min_order_value=(_LISTED.c.min_order_value, _money()),
        carriage_paid=(_LISTED.c.carriage_paid, _money("An order of this much is carried free.")),
        payment_days=(
            _LISTED.c.payment_days,
            SqlField("integer", "From a bill's date to its due date."),
        ),
    ),
    _ORDERS,
    _view(
        "order_lines",
        "The lines of every purchase order, cancelled ones too: join orders for the status.",
        tables.order_lines.join(tables.orders),
        _TO_ORDER,
        _TO_ITEM,
        order=(_order.number, _TEXT),
        sku=(_line.sku, _SKU),
        quantity=(_line.quantity, _QUANTITY),
        received=(_line.received, _QUANTITY),
        billed=(allotted(BILLED), _millionths("On bills that are not cancelled.")),
        credited=(allotted(CREDITED), _millionths("Goods on credit notes.")),
        unbilled=(
            sa.case((_UNBILLED > 0, _UNBILLED), else_=0),
            _millionths("Received, and awaiting a bill."),
        ),
        unit_cost=(_line.unit_cost, _money()),
        amount=(_line.quantity * _line.unit_cost, _money()),
    ),
    _view(
        "goods_receipts",
        "Deliveries: a row for each goods receipt and item.",
        tables.goods_receipt_lines.join(tables.goods_receipts).join(tables.orders),
        _TO_ORDER,
        _TO_ITEM,
        number=(_receipt.number, _TEXT),
        date=(_receipt.date, _DATE),
        order=(_order.number, _TEXT),
        status=(_receipt.status, SqlField("text", "draft, posted or cancelled")),
        reference=(_receipt.reference, SqlField("text", "The supplier's delivery note.")),
        created_by=(_receipt.created_by, _TEXT),
        sku=(_arrival.sku, _SKU),
        quantity=(_arrival.quantity, _QUANTITY),
    ),
    _view(
        "supplier_invoices",
        "Suppliers' bills, and credit notes with negative totals.",
        tables.invoices.outerjoin(tables.orders),
        _TO_ORDER,
        number=(_invoice.number, _TEXT),
        date=(_invoice.date, _DATE),
        supplier=(_invoice.supplier, _SUPPLIER),
        supplier_number=(_invoice.supplier_number, SqlField("text", "As printed on the bill.")),
        order=(_order.number, SqlField("text", "The first. invoice_allotments has them all.")),
        status=(_invoice.status, SqlField("text", "draft, paid or cancelled")),
        created_by=(_invoice.created_by, _TEXT),
        tax=(_invoice.tax, _money()),
        total=(_invoice.total, _money()),
        due_on=(_invoice.due_on, _DATE),
        prepaid=(_invoice.prepaid, _money("Paid before the bill came, such as a deposit.")),
        outstanding=(
            sa.case((_invoice.status == "draft", _invoice.total - _invoice.prepaid), else_=0),
            _money("What is still owed."),
        ),
    ),
    _view(
        "invoice_allotments",
        "What each bill or credit note that is not cancelled sets against an order.",
        tables.allotments.join(tables.orders).join(
            tables.invoices, (_invoice.id == _part.invoice_id) & (_invoice.status != "cancelled")
        ),
        _TO_ORDER,
        _TO_ITEM,
        invoice=(_invoice.number, _TEXT),
        order=(_order.number, _TEXT),
        sku=(_part.sku, _SKU),
        quantity=(_part.quantity, _millionths("Negative for credited goods, 0 for money alone.")),
        amount=(_part.amount, _money("Before tax.")),
    ),
)
