"""Booking a supplier's invoice or credit note."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from okayed.bot.buying.model import records
from okayed.bot.buying.model.billing import repeats
from okayed.bot.buying.model.billing.allotting import Match
from okayed.bot.buying.model.billing.findings import Findings
from okayed.bot.buying.model.billing.tallies import ZERO
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.records import BookedInvoice, SupplierInvoice
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Fact, Line, Operation, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import listed, number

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


def check_figures(bill: SupplierInvoice, currency: str, sources: tuple[Source, ...]) -> None:
    """Refuse an invoice whose lines and tax do not make its total, or whose terms cannot be."""
    net = sum((line.amount for line in bill.lines), Decimal(0))
    if net + bill.tax != bill.total:
        amounts = (net, bill.tax, net + bill.tax, bill.total)
        lines, tax, both, total = (Money(amount, currency) for amount in amounts)
        reason = f"The lines ({lines}) and tax ({tax}) come to {both}, but the total is {total}."
        raise Declined(reason, sources=sources)
    if not min(bill.total, ZERO) <= bill.paid <= max(bill.total, ZERO):
        paid, total = Money(bill.paid, currency), Money(bill.total, currency)
        reason = f"What is already paid ({paid}) must lie between nothing and the total ({total})."
        raise Declined(reason, sources=sources)
    if bill.due_on and bill.due_on < bill.issued_on:
        reason = f"It can't be due on {bill.due_on}, which is before its date, {bill.issued_on}."
        raise Declined(reason, sources=sources)


def check_same_supplier(order: Heading, supplier: str) -> None:
    """Refuse an invoice against another supplier's order."""
    if order.supplier != supplier:
        order.decline(f"{order.number} was ordered from {order.supplier}, not {supplier}.")


def check_not_booked(
    bill: SupplierInvoice,
    booked: Sequence[BookedInvoice],
    *,
    priced: bool,
    sources: tuple[Source, ...],
) -> None:
    """Refuse a second copy of one of this supplier's booked bills."""
    if copy := repeats.booked_as(bill, booked, priced=priced):
        reason = f"Invoice {bill.number} from {bill.supplier} is already booked as {copy.document}."
        raise Declined(reason, sources=sources)


def due_date(bill: SupplierInvoice, payment_days: int | None) -> date | None:
    """Return the day that a bill states, or else the end of the supplier's terms, if known.

    A credit note counts from its own date.
    """
    if bill.due_on or bill.is_credit:
        return bill.due_on or bill.issued_on
    if payment_days is None:
        return None
    return bill.issued_on + min(timedelta(payment_days), date.max - bill.issued_on)


def bill_preview(
    bill: SupplierInvoice,
    words: Vocabulary,
    *,
    currency: str | None,
    sources: tuple[Source, ...],
    own_draft: str | None = None,
    due_on: date | None = None,
) -> Preview:
    """Word a bill. With no `currency` no amount is shown, as the account may not see prices.

    `own_draft` is the number of a draft that the target made itself, and that takes this bill.
    `due_on` is the day that the target gives a bill that states none.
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
    due = f", with {Money(bill.total - bill.paid, currency)} due" if currency and bill.paid else ""
    if currency and bill.paid:
        lines.append(Line("paid", f"Already paid: {Money(bill.paid, currency)}"))
    kind = "credit note" if bill.is_credit else "invoice"
    against = f" against {listed(bill.orders)}" if bill.orders else ""
    due_on = None if bill.is_credit else bill.due_on or due_on
    dates = f"dated {bill.issued_on}" + (f" and due on {due_on}" if due_on else "")
    system = words.system
    holder = f"{system}'s own draft {own_draft}" if own_draft else f"a new draft in {system}"
    return Preview(
        title=f"Book {kind} {bill.number} from {bill.supplier}"
        + (f" for {total}{due}" if total else ""),
        afterwards=f"{holder} holds this {kind}{against}, {dates}. Nothing is posted or paid.",
        arguments=bill.as_arguments(),
        sources=sources,
        lines=tuple(lines),
        party=bill.supplier,
        amount=total,
        unpriced=not currency,
    )


def unrecorded_deposit(bill: SupplierInvoice, words: Vocabulary) -> tuple[str, ...]:
    """Return the note on a bill that is partly paid, for a target that keeps payments apart."""
    note = f"What is already paid is not entered. Set that payment against it in {words.system}."
    return (note,) if bill.paid else ()


def with_findings(
    preview: Preview, match: Match, booked: Sequence[BookedInvoice], *, first: bool
) -> Preview:
    """Add to a priced preview what matching found. `first` says that the supplier is a new one."""
    assert preview.amount, "it is priced"
    bill, found = match.bill, Findings(match, preview.amount.currency)
    new = (
        [f"This is the first bill from {bill.supplier}. Check that it is genuine."] if first else []
    )
    twins = [other.document for other in repeats.with_same_number(bill, booked)]
    pinned = [Fact("The bill with the same number", listed(twins))] if twins else []
    return replace(
        preview,
        flags=(*repeats.resemblances(bill, booked), *new, *found.flags()),
        notes=(*found.notes(), *preview.notes),
        facts=(*preview.facts, *pinned, *found.facts()),
    )


def with_overbilling(undo: Preview, excess: Mapping[str, Decimal]) -> Preview:
    """Flag the undo of a credit note that leaves goods billed but not received.

    `excess` gives each quantity under words such as "OAT on PO-0001".
    """
    facts = [
        Fact(f"The {goods} left billed but not received", number(n)) for goods, n in excess.items()
    ]
    flags = tuple(
        f"{number(n)} × {goods} will be billed but not received." for goods, n in excess.items()
    )
    return replace(undo, facts=(*undo.facts, *facts), flags=flags)
