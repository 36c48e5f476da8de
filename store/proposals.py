"""Loading a case, and changing when it next needs attention."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.proposals import Case, Proposal, Status
from okayed.store.tables import cases, millis, proposals

FIRST_LOOK = datetime.fromtimestamp(0, UTC)
"""When a case is due for its first look. No clock, however wrong, gives a reminder this time."""

STATUS = TypeAdapter(Status)
CASES = sa.select(proposals.c.body, cases.c.status, cases.c.step).join_from(cases, proposals)

_BY_ID = CASES.where(cases.c.id == sa.bindparam("id"))
AT_STEP = (cases.c.id == sa.bindparam("case"), cases.c.step == sa.bindparam("from_step"))
_RESCHEDULE = (
    cases.update()
    .where(*AT_STEP, cases.c.due_at <= sa.bindparam("due_by"))
    .values(due_at=sa.bindparam("due_at"))
)
_RENEW = (
    cases.update()
    .where(one_of(cases.c.id, "ids"), cases.c.state == "executing")
    .values(due_at=sa.bindparam("due_at"))
)
_LATEST_DUE = sa.case(
    (cases.c.state != "pending", sa.bindparam("lease_end", type_=sa.BigInteger)),
    else_=sa.bindparam("reminder", type_=sa.BigInteger),
)
_PULL_BACK = (
    cases.update()
    .where(cases.c.due_at.is_not(None), cases.c.due_at > _LATEST_DUE)
    .values(due_at=_LATEST_DUE)
)


@lru_cache(maxsize=64)
def parsed(body: str) -> list[Proposal]:
    """Return the cache slot for a stored body: a list that is empty, or holds its Proposal.

    A body is read several times in a few seconds, and this saves parsing it each time.
    """
    return []


def case_from(row: Row) -> Case:
    if not (kept := parsed(row[0])):
        kept.append(Proposal.from_json(row[0]))
    return Case(kept[0], STATUS.validate_json(row[1]), row[2])


def load(tx: Tx, proposal_id: str) -> Case | None:
    row = tx.row(_BY_ID, id=proposal_id)
    return case_from(row) if row else None


def get(tx: Tx, proposal_id: str) -> Case:
    """Return a case by an id that came from the store.

    Proposals are never removed, so it exists.
    """
    return case_from(tx.rows(_BY_ID, id=proposal_id)[0])


def reschedule(tx: Tx, case: Case, *, until: datetime, if_due_by: datetime | None = None) -> bool:
    """Set when a case next needs attention. Return False if it has moved on since it was read.

    With `if_due_by`, only one of the processes that found it due gets True.
    """
    due_by = millis(if_due_by) if if_due_by else 2**62
    values = {"case": case.proposal.id, "from_step": case.step, "due_by": due_by}
    return bool(tx.run(_RESCHEDULE, due_at=millis(until), **values))


def renew_leases(tx: Tx, ids: Collection[str], *, until: datetime) -> None:
    """Extend the leases of those of these cases that are still being written."""
    tx.run(_RENEW, ids=as_list(ids), due_at=millis(until))


def pull_back(tx: Tx, *, lease_end: datetime, reminder: datetime) -> None:
    """Make no case wait longer than it would if it had been filed, or claimed, now."""
    tx.run(_PULL_BACK, lease_end=millis(lease_end), reminder=millis(reminder))
