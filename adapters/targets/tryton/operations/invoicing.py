"""A supplier's invoice in Tryton, which may already have made a draft for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from okayed.adapters.targets.tryton.operations.offering import WORDS, Offering, Report
from okayed.adapters.targets.tryton.position import booked_invoice, order_from
from okayed.bot.buying.model.billing.allotting import match_bill
from okayed.bot.buying.model.operations import invoicing
from okayed.bot.buying.model.records import SupplierInvoice
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Preview
from okayed.bot.domain.wording import listed

_CASES = "Tryton would book the cases as pieces, and await the rest. Give the pieces under Edit."
_UNMATCHED = "It is not matched to any order, because okayed's module in Tryton is out of date."


def _invoice(report: Report) -> Preview:
    figures = report.figures
    bill = _bill(report)
    currency, draft = bill.currency if figures["priced"] else None, figures.get("draft")
    preview = invoicing.bill_preview(
        bill, WORDS, currency=currency, sources=report.sources, own_draft=draft
    )
    facts, notes = [Fact("Tryton's own draft", draft or "none")], []
    if draft and currency:
        expected = Money(Decimal(figures["draft_total"]), currency)
        facts.append(Fact(f"The total of {draft}", str(expected)))
        if expected != preview.amount:
            notes.append(f"Tryton expected {expected}. The lines of {draft} are changed to match.")
    if currency:
        notes += (*_notes(figures, bill), *invoicing.unrecorded_deposit(bill, WORDS))
    preview = replace(preview, facts=tuple(facts), notes=tuple(notes))
    return _matched(preview, bill, report) if currency else preview


def _bill(report: Report) -> SupplierInvoice:
    return SupplierInvoice.model_validate(report.figures["arguments"], strict=False)


def _matched(preview: Preview, bill: SupplierInvoice, report: Report) -> Preview:
    """Check a priced bill against the booked ones, and against the order that Tryton gave it."""
    if "booked" not in report.figures:
        return replace(preview, flags=(_UNMATCHED,))
    booked = [booked_invoice(row) for row in report.figures["booked"]]
    orders = [order_from(order) for order in report.figures["orders"]]
    invoicing.check_figures(bill, bill.currency or "", report.sources)
    invoicing.check_not_booked(bill, booked, priced=True, sources=report.sources)
    match = match_bill(bill, orders if bill.orders else ())
    preview = invoicing.with_findings(preview, match, booked, first=not (booked or orders))
    return replace(preview, flags=(*preview.flags, _CASES)) if match.in_cases else preview


def _with_its_order(report: Report) -> dict[str, Any] | None:
    """Return the arguments of a bill that names no order, with the one order that its items fit."""
    bill = _bill(report)
    if bill.order:
        return None
    match = match_bill(bill, [order_from(order) for order in report.figures.get("orders", ())])
    linkable = len(match.orders) == 1 and match.touched and not (match.by_value or match.guessed)
    return match.bill.as_arguments() if linkable else None


def _notes(figures: Mapping[str, Any], bill: SupplierInvoice) -> Iterator[str]:
    if figures["unconfirmed"]:
        yield f"{bill.order} is not confirmed yet."
    if others := figures["other_drafts"]:
        yield f"Tryton also awaits a bill in {listed(others)}. If this is it, name its order."
    if figures["untaxed"]:
        yield "The invoice shows no tax, so the taxes that Tryton would add are left off."


_BOOK = replace(
    invoicing.BOOK_INVOICE,
    description="Book a supplier's invoice as a draft, in Tryton's own draft for the purchase"
    " if it has one. Lines and tax must make the total.",
)
OFFERINGS = (
    Offering(
        _BOOK, _invoice, makes={"account.invoice": "supplier invoice"}, completed=_with_its_order
    ),
)
