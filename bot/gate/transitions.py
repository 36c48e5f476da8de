"""Moving a case from one state to the next, with its audit event and its messages."""

from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import ProposalCard
from okayed.bot.domain.people import Actor
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Case, State, Status
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.intake import needs_others
from okayed.store import case_changes, outbox
from okayed.store.proposals import FIRST_LOOK
from okayed.store.tables import millis

LOOK_AGAIN = timedelta(minutes=20)
"""How often the receipt of an unknown outcome is looked for."""

_NEWS = {
    State.APPLIED: "Your request was approved.",
    State.MARKED: "Your request was approved.",
    State.REJECTED: "Your request was rejected. Reply to this message to revise it.",
    State.EXPIRED: "Nobody decided your request in time.",
    State.FAILED: "Your request could not be carried out.",
    State.UNKNOWN: "It is not known whether your request was carried out.",
}


def move(
    gate: Gate,
    tx: Tx,
    case: Case,
    status: Status,
    *,
    event: str,
    by: Actor | None,
    detail: str = "null",
    code: str = "",
) -> Case | None:
    """Store a case's new status with its audit event and messages, and return the moved case.

    If someone else has moved the case first, write nothing and return None.
    """
    now, proposal = gate.clock(), case.proposal
    due_at: int | None
    match status.state:
        case State.PENDING if needs_others(gate, proposal):
            # Seek its approvers again, in case this move overtook a search that was under way.
            due_at = millis(FIRST_LOOK)
        case State.PENDING:
            due_at = millis(gate.next_reminder(now, expires_at=proposal.expires_at))
        case State.EXECUTING:
            due_at = millis(now + gate.lease)
        case State.UNKNOWN:
            due_at = millis(now + LOOK_AGAIN)
        case _:
            due_at = None
    actor = str(by.account) if by else "okayed"
    moved = case_changes.advance(
        tx, case, status, event=event, actor=actor, at=now, due_at=due_at, detail=detail, code=code
    )
    if moved is None:
        return None
    outbox.refresh(tx, proposal.id)
    requester = proposal.origin.requester
    news = _NEWS.get(status.state) if status.state is not case.status.state else None
    if news and requester.chat_id and not (by and by.account == requester.account):
        outbox.put(tx, Place(person=requester.chat_id), ProposalCard(proposal.id, news), now)
    return moved
