"""The records that every target which buys has in common, and its operations' arguments.

Quantities are in an item's own unit, which is the piece unless it names another, such as kg. Costs
are for one of that unit, whatever packs the target buys in.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field

from okayed.bot.buying.model.quantities import Quantity, as_quantity
from okayed.bot.domain import limits
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.plans import Source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PURCHASE_ORDER = "purchase_order"
SUBMIT_ORDER = "submit_order"
CLOSE_ORDER = "close_order"
GOODS_RECEIPT = "goods_receipt"
POST_RECEIPT = "post_receipt"
SUPPLIER_INVOICE = "supplier_invoice"
MESSAGE_SUPPLIER = "message_supplier"
REOPEN_ORDER = "reopen_order"
CANCEL_ORDER = "cancel_order"
CANCEL_RECEIPT = "cancel_receipt"
CANCEL_INVOICE = "cancel_invoice"

NO_ORDER = "none"
"""Given as a bill's order, this stops it from being matched to any."""
MOST_ORDERS_ON_A_BILL = 20

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
Amount = Annotated[Decimal, Field(max_digits=18, decimal_places=6)]


class ItemQuantity(Arguments):
    sku: Name
    quantity: Quantity = Field(gt=0, description="Above 0, in whole pieces or the item's unit.")


class PurchaseOrder(Arguments):
    supplier: Name
    items: list[ItemQuantity] = Field(min_length=1, max_length=limits.LINES_PER_PROPOSAL)
    needed_by: date | None = Field(default=None, title="Needed by")


class OrderNumber(Arguments):
    order: Name = Field(description="The purchase order's number.")


class ReceiptNumber(Arguments):
    receipt: Name = Field(description="The goods receipt's number.")


class InvoiceNumber(Arguments):
    invoice: Name = Field(description="The supplier invoice's number in this system.")


class GoodsReceipt(Arguments):
    order: Name = Field(description="The purchase order's number.")
    items: list[ItemQuantity] = Field(
        default=[], max_length=limits.LINES_PER_PROPOSAL, description="Empty for all that is due."
    )
    reference: str = Field(default="", max_length=limits.NAME_CHARACTERS, title="Delivery note")


class InvoiceLine(Arguments):
    description: str = Field(min_length=1, max_length=500)
    quantity: Amount
    amount: Amount = Field(description="For the whole line, before tax. Negative for a credit.")
    sku: Name | None = None


class SupplierInvoice(Arguments):
    """A target accepts it only when the lines and the tax add up to the total."""

    supplier: Name
    number: Name = Field(title="Invoice number")
    issued_on: date = Field(title="Invoice date")
    lines: list[InvoiceLine] = Field(min_length=1, max_length=limits.LINES_PER_PROPOSAL)
    tax: Amount = Decimal(0)
    total: Amount
    currency: str | None = Field(default=None, pattern="^[A-Z]{3}$", examples=["GBP"])
    order: Annotated[str, Field(min_length=1, max_length=500)] | None = Field(
        default=None,
        title="Purchase order",
        description=f"Those it names, with commas. If left out, found by its lines; or {NO_ORDER}.",
    )
    due_on: date | None = Field(default=None, title="Due date", description="Only if stated.")
    paid: Amount = Field(default=Decimal(0), title="Already paid")
    credit_for: Literal["goods", "price"] | None = Field(
        default=None, title="What a credit is for", description="If left out, told by its prices."
    )

    @property
    def is_credit(self) -> bool:
        return self.total < 0

    @property
    def orders(self) -> list[str]:
        """The numbers of the orders that it names."""
        named = (number.strip() for number in (self.order or "").split(","))
        return [number for number in named if number and number.casefold() != NO_ORDER]

    def against(self, orders: Sequence[str]) -> Self:
        """Return this bill with these orders, or as it is if there are none."""
        named = ", ".join(dict.fromkeys(orders))
        return self.model_copy(update={"order": named}) if named else self

    def as_arguments(self) -> dict[str, Any]:
        """Return it as a preview's arguments, without the terms that it does not state."""
        unstated = {name for name in ("due_on", "paid", "credit_for") if not getattr(self, name)}
        return self.model_dump(mode="json", exclude=unstated)


class SupplierMessage(Arguments):
    supplier: Name
    text: str = Field(min_length=1, max_length=3_000)


@dataclass(frozen=True, slots=True)
class Item:
    sku: str
    name: str
    unit: str = ""
    """Such as kg. Empty for an item that is counted in whole pieces."""


@dataclass(frozen=True, slots=True)
class Stock:
    sku: str
    warehouse: str
    """Empty where the target names none."""
    on_hand: float
    reserved: float


@dataclass(frozen=True, slots=True)
class Offer:
    """A supplier's current terms for an item. None is unknown or hidden, and is never guessed."""

    sku: str
    supplier: str
    unit_cost: Decimal | None
    pack_size: float | None
    min_order: float
    lead_time_days: int | None
    paid_count: int = 0
    """Past purchases of this item from this supplier, and the costs paid in them."""
    paid_mean: float | None = None
    paid_deviation: float | None = None
    breaks: tuple["Offer", ...] = ()
    """The supplier's terms for larger orders, by rising `min_order`."""

    def rounded_up(self, quantity: float | Decimal) -> Decimal:
        """Round a quantity up to this minimum and these packs."""
        return round_up_to_packs(quantity, pack_size=self.pack_size or 1, min_order=self.min_order)

    def terms_for(self, quantity: float | Decimal) -> "Offer":
        """Return the last price break that a quantity reaches, once rounded up, or this offer."""
        terms = self
        for larger in self.breaks:
            if terms.rounded_up(quantity) >= as_quantity(larger.min_order):
                terms = larger
        return terms


@dataclass(frozen=True, slots=True)
class OrderLine:
    sku: str
    name: str
    quantity: float
    received: float
    unit_cost: Decimal | None
    invoiced: float = 0
    """What has been billed, less what was credited because it was not held."""
    unit: str = ""
    due_on: date | None = None
    """When this line is due, where the target can tell that apart from its order's date."""
    credited: float = 0
    """How much of `invoiced` was credited although it still counts as received."""
    charged: Decimal | None = None
    """What bills less credit notes come to, before tax. None if nothing, or if it is hidden."""

    def less_credits(self, credited: float) -> "OrderLine":
        """Take credited goods into a line whose `invoiced` counts only bills.

        This is for a target that does not record what was held when each credit was booked.
        """
        released = min(credited, max(self.invoiced - self.received, 0))
        return replace(self, invoiced=self.invoiced - released, credited=credited - released)

    def plus(self, other: "OrderLine") -> "OrderLine":
        """Add another line of the same item to this one, at their average cost."""
        quantity, cost, charged = self.quantity + other.quantity, None, None
        if quantity and self.unit_cost is not None and other.unit_cost is not None:
            value = self.unit_cost * as_quantity(self.quantity)
            value += other.unit_cost * as_quantity(other.quantity)
            cost = round(value / as_quantity(quantity), 6)
        if self.charged or other.charged:
            charged = (self.charged or Decimal(0)) + (other.charged or Decimal(0))
        return replace(
            self,
            quantity=quantity,
            received=self.received + other.received,
            unit_cost=cost,
            invoiced=self.invoiced + other.invoiced,
            credited=self.credited + other.credited,
            charged=charged,
        )


@dataclass(frozen=True, slots=True)
class OpenOrder:
    """An order, drafts included, on which goods or an invoice are still to come."""

    number: str
    supplier: str
    draft: bool
    ordered_on: date
    due_on: date | None
    lines: tuple[OrderLine, ...]
    closed: bool = False
    """No more goods will come, though an invoice may."""
    takes_excess: bool = field(default=False, kw_only=True)
    """Whether the target would receive more than is due."""

    def lines_by_sku(self) -> dict[str, OrderLine]:
        """Return the lines by SKU. An item that is listed twice is added up."""
        merged: dict[str, OrderLine] = {}
        for line in self.lines:
            merged[line.sku] = merged[line.sku].plus(line) if line.sku in merged else line
        return merged


@dataclass(frozen=True, slots=True)
class BookedInvoice:
    document: str
    number: str
    issued_on: date
    total: Money
    orders: tuple[str, ...] = ()
    """The orders that it is set against, where the target says."""


@dataclass(frozen=True)
class DailySales:
    """Units sold less returns, one entry for each item and day that had any. In no order."""

    item: "NDArray[np.int32]"
    """An index into the snapshot's `items`."""
    days_ago: "NDArray[np.int32]"
    """Days before the snapshot's `as_of`."""
    quantity: "NDArray[np.float64]"
    """Negative on a day of net returns."""


@dataclass(frozen=True)
class StockSnapshot:
    """All that reordering needs, as one account may read it."""

    as_of: date
    currency: str
    items: list[Item]
    stock: list[Stock]
    offers: list[Offer]
    open_orders: list[OpenOrder]
    sales: DailySales
    first_sale: date | None
    last_sale: date | None
    """The first and last sale of any item up to `as_of`, which the sales records span."""
    priced: bool
    """False when the account may not see costs."""
    stock_sources: tuple[Source, ...]
    """The reads behind the items, stock, sales, quantities on order and offers' terms."""
    cost_sources: tuple[Source, ...]


@dataclass(frozen=True)
class CatalogueNames:
    """The names that a typed order or a scanned document is matched against."""

    currency: str
    items: list[Item]
    suppliers: list[str]
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class OrderBook:
    """Open orders, without the stock and sales that a stock snapshot also holds."""

    currency: str
    orders: list[OpenOrder]
    sources: tuple[Source, ...]
    cost_sources: tuple[Source, ...] | None
    """None when the account may not see costs."""


@dataclass(frozen=True)
class SupplierDocuments:
    """What is open and booked with one supplier."""

    open_orders: list[OpenOrder]
    invoices: list[BookedInvoice]
    sources: tuple[Source, ...]
    invoiced_orders: list[OpenOrder] = field(default_factory=list)
    """Orders that await nothing, but that a credit note or a repeated bill may name."""

    @property
    def orders(self) -> list[OpenOrder]:
        return [*self.invoiced_orders, *self.open_orders]


def round_up_to_packs(quantity: float | Decimal, *, pack_size: float, min_order: float) -> Decimal:
    """Return the contents of the fewest whole packs that cover both quantities.

    A pack size of 1 means that the item is sold loose, so 12.6 kg stays 12.6 kg.
    """
    least, pack = as_quantity(max(quantity, min_order)), as_quantity(pack_size)
    return least if pack == 1 else as_quantity(math.ceil(least / pack) * pack)


def bill_key(number: str) -> str:
    """Return one text for every spelling of a bill's number: 003411 is 3411, INV-7 is inv 7."""
    parts = re.findall(r"\d+|[^\W\d_]+", number.casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts) or number
