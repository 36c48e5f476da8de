"""From a key that is taken to the receipt, finishing whatever an earlier attempt left undone."""

import json
import logging

from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.operations.change import PROMISED, Offering, creation_of
from okayed.adapters.targets.erpnext.session import ErpnextSession, Record
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.ports.write import ApprovedChange, Receipt

log = logging.getLogger(__name__)


async def receipt_for(
    session: ErpnextSession,
    offering: Offering | None,
    approved_change: ApprovedChange,
    result: Record | None,
) -> Receipt | None:
    """`result` is known when this very attempt wrote the outcome. None is a refused delete."""
    proposal, record = approved_change.proposal, approved_change.record
    try:
        if result is None:
            record, result = await _looked_up(session, offering, proposal)
        if result and offering and offering.creates:
            await _attach(session, offering.doctype, approved_change)
    except (Declined, Complaint) as no:
        raise TargetUnreachable("The receipt exists, but could not be read back.") from no
    return Receipt(proposal.id, audit.document_in(session, result), record) if result else None


async def _looked_up(
    session: ErpnextSession, offering: Offering | None, proposal: Proposal
) -> tuple[str, Record | None]:
    record = await audit.kept(session, audit.RECEIPTS, "record", proposal.id)
    if record is None:
        raise TargetUnreachable("The receipt is another approver's.")
    outcome = await audit.kept(session, audit.OUTCOMES, "result", proposal.id)
    if outcome is None:
        await audit.keep_outcome(session, proposal.id, await _result(session, offering, proposal))
        # Of several attempts at once, the first to write decides.
        outcome = await audit.kept(session, audit.OUTCOMES, "result", proposal.id)
    return record, json.loads(outcome or "")


async def _result(session: ErpnextSession, offering: Offering | None, proposal: Proposal) -> Record:
    """Only the stock API leaves a receipt without an outcome."""
    if offering and offering.creates:
        if document := await audit.made_by(session, offering.doctype, proposal.id):
            return _with_any_difference(document, proposal.preview.amount)
    elif offering and offering.operation.reverses:
        doctype, name = offering.doctype, proposal.preview.undoes[-1]
        made = creation_of(name, proposal.preview)
        if not await audit.exists(session, doctype, name=name, creation=made):
            return {"doctype": doctype, "name": name, "creation": made, "state": audit.DELETED}
    raise TargetUnreachable("The receipt exists, but what became of the document is not yet known.")


def _with_any_difference(document: Record, promised: Money | None) -> Record:
    """The stock API can't stop the site's pricing rules from moving a total, so it is reported."""
    result = audit.result_of(document)
    if promised and promised.amount != document[PROMISED[document["doctype"]]]:
        result["state"] += ", but at a different total: check it"
    return result


async def _attach(session: ErpnextSession, doctype: str, approved_change: ApprovedChange) -> None:
    try:
        await audit.attach_originals(session, doctype, approved_change)
    except Complaint as complaint:
        # The document stands, and okayed's own store keeps the original.
        about = {"proposal": approved_change.proposal.id, "error": complaint.kind}
        log.warning("ERPNext refused an attachment", extra=about)
