"""Sending the outbox: each conversation in order, and each message as it stands when sent."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import Visibility, Whisper
from okayed.bot.domain.people import platform_of
from okayed.bot.domain.places import Place
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.outbox.duplicate_posts import adopt
from okayed.bot.flows.outbox.render import render
from okayed.bot.flows.tasks import Tasks, report
from okayed.bot.ports.chat import (
    CardRefused,
    ChatRefused,
    ChatUnavailable,
    Copy,
    MessageGone,
    Posted,
)
from okayed.store import outbox, sending
from okayed.store.outbox import Outgoing

log = logging.getLogger(__name__)

LONGEST_WAIT = 60
MOST_REFUSALS = 7 * 24 * 60
"""Stop retrying a refused message after a week of tries a minute apart."""
Bookkeeping = Callable[[Tx], None]


class Sender:
    """Sends queued messages. Each conversation is a lane, which one task empties in order."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.lanes = Tasks()
        self.sending: set[str] = set()
        """The messages on their way, whose leases this process keeps renewing."""

    async def start_ready_lanes(self) -> None:
        bot = self._bot
        for lane in await bot.store.read(lambda tx: sending.ready_lanes(tx, bot.gate.clock())):
            if platform_of(lane) in bot.chats and lane not in self.lanes:
                task = self.lanes.start(lane, self._empty(lane))
                # Something may have joined the lane between its last look and its end.
                task.add_done_callback(lambda _: bot.gate.changed.set())

    async def _empty(self, lane: str) -> None:
        """Send a lane's messages until none is ready, recording each as the next is taken."""
        gate = self._bot.gate

        def next_after(record: Bookkeeping | None, tx: Tx) -> Outgoing | None:
            if record:
                record(tx)
            now = gate.clock()
            return sending.take(tx, lane, now=now, until=now + gate.lease)

        message = await gate.store.write(partial(next_after, None))
        while message:
            key = message.key
            self.sending.add(key)
            try:
                record = await self._attempt(message)
                message = await self._insist(partial(next_after, record))
            finally:
                self.sending.discard(key)

    async def _insist(self, unit: Callable[[Tx], Outgoing | None]) -> Outgoing | None:
        """Run a store write, waiting out any outage, since an unrecorded post is posted again."""
        while True:
            try:
                return await self._bot.store.write(unit)
            except DatabaseUnavailable as error:
                report(error, doing="recording a sent message")
                await asyncio.sleep(0.5)

    async def _attempt(self, message: Outgoing) -> Bookkeeping:
        """Try to send one message, and return the store write that records how it went."""
        about = {"message_key": message.key, "lane": message.lane, "attempts": message.attempts}
        try:
            try:
                return await self._send(message, small=False)
            except CardRefused as error:
                log.warning(
                    "card refused; sending it smaller", extra={**about, "error": str(error)}
                )
                return await self._send(message, small=True)
        except ChatUnavailable as error:
            log.warning("chat unavailable", extra={**about, "error": str(error)})
            return self._later(message, error.retry_after)
        except MessageGone:
            # It stays in the outbox, since a copy that is yet to be adopted may outlive it.
            return partial(_updated, message, message.views)
        except ChatRefused as error:
            log.error("chat refused a message", extra={**about, "error": str(error)})
            return await self._refused(message)
        except Exception as error:
            report(error, doing=f"sending {message.key}")
            return self._later(message, None)

    async def _send(self, message: Outgoing, *, small: bool) -> Bookkeeping:
        chat = self._bot.chats[message.place.platform]
        if isinstance(message.content, Whisper):
            await chat.whisper(message.place, message.content.to, message.content.text)
            return partial(sending.drop, message=message)
        maybe_posted = message.attempts and not message.handle
        if maybe_posted and (earlier := await chat.find(message.place, message.key)):
            return partial(self._found, message, earlier)
        rendered = await render(self._bot, message, small=small)
        if rendered.withheld:
            await self._send_privately(message)
        if message.handle:
            await chat.update(message.handle, rendered.card)
            return partial(_updated, message, rendered.views)
        posted = await chat.post(message.place, rendered.card, key=message.key)
        return partial(self._posted, message, posted, rendered.views)

    def _posted(
        self, message: Outgoing, posted: Posted, views: dict[str, Visibility], tx: Tx
    ) -> None:
        handle, thread = posted.handle, posted.place.thread
        if not sending.sent(tx, message, handle=handle, thread=thread, views=views):
            self._found(message, posted, tx)

    def _found(self, message: Outgoing, posted: Posted, tx: Tx) -> None:
        """Adopt a copy that was posted and not recorded, and queue the message to be updated."""
        now = self._bot.gate.clock()
        adopt(tx, Copy(message.key, posted), now)
        sending.retry(tx, message, at=now, attempts=0)

    async def _send_privately(self, message: Outgoing) -> None:
        """Queue a private copy of a channel's message for the person whom it answers, if any."""
        if message.reader and not message.place.person:
            gate, place = self._bot.gate, Place(person=message.reader)
            key = f"{message.key}p"
            await gate.change(
                lambda tx: outbox.put(tx, place, message.content, gate.clock(), key=key)
            )

    async def _refused(self, message: Outgoing) -> Bookkeeping:
        """Handle a message that the platform refused: send it privately, or try it later."""
        fleeting = isinstance(message.content, Whisper)
        if fleeting or message.attempts > MOST_REFUSALS or (message.reader and not message.handle):
            await self._send_privately(message)
            return partial(sending.drop, message=message)
        # It goes out once the bot is let into the channel again, or unblocked.
        return self._later(message, LONGEST_WAIT, attempts=sending.PATIENCE)

    def _later(self, message: Outgoing, seconds: float | None, *, attempts: int = 0) -> Bookkeeping:
        """Return the write that schedules a retry, after `seconds` or else a growing wait."""
        if seconds is None:
            seconds = min(0.1 * 2 ** min(message.attempts, 12), LONGEST_WAIT)
        retry_at = self._bot.gate.clock() + timedelta(seconds=max(seconds, 0.05))
        attempts = max(attempts, message.attempts + 1)
        return partial(sending.retry, message=message, at=retry_at, attempts=attempts)


def _updated(message: Outgoing, views: dict[str, Visibility], tx: Tx) -> None:
    sending.sent(tx, message, handle=message.handle, thread=None, views=views)
