"""One message or click being handled. All that it causes is stored together, exactly once."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from okayed.bot.cards.paging import pages
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card, Part
from okayed.bot.domain.messages import Content, Note, Whisper
from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Origin, OriginKind
from okayed.bot.flows.bot import Bot
from okayed.store import inbox, outbox


def notes(title: str, parts: Sequence[Part], sources: Sequence[Source] | None) -> list[Content]:
    """Split parts into as many messages as they need, with the title on the first.

    Readers must be able to see `sources`. None means that anyone may read it.
    """
    kept = None if sources is None else tuple(sources)
    return [Note(Card("" if n else title, page), kept) for n, page in enumerate(pages(parts))]


@dataclass
class Interaction:
    """One message or click: who sent it, where to reply, and its `key` in the inbox."""

    bot: Bot
    key: str
    person: Person
    place: Place
    text: str = ""
    in_reply: bool = False
    committed: bool = False

    def origin(self, kind: OriginKind, requester: Actor, *, model: str = "") -> Origin:
        conversation = f"{self.place.channel or self.place.person} {self.place.thread}".strip()
        return Origin(kind, self.text, requester, conversation, self.key, model)

    def privately(self, text: str) -> Content:
        """Return a message that only this person will see, whether here is a channel or not."""
        return Note.public(text) if self.place.person else Whisper(text, self.person.chat_id)

    async def reply_privately(self, text: str) -> None:
        """Finish the interaction with a few words for this person alone."""
        await self.reply([self.privately(text)])

    async def reply(self, replies: Sequence[Content]) -> None:
        await self.commit_and_reply(lambda _: replies)

    async def commit_and_reply(
        self, unit: Callable[[Tx], Sequence[Content]], *, bulky: bool = False
    ) -> None:
        """Run `unit` and queue the replies that it returns, unless another process already has."""
        self.committed = True
        await self.bot.gate.change(lambda tx: self.commit_and_reply_in(tx, unit), bulky=bulky)

    def commit_and_reply_in(self, tx: Tx, unit: Callable[[Tx], Sequence[Content]]) -> None:
        """Do the work of `commit_and_reply` inside the caller's transaction."""
        if not inbox.finish(tx, self.key):
            return
        replies = list(unit(tx))
        nothing_public = not replies or isinstance(replies[0], Whisper)
        if nothing_public and outbox.load(tx, self._first_reply):
            # A placeholder was posted, and something must replace it.
            replies.insert(0, Note.public("I've replied to you privately." if replies else "Done."))
        for number, content in enumerate(replies):
            self._queue(tx, content, key="" if number else self._first_reply)

    async def show_working(self) -> None:
        """Post a placeholder, which the first reply then replaces."""

        def placeholder(tx: Tx) -> None:
            if not outbox.load(tx, self._first_reply):
                self._queue(tx, Note.public("Working on it…"), key=self._first_reply)

        if not self.committed:
            await self.bot.gate.change(placeholder)

    @property
    def _first_reply(self) -> str:
        """The outbox key that the placeholder and the first reply share."""
        return hashlib.sha256(self.key.encode()).hexdigest()[:24]

    def _queue(self, tx: Tx, content: Content, *, key: str) -> None:
        now = self.bot.gate.clock()
        outbox.put(tx, self.place, content, now, reader=self.person.chat_id, key=key)
