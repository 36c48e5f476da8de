"""What the card of a captured document says, and to whom."""

from dataclasses import dataclass, replace

from pydantic_core import to_json

from okayed.bot.buying.matching.bills import compare_bill
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.comparison import Comparison
from okayed.bot.buying.matching.deliveries import compare_delivery
from okayed.bot.buying.matching.names import ItemFinder, firm
from okayed.bot.buying.model.records import (
    CatalogueNames,
    GoodsReceipt,
    SupplierDocuments,
    SupplierInvoice,
)
from okayed.bot.domain.proposals import Grounds, Proposal
from okayed.bot.domain.wording import listed


@dataclass(frozen=True)
class MatchingData:
    """What a target holds about one supplier, as one account may read it."""

    catalogue: CatalogueNames
    documents: SupplierDocuments
    items: ItemFinder


def grounds_for(
    proposal: Proposal,
    captured: Captured,
    data: MatchingData,
    *,
    settled: bool,
) -> Grounds:
    """Return the grounds of a proposal made from a document: its comparison, flags and blockers.

    `settled` says that someone has seen the blockers and saved an edit.
    """
    sources = (*proposal.grounds.sources, *data.catalogue.sources, *data.documents.sources)
    kept = replace(proposal.grounds, sources=tuple({repr(s): s for s in sources}.values()))
    if proposal.preview.unpriced:
        # Whoever sees this card may not see costs. Review brings the figures and the original.
        summary = f"Read from {captured.name}. Its figures are for whoever reviews it."
        return Grounds(summary, evidence=kept.evidence, sources=kept.sources, memo=kept.memo)
    found = _comparison(proposal, captured, data, edited=settled)
    printed, party = firm(captured.reading.supplier or ""), proposal.preview.party
    doubted = any(doubt.field == "supplier" for doubt in captured.reading.doubts)
    aliases = {printed: party} if printed and printed != firm(party) and not doubted else {}
    doubts = (*captured.blockers, *found.blockers)
    leftovers = (*found.blockers, *(f"As it was read: {text}" for text in captured.blockers))
    read = f"Read from {captured.name}, using {listed(captured.reading.sources)}."
    return replace(
        kept,
        summary=" ".join([read, *found.notes, "Details has the original and every row."]),
        reasons=found.reasons,
        comparison=found.grid,
        flags=(*found.flags, *(leftovers if settled else ()), *captured.cautions),
        blockers=() if settled else doubts,
        files=(captured.digest,),
        memo={**kept.memo, "items": found.matches, "suppliers": aliases},
    )


def _comparison(
    proposal: Proposal, captured: Captured, data: MatchingData, *, edited: bool
) -> Comparison:
    preview = proposal.preview
    number, arguments = preview.arguments.get("order"), to_json(preview.arguments)
    if captured.is_delivery:
        order = next((each for each in data.documents.open_orders if each.number == number), None)
        receipt = GoodsReceipt.model_validate_json(arguments)
        return compare_delivery(
            captured, receipt, order, supplier=preview.party, items=data.items, edited=edited
        )
    invoice = SupplierInvoice.model_validate_json(arguments)
    invoice = invoice.model_copy(update={"currency": invoice.currency or data.catalogue.currency})
    names = {item.sku: item.name for item in data.catalogue.items}
    return compare_bill(captured, invoice, data.documents.orders, names)


def withheld(proposal: Proposal) -> Proposal:
    """Hide what edits changed, if the proposal is or was unpriced.

    Unpriced cards list edits too, and an invoice's edits would reveal its amounts.
    """
    if not (proposal.unpriced or proposal.preview.unpriced):
        return proposal
    told = ("Checked against the document",)
    revisions = (replace(r, changes=told) if r.cause == "edit" else r for r in proposal.revisions)
    return replace(proposal, revisions=tuple(revisions))
