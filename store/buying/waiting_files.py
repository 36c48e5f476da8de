"""Files that wait for their sender to answer a question. Unanswered, they are thrown away."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.drafting import MissingDetail
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.places import Place
from okayed.store.buying.tables import unfiled
from okayed.store.tables import millis

_WITH_KEY = unfiled.c.key == sa.bindparam("key")
_ADD = insert_into(unfiled)
_BODY = sa.select(unfiled.c.body).where(_WITH_KEY, unfiled.c.expires_at > sa.bindparam("now"))
_TAKE = unfiled.delete().where(_WITH_KEY).returning(unfiled.c.content)
_FORGET = unfiled.delete().where(unfiled.c.expires_at <= sa.bindparam("now"))


@dataclass(frozen=True)
class WaitingFile:
    """What was read from a file, and the detail that its sender was asked for."""

    captured: Captured
    gap: MissingDetail
    sender: str
    place: Place
    text: str
    """What the sender wrote with the file."""


@cache
def _adapter() -> TypeAdapter[WaitingFile]:
    return TypeAdapter(WaitingFile)


def add(tx: Tx, key: str, waiting: WaitingFile, content: bytes, *, until: datetime) -> None:
    body = _adapter().dump_json(waiting).decode()
    tx.run(_ADD, key=key, expires_at=millis(until), body=body, content=content)


def get(tx: Tx, key: str, now: datetime) -> WaitingFile | None:
    body = tx.value(_BODY, key=key, now=millis(now))
    return None if body is None else _adapter().validate_json(body)


def take(tx: Tx, key: str) -> bytes | None:
    """Remove a waiting file and return its content. Of several callers, only one gets it."""
    content: bytes | None = tx.value(_TAKE, key=key)
    return content


def forget(tx: Tx, now: datetime) -> None:
    """Delete the files whose time to be answered has run out."""
    tx.run(_FORGET, now=millis(now))
