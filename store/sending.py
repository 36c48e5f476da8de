"""Taking messages from the outbox, in order, one process at a time."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from okayed.bot.database.statements import as_list, one_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.places import Place
from okayed.store.outbox import MESSAGES, VIEWS, WITH_KEY, Outgoing, outgoing_from
from okayed.store.tables import millis, outbox

PATIENCE = 10
"""After this many failures a message keeps trying, but no longer holds up its lane."""

_UNSENT = outbox.c.due_at.is_not(None)
_IS_DUE = outbox.c.due_at <= sa.bindparam("now")
_IN_LINE = (_UNSENT, sa.or_(outbox.c.attempts < PATIENCE, _IS_DUE))
_IS_READY = sa.and_(_IS_DUE, outbox.c.lease_until <= sa.bindparam("now"))
_FIRSTS = sa.select(sa.func.min(outbox.c.seq)).where(*_IN_LINE).group_by(outbox.c.lane)
_READY_LANES = sa.select(outbox.c.lane).where(outbox.c.seq.in_(_FIRSTS.correlate(None)), _IS_READY)
_FIRST = (
    MESSAGES.add_columns(outbox.c.lease_until, _IS_READY)
    .where(outbox.c.lane == sa.bindparam("lane"), *_IN_LINE)
    .order_by(outbox.c.seq)
    .limit(1)
)
_LEASE = (
    outbox.update()
    .where(one_of(outbox.c.key, "keys"), _UNSENT)
    .values(lease_until=sa.bindparam("until"))
)
_RENEW = _LEASE.where(outbox.c.lease_until > 0)
_SENT = (
    outbox.update()
    .where(WITH_KEY, sa.or_(outbox.c.handle == "", outbox.c.handle == sa.bindparam("handle")))
    .values(
        handle=sa.bindparam("handle"),
        thread=sa.func.coalesce(sa.bindparam("in_thread", type_=sa.Text), outbox.c.thread),
        views=sa.bindparam("views"),
        # It may have changed again while it was on its way.
        due_at=sa.case((outbox.c.revision == sa.bindparam("sent"), sa.null()), else_=0),
        lease_until=0,
        attempts=0,
    )
)
_FOUND = (
    outbox.update()
    .where(WITH_KEY)
    .values(handle=sa.bindparam("handle"), thread=sa.bindparam("thread"))
)
_KNOWN = sa.select(outbox.c.seq).where(
    *(outbox.c[name] == sa.bindparam(name) for name in ("lane", "thread", "handle"))
)
_RETRY = (
    outbox.update()
    .where(WITH_KEY)
    .values(due_at=sa.bindparam("due_at"), attempts=sa.bindparam("attempts"), lease_until=0)
)
_SHORTEN = (
    outbox.update()
    .where(_UNSENT, outbox.c.lease_until > sa.bindparam("until"))
    .values(lease_until=sa.bindparam("until"))
)
_HURRY = outbox.update().where(_UNSENT, ~_IS_DUE).values(due_at=0)
_DROP = outbox.delete().where(WITH_KEY)
_BACKLOG = sa.select(sa.func.count(), sa.func.max(outbox.c.attempts)).where(_UNSENT)


def ready_lanes(tx: Tx, now: datetime) -> list[str]:
    """Return the lanes whose next message is due and is not leased to any process."""
    return [lane for (lane,) in tx.rows(_READY_LANES, now=millis(now))]


def take(tx: Tx, lane: str, *, now: datetime, until: datetime) -> Outgoing | None:
    """Lease and return a lane's oldest unsent message.

    Return None if there is none, if it waits for a retry, or if another process has it.
    """
    row = tx.row(_FIRST, lane=lane, now=millis(now))
    if row is None or not row[-1]:
        return None
    tx.run(_LEASE, keys=as_list([row[0]]), until=millis(until))
    message = outgoing_from(row)
    # A lease that was left to lapse is an attempt that a crash cut short.
    return replace(message, attempts=message.attempts + 1) if row[-2] else message


def renew_leases(tx: Tx, keys: Collection[str], *, until: datetime) -> None:
    tx.run(_RENEW, keys=as_list(keys), until=millis(until))


def pull_back(tx: Tx, *, now: datetime, lease_end: datetime) -> None:
    """End every wait for a retry, and shorten any lease that runs past `lease_end`."""
    tx.run(_HURRY, now=millis(now))
    tx.run(_SHORTEN, until=millis(lease_end))


def sent(
    tx: Tx, message: Outgoing, *, handle: str, thread: str | None, views: Mapping[str, Visibility]
) -> bool:
    """Record that a message was sent, and return True.

    If another copy of it was recorded meanwhile, record nothing and return False.
    """
    stored = VIEWS.dump_json(dict(views)).decode()
    values = {"handle": handle, "in_thread": thread, "views": stored, "sent": message.revision}
    return bool(tx.run(_SENT, message=message.key, **values))


def found(tx: Tx, key: str, *, handle: str, thread: str) -> None:
    """Record that an unsent message is already on the platform, so it is updated, not posted."""
    tx.run(_FOUND, message=key, handle=handle, thread=thread)


def is_known(tx: Tx, place: Place, handle: str) -> bool:
    """Whether a message on the platform is one that the outbox keeps track of."""
    return bool(tx.rows(_KNOWN, lane=place.conversation, thread=place.thread, handle=handle))


def retry(tx: Tx, message: Outgoing, *, at: datetime, attempts: int) -> None:
    """Release a message that failed, so that it is tried again at the time given."""
    tx.run(_RETRY, message=message.key, due_at=millis(at), attempts=attempts)


def drop(tx: Tx, message: Outgoing) -> None:
    tx.run(_DROP, message=message.key)


def backlog(tx: Tx) -> tuple[int, int]:
    """Return how many messages are unsent, and the most failures that any of them has had."""
    count, attempts = tx.rows(_BACKLOG)[0]
    return count, attempts or 0
