"""Cancelling a purchase, a supplier shipment or an invoice in Tryton."""

from dataclasses import replace
from functools import partial

from okayed.adapters.targets.tryton.operations.offering import WORDS, Offering, Report
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.operations import cancelling
from okayed.bot.domain.operations import Fact, Operation, Preview


def _cancellation(operation: Operation, report: Report) -> Preview:
    figures = report.figures
    number, state, theirs = figures["number"], figures["state"], figures.get("reference") or ""
    fact = Fact(number, f"{state} (their {theirs})" if theirs else state)
    deletes, notes = bool(figures.get("deletes")), []
    if deletes:
        notes.append("Its attachments are deleted with it, and its order awaits a bill again.")
    elif operation.name == cancelling.CANCEL_RECEIPT.name:
        notes.append("Its order awaits those goods again.")
    removal = cancelling.Removal(number, "invoice" if deletes else state, (fact,), deletes, theirs)
    heading = Heading(number, figures["supplier"], report.sources, draft=state != "quotation")
    return cancelling.cancellation_preview(operation, heading, [removal], WORDS, notes=notes)


_REVERSALS = {
    "TP-": replace(cancelling.CANCEL_ORDER, title="cancel purchases"),
    "TS-": replace(cancelling.CANCEL_RECEIPT, title="cancel supplier shipments"),
    "TI-": cancelling.CANCEL_INVOICE,
}
OFFERINGS = tuple(
    Offering(operation, partial(_cancellation, operation), cancels=prefix)
    for prefix, operation in _REVERSALS.items()
)
