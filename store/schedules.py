"""The schedules that were made in chat, and the receipts for making and stopping them."""

from datetime import datetime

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
_NAMES = sa.select(schedules.c.name).where(_RUNNING)
_GET = sa.select(schedules.c.body).where(_NAMED)
_FIND = _GET.where(_RUNNING)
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


def running(tx: Tx) -> list[str]:
    """Return the name of every schedule that has not been stopped, oldest first."""
    return sorted((name for (name,) in tx.rows(_NAMES)), key=lambda name: (len(name), name))


def get(tx: Tx, name: str) -> ChatSchedule:
    return _BODY.validate_json(tx.value(_GET, wanted=name))


def find(tx: Tx, name: str) -> ChatSchedule | None:
    """Return the schedule with this name, unless it has been stopped."""
    body = tx.value(_FIND, wanted=name.upper())
    return _BODY.validate_json(body) if body else None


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
