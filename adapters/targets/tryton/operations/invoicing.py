"""A supplier's invoice in Tryton, which may already have made a draft for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from okayed.adapters.targets.tryton.operations.offering import WORDS, Offering, Report
from okayed.bot.buying.model.operations import invoicing
from okayed.bot.buying.model.records import SupplierInvoice
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Preview
from okayed.bot.domain.wording import listed


def _invoice(report: Report) -> Preview:
    figures = report.figures
    bill = SupplierInvoice.model_validate(figures["arguments"], strict=False)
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
        notes += _notes(figures, bill)
    return replace(preview, facts=tuple(facts), notes=tuple(notes))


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
OFFERINGS = (Offering(_BOOK, _invoice, makes={"account.invoice": "supplier invoice"}),)
