"""Sending news about okayed itself to the people who run it."""

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import Note
from okayed.bot.domain.places import Place
from okayed.bot.gate.gate import Gate
from okayed.store import identities, outbox


def tell_operators(gate: Gate, tx: Tx, news: str) -> None:
    """Queue a direct message for each person who is linked to an operator's account."""
    links = identities.everyone(tx)
    for chat_id in {chat_id for chat_id, account in links if account in gate.settings.operators}:
        outbox.put(tx, Place(person=chat_id), Note.public(news), gate.clock())
