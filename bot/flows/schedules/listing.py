"""The `schedules` and `stop` commands, and the Stop button."""

from okayed.bot.cards.outcome import when
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Confirm,
    Heading,
    Notice,
    Part,
    Response,
    Text,
)
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import Command
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.jobs.sweeps import sweeps_in_force
from okayed.bot.flows.schedules.previews import place_name
from okayed.bot.flows.schedules.sweep import OwnedSweep, owned_sweeps
from okayed.bot.flows.schedules.target import why_cannot_stop, why_not_operator
from okayed.bot.gate.find_case import refused
from okayed.bot.ports.chat import Click
from okayed.bot.settings import Sweep
from okayed.store import outbox, schedules

_NONE = "Nothing is scheduled for you or for here. To make a schedule, press Repeat on a table."
_MOST_LISTED = 100


async def list_schedules(interaction: Interaction) -> None:
    """List a person's own schedules and all that post here. In private, an operator gets all."""
    bot, chat_id, here = interaction.bot, interaction.person.chat_id, interaction.place
    everything = bool(here.person) and not await why_not_operator(bot, chat_id)
    found = [
        (name, sweep)
        for name, sweep in (await sweeps_in_force(bot)).items()
        if sweep.timing and (place := sweep.place(bot.settings))
        if everything or sweep.requester.chat_id == chat_id or place == Place(here.channel)
    ]
    if not found:
        return await interaction.reply_privately(_NONE)
    audience = await Audience.of_place(bot, here)
    parts: list[Part] = []
    sources: list[Source] = []
    for name, sweep in found[:_MOST_LISTED]:
        title = ""
        # A title may say something of what the schedule reads.
        if isinstance(sweep, OwnedSweep) and await audience.may_see(sweep.schedule.sources):
            title = f": {sweep.schedule.definition.title}"
            sources += (source for source in sweep.schedule.sources if source not in sources)
        parts += [Heading(f"{name}{title}"), *_described(bot, name, sweep)]
    if len(found) > _MOST_LISTED:
        parts.append(Text(f"These are the first {_MOST_LISTED} of {len(found):,}.", tone="quiet"))
    return await interaction.reply(notes("Schedules", parts, sources or None))


def _described(bot: Bot, name: str, sweep: Sweep) -> list[Part]:
    zone, place, owner = bot.settings.timezone, sweep.place(bot.settings), sweep.requester.name
    assert sweep.timing
    assert place
    _, following = sweep.timing.around(bot.gate.clock(), zone)
    runs = f"{sweep.timing}, to {place_name(bot, place, owner_name=owner)}."
    runs += f" It next runs on {when(following, zone)}."
    if not isinstance(sweep, OwnedSweep):
        return [Text(f"From the settings, {runs}")]
    confirm = Confirm("Stop this?", f"{name} will never run again.", "Stop")
    stop = Button(Action.STOP, "Stop", name, "danger", confirm)
    return [Text(f"{owner}'s {sweep.schedule.definition.noun}, {runs}"), Buttons((stop,))]


async def stop_typed(interaction: Interaction, typed: str) -> None:
    """Stop the schedule with this name, or the person's only one with this title."""
    bot = interaction.bot
    titled = [
        name
        for name, sweep in (await owned_sweeps(bot)).items()
        if sweep.requester.chat_id == interaction.person.chat_id
        and sweep.schedule.definition.title.casefold() == typed.casefold()
    ]
    if typed in bot.settings.sweeps:
        return await interaction.reply_privately(
            f"{typed} is in the settings, and only a change there stops it."
        )
    if bot.model and " " in typed and not titled:
        # It is a sentence, such as "stop selling candles".
        return await converse(interaction)
    if refusal := await _stop(interaction, titled[0] if len(titled) == 1 else typed):
        await interaction.reply_privately(refusal.with_outcome)
    return None


async def stop_pressed(interaction: Interaction, click: Click) -> Response:
    refusal = await _stop(interaction, click.ref)
    return Notice(refusal.with_outcome) if refusal else None


async def _stop(interaction: Interaction, name: str) -> Refusal | None:
    """Stop a schedule and say so. Like a pause, it needs no card, and so works during a pause."""
    bot, person = interaction.bot, interaction.person
    if refusal := await why_cannot_stop(bot, person.chat_id, name):
        return await refused(bot.gate, person, "", "stop", refusal)

    def stop(tx: Tx) -> list[Content]:
        if (schedule := schedules.find(tx, name)) is None:
            return [interaction.privately("That has already stopped.")]
        now, definition = bot.gate.clock(), schedule.definition
        schedules.stop(tx, schedule.name, by=person.chat_id, why="It was stopped in chat.", at=now)
        news = Note.public(f"{person.name} stopped the {definition.noun} {schedule.name}.")
        if definition.owner != person.chat_id:
            outbox.put(tx, Place(person=definition.owner), news, now)
        return [news]

    await interaction.commit_and_reply(stop)
    return None


COMMANDS = (
    Command(r"schedules", list_schedules, "schedules", "What is scheduled; “stop NAME” ends one"),
    Command(r"stop (.+)", stop_typed),
)
