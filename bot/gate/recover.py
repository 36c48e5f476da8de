"""Handling cases that were left unfinished: unanswered commits, expiry and unknown outcomes."""

from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.messages import Whisper
from okayed.bot.domain.people import Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Case, Decision, Document, State
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate import after_write, rights
from okayed.bot.gate.claim import stopped
from okayed.bot.gate.execute import execute, give_up, record_receipt
from okayed.bot.gate.find_case import find_case, refused
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import LOOK_AGAIN, move
from okayed.bot.ports.write import Receipt
from okayed.store import outbox, proposals

_ALREADY_SETTLED = Refusal("This has already been settled.", code=Code.ALREADY_DECIDED)


async def resend(gate: Gate, case: Case) -> None:
    """Commit a case again, under the same key, once its lease has lapsed.

    Looking first and then retrying would not be safe: a slow first attempt may still land.
    """
    writer = gate._writers.get(case.proposal.target)

    def take(tx: Tx) -> Case | None:
        now = gate.clock()
        # Only what the store says was claimed is ever sent, whatever the caller passed.
        if case.status.state is not State.EXECUTING or proposals.get(tx, case.proposal.id) != case:
            return None
        if not proposals.reschedule(tx, case, until=now + gate.lease, if_due_by=now):
            return None
        if writer is None or not writer.keeps_receipts:
            give_up(gate, tx, case)
            return None
        if stopped(gate, tx) or gate.settings.shadow:
            return None
        status = replace(case.status, unanswered=case.status.unanswered + 1)
        return move(gate, tx, case, status, event="resent", by=None)

    if case.proposal.id in gate.committing or not (taken := await gate.change(take)):
        return
    outcome = await execute(gate, taken)
    approver = case.status.approvals[-1].approver.chat_id
    if isinstance(outcome, Refusal) and approver:
        text = f"Your approval was not carried out. {outcome.with_outcome}"
        word = Whisper(text, approver)
        await gate.change(lambda tx: outbox.put(tx, Place(person=approver), word, gate.clock()))


async def look_for_receipt(gate: Gate, case: Case) -> None:
    """Ask the target for the receipt of an unknown outcome, and record it if there is one.

    This only reads, so it can be repeated for as long as it takes.
    """
    now = gate.clock()
    if not await gate.store.write(
        lambda tx: proposals.reschedule(tx, case, until=now + LOOK_AGAIN, if_due_by=now)
    ):
        return
    if case.proposal.target in gate._writers:
        receipt = await rights.call_target(gate, case.proposal.target, _late_receipt(gate, case))
        if isinstance(receipt, Receipt):
            await gate.change(lambda tx: record_receipt(gate, tx, case, receipt))


def expire(gate: Gate, tx: Tx, cases: list[Case]) -> None:
    for case in cases:
        move(gate, tx, case, replace(case.status, state=State.EXPIRED), event="expired", by=None)


async def settle(
    gate: Gate, person: Person, ref: str, *, document: str | None, note: str
) -> Case | Refusal:
    """Record what a person found out about an unknown outcome.

    `document` is the number of what was made, or None if nothing was. A receipt overrules them.
    """
    found = await find_case(gate, person, ref)
    if isinstance(found, Refusal):
        return await refused(gate, person, ref, "settle", found)
    case, finder = found
    if refusal := await rights.approver_refusal(gate, finder, case):
        return await refused(gate, person, ref, "settle", refusal)
    if case.status.state is not State.UNKNOWN:
        return _ALREADY_SETTLED
    if len(document or "") > limits.NAME_CHARACTERS:
        return Refusal(f"Its number can be at most {limits.NAME_CHARACTERS:,} characters.")
    if len(note) > limits.NOTE_CHARACTERS:
        return Refusal(f"Say where you looked in at most {limits.NOTE_CHARACTERS:,} characters.")
    receipt = await rights.call_target(gate, case.proposal.target, _late_receipt(gate, case))
    if isinstance(receipt, Receipt):
        return await gate.change(lambda tx: record_receipt(gate, tx, case, receipt))
    if document and receipt is None and gate._writers[case.proposal.target].keeps_receipts:
        return Refusal(f"There is no receipt for this, so {document} was made some other way.")
    status = replace(
        case.status,
        state=State.APPLIED if document else State.FAILED,
        document=Document(document, "document") if document else None,
        decision=Decision(finder, gate.clock(), note),
    )

    def record(tx: Tx) -> Case | None:
        moved = move(gate, tx, case, status, event="finding", by=finder)
        if moved and document:
            after_write.applied(gate, tx, moved)
        return moved

    return await gate.change(record) or _ALREADY_SETTLED


async def _late_receipt(gate: Gate, case: Case) -> Receipt | None:
    found = None
    login = case.status.approvals[-1].approver.account.login
    async for receipt in gate._writers[case.proposal.target].receipts(login, case.proposal.id):
        if receipt.proposal_id == case.proposal.id:
            found = receipt
    return found
