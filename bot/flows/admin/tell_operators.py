"""Sending news about okayed itself to the people who run it."""

from collections.abc import Iterable

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card
from okayed.bot.domain.messages import Note
from okayed.bot.domain.people import Account
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Source
from okayed.bot.gate.gate import Gate
from okayed.store import identities, outbox


def tell_operators(gate: Gate, tx: Tx, news: str | Card, *, also: Iterable[Account] = ()) -> None:
    """Queue a direct message for each person who is linked to an operator's account, or `also`."""
    card = Card.saying(news) if isinstance(news, str) else news
    wanted = {*gate.settings.operators, *also}
    people = {chat_id: one for chat_id, one in identities.everyone(tx) if one in wanted}
    for chat_id, account in people.items():
        # With a source, it is hidden from someone who has left by the time that it is sent.
        outbox.put(tx, Place(person=chat_id), Note(card, (Source(account),)), gate.clock())
