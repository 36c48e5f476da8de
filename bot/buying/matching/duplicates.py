"""Telling a document that was sent twice from a number that was used twice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from okayed.bot.buying.matching.captured import digest_behind
from okayed.bot.buying.matching.names import plain
from okayed.bot.buying.model.records import BookedInvoice
from okayed.bot.domain.proposals import Case, Proposal


@dataclass(frozen=True, slots=True)
class _Identity:
    """The details by which two documents are taken to be the same."""

    number: str
    rest: tuple[object, ...]
    """A bill's date and total, or a delivery's order."""


def _identity(arguments: Mapping[str, Any]) -> _Identity:
    if "total" not in arguments:
        return _Identity(plain(arguments.get("reference", "")), (arguments["order"],))
    day, total = date.fromisoformat(arguments["issued_on"]), Decimal(arguments["total"])
    return _Identity(plain(arguments["number"]), (day, total))


def _booked(invoice: BookedInvoice) -> _Identity:
    return _Identity(plain(invoice.number), (invoice.issued_on, invoice.total.amount))


def booked_as(arguments: Mapping[str, Any], invoices: Sequence[BookedInvoice]) -> str | None:
    """Return the number of the target's document that already holds this bill, if any."""
    own = _identity(arguments)
    return next((other.document for other in invoices if _booked(other) == own), None)


def sent_before(proposal: Proposal, others: Sequence[Case]) -> Case | None:
    """Return the earlier case for the same file or the same document, if there is one.

    `proposal` was made from a document. `others` are for the same operation and supplier.
    """
    own, digest = _identity(proposal.preview.arguments), digest_behind(proposal.grounds)
    for other in others:
        same_file = digest == digest_behind(other.proposal.grounds)
        if same_file or (own.number and _identity(other.proposal.preview.arguments) == own):
            return other
    return None


def reuses(
    proposal: Proposal, invoices: Sequence[BookedInvoice], others: Sequence[Case]
) -> Iterator[str]:
    """Yield a warning for each bill that shares this one's number, or its date and total.

    They do not block, since numbers may start again each year and two bills of a day may be equal.
    """
    arguments = proposal.preview.arguments
    own = _identity(arguments)
    for invoice in invoices:
        if plain(invoice.number) == own.number:
            yield (
                f"{invoice.document}, dated {invoice.issued_on} for {invoice.total}, "
                "has the same number."
            )
        elif _booked(invoice).rest == own.rest:
            # One misread digit, or a prefix left off, makes another number of the same bill.
            yield f"{invoice.document}, numbered {invoice.number}, has the same date and total."
    waiting = [_identity(o.proposal.preview.arguments) for o in others if o.status.document is None]
    if own.number and any(other.number == own.number for other in waiting):
        yield "Another document from this supplier, still undecided, has the same number."
    elif "total" in arguments and any(other.rest == own.rest for other in waiting):
        yield "Another bill from this supplier, still undecided, has the same date and total."
