"""Turning a bill's printed lines into Tryton's invoice lines, to the same amounts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Self

from trytond.modules.product import round_price
from trytond.pool import Pool

from trytond.modules.okayed import units
from trytond.modules.okayed.desk import Record, Refused

LINE_FIELDS = (
    "type company currency description product quantity unit unit_price account taxes origin"
)


@dataclass(frozen=True)
class BillLine:
    description: str
    quantity: Decimal
    amount: Decimal
    sku: str | None


@dataclass(frozen=True)
class Bill:
    number: str
    issued_on: date
    lines: list[BillLine]
    tax: Decimal
    total: Decimal
    due_on: date | None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        lines = [
            BillLine(
                one["description"], Decimal(one["quantity"]), Decimal(one["amount"]), one["sku"]
            )
            for one in given["lines"]
        ]
        tax, total = Decimal(given["tax"]), Decimal(given["total"])
        if (net := sum(line.amount for line in lines)) + tax != total:
            raise Refused(
                f"The lines ({net}) and tax ({tax}) come to {net + tax}, but the total is {total}."
            )
        issued_on, due = date.fromisoformat(given["issued_on"]), given.get("due_on")
        return cls(given["number"], issued_on, lines, tax, total, due and date.fromisoformat(due))

    @property
    def amounts(self) -> list[Decimal]:
        return [self.tax, *(line.amount for line in self.lines)]


def lines_for(
    header: Record,
    bill: Bill,
    products: Mapping[str, Record],
    order: Record | None,
    draft: Record | None,
) -> list[Record]:
    """Lines of Tryton's own draft are changed in memory, and keep their ties to the order."""
    Line = Pool().get("account.invoice.line")
    drafted = defaultdict(list)
    for line in draft.line_lines if draft else ():
        drafted[line.product].append(Line(line.id))
    ordered = {line.product: line for line in order.line_lines} if order else {}
    entries = []
    for printed in bill.lines:
        product = products[printed.sku] if printed.sku else None
        if product and drafted[product]:
            entry = drafted[product].pop(0)
        else:
            entry = _new_line(
                header, printed.description, product, product and ordered.get(product)
            )
        _price(entry, printed)
        entries.append(entry)
        priced = header.currency.round(units.exact(entry.quantity) * entry.unit_price)
        if gap := printed.amount - priced:
            # A unit price has only so many decimals.
            rounding = _blank(header, f"Rounding: {printed.description}")
            rounding.account, rounding.taxes = entry.account, entry.taxes
            rounding.quantity, rounding.unit_price = 1, gap
            entries.append(rounding)
    if draft and not any(entry.id is not None for entry in entries):
        raise Refused(
            f"No line of that invoice names a product of {units.number_of(order)}, so Tryton "
            "would bill the order again. Give each line its SKU."
        )
    return entries


def _blank(header: Record, description: str) -> Record:
    return Pool().get("account.invoice.line")(
        invoice=header,
        type="line",
        company=header.company,
        currency=header.currency,
        description=description,
        product=None,
        unit=None,
        taxes=[],
    )


def _new_line(header: Record, text: str, product: Record | None, origin: Record | None) -> Record:
    entry = _blank(header, text)
    if product:
        entry.product, entry.origin, entry.unit = product, origin, product.purchase_uom
        entry.on_change_product()
        return entry
    configuration = Pool().get("account.configuration")(1)
    entry.account = configuration.get_multivalue(
        "default_category_account_expense", company=header.company.id
    )
    if not entry.account:
        raise Refused(
            f"'{text}' is no product, and Tryton has no default expense account to book it to. "
            "Give the line a SKU, or set that account under Financial, Configuration."
        )
    entry.on_change_account()
    return entry


def _price(entry: Record, printed: BillLine) -> None:
    """A credit takes pieces off, whichever figure carries its sign."""
    pieces = abs(printed.quantity) or Decimal(1)
    pieces = -pieces if printed.amount < 0 else pieces
    entry.quantity = float(pieces)
    if entry.product:
        if (packs := units.in_unit(entry.product, pieces, entry.unit)) is None:
            entry.unit = entry.product.default_uom
        else:
            entry.quantity = packs
    entry.unit_price = round_price(printed.amount / units.exact(entry.quantity))


def settle_taxes(header: Record, bill: Bill, entries: list[Record]) -> bool:
    """Check the bill's tax against Tryton's. Return whether usual taxes had to be left off."""
    if not bill.tax:
        usual = any(entry.taxes for entry in entries)
        for entry in entries:
            entry.taxes = []
        return usual
    rounding = header.currency.rounding * len(entries)
    expected = _tax(header, entries)
    if abs(expected - bill.tax) > rounding:
        # Carriage and the like are commonly taxed as the goods that they go with.
        of_goods = next((entry.taxes for entry in entries if entry.product), [])
        for entry in entries:
            entry.taxes = entry.taxes if entry.product or entry.taxes else of_goods
    if not (fitted := _tax(header, entries)) or abs(fitted - bill.tax) > rounding:
        raise Refused(
            f"Tryton's taxes on those lines come to {expected}, but the invoice says {bill.tax}. "
            "Check the figure, or book it in Tryton, where you can choose the taxes."
        )
    return False


def _tax(header: Record, entries: list[Record]) -> Decimal:
    Tax = Pool().get("account.tax")
    amounts = (
        levy["amount"]
        for entry in entries
        for levy in Tax.compute(entry.taxes, entry.unit_price, entry.quantity, header.invoice_date)
    )
    return header.currency.round(sum(amounts, Decimal(0)))
