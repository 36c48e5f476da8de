"""Outside agents' tokens, and the unsettled proposals of each. No secret is kept."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.proposals import Case
from okayed.store import audit
from okayed.store.proposals import CASES, case_from
from okayed.store.tables import cases, millis, moment, tokens

_FIELDS = "id chat_id name created_at expires_at revoked_at counted_since requests"
_TOKENS = sa.select(*(tokens.c[name] for name in _FIELDS.split()))
_WITH_ID = tokens.c.id == sa.bindparam("token")
_ALL = _TOKENS.order_by(tokens.c.created_at, tokens.c.id)
_BY_ID = _TOKENS.where(_WITH_ID)
_BY_DIGEST = _TOKENS.where(tokens.c.digest == sa.bindparam("digest"))
_OF_PERSON = _ALL.where(tokens.c.chat_id == sa.bindparam("chat_id"))
_ADD = insert_into(tokens, omit=["revoked_at", "counted_since"])
_REVOKE = (
    tokens.update()
    .where(_WITH_ID, tokens.c.revoked_at.is_(None))
    .values(revoked_at=sa.bindparam("at"))
)
_COUNT = (
    tokens.update()
    .where(_WITH_ID)
    .values(counted_since=sa.bindparam("since"), requests=sa.bindparam("count"))
)
_OF_TOKEN = (cases.c.due_at.is_not(None), cases.c.conversation == sa.bindparam("conversation"))
_IN_HAND = CASES.where(*_OF_TOKEN).order_by(cases.c.seq)


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    chat_id: str
    name: str
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None = None
    counted_since: datetime | None = None
    """The start of the latest minute in which it was used."""
    requests: int = 0
    """How many requests it made in that minute."""

    @property
    def conversation(self) -> str:
        """The name that its proposals, and their successors, record as where they came from."""
        return f"token {self.id}"

    def made(self, case: Case) -> bool:
        """Whether a case was proposed with this token."""
        origin = case.proposal.origin
        return (origin.kind, origin.conversation) == ("outside-agent", self.conversation)

    def state(self, now: datetime) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "active" if now < self.expires_at else "expired"


def _token_from(row: Row) -> Token:
    created, expires, revoked, since, requests = row[3:]
    times = (moment(created), moment(expires), revoked and moment(revoked), since and moment(since))
    return Token(row[0], row[1], row[2], *times, requests)


def every(tx: Tx) -> list[Token]:
    return [_token_from(row) for row in tx.rows(_ALL)]


def get(tx: Tx, token_id: str) -> Token:
    """Return a token by an id that came from the store. Tokens are never removed, so it exists."""
    return _token_from(tx.rows(_BY_ID, token=token_id)[0])


def with_digest(tx: Tx, digest: str) -> Token | None:
    """Return the token whose secret has this digest, if there is one."""
    row = tx.row(_BY_DIGEST, digest=digest)
    return _token_from(row) if row else None


def add(tx: Tx, token: Token, digest: str, *, by: str) -> None:
    about = {"chat_id": token.chat_id, "name": token.name}
    times = {"created_at": millis(token.created_at), "expires_at": millis(token.expires_at)}
    tx.run(_ADD, id=token.id, digest=digest, requests=0, **about, **times)
    data = {"token": token.id, **about, "expires_at": token.expires_at.isoformat()}
    audit.append(tx, "token created", token.created_at, actor=by, data=data)


def revoke(tx: Tx, token: Token, *, by: str, at: datetime) -> None:
    if tx.run(_REVOKE, token=token.id, at=millis(at)):
        data = {"token": token.id, "chat_id": token.chat_id}
        audit.append(tx, "token revoked", at, actor=by, data=data)


def revoke_all(tx: Tx, chat_id: str, *, by: str, at: datetime) -> None:
    for row in tx.rows(_OF_PERSON, chat_id=chat_id):
        revoke(tx, _token_from(row), by=by, at=at)


def set_count(tx: Tx, token: Token, requests: int, *, since: datetime) -> None:
    """Record how many requests a token has made in the minute that began at `since`."""
    tx.run(_COUNT, token=token.id, since=millis(since), count=requests)


def in_hand(tx: Tx, token: Token) -> list[Case]:
    """Return a token's unsettled cases, oldest first."""
    return [case_from(row) for row in tx.rows(_IN_HAND, conversation=token.conversation)]
