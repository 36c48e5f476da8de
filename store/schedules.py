"""The schedules that were made in chat, and the receipts for making and stopping them."""

from datetime import datetime
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.chat_schedules import ChatSchedule, Definition
from okayed.bot.domain.plans import Source
from okayed.store import audit
from okayed.store.tables import millis, schedule_receipts, schedules

_BODY = TypeAdapter(ChatSchedule)
_RUNNING = schedules.c.stopped_at.is_(None)
_NAMED = schedules.c.name == sa.bindparam("wanted")
_ADD = insert_into(schedules)
_EVER = sa.select(sa.func.count()).select_from(schedules)
_OWNED = _EVER.where(_RUNNING, schedules.c.owner == sa.bindparam("owner"))
_ALL = sa.select(schedules.c.body).where(_RUNNING)
_ONE = _ALL.where(_NAMED)
_STOP = schedules.update().where(_RUNNING, _NAMED).values(stopped_at=sa.bindparam("at"))
_KEEP = insert_into(schedule_receipts)
_RECEIPTS = sa.select(schedule_receipts)
_RECEIPT = _RECEIPTS.where(schedule_receipts.c.proposal == sa.bindparam("proposal"))


def add(tx: Tx, definition: Definition, sources: tuple[Source, ...]) -> ChatSchedule:
    """Store a schedule under the next name. No row is ever deleted, so no name is used twice."""
    schedule = ChatSchedule(f"SCH-{tx.value(_EVER) + 1}", definition, sources)
    body = _BODY.dump_json(schedule).decode()
    tx.run(_ADD, name=schedule.name, owner=definition.owner, body=body, stopped_at=None)
    return schedule


def running(tx: Tx) -> list[ChatSchedule]:
    """Return every schedule that has not been stopped, oldest first."""
    found = (_parsed(body) for (body,) in tx.rows(_ALL))
    return sorted(found, key=lambda schedule: (len(schedule.name), schedule.name))


def find(tx: Tx, name: str) -> ChatSchedule | None:
    """Return the schedule with this name, unless it has been stopped."""
    body = tx.value(_ONE, wanted=name.upper())
    return _parsed(body) if body else None


def count_owned(tx: Tx, owner: str) -> int:
    count: int = tx.value(_OWNED, owner=owner)
    return count


def stop(tx: Tx, name: str, *, by: str, why: str, at: datetime) -> bool:
    """Stop a schedule for good and audit that. Return False if it was not running."""
    if not tx.run(_STOP, wanted=name, at=millis(at)):
        return False
    audit.append(tx, "schedule_stopped", at, actor=by, data={"schedule": name, "why": why})
    return True


def keep_receipt(tx: Tx, *, proposal: str, name: str, state: str, record: str) -> None:
    tx.run(_KEEP, proposal=proposal, name=name, state=state, record=record)


def receipts(tx: Tx, proposal: str = "") -> list[tuple[str, ...]]:
    """Return one proposal's receipt, or all, each as its proposal, name, state and record."""
    rows = tx.rows(_RECEIPT, proposal=proposal) if proposal else tx.rows(_RECEIPTS)
    return [tuple(row) for row in rows]


# The scheduler asks for them all at every tick, and a body never changes.
@lru_cache(maxsize=4096)
def _parsed(body: str) -> ChatSchedule:
    return _BODY.validate_json(body)
