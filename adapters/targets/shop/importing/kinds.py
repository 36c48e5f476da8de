"""The fields of each kind of file, and the headers that they usually go by."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class FileField:
    name: str
    holds: Literal["text", "date", "pieces", "days", "money"]
    headers: str
    """Besides its name. The most telling comes first."""
    required: bool = True
    may_be_blank: bool = False
    least: int | None = None
    vague: str = ""
    """Headers that count only when the file has none of the others."""
    contested: bool = False
    """Whether to ask when two columns have its headers, instead of taking the more telling."""
    stored: bool = True
    """False if it only says how to read the other fields."""

    @property
    def numeric(self) -> bool:
        return self.holds in ("pieces", "days", "money")


def _optional(field: FileField) -> FileField:
    return replace(field, required=False, may_be_blank=True)


def _aid(field: FileField) -> FileField:
    return replace(_optional(field), stored=False)


_SKU = FileField(
    "sku",
    "text",
    "stock code, item code, product code, item sku, product sku, variant sku, lineitem sku, "
    "item number, item no, part number, part no, article number, article no, internal reference, "
    "item id, product id, custom sku, code, item, product",
)
# Tills leave the code blank on tips, postage and one-off items.
_SOLD_SKU = replace(_SKU, may_be_blank=True)
_NAME = FileField(
    "name",
    "text",
    "item name, product name, description, item description, product description, title, item, "
    "product",
)
_SOLD_NAME = _aid(replace(_NAME, headers=f"product title, {_NAME.headers}"))
_ON_HAND = FileField(
    "on_hand",
    "pieces",
    "quantity on hand, qty on hand, on hand quantity, on hand qty, stock on hand, in stock, "
    "units in stock, stock level, current stock, actual qty, stock quantity, stock qty, "
    "inventory quantity, variant inventory qty, stock, inventory, quantity, qty",
    vague="available, quantity available, available quantity",
    contested=True,
)
_RESERVED = FileField(
    "reserved",
    "pieces",
    "reserved quantity, reserved qty, quantity reserved, qty reserved, allocated, committed",
    least=0,
)
_WAREHOUSE = FileField(
    "warehouse",
    "text",
    "warehouse name, warehouse code, depot",
    vague="location, location name, outlet, branch, store, store name, shop",
)
_SUPPLIER = FileField("supplier", "text", "supplier name, vendor, vendor name")
_UNIT_COST = FileField(
    "unit_cost",
    "money",
    "cost price, purchase price, buying price, buy price, supply price, cost per item, cost each, "
    "default cost, cost",
    vague="unit price, price, rate",
    contested=True,
    may_be_blank=True,
    least=0,
)
_PACK_SIZE = FileField(
    "pack_size", "pieces", "pack quantity, pack qty, units per pack, case size, pack", least=1
)
_MIN_ORDER = FileField(
    "min_order",
    "pieces",
    "minimum order, minimum order quantity, min order quantity, min order qty, moq, min qty",
    least=0,
)
_LEAD_TIME = FileField("lead_time_days", "days", "lead time, lead days, delivery days", least=0)
_DATE = FileField(
    "date",
    "date",
    "invoice date, sale date, sales date, received date, date received, purchase date, "
    "order date, transaction date, posting date, day, date time, timestamp, created at",
)
_QUANTITY = FileField(
    "quantity",
    "pieces",
    "qty, quantity sold, qty sold, units sold, quantity received, qty received, net quantity, "
    "lineitem quantity, units, pieces",
    may_be_blank=True,
)
_UNIT_PRICE = FileField(
    "unit_price", "money", "price each, selling price, sale price, lineitem price, price, rate"
)
# Among purchases, a bare "Cost" beside a "Unit price" may be the line's total.
_PAID = replace(_UNIT_COST, headers=f"{_UNIT_COST.headers}, unit price", vague="price, rate")
_STATUS = _aid(FileField("status", "text", ""))
_REFUNDED = _aid(
    FileField(
        "refunded_quantity",
        "pieces",
        "quantity refunded, refunded qty, qty refunded, returned quantity, quantity returned, "
        "returned qty, qty returned",
    )
)
_ORDER = FileField(
    "order",
    "text",
    "order number, order no, order id, invoice number, invoice no, invoice, receipt number, "
    "receipt no, sale id, transaction id",
)
_CUSTOMER = FileField(
    "customer", "text", "customer name, customer id, customer number, client, buyer, billing name"
)
_COUNTRY = FileField(
    "country", "text", "shipping country, ship country, billing country, country code"
)

_UNIT = _aid(FileField("unit", "text", "uom, unit of measure, stock uom, stock unit"))
_SUPPLIER_TERMS = (
    FileField("email", "text", "email address, order email, supplier email, contact email"),
    FileField("order_days", "text", "order day, ordering days"),
    FileField(
        "min_order_value",
        "money",
        "minimum order value, minimum spend, min spend, minimum order, min order",
        least=0,
    ),
    FileField(
        "carriage_paid",
        "money",
        "carriage paid over, free delivery over, free shipping over, free shipping threshold",
        least=0,
    ),
    FileField("payment_days", "days", "payment terms, payment terms days, credit days", least=0),
)
_COMPANY = FileField(
    "name",
    "text",
    "supplier, supplier name, vendor, vendor name, company, company name",
    may_be_blank=True,
    contested=True,
)

CURRENCY = _aid(FileField("currency", "text", "currency code"))
"""Only checked, and never stored."""

KINDS = {
    "items": (_SKU, _NAME, _ON_HAND, _optional(_RESERVED), _optional(_WAREHOUSE), _UNIT),
    "prices": (
        _SKU,
        _SUPPLIER,
        _UNIT_COST,
        *map(_optional, (_PACK_SIZE, _MIN_ORDER, _LEAD_TIME)),
        _UNIT,
        _SOLD_NAME,
        CURRENCY,
    ),
    "purchases": (
        _SKU,
        _DATE,
        _QUANTITY,
        _PAID,
        _SUPPLIER,
        _REFUNDED,
        _UNIT,
        _SOLD_NAME,
        _STATUS,
        CURRENCY,
    ),
    "sales": (
        _SOLD_SKU,
        _DATE,
        _QUANTITY,
        *map(_optional, (_UNIT_PRICE, _WAREHOUSE)),
        *map(_aid, (_ORDER, _CUSTOMER, _COUNTRY, FileField("line_total", "money", "net sales"))),
        _REFUNDED,
        _UNIT,
        _SOLD_NAME,
        _STATUS,
        CURRENCY,
    ),
    "suppliers": (_COMPANY, *map(_optional, _SUPPLIER_TERMS), CURRENCY),
}
"""The first two fields of each tell a line of data from a total or a note."""

LOOKALIKES = {
    "items": ("sales",),
    "prices": ("purchases",),
    "sales": ("purchases",),
    "suppliers": ("items", "prices", "purchases", "sales"),
}
"""The kinds whose files have every column that another kind needs."""
