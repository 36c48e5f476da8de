"""Events that were acknowledged, kept until they have been handled."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from okayed.bot.database.statements import as_list, insert_into, one_of
from okayed.bot.database.transactions import Tx
from okayed.store.tables import inbox, millis

_ADD = insert_into(inbox).on_conflict_do_nothing()
_UNHANDLED = inbox.c.lease_until.is_not(None)
_LAPSED = sa.select(inbox.c.key).where(inbox.c.lease_until <= sa.bindparam("now")).limit(200)
_EXTEND = (
    inbox.update().where(one_of(inbox.c.key, "keys")).values(lease_until=sa.bindparam("until"))
)
_RENEW = _EXTEND.where(_UNHANDLED)
_TAKE = (
    _EXTEND.where(inbox.c.lease_until <= sa.bindparam("now"))
    .values(attempts=inbox.c.attempts + 1)
    .returning(inbox.c.body, inbox.c.attempts)
)
_FINISH_ALL = inbox.update().where(_UNHANDLED).values(body=sa.null(), lease_until=sa.null())
_FINISH = _FINISH_ALL.where(inbox.c.key == sa.bindparam("event"))
_COUNT = sa.select(sa.func.count()).where(
    inbox.c.counted_for == sa.bindparam("sender"), inbox.c.received_at > sa.bindparam("since")
)
_SHORTEN = (
    inbox.update()
    .where(inbox.c.lease_until > sa.bindparam("until"))
    .values(lease_until=sa.bindparam("until"))
)
_REDATE = (
    inbox.update()
    .where(inbox.c.received_at > sa.bindparam("now"))
    .values(received_at=sa.bindparam("now"))
)
_BACKLOG = sa.select(sa.func.count()).where(_UNHANDLED)
_FORGET = inbox.delete().where(inbox.c.received_at < sa.bindparam("before"), ~_UNHANDLED)


def add(
    tx: Tx, key: str, body: str, *, now: datetime, until: datetime, counted_for: str | None = None
) -> bool:
    """Store an event, leased to the caller until `until`. Return False if it is a repeat."""
    times = {"received_at": millis(now), "lease_until": millis(until)}
    return bool(tx.run(_ADD, key=key, body=body, attempts=1, counted_for=counted_for, **times))


def count_from(tx: Tx, sender: str, *, since: datetime) -> int:
    """Return how many events count towards a sender's rate limit since a time."""
    return int(tx.value(_COUNT, sender=sender, since=millis(since)))


def lapsed(tx: Tx, now: datetime) -> list[str]:
    """Return the keys of up to 200 unhandled events whose lease has run out."""
    return [key for (key,) in tx.rows(_LAPSED, now=millis(now))]


def take(tx: Tx, keys: Collection[str], *, now: datetime, until: datetime) -> list[tuple[str, int]]:
    """Lease those of these events that are still lapsed.

    Return the body of each, with the number of this attempt.
    """
    rows = tx.rows(_TAKE, keys=as_list(keys), now=millis(now), until=millis(until))
    return [(body, attempts) for body, attempts in rows]


def renew_leases(tx: Tx, keys: Collection[str], *, until: datetime) -> None:
    tx.run(_RENEW, keys=as_list(keys), until=millis(until))


def pull_back(tx: Tx, *, now: datetime, lease_end: datetime) -> None:
    """Date every event and lease that lies in the future as if it had begun now."""
    tx.run(_SHORTEN, until=millis(lease_end))
    tx.run(_REDATE, now=millis(now))


def finish(tx: Tx, key: str) -> bool:
    """Mark an event as handled. Of several processes that handled it, only one gets True."""
    return bool(tx.run(_FINISH, event=key))


def drop_unhandled(tx: Tx) -> int:
    """Count every waiting event as handled, and return how many there were."""
    return tx.run(_FINISH_ALL)


def backlog(tx: Tx) -> int:
    """Return how many events are not yet handled."""
    return int(tx.value(_BACKLOG))


def forget(tx: Tx, *, before: datetime) -> None:
    """Delete old handled events, after which a repeat of one is no longer recognised."""
    tx.run(_FORGET, before=millis(before))
