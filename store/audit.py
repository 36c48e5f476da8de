"""The audit trail: append-only events, each hashed together with the one before."""

import hashlib
import json
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.store.tables import audit_events, audit_head

_HEAD = sa.select(audit_head.c.seq, audit_head.c.hash)
_MOVE_HEAD = audit_head.update().values(seq=sa.bindparam("seq"), hash=sa.bindparam("hash"))
_ADD = insert_into(audit_events)
_PAGE = (
    sa.select(audit_events)
    .where(audit_events.c.seq > sa.bindparam("after"))
    .order_by(audit_events.c.seq)
    .limit(2000)
)


class Event(NamedTuple):
    seq: int
    at: str
    kind: str
    proposal: str
    actor: str
    data: str
    hash: str

    def hash_after(self, previous: str) -> str:
        """Return the hash that this event must have if it follows the hash `previous`."""
        return _hash(previous, *self[:-1])


def _hash(previous: str, seq: int, at: str, kind: str, proposal: str, actor: str, data: str) -> str:
    # As a JSON list, so that no text can move from one field into the next.
    head = json.dumps([previous, seq, at, kind, proposal, actor])
    return hashlib.sha256((head + data).encode()).hexdigest()


def head(tx: Tx) -> tuple[int, str]:
    """Return the number and hash of the newest event."""
    seq, digest = tx.row(_HEAD) or (0, "")
    return seq, digest


def append(
    tx: Tx, kind: str, at: datetime, *, actor: str, data: str | dict[str, Any], proposal: str = ""
) -> None:
    """Add an event to the end of the chain.

    Writers take turns, so the chain cannot fork. Text given as `data` must be JSON already.
    """
    last, previous = head(tx)
    seq, time = last + 1, at.isoformat()
    text = data if isinstance(data, str) else json.dumps(data, default=str)
    digest = _hash(previous, seq, time, kind, proposal, actor, text)
    tx.run(
        _ADD, seq=seq, at=time, kind=kind, proposal=proposal, actor=actor, data=text, hash=digest
    )
    tx.run(_MOVE_HEAD, seq=seq, hash=digest)


def page(tx: Tx, *, after: int) -> list[Event]:
    """Return the next batch of events after this number, oldest first."""
    return [Event(*row) for row in tx.rows(_PAGE, after=after)]
