"""Booking a supplier's invoice or credit note."""

from datetime import date
from decimal import Decimal
from typing import NoReturn

from okayed.bot.buying.model import records
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.records import SupplierInvoice
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Line, Operation, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import number

BOOK_INVOICE = Operation(
    name=records.SUPPLIER_INVOICE,
    version=1,
    title="create supplier invoices",
    description="Book a supplier's invoice as a draft. Lines and tax must make the total.",
    arguments=SupplierInvoice,
    effect=Effect.DRAFT,
    reversal=records.CANCEL_INVOICE,
    approve_label="Approve invoice",
)


def check_currency(given: str | None, *, booked_in: str, sources: tuple[Source, ...]) -> None:
    """Refuse an invoice in any currency but the one that the target books in."""
    if given not in (None, booked_in):
        reason = f"That invoice is in {given}; okayed books only {booked_in}."
        raise Declined(reason, sources=sources)


def check_total(bill: SupplierInvoice, currency: str, sources: tuple[Source, ...]) -> None:
    """Refuse an invoice whose lines and tax do not make its total."""
    net = sum((line.amount for line in bill.lines), Decimal(0))
    if net + bill.tax != bill.total:
        amounts = (net, bill.tax, net + bill.tax, bill.total)
        lines, tax, both, total = (Money(amount, currency) for amount in amounts)
        reason = f"The lines ({lines}) and tax ({tax}) come to {both}, but the total is {total}."
        raise Declined(reason, sources=sources)


def check_same_supplier(order: Heading, supplier: str) -> None:
    """Refuse an invoice against another supplier's order."""
    if order.supplier != supplier:
        order.decline(f"{order.number} was ordered from {order.supplier}, not {supplier}.")


def booking_key(bill_number: str, issued_on: date) -> str:
    """Return what two copies of one bill share. A supplier may restart its numbers each year."""
    return f"{issued_on.year} {records.bill_key(bill_number)}"


def decline_as_booked(bill: SupplierInvoice, booked: Heading) -> NoReturn:
    """Refuse a bill that has the `booking_key` of one that is already booked."""
    booked.decline(
        f"Invoice {bill.number} from {booked.supplier} is already booked as {booked.number}."
    )


def bill_preview(
    bill: SupplierInvoice,
    words: Vocabulary,
    *,
    currency: str | None,
    sources: tuple[Source, ...],
    own_draft: str | None = None,
) -> Preview:
    """Word a bill. With no `currency` no amount is shown, as the account may not see prices.

    `own_draft` is the number of a draft that the target made itself, and that takes this bill.
    """
    total = Money(bill.total, currency) if currency else None
    lines = [
        Line(
            line.sku or f"line {position}",
            f"{number(line.quantity)} × {line.description}"
            + (f": {Money(line.amount, currency)}" if currency else ""),
            line.quantity,
        )
        for position, line in enumerate(bill.lines, 1)
    ]
    if currency and bill.tax:
        lines.append(Line("tax", f"Tax: {Money(bill.tax, currency)}"))
    kind = "credit note" if bill.total < 0 else "invoice"
    against = f" against {bill.order}" if bill.order else ""
    system = words.system
    holder = f"{system}'s own draft {own_draft}" if own_draft else f"a new draft in {system}"
    return Preview(
        title=f"Book {kind} {bill.number} from {bill.supplier}"
        + (f" for {total}" if total else ""),
        afterwards=f"{holder} holds this {kind}{against}, dated {bill.issued_on}. "
        "Nothing is posted or paid.",
        arguments=bill.model_dump(mode="json"),
        sources=sources,
        lines=tuple(lines),
        party=bill.supplier,
        amount=total,
        unpriced=not currency,
    )
