"""What one source says that a document holds. Nothing here has room for bank details."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum


class Kind(StrEnum):
    INVOICE = "invoice"
    CREDIT_NOTE = "credit note"
    DELIVERY_NOTE = "delivery note"


class Method(StrEnum):
    """A source of content, most trusted first. The values read well in a sentence."""

    E_INVOICE = "the e-invoice data"
    PDF_TEXT = "the PDF's text"
    MODEL = "the model"
    OCR = "OCR"


@dataclass(frozen=True, slots=True)
class PrintedLine:
    """One line as printed, so its price and amount may include tax. None means not read."""

    description: str
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    amount: Decimal | None = None
    code: str | None = None
    """The supplier's own code for the item."""
    discounted: bool = False
    """Whether the document says why the amount is not quantity times price."""

    def negated(self) -> "PrintedLine":
        return replace(self, quantity=_minus(self.quantity), amount=_minus(self.amount))


@dataclass(frozen=True, slots=True)
class Adjustment:
    """A discount, freight or printed rounding on the whole document, signed as it is added."""

    label: str
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reason to mistrust part of what was read."""

    field: str
    """The attribute of Content to look at."""
    text: str
    """The doubt in whole sentences. They may quote the document, so show them as plain text."""
    blocks: bool = True
    """Whether someone must edit or confirm the field before approving."""


@dataclass(frozen=True, kw_only=True)
class Content:
    """What a document says, with None for whatever was not read.

    A credit note's quantities, amounts, tax and total are negative.
    """

    kind: Kind
    supplier: str | None = None
    other_names: tuple[str, ...] = ()
    """The other names that could be the supplier's, the likeliest first."""
    buyer: str | None = None
    """Whom the document says that it is for."""
    number: str | None = None
    date: datetime.date | None = None
    currency: str | None = None
    order: str | None = None
    """The buyer's order, as the document refers to it."""
    other_orders: tuple[str, ...] = ()
    """Any further orders that the document names."""
    due_on: datetime.date | None = None
    """When a bill must be paid: its due date, or else its date plus the days in its terms."""
    lines: tuple[PrintedLine, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    tax: Decimal | None = None
    total: Decimal | None = None
    """The total with tax, before anything already paid is taken off."""
    paid: Decimal | None = None
    """The part of the total that is already paid, such as a deposit."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def orders(self) -> tuple[str, ...]:
        """Every order that the document names."""
        return tuple(dict.fromkeys(filter(None, (self.order, *self.other_orders))))

    @property
    def amount_due(self) -> Decimal | None:
        """The total, less whatever is already paid."""
        return None if self.total is None else self.total - (self.paid or 0)


@dataclass(frozen=True, slots=True)
class SourceFinding:
    """What one source, such as OCR or the PDF's text, made of a document."""

    method: Method
    content: Content | None
    """What it read, or None if it sees no invoice, credit note or delivery note."""
    printed: frozenset[Decimal] | None = None
    """Every number on the pages, unsigned, from a source that sees them all."""


def amount_of(lines: Iterable[PrintedLine]) -> Decimal:
    return sum((line.amount for line in lines if line.amount), Decimal(0))


def signed(content: Content) -> Content:
    """Make a credit negative throughout, whichever of its signs the supplier printed."""
    if (content.total or amount_of(content.lines)) < 0:
        content = replace(content, kind=Kind.CREDIT_NOTE)
    elif content.kind is Kind.CREDIT_NOTE:
        content = replace(
            content,
            lines=tuple(line.negated() for line in content.lines),
            adjustments=tuple(Adjustment(each.label, -each.amount) for each in content.adjustments),
            tax=_minus(content.tax),
            total=_minus(content.total),
            paid=_minus(content.paid),
        )
    return replace(content, lines=tuple(map(_sign_on_quantity, content.lines)))


def _sign_on_quantity(line: PrintedLine) -> PrintedLine:
    """Give the quantity the sign of the amount, and make the price positive."""
    if not (line.amount and line.quantity):
        return line
    price = line.unit_price and abs(line.unit_price)
    return replace(line, quantity=line.quantity.copy_sign(line.amount), unit_price=price)


def _minus(value: Decimal | None) -> Decimal | None:
    return value and -value
