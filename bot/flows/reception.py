"""Receiving events. Each is stored before it is acknowledged, and handled once."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from datetime import timedelta
from typing import Annotated

from pydantic import Field, TypeAdapter

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.cards import Action, Form, Notice, Response
from okayed.bot.domain.messages import Whisper
from okayed.bot.domain.people import Person
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import storable
from okayed.bot.flows import click
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.commands import dispatch, pending
from okayed.bot.flows.dialogs import notice
from okayed.bot.flows.identify import identify
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.jobs.schedule import Scheduled, run_scheduled
from okayed.bot.flows.outbox.duplicate_posts import track_duplicate_post
from okayed.bot.flows.tasks import Tasks, report
from okayed.bot.gate.find_case import refused
from okayed.bot.ports.chat import Click, Message
from okayed.store import inbox, outbox

Event = Message | Click | Scheduled
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])

# A reply that takes longer than this is preceded by a placeholder.
PATIENCE_SECONDS = 0.6
# An event that has been in hand at this many crashes may be their cause.
MOST_ATTEMPTS = 10
# So that one slow sweep holds up no other, and hundreds due together leave room for people.
SWEEPS_AT_ONCE = 2
FAULT = "Something went wrong on my side. Check the card or “pending” before trying again."
DELAYED = "I can't use my own database just now. I'll carry on with this when it is back."


class Reception:
    """The entry point through which chat platforms and the schedule hand over their events."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.handling = Tasks()
        self._sweeping = asyncio.Semaphore(SWEEPS_AT_ONCE)
        self._sweeps_in_hand: set[str] = set()

    async def message(self, message: Message) -> None:
        """Store a message and start answering it, unless it is a repeat or over a limit."""
        gate = self._bot.gate
        files = tuple(replace(file, name=storable(file.name)) for file in message.attachments)
        message = replace(message, text=storable(message.text), attachments=files)

        def admit(tx: Tx) -> bool:
            complaint = self._over_a_limit(tx, message)
            if not self._store(tx, message, counted_for=None if complaint else message.sender):
                return False
            if complaint:
                interaction = self._interaction(message, Person(message.sender, "", ()))
                interaction.commit_and_reply_in(tx, lambda _: [interaction.privately(complaint)])
            return not complaint

        if await gate.change(admit):
            self.handling.start(message.key, self._answer(message))

    async def click(self, click: Click) -> Awaitable[Response]:
        """Store a click and start on it. Return its response, to await after acknowledging."""
        typed = click.values and {name: storable(text) for name, text in click.values.items()}
        click = replace(click, ref=storable(click.ref), values=typed)
        # Opening a dialog changes nothing, and a link form holds a secret: neither is kept.
        fleeting = click.action is Action.LINK or (
            click.action.opens_dialog and click.values is None
        )
        if not fleeting and not await self._bot.store.write(lambda tx: self._store(tx, click)):
            return asyncio.create_task(asyncio.sleep(0, None))
        return asyncio.shield(self.handling.start(click.key, self._respond(click, not fleeting)))

    async def home_opened(self, chat_id: str) -> None:
        self.handling.start(f"home {chat_id}", pending.show_home(self._bot, chat_id))

    async def scheduled(self, run: Scheduled) -> None:
        """Start a scheduled run. Every process offers it, and its unique key gives it to one.

        It is left unclaimed while the sweep's last run is in hand, so that runs cannot pile up.
        """
        if run.sweep in self._sweeps_in_hand:
            return
        gate = self._bot.gate
        if await gate.store.write(lambda tx: run.claim(tx, gate.clock()) and self._store(tx, run)):
            self.handling.start(run.key, self._run_in_turn(run))

    async def _run_in_turn(self, run: Scheduled, *, give_up: bool = False) -> None:
        self._sweeps_in_hand.add(run.sweep)
        try:
            async with self._sweeping:
                await run_scheduled(self._bot, run, give_up=give_up)
        finally:
            self._sweeps_in_hand.discard(run.sweep)

    async def take_up_lapsed(self) -> None:
        """Handle the events that a process acknowledged and then left unfinished, as in a crash."""
        gate = self._bot.gate
        now = gate.clock()
        keys = await gate.store.read(lambda tx: inbox.lapsed(tx, now))
        if not (keys := [key for key in keys if key not in self.handling]):
            return
        taken = await gate.store.write(
            lambda tx: inbox.take(tx, keys, now=now, until=now + gate.lease)
        )
        for body, attempts in taken:
            event = _EVENT.validate_json(body)
            self.handling.start(event.key, self._resume(event, attempts))

    def _store(self, tx: Tx, event: Event, *, counted_for: str | None = None) -> bool:
        """Add an event to the inbox under a lease. Return False if it is a repeat."""
        gate, body = self._bot.gate, _EVENT.dump_json(event).decode()
        now = gate.clock()
        return inbox.add(
            tx, event.key, body, now=now, until=now + gate.lease, counted_for=counted_for
        )

    def _over_a_limit(self, tx: Tx, message: Message) -> str:
        """Return what to tell the sender if the message is past a limit, or an empty string."""
        if len(message.text) > limits.MESSAGE_CHARACTERS:
            return f"That is too long: I read up to {limits.MESSAGE_CHARACTERS:,} characters."
        if len(message.attachments) > limits.ATTACHMENTS_PER_MESSAGE:
            return f"Send at most {limits.ATTACHMENTS_PER_MESSAGE} files at a time."
        most = self._bot.settings.messages_per_minute
        since = self._bot.gate.clock() - timedelta(minutes=1)
        if inbox.count_from(tx, message.sender, since=since) >= most:
            return f"That is more than {most} messages in a minute. Send that one again shortly."
        return ""

    def _interaction(self, event: Message | Click, person: Person) -> Interaction:
        if isinstance(event, Click):
            return Interaction(self._bot, event.key, person, event.place)
        return Interaction(self._bot, event.key, person, event.place, event.text, event.in_reply)

    async def _resume(self, event: Event, attempts: int) -> None:
        """Handle an event again after its lease lapsed. A click's response is sent privately."""
        gate = self._bot.gate
        if isinstance(event, Scheduled):
            await self._run_in_turn(event, give_up=attempts > MOST_ATTEMPTS)
        elif attempts > MOST_ATTEMPTS:
            await self._interaction(event, Person(event.sender, "", ())).reply_privately(FAULT)
        elif isinstance(event, Message):
            await self._answer(event)
        elif isinstance(response := await self._respond(event, True), Notice | Form):
            word = Whisper(
                response.text if isinstance(response, Notice) else response.error, event.sender
            )
            await gate.change(lambda tx: outbox.put(tx, event.place, word, gate.clock()))

    async def _answer(self, message: Message) -> None:
        """Handle a message, posting a placeholder first if the reply is slow."""
        interaction = self._interaction(message, Person(message.sender, "", ()))
        placeholder = asyncio.get_running_loop().call_later(
            PATIENCE_SECONDS,
            lambda: self.handling.start(f"working {message.key}", interaction.show_working()),
        )
        try:
            person = await identify(self._bot, message.sender)
            if isinstance(person, Refusal):
                await interaction.reply_privately(person.reason)
            else:
                interaction.person = person
                await dispatch.handle(interaction, message)
        except DatabaseUnavailable:
            raise  # Its lease lapses, and it is taken up again.
        except Exception as error:
            report(error, doing=message.key)
            await interaction.reply_privately(FAULT)
        finally:
            placeholder.cancel()

    async def _respond(self, event: Click, stored: bool) -> Response:
        """Handle a click and return its response. `stored` says whether it is in the inbox."""
        bot, interaction = self._bot, self._interaction(event, Person(event.sender, "", ()))
        response: Response
        try:
            if event.copy:
                await track_duplicate_post(bot, event.copy)
            person = await identify(bot, event.sender)
            if isinstance(person, Refusal):
                await refused(bot.gate, interaction.person, event.ref, event.action, person)
                response = notice(person)
            else:
                interaction.person = person
                response = await click.handle(interaction, event)
        except DatabaseUnavailable as error:
            report(error, doing=event.key)
            return Notice(DELAYED if stored else FAULT)
        except Exception as error:
            report(error, doing=event.key)
            response = Notice(FAULT)
        if stored and not interaction.committed:
            try:
                await bot.store.write(lambda tx: inbox.finish(tx, event.key))
            except DatabaseUnavailable as error:
                report(error, doing=event.key)  # Handling it again will change nothing.
        if event.from_home:
            await self.home_opened(event.sender)
        return response
