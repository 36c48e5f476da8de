"""Comparing a document with those that were just sent, or are still undecided.

A target compares it with what is booked.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from okayed.bot.buying.matching.captured import digest_behind
from okayed.bot.buying.matching.names import plain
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


def sent_before(proposal: Proposal, others: Sequence[Case]) -> Case | None:
    """Return the earlier case for the same file or the same document, if there is one.

    `proposal` was made from a document. `others` are for the same operation and supplier.
    """
    own, digest = _identity(proposal.preview.arguments), digest_behind(proposal.grounds)
    for other in others:
        same_file = bool(digest) and digest == digest_behind(other.proposal.grounds)
        if same_file or (own.number and _identity(other.proposal.preview.arguments) == own):
            return other
    return None


def undecided_twins(proposal: Proposal, others: Sequence[Case]) -> Iterator[str]:
    """Yield a flag if an undecided document has this one's number, or a bill its date and total.

    It does not block, since the other may be rejected. The target refuses a second copy.
    """
    arguments = proposal.preview.arguments
    own = _identity(arguments)
    waiting = [_identity(o.proposal.preview.arguments) for o in others if o.status.document is None]
    if own.number and any(other.number == own.number for other in waiting):
        yield "Another document from this supplier, still undecided, has the same number."
    elif "total" in arguments and any(other.rest == own.rest for other in waiting):
        yield "Another bill from this supplier, still undecided, has the same date and total."
