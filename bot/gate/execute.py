"""Committing a claimed case in its target, and recording what the target answered."""

import asyncio
import hashlib
import json
import logging
from dataclasses import replace
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import ProposalCard
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.refusals import Cause, Code, Refusal, TargetUnreachable
from okayed.bot.gate import after_write
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.intake import originals_of
from okayed.bot.gate.revise import supersede_stale
from okayed.bot.gate.transitions import move
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale
from okayed.store import outbox, proposals

log = logging.getLogger(__name__)

# A commit that takes longer counts as unanswered, which is always a safe thing to assume.
COMMIT_SECONDS = 180
RESEND_FOR = timedelta(hours=1)


async def execute(gate: Gate, case: Case) -> Case | Refusal:
    """Commit a claimed case. Return it as it now stands, or the target's refusal."""
    gate.committing.add(case.proposal.id)
    try:
        originals = await originals_of(gate, case.proposal)
        approved_change = ApprovedChange(case.proposal, case.status.approvals, originals)
        answer = await _commit(gate, approved_change)
        if isinstance(answer, Refusal) and answer.cause is Cause.UNAVAILABLE:
            # That says nothing about an earlier attempt, which may have landed.
            answer = None if case.status.unanswered else answer
        moved = await gate.change(lambda tx: _record(gate, tx, case, approved_change, answer))
    finally:
        gate.committing.discard(case.proposal.id)
    return answer if isinstance(answer, Refusal) and moved else moved or case


async def _commit(gate: Gate, approved_change: ApprovedChange) -> Receipt | Stale | Refusal | None:
    """Send the change to its target, and return the answer, or None if there was none.

    A fault also counts as no answer: the write may exist, so reporting failure would invite a
    second.
    """
    about = {"proposal": approved_change.proposal.id}
    try:
        async with asyncio.timeout(COMMIT_SECONDS):
            return await gate._writers[approved_change.proposal.target].commit(approved_change)
    except (TargetUnreachable, TimeoutError) as error:
        log.warning("commit got no answer", extra={**about, "error": repr(error)})
    except Exception:
        log.exception("commit raised", extra=about)
    return None


def _record(
    gate: Gate,
    tx: Tx,
    case: Case,
    approved_change: ApprovedChange,
    answer: Receipt | Stale | Refusal | None,
) -> Case | None:
    """Move the case to the state that the target's answer calls for.

    Anything but a receipt counts only if no later attempt has taken the case over.
    """
    match answer:
        case Receipt():
            return record_receipt(gate, tx, case, answer, sent=approved_change)
        case Stale():
            return supersede_stale(gate, tx, case, case.status.approvals[-1].approver, answer)
        case Refusal():
            return _record_refusal(gate, tx, case, answer)
        case None:
            return _record_silence(gate, tx, case)


def record_receipt(
    gate: Gate, tx: Tx, case: Case, receipt: Receipt, *, sent: ApprovedChange | None = None
) -> Case:
    """Mark the case as applied, whatever state it has reached, since a receipt proves the write."""
    # An earlier attempt that landed late may have had another approver.
    approvals = sent.approvals if sent and sent.record == receipt.record else receipt.approvals
    detail = f'{{"receipt":"{hashlib.sha256(receipt.record.encode()).hexdigest()}"}}'
    while case.status.state is not State.APPLIED:
        status = replace(
            case.status, state=State.APPLIED, approvals=approvals, document=receipt.document
        )
        by = approvals[-1].approver
        if moved := move(gate, tx, case, status, event="applied", by=by, detail=detail):
            after_write.applied(gate, tx, moved)
            return moved
        case = proposals.get(tx, case.proposal.id)
    return case


def _record_refusal(gate: Gate, tx: Tx, case: Case, refusal: Refusal) -> Case | None:
    """Fail the case if its content was refused. Otherwise reopen it without its last approval.

    Content that only needs an edit is reopened too.
    """
    approvals = case.status.approvals
    if refusal.cause is Cause.INVALID and refusal.code is not Code.NOT_READY:
        event = "failed"
        status = replace(case.status, state=State.FAILED, unproven=refusal.unproven)
    else:
        event = "refused"
        status = replace(case.status, state=State.PENDING, approvals=approvals[:-1], unanswered=0)
    by, detail = approvals[-1].approver, json.dumps(refusal.reason)
    return move(gate, tx, case, status, event=event, by=by, detail=detail, code=refusal.code)


def _record_silence(gate: Gate, tx: Tx, case: Case) -> Case | None:
    """Schedule another attempt after an unanswered commit, or give up.

    Only a target that keeps receipts can be sent the change again safely.
    """
    now, status = gate.clock(), case.status
    too_long = status.unanswered and now - status.approvals[-1].at > RESEND_FOR
    if too_long or not gate._writers[case.proposal.target].keeps_receipts:
        return give_up(gate, tx, case)
    checking: Case | None = case
    if not status.unanswered:
        checking = move(gate, tx, case, replace(status, unanswered=1), event="unanswered", by=None)
    if checking:
        wait = timedelta(seconds=2 ** min(status.unanswered, 6))
        proposals.reschedule(tx, checking, until=now + min(wait, gate.lease))
    return checking


def give_up(gate: Gate, tx: Tx, case: Case) -> Case | None:
    """Mark the outcome as unknown, and ask the approver to find out what happened."""
    status, approver = replace(case.status, state=State.UNKNOWN), case.status.approvals[-1].approver
    moved = move(gate, tx, case, status, event="unknown", by=None)
    if moved and approver.chat_id not in ("", case.proposal.origin.requester.chat_id):
        card = ProposalCard(case.proposal.id, "Please find out what became of this.")
        outbox.put(tx, Place(person=approver.chat_id), card, gate.clock())
    return moved
