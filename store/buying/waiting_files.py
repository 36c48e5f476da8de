"""Files that wait for their sender to answer a question. Unanswered, they are thrown away."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.drafting import MissingDetail
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Input
from okayed.bot.domain.places import Place
from okayed.store.buying.tables import unfiled
from okayed.store.tables import millis

_WITH_KEY = unfiled.c.key == sa.bindparam("key")
_ADD = insert_into(unfiled)
_BODY = sa.select(unfiled.c.body).where(_WITH_KEY, unfiled.c.expires_at > sa.bindparam("now"))
_CONTENT = sa.select(unfiled.c.content).where(_WITH_KEY)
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


@dataclass(frozen=True)
class WaitingSpreadsheet:
    """A spreadsheet's name, and the options that its sender was asked for."""

    name: str
    question: str
    inputs: tuple[Input, ...]
    sender: str
    place: Place
    text: str


Waiting = TypeVar("Waiting", WaitingFile, WaitingSpreadsheet)
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def add(
    tx: Tx, key: str, waiting: WaitingFile | WaitingSpreadsheet, content: bytes, *, until: datetime
) -> None:
    body = _adapter(type(waiting)).dump_json(waiting).decode()
    tx.run(_ADD, key=key, expires_at=millis(until), body=body, content=content)


def get(tx: Tx, key: str, kind: type[Waiting], now: datetime) -> Waiting | None:
    body = tx.value(_BODY, key=key, now=millis(now))
    return None if body is None else _adapter(kind).validate_json(body)


def content(tx: Tx, key: str) -> bytes | None:
    stored: bytes | None = tx.value(_CONTENT, key=key)
    return stored


def take(tx: Tx, key: str) -> bytes | None:
    """Remove a waiting file and return its content. Of several callers, only one gets it."""
    content: bytes | None = tx.value(_TAKE, key=key)
    return content


def forget(tx: Tx, now: datetime) -> None:
    """Delete the files whose time to be answered has run out."""
    tx.run(_FORGET, now=millis(now))
