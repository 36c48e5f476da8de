"""Filing proposals and moving their cases on, each with its audit event. Only the gate may."""

import json
from collections import defaultdict
from datetime import datetime

import sqlalchemy as sa

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Case, Proposal, Status
from okayed.store import audit
from okayed.store.proposals import AT_STEP, STATUS, parsed
from okayed.store.tables import cases, millis, proposals

_ADD_BODY = insert_into(proposals, omit=["seq"]).returning(proposals.c.seq)
_ADD_CASE = insert_into(cases, omit=["document", "verdict", "reason", "decided_at"])
_CHANGING = "state step status due_at document verdict reason decided_at undone"
_ADVANCE = cases.update().where(*AT_STEP).values({n: sa.bindparam(n) for n in _CHANGING.split()})


def add(tx: Tx, proposal: Proposal, *, due: datetime) -> Case:
    """Store a new proposal with its audit event, and return its pending case."""
    case = Case(proposal)
    parsed(proposal.json)[:] = [proposal]
    status = STATUS.dump_json(case.status).decode()
    amount = proposal.preview.amount
    quantities: defaultdict[str, float] = defaultdict(float)
    for line in proposal.preview.lines:
        quantities[line.key] += float(line.quantity or 0)
    tx.run(
        _ADD_CASE,
        seq=tx.value(_ADD_BODY, body=proposal.json, quantities=json.dumps(quantities)),
        id=proposal.id,
        operation=proposal.full_name,
        source=proposal.origin.kind,
        model=proposal.origin.model,
        party=proposal.preview.party,
        amount=amount and str(amount.amount),
        currency=amount and amount.currency,
        conversation=proposal.origin.conversation,
        created_at=millis(proposal.created_at),
        asked_at=millis(proposal.first_asked_at or proposal.created_at),
        expires_at=millis(proposal.expires_at),
        state=case.status.state.value,
        step=0,
        status=status,
        due_at=millis(due),
        undone=0,
    )
    author = proposal.revisions[-1].by if proposal.revisions else proposal.origin.requester
    _audit(tx, case, "proposed", proposal.created_at, str(author.account), status, "null")
    return case


def advance(
    tx: Tx,
    case: Case,
    status: Status,
    *,
    event: str,
    actor: str,
    at: datetime,
    due_at: int | None = None,
    detail: str = "null",
    code: str = "",
) -> Case | None:
    """Return the moved case to exactly one of any callers who read it at the same step.

    Every unsettled status needs a `due_at`. `detail` is JSON for the audit event, and `code`
    is that of the refusal which caused the move, if one did.
    """
    moved = Case(case.proposal, status, case.step + 1)
    text = STATUS.dump_json(status).decode()
    decided = status.decision or (status.approvals[-1] if status.approvals else None)
    changed = tx.run(
        _ADVANCE,
        case=case.proposal.id,
        from_step=case.step,
        state=status.state.value,
        step=moved.step,
        status=text,
        due_at=due_at,
        document=status.document.number.upper() if status.document else None,
        verdict=moved.verdict,
        reason=status.decision.reason or None if status.decision else None,
        decided_at=millis(decided.at) if decided else None,
        undone=int(bool(status.undone_by)),
    )
    if not changed:
        return None
    _audit(tx, moved, event, at, actor, text, detail, code)
    return moved


def _audit(
    tx: Tx,
    case: Case,
    event: str,
    at: datetime,
    actor: str,
    status: str,
    detail: str,
    code: str = "",
) -> None:
    fields = f'"fingerprint":"{case.proposal.fingerprint}","status":{status},"detail":{detail}'
    data = f'{{{fields},"code":"{code}"}}' if code else f"{{{fields}}}"
    audit.append(tx, event, at, actor=actor, data=data, proposal=case.proposal.id)
