"""Numbering and finding the shop's documents, and keeping an order's status true."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from okayed.adapters.targets.shop import settings, tables
from okayed.adapters.targets.shop.allotted import BILLED, CREDITED, allotted
from okayed.adapters.targets.shop.amounts import PLACES
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.sources import DOCUMENTS, Reads
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.proposals import Document

DRAFT, SUBMITTED, RECEIVED, INVOICED = "draft", "submitted", "received", "invoiced"
CLOSED, CANCELLED, POSTED, PAID = "closed", "cancelled", "posted", "paid"


class DocumentSeries:
    """One kind of document."""

    def __init__(self, prefix: str, kind: str, table: sa.Table) -> None:
        self.prefix = prefix
        self.kind = kind
        self._last = sa.select(sa.func.max(table.c.id))
        self._insert = insert_into(table)
        self._find = sa.select(table).where(table.c.number == sa.bindparam("sought"))
        self._by_id = sa.select(table).where(table.c.id == sa.bindparam("sought"))
        self._mark = (
            table.update()
            .where(table.c.id == sa.bindparam("sought"))
            .values(status=sa.bindparam("status"))
        )

    def create(self, desk: Desk, **values: Any) -> tuple[int, Document]:
        """Make a document in the name of the desk's account."""
        return self.add(desk.tx, desk.account.login, desk.shop.today(), **values)

    def add(
        self, tx: Tx, by: str, today: date, *, status: str = DRAFT, **values: Any
    ) -> tuple[int, Document]:
        """Return a new document and its id. Writers take turns, so the next number is ours."""
        serial = (tx.value(self._last) or 0) + 1
        # One run of digits, so that a bill quoting only 0002 never matches another series' 0002.
        number = f"{self.prefix}{settings.series(tx)}{serial:04}"
        stamp = {"created_by": by, "date": today.isoformat()}
        tx.run(self._insert, id=serial, number=number, status=status, **stamp | values)
        return serial, Document(number, self.kind, status)

    def find(self, tx: Tx, number: str) -> Row:
        """A document that has not been cancelled."""
        row = tx.row(self._find, sought=number.strip().upper())
        if row is None:
            usual = re.fullmatch(rf"{self.prefix}\d{{4,}}", number.strip().upper())
            hint = "" if usual else f" Their numbers look like {self.prefix}0001."
            raise Declined(f"The shop has no {self.kind} '{number}'.{hint}")
        _, stored, status, *_ = row
        if status == CANCELLED:
            raise Declined(f"{stored} has been cancelled.")
        return row

    def get(self, tx: Tx, serial: int) -> Row:
        return tx.rows(self._by_id, sought=serial)[0]

    def mark(self, tx: Tx, document: "Stored", status: str) -> Document:
        tx.run(self._mark, sought=document.id, status=status)
        return Document(document.number, self.kind, status)


ORDERS = DocumentSeries("PO-", "purchase order", tables.orders)
DELIVERIES = DocumentSeries("GR-", "goods receipt", tables.goods_receipts)
INVOICES = DocumentSeries("PI-", "supplier invoice", tables.invoices)
IMPORTS = DocumentSeries("IM-", "import", tables.imports)
ADDITIONS = DocumentSeries("SU-", "supplier record", tables.supplier_additions)


@dataclass(frozen=True, slots=True)
class Stored:
    """This and its subclasses list a table's columns in order."""

    id: int
    number: str
    status: str
    created_by: str
    date: str


@dataclass(frozen=True, slots=True)
class Order(Stored):
    supplier: str
    total: int
    needed_by: str | None
    submitted_on: str | None
    closed_on: str | None
    lead_time_days: int | None


@dataclass(frozen=True, slots=True)
class Delivery(Stored):
    """A goods receipt."""

    order_id: int
    reference: str
    posted_on: str | None


@dataclass(frozen=True, slots=True)
class Invoice(Stored):
    supplier: str
    supplier_number: str
    key: str
    order_id: int | None
    tax: int
    total: int
    due_on: str | None
    prepaid: int


@dataclass(frozen=True, slots=True)
class Import(Stored):
    kind: str
    as_of: str | None
    digest: str
    sheet: str


@dataclass(frozen=True, slots=True)
class Addition(Stored):
    """The record of a supplier that was added by a proposal."""

    supplier: str


class Ordered(NamedTuple):
    sku: str
    name: str
    quantity: Decimal
    received: Decimal
    unit_cost: int
    invoiced: int
    """In millionths of a piece, as is `credited`. Buying's `OrderLine` says what each holds."""
    unit: str
    credited: int
    charged: int

    @classmethod
    def read(cls, row: Row) -> "Ordered":
        """Make a line from a row of ORDERED."""
        sku, name, quantity, received, *rest = row
        return cls(sku, name, as_quantity(quantity), as_quantity(received), *rest)


_line, _invoice, _part = tables.order_lines.c, tables.invoices.c, tables.allotments.c
_ORDER = sa.bindparam("order", type_=sa.Integer)
ORDERED = sa.select(
    _line.sku,
    tables.items.c.name,
    _line.quantity,
    _line.received,
    _line.unit_cost,
    allotted(BILLED - _part.released),
    tables.items.c.unit,
    allotted(CREDITED - _part.released),
    allotted(_part.amount),
).select_from(tables.order_lines.join(tables.items))
_LINES = ORDERED.where(_line.order_id == _ORDER).order_by(_line.position)


def _standing(table: sa.Table, of_order: sa.ColumnElement[bool]) -> sa.Select[Any]:
    return sa.select(table).where(of_order, table.c.status != CANCELLED).order_by(table.c.id.desc())


_DELIVERIES = _standing(tables.goods_receipts, tables.goods_receipts.c.order_id == _ORDER)
_INVOICES = _standing(
    tables.invoices, _invoice.id.in_(sa.select(_part.invoice_id).where(_part.order_id == _ORDER))
)
_ORDERS_BILLED = (
    sa.select(tables.orders)
    .where(
        tables.orders.c.id.in_(
            sa.select(_part.order_id).where(_part.invoice_id == sa.bindparam("invoice"))
        )
    )
    .order_by(tables.orders.c.id)
)


def lines_of(tx: Tx, order: Order) -> list[Ordered]:
    return [Ordered.read(row) for row in tx.rows(_LINES, order=order.id)]


def deliveries_of(tx: Tx, order: Order) -> list[Delivery]:
    """Those not cancelled, newest first."""
    return [Delivery(*row) for row in tx.rows(_DELIVERIES, order=order.id)]


def invoices_of(tx: Tx, order: Order) -> list[Invoice]:
    """Those not cancelled, newest first."""
    return [Invoice(*row) for row in tx.rows(_INVOICES, order=order.id)]


def orders_of(tx: Tx, invoice_id: int) -> list[Order]:
    """Return the orders that an invoice is set against, oldest first."""
    return [Order(*row) for row in tx.rows(_ORDERS_BILLED, invoice=invoice_id)]


def refresh_status(tx: Tx, order_id: int) -> Document:
    """Work out a live order's status from what stands against it, so that undoing restores it."""
    order = Order(*ORDERS.get(tx, order_id))
    lines = lines_of(tx, order)
    if not order.submitted_on:
        status = DRAFT
    elif not order.closed_on and any(line.received < line.quantity for line in lines):
        status = SUBMITTED
    elif _is_billed(lines):
        status = INVOICED
    else:
        status = CLOSED if order.closed_on else RECEIVED
    return ORDERS.mark(tx, order, status)


def _is_billed(lines: list[Ordered]) -> bool:
    arrived = [line for line in lines if line.received]
    return bool(arrived) and all(line.invoiced >= line.received * 10**PLACES for line in arrived)


def heading_of(desk: Desk, order: Order, reveals: Reads = DOCUMENTS) -> Heading:
    """Describe an order for buying's shared rules and cards."""
    draft, halted = order.status == DRAFT, "closed" if order.closed_on else ""
    return Heading(order.number, order.supplier, desk.sources(reveals), draft, halted)
