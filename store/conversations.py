"""What each person and the agent said to each other in a thread, for a while."""

from datetime import datetime

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.places import Place
from okayed.bot.domain.turns import Exchange
from okayed.store.tables import millis, turns

_EXCHANGE = TypeAdapter(Exchange)
_ADD = insert_into(turns, omit=["seq"])
_RECENT = (
    sa.select(turns.c.body)
    .where(turns.c.conversation == sa.bindparam("conversation"), turns.c.at > sa.bindparam("since"))
    .order_by(turns.c.seq.desc())
    .limit(6)
)
_FORGET = turns.delete().where(turns.c.at < sa.bindparam("before"))


def _name(chat_id: str, place: Place) -> str:
    return f"{chat_id} {place.conversation} {place.thread}"


def add(tx: Tx, chat_id: str, place: Place, exchange: Exchange, at: datetime) -> None:
    body = _EXCHANGE.dump_json(exchange).decode()
    tx.run(_ADD, conversation=_name(chat_id, place), at=millis(at), body=body)


def recent(tx: Tx, chat_id: str, place: Place, *, since: datetime) -> list[Exchange]:
    """Return a person's last few exchanges in a thread, oldest first."""
    rows = tx.rows(_RECENT, conversation=_name(chat_id, place), since=millis(since))
    return [_EXCHANGE.validate_json(body) for (body,) in reversed(rows)]


def forget(tx: Tx, *, before: datetime) -> None:
    tx.run(_FORGET, before=millis(before))
