"""The only document types and fields that are ever read, under the names that people use.

Lines are read through their parent, since listing them directly ignores User Permissions.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, cast

from okayed.adapters.targets.erpnext.session import Record
from okayed.bot.domain.plans import Column, ColumnKind, Filter, Table

ORDER, RECEIPT, INVOICE = "Purchase Order", "Purchase Receipt", "Purchase Invoice"
DRAFT, SUBMITTED, CANCELLED = 0, 1, 2

_MASK = re.compile("X{6,}")
"""Version 16 gives this in place of a masked value, even a number."""


@dataclass(frozen=True, slots=True)
class DocTypeField:
    stored: str
    """A line's field starts with a full stop."""
    kind: ColumnKind = "text"
    description: str = ""
    negated: bool = False

    def value(self, raw: Any) -> Any:
        if raw is None or raw == "" or (isinstance(raw, str) and _MASK.fullmatch(raw)):
            return None
        match self.kind:
            case "decimal":
                return 0 - Decimal(raw) if self.negated else Decimal(raw)
            case "integer":
                return int(raw)
            case "boolean":
                return bool(raw)
            case "date":
                return date.fromisoformat(raw)
            case _:
                return str(raw)


@dataclass(frozen=True)
class DocTypeView:
    name: str
    doctype: str
    fields: Mapping[str, DocTypeField]
    description: str = ""
    lines: str = ""
    """The document type of its lines."""
    always: tuple[tuple[str, str, object], ...] = ()
    of_company: bool = False

    def table(self, visible: Iterable[str]) -> Table:
        columns = tuple(Column(n, self.fields[n].kind, self.fields[n].description) for n in visible)
        joins = ("items",) if self is not ITEMS and any(c.name == "sku" for c in columns) else ()
        return Table(self.name, columns, joins, self.description)

    def selected(self, columns: Iterable[str]) -> list[str]:
        """A spacer that anyone may read follows each field.

        For an account that may only select a document, Frappe 15 lets through whichever field
        follows one that it withholds.
        """
        selected, spacer = [], f"`tab{self.doctype}`.name"
        for name in columns:
            doctype, field = self._place(name)
            selected += [f"`tab{doctype}`.`{field}` as {self._aliases[name]}", spacer]
        return selected

    def rows(self, page: Iterable[Record], columns: Iterable[str]) -> list[dict[str, Any]]:
        readers = [(name, self._aliases[name], self.fields[name].value) for name in columns]
        return [{name: read(one.get(alias)) for name, alias, read in readers} for one in page]

    def shown_in(self, record: Record, columns: Iterable[str]) -> list[str]:
        raw = ((name, record.get(self._aliases[name], "XXXXXX")) for name in columns)
        return [name for name, value in raw if not _MASK.fullmatch(str(value))]

    @property
    def order(self) -> str:
        """Oldest first, so that a document made between two pages shifts neither."""
        order = f"`tab{self.doctype}`.creation, `tab{self.doctype}`.name"
        return f"{order}, `tab{self.lines}`.idx" if self.lines else order

    def filters(self, wanted: Iterable[Filter], *, company: str) -> list[list[object]]:
        """Frappe's form of those that it applies at least as widely as okayed would."""
        found: list[list[object]] = [[self.doctype, *fixed] for fixed in self.always]
        if self.of_company:
            found.append([self.doctype, "company", "=", company])
        if self.lines:
            found.append([self.lines, "name", "is", "set"])
        for one in wanted:
            name = one.column.removeprefix(f"{self.name}.")
            if name in self.fields and (test := _test(self.fields[name], one)):
                found.append([*self._place(name), *test])
        return found

    def _place(self, column: str) -> tuple[str, str]:
        stored = self.fields[column].stored
        return (self.lines, stored[1:]) if stored[0] == "." else (self.doctype, stored)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Numbered, because a column's own name may be a word of SQL."""
        return {name: f"c{n}" for n, name in enumerate(self.fields)}


def _test(field: DocTypeField, wanted: Filter) -> tuple[str, object] | None:
    op, value = wanted.op, wanted.value
    if field.kind == "text" and op in ("=", "in"):
        # Frappe would split a lone text at its commas, were it sent with "in".
        return ("in", [str(one) for one in value]) if isinstance(value, list) else ("=", str(value))
    if field.kind == "text" and op == "contains":
        return "like", f"%{value}%"
    if field.kind == "boolean" and op == "=":
        return op, int(bool(value))
    ordered = op in ("=", "<", "<=", ">", ">=")
    if field.kind == "date" and ordered:
        return op, date.fromisoformat(str(value)).isoformat()
    return (op, value) if field.kind == "integer" and ordered else None


def _fields(spelt: str, **described: DocTypeField) -> dict[str, DocTypeField]:
    """Each word is name=field:kind. The field defaults to the name, and the kind to text."""
    fields = {}
    for word in spelt.split():
        names, _, kind = word.partition(":")
        name, _, stored = names.partition("=")
        fields[name] = DocTypeField(stored or name, cast("ColumnKind", kind or "text"))
    return fields | described


_HEAD = "number=name supplier status currency created_by=owner created=creation modified"
_STAGE = DocTypeField("docstatus", "integer", "0 is a draft, 1 submitted and 2 cancelled.")
_GOODS = _fields(
    "sku=.item_code name=.item_name warehouse=.warehouse unit=.uom line=.name "
    "pieces_per_unit=.conversion_factor:decimal units=.qty:decimal rate=.rate:decimal",
    quantity=DocTypeField(".stock_qty", "decimal", "In pieces."),
    amount=DocTypeField(".base_net_amount", "decimal", "Before tax, in the company's currency."),
    stage=_STAGE,
)
_TOTALS = {
    "net_total": DocTypeField("net_total", "decimal", "Before tax, in the document's currency."),
    "total": DocTypeField("grand_total", "decimal", "With tax, in the document's currency."),
    "stage": _STAGE,
}

ITEMS = DocTypeView(
    "items",
    "Item",
    _fields(
        "sku=name name=item_name group=item_group purchase_unit=purchase_uom "
        "min_order=min_order_qty:decimal lead_time_days:integer disabled:boolean "
        "stocked=is_stock_item:boolean purchased=is_purchase_item:boolean",
        unit=DocTypeField("stock_uom", description="What one piece is."),
    ),
)
ITEM_UNITS = DocTypeView(
    "item_units",
    "Item",
    _fields("sku=name unit=.uom pieces=.conversion_factor:decimal"),
    lines="UOM Conversion Detail",
)
ITEM_SUPPLIERS = DocTypeView(
    "item_suppliers", "Item", _fields("sku=name supplier=.supplier"), lines="Item Supplier"
)
ITEM_DEFAULTS = DocTypeView(
    "item_defaults",
    "Item",
    _fields("sku=name company=.company supplier=.default_supplier warehouse=.default_warehouse"),
    lines="Item Default",
)
STOCK = DocTypeView(
    "stock",
    "Bin",
    _fields(
        "sku=item_code warehouse on_hand=actual_qty:decimal reserved=reserved_qty:decimal",
        on_order=DocTypeField("ordered_qty", "decimal", "Leaves out draft orders."),
    ),
    "Stock now, in pieces: a row for each item and warehouse that has ever held it.",
)
WAREHOUSES = DocTypeView("warehouses", "Warehouse", _fields("name"), of_company=True)
SUPPLIERS = DocTypeView(
    "suppliers",
    "Supplier",
    _fields("name full_name=supplier_name currency=default_currency disabled:boolean"),
)
PRICES = DocTypeView(
    "prices",
    "Item Price",
    _fields(
        "sku=item_code supplier price_list unit=uom currency valid_from:date valid_upto:date",
        rate=DocTypeField("price_list_rate", "decimal", "For one of its unit."),
    ),
    "Buying prices. One with no supplier applies to all.",
    always=(("buying", "=", 1),),
)
SALES = DocTypeView(
    "sales",
    "Stock Ledger Entry",
    _fields(
        "date=posting_date:date sku=item_code warehouse document=voucher_no",
        quantity=DocTypeField(
            "actual_qty", "decimal", "In pieces. Negative for a return.", negated=True
        ),
    ),
    "Goods that went to customers or came back. Moves between warehouses are left out.",
    always=(("is_cancelled", "=", 0), ("voucher_type", "in", ["Delivery Note", "Sales Invoice"])),
    of_company=True,
)
REVENUE = DocTypeView(
    "revenue",
    "Sales Invoice",
    _fields("number=name date=posting_date:date customer")
    | {name: _GOODS[name] for name in ("sku", "name", "quantity", "amount")},
    "The lines of submitted sales invoices.",
    lines="Sales Invoice Item",
    always=(("docstatus", "=", SUBMITTED),),
    of_company=True,
)
ORDERS = DocTypeView(
    "orders",
    ORDER,
    _fields(f"{_HEAD} date=transaction_date:date advance_paid:decimal") | _TOTALS,
    "Purchase orders.",
    of_company=True,
)
ORDER_LINES = DocTypeView(
    "order_lines",
    ORDER,
    _fields(
        "order=name supplier status currency created=creation date=transaction_date:date "
        "due=.schedule_date:date units_received=.received_qty:decimal "
        "project=.project"
    )
    | _GOODS,
    "The lines of every purchase order, drafts and cancelled ones too. A rate is for one unit.",
    lines="Purchase Order Item",
    of_company=True,
)
RECEIPTS = DocTypeView(
    "goods_receipts",
    RECEIPT,
    _fields(f"{_HEAD} date=posting_date:date") | _TOTALS,
    of_company=True,
)
RECEIPT_LINES = DocTypeView(
    "receipt_lines",
    RECEIPT,
    _fields(
        "receipt=name supplier date=posting_date:date reference=supplier_delivery_note "
        "order=.purchase_order order_line=.purchase_order_item"
    )
    | _GOODS,
    "The lines of every goods receipt, drafts and cancelled ones too.",
    lines="Purchase Receipt Item",
    of_company=True,
)
INVOICES = DocTypeView(
    "supplier_invoices",
    INVOICE,
    _fields(
        f"{_HEAD} date=posting_date:date supplier_number=bill_no issued_on=bill_date:date "
        "due=due_date:date outstanding=outstanding_amount:decimal rounded_total:decimal "
        "company_total=base_grand_total:decimal"
    )
    | _TOTALS,
    of_company=True,
)
INVOICE_LINES = DocTypeView(
    "invoice_lines",
    INVOICE,
    _fields(
        "invoice=name supplier date=posting_date:date order=.purchase_order "
        "order_line=.po_detail receipt=.purchase_receipt"
    )
    | _GOODS,
    "The lines of every supplier invoice, drafts and cancelled ones too.",
    lines="Purchase Invoice Item",
    of_company=True,
)

VIEWS = {
    view.name: view
    for view in (
        *(ITEMS, ITEM_UNITS, ITEM_SUPPLIERS, ITEM_DEFAULTS, STOCK, WAREHOUSES, SUPPLIERS, PRICES),
        *(SALES, REVENUE, ORDERS, ORDER_LINES, RECEIPTS, RECEIPT_LINES, INVOICES, INVOICE_LINES),
    )
}
HEADS = {ORDER: ORDERS, RECEIPT: RECEIPTS, INVOICE: INVOICES}
KINDS = {ORDER: "purchase order", RECEIPT: "goods receipt", INVOICE: "supplier invoice"}
