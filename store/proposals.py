"""Filing proposals and moving their cases on. No change is made without its audit event."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.database.statements import as_list, insert_into, one_of
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.proposals import Case, Proposal, Status
from okayed.store import audit
from okayed.store.tables import cases, millis, proposals

STATUS = TypeAdapter(Status)
CASES = sa.select(proposals.c.body, cases.c.status, cases.c.step).join_from(cases, proposals)

_ADD_BODY = insert_into(proposals, omit=["seq"]).returning(proposals.c.seq)
_ADD_CASE = insert_into(cases, omit=["document", "verdict", "reason", "decided_at"])
_BY_ID = CASES.where(cases.c.id == sa.bindparam("id"))
_AT_STEP = (cases.c.id == sa.bindparam("case"), cases.c.step == sa.bindparam("from_step"))
_CHANGING = "state step status due_at document verdict reason decided_at undone"
_ADVANCE = cases.update().where(*_AT_STEP).values({n: sa.bindparam(n) for n in _CHANGING.split()})
_PUT_OFF = (
    cases.update()
    .where(*_AT_STEP, cases.c.due_at <= sa.bindparam("due_by"))
    .values(due_at=sa.bindparam("due_at"))
)
_RENEW = (
    cases.update()
    .where(one_of(cases.c.id, "ids"), cases.c.state == "executing")
    .values(due_at=sa.bindparam("due_at"))
)
_LATEST_DUE = sa.case(
    (cases.c.state != "pending", sa.bindparam("lease_end", type_=sa.BigInteger)),
    (cases.c.due_at <= cases.c.created_at, sa.bindparam("now", type_=sa.BigInteger)),
    else_=sa.bindparam("reminder", type_=sa.BigInteger),
)
_PULL_BACK = (
    cases.update()
    .where(cases.c.due_at.is_not(None), cases.c.due_at > _LATEST_DUE)
    .values(due_at=_LATEST_DUE)
)


@lru_cache(maxsize=64)
def _kept(body: str) -> list[Proposal]:
    """A place for a body's parsed form, since it is read several times in a few seconds."""
    return []


def case_from(row: Row) -> Case:
    if not (kept := _kept(row[0])):
        kept.append(Proposal.from_json(row[0]))
    return Case(kept[0], STATUS.validate_json(row[1]), row[2])


def load(tx: Tx, proposal_id: str) -> Case | None:
    row = tx.row(_BY_ID, id=proposal_id)
    return case_from(row) if row else None


def get(tx: Tx, proposal_id: str) -> Case:
    """For an id that the store itself holds. Proposals are never removed."""
    return case_from(tx.rows(_BY_ID, id=proposal_id)[0])


def add(tx: Tx, proposal: Proposal, *, due: datetime) -> Case:
    case = Case(proposal)
    _kept(proposal.json)[:] = [proposal]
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
) -> Case | None:
    """Return the moved case to exactly one of any callers who read it at the same step.

    Every unsettled status needs a `due_at`. `detail` is JSON for the audit event.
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
    _audit(tx, moved, event, at, actor, text, detail)
    return moved


def _audit(
    tx: Tx, case: Case, event: str, at: datetime, actor: str, status: str, detail: str
) -> None:
    data = f'{{"fingerprint":"{case.proposal.fingerprint}","status":{status},"detail":{detail}}}'
    audit.append(tx, event, at, actor=actor, data=data, proposal=case.proposal.id)


def reschedule(tx: Tx, case: Case, *, until: datetime, if_due_by: datetime | None = None) -> bool:
    """With `if_due_by`, True for exactly one of the processes that found it due."""
    due_by = millis(if_due_by) if if_due_by else 2**62
    values = {"case": case.proposal.id, "from_step": case.step, "due_by": due_by}
    return bool(tx.run(_PUT_OFF, due_at=millis(until), **values))


def renew_leases(tx: Tx, ids: Collection[str], *, until: datetime) -> None:
    tx.run(_RENEW, ids=as_list(ids), due_at=millis(until))


def pull_back(tx: Tx, *, now: datetime, lease_end: datetime, reminder: datetime) -> None:
    """Make no case wait longer than it would if it had been filed, or claimed, now."""
    tx.run(_PULL_BACK, now=millis(now), lease_end=millis(lease_end), reminder=millis(reminder))
