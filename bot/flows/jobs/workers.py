"""The loops that a serving process keeps running. Any number of processes may run them at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any

from okayed.bot.database.transactions import Tx
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.jobs import schedule
from okayed.bot.flows.jobs.clock_watch import ClockWatch
from okayed.bot.flows.jobs.due_cases import handle_due_cases
from okayed.bot.flows.outbox.sender import Sender
from okayed.bot.flows.reception import Reception
from okayed.bot.flows.tasks import Tasks, report
from okayed.store import conversations, inbox, outbox, proposals, sending

# How soon another process's work is noticed. This process's own wakes the sender at once.
POLL_SECONDS = 0.25
# Hosts allow 30 seconds between asking a process to stop and killing it.
DRAIN_SECONDS = 20
# Longer than any platform goes on resending an event.
REPEATS_FOR = timedelta(days=2)


class Workers:
    """One process's event handling, message sending and timed work."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.reception = Reception(bot)
        self.sender = Sender(bot)
        self.attending = Tasks()
        self.calendar = schedule.Calendar(bot)
        self.clock_watch = ClockWatch(bot)

    async def look_for_work(self) -> None:
        """Start whatever is due: events that a crashed process left, cases and scheduled sweeps."""
        now = self.bot.gate.clock()
        trusted = await self.clock_watch.trusts(now)
        await self.reception.take_up_lapsed()
        await handle_due_cases(self.bot, self.attending, now, may_expire=trusted)
        await asyncio.gather(*map(self.reception.scheduled, await self.calendar.due_runs()))

    async def renew_leases(self) -> None:
        """Extend the leases on this process's work in hand, so that no other takes it over."""
        gate = self.bot.gate
        events, messages = list(self.reception.handling.keys()), list(self.sender.sending)
        commits = list(gate.committing)

        def renew(tx: Tx) -> None:
            until = gate.clock() + gate.lease
            inbox.renew_leases(tx, events, until=until)
            sending.renew_leases(tx, messages, until=until)
            proposals.renew_leases(tx, commits, until=until)

        if events or messages or commits:
            await gate.store.write(renew)

    async def forget_the_old(self) -> None:
        """Delete old conversations, messages and events, unless the clock may be wrong."""
        now = self.bot.gate.clock()
        if not await self.clock_watch.trusts(now):
            return
        before = now - timedelta(days=self.bot.settings.conversation_days)

        def forget(tx: Tx) -> None:
            conversations.forget(tx, before=before)
            outbox.forget(tx, before=before)
            inbox.forget(tx, before=now - REPEATS_FOR)
            for feature in self.bot.features:
                if feature.forget:
                    feature.forget(tx, now)

        await self.bot.store.write_alone(forget)

    async def keep_sending(self) -> None:
        changed = self.bot.gate.changed
        while True:
            changed.clear()
            try:
                await self.sender.start_ready_lanes()
            except Exception as error:
                report(error, doing="looking for messages to send")
                await asyncio.sleep(1)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await changed.wait()

    @asynccontextmanager
    async def running(self, stop_listening: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        """Run the loops until the block ends, and then let the work in hand finish."""
        chores = Tasks()

        async def repeat(chore: Callable[[], Coroutine[Any, Any, None]], seconds: float) -> None:
            """Start a chore at intervals, by a monotonic timer that no clock change can stall."""
            while True:
                chores.start(chore.__name__, chore())
                await asyncio.sleep(seconds)

        looking, *others = timers = [
            asyncio.create_task(repeat(chore, seconds))
            for chore, seconds in (
                (self.look_for_work, POLL_SECONDS),
                (self.renew_leases, self.bot.gate.lease.total_seconds() / 4),
                (self.forget_the_old, 3600),
            )
        ]
        sender = asyncio.create_task(self.keep_sending())
        try:
            yield
        finally:
            looking.cancel()
            await chores.drain(1)
            await self._drain(stop_listening, sender)
            for timer in others:
                timer.cancel()
            await asyncio.gather(*timers, return_exceptions=True)
            await chores.drain(1)

    async def _drain(
        self, stop_listening: Callable[[], Awaitable[None]], sender: "asyncio.Task[None]"
    ) -> None:
        """Stop taking events, wait for those in hand, and then send their replies."""
        handling = self.reception.handling
        await asyncio.gather(
            stop_listening(), handling.drain(DRAIN_SECONDS), self.attending.drain(DRAIN_SECONDS)
        )
        await handling.drain(1)
        sender.cancel()
        await asyncio.gather(sender, self.sender.start_ready_lanes(), return_exceptions=True)
        await self.sender.lanes.drain(4)
