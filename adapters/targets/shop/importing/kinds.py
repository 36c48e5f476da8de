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

    @property
    def numeric(self) -> bool:
        return self.holds in ("pieces", "days", "money")


def _optional(field: FileField) -> FileField:
    return replace(field, required=False, may_be_blank=True)


_SKU = FileField(
    "sku",
    "text",
    "stock code, item code, product code, item sku, product sku, variant sku, lineitem sku, "
    "item number, item no, part number, part no, article number, article no, internal reference, "
    "item id, product id, code, item, product",
)
# Tills leave the code blank on tips, postage and one-off items.
_SOLD_SKU = replace(_SKU, may_be_blank=True)
_NAME = FileField(
    "name",
    "text",
    "item name, product name, description, item description, product description, title, item, "
    "product",
)
_ON_HAND = FileField(
    "on_hand",
    "pieces",
    "quantity on hand, qty on hand, on hand quantity, on hand qty, stock on hand, in stock, "
    "units in stock, stock level, current stock, actual qty, stock, inventory, quantity, qty",
)
_RESERVED = FileField(
    "reserved",
    "pieces",
    "reserved quantity, reserved qty, quantity reserved, qty reserved, allocated, committed",
    least=0,
)
_WAREHOUSE = FileField("warehouse", "text", "warehouse name, warehouse code, depot")
_SUPPLIER = FileField("supplier", "text", "supplier name, vendor, vendor name")
_UNIT_COST = FileField(
    "unit_cost",
    "money",
    "cost price, purchase price, cost per item, cost each, cost, unit price, price, rate",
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
)
_UNIT_PRICE = FileField(
    "unit_price", "money", "price each, selling price, sale price, lineitem price, price, rate"
)

CURRENCY = _optional(FileField("currency", "text", "currency code"))
"""Only checked, and never stored."""

KINDS = {
    "items": (_SKU, _NAME, _ON_HAND, _optional(_RESERVED), _optional(_WAREHOUSE)),
    "prices": (
        _SKU,
        _SUPPLIER,
        _UNIT_COST,
        *map(_optional, (_PACK_SIZE, _MIN_ORDER, _LEAD_TIME)),
        CURRENCY,
    ),
    "purchases": (_SKU, _DATE, _QUANTITY, _UNIT_COST, _SUPPLIER, CURRENCY),
    "sales": (_SOLD_SKU, _DATE, _QUANTITY, _optional(_UNIT_PRICE), _optional(_WAREHOUSE), CURRENCY),
}
"""The first two fields of each tell a line of data from a total or a note."""

LOOKALIKES = {"items": "sales", "prices": "purchases", "sales": "purchases"}
"""The kind whose files have every column that another kind needs."""
