"""The keys that each check has proposed, and what has become of their proposals."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from okayed.bot.database.statements import as_list, one_of, upsert_into
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.proposals import State
from okayed.store.proposals import STATUS
from okayed.store.tables import cases, check_keys, moment

_OF_SWEEP = check_keys.c.sweep == sa.bindparam("name")
_CASE = cases.c["id", "state", "decided_at", "undone", "status"]
_ONE_CASE = sa.select(*_CASE).where(cases.c.id == sa.bindparam("id"))
_PAGE = (
    sa.select(check_keys.c.key, check_keys.c.gone, *_CASE)
    .join_from(check_keys, cases, check_keys.c.proposal == cases.c.id)
    .where(_OF_SWEEP, check_keys.c.key > sa.bindparam("after"))
    .order_by(check_keys.c.key)
    .limit(500)
)
_PUT = upsert_into(check_keys)
_MARK = (
    check_keys.update()
    .where(_OF_SWEEP, one_of(check_keys.c.key, "keys"))
    .values(gone=sa.bindparam("now_gone"))
)


class ProposedKey(NamedTuple):
    """A key with its latest proposal, which is the last successor of the one that was filed."""

    key: str
    gone: bool
    """A whole read has lacked its row since it was proposed."""
    proposal_id: str
    state: State
    turned_down_at: datetime | None
    """When the proposal was rejected, failed or undone, if it was."""


def page(tx: Tx, sweep: str, *, after: str) -> list[ProposedKey]:
    """Return the next batch of a check's keys, in order."""
    rows = tx.rows(_PAGE, name=sweep, after=after)
    return [_followed(tx, row[0], bool(row[1]), row[2:]) for row in rows]


def _followed(tx: Tx, key: str, gone: bool, case: Row) -> ProposedKey:
    """Follow a key's case to its end. Doing so here means that no click has to update a key."""
    proposal_id, state, decided_at, undone, status = case
    if state == State.SUPERSEDED:
        successor = STATUS.validate_json(status).successor
        return _followed(tx, key, gone, tx.rows(_ONE_CASE, id=successor)[0])
    if undone:
        decided_at = tx.rows(_ONE_CASE, id=STATUS.validate_json(status).undone_by)[0][2]
    turned_down = undone or state in (State.REJECTED, State.FAILED)
    at = moment(decided_at) if turned_down else None
    return ProposedKey(key, gone, proposal_id, State(state), at)


def put(tx: Tx, sweep: str, *, key: str, proposal_id: str) -> None:
    tx.run(_PUT, sweep=sweep, key=key, proposal=proposal_id, gone=0)


def mark(tx: Tx, sweep: str, keys: Collection[str], *, gone: bool) -> None:
    if keys:
        tx.run(_MARK, name=sweep, keys=as_list(keys), now_gone=int(gone))
