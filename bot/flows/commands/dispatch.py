"""Deciding what a message is: a typed command, files for a feature, or words for the agent."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from okayed.bot.domain.cards import Bullets, Entry, Part, Text
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows import dialogs
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.commands import away, link, operator, pending, why_and_undo
from okayed.bot.flows.feature import DOCUMENT, Command, FileHandler
from okayed.bot.flows.identify import not_linked
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.reports.command import REPORT
from okayed.bot.flows.schedules import listing
from okayed.bot.ports.chat import Message

_PRESS_A_BUTTON = (
    "Typing approves nothing, and rejects nothing. Press the card's button; “pending” lists them."
)
_VERDICTS = {"approve", "reject", "yes", "no", "ok", "okay"}
_MOST_OPERATIONS_LISTED = 20


async def show_help(interaction: Interaction) -> None:
    commands = tuple(Entry(c.usage, c.summary) for c in _commands_for(interaction) if c.usage)
    operations = _operations_to_list(interaction)
    closing = (
        "Or ask in your own words."
        if interaction.bot.model
        else "No model is set up, so I understand only these.",
        *(h.invitation(interaction.bot, interaction.person) for h in _file_handlers(interaction)),
        "I only propose: it takes an approval to change anything.",
    )
    parts: list[Part] = [Bullets(commands), *operations, Text(" ".join(closing))]
    await interaction.reply(notes("What I can do", parts, () if operations else None))


def _operations_to_list(interaction: Interaction) -> list[Text]:
    """Return a sentence for each of this person's targets, naming what they can ask for there.

    A channel that is not in the settings gets none, since it would then get no help at all.
    """
    bot, place = interaction.bot, interaction.place
    if not place.person and all(c.id != place.channel for c in bot.settings.channels.values()):
        return []
    sentences = []
    for target in (bot.targets[account.target] for account in interaction.person.accounts):
        if titles := [clipped(o.title, 80) for o in target.operations.values() if o.on_request]:
            asks = listed(titles, joiner="or", most=_MOST_OPERATIONS_LISTED)
            sentences.append(Text(f"In {target.label}, you can ask to {asks}."))
    return sentences


async def _words_approve_nothing(interaction: Interaction) -> None:
    await interaction.reply_privately(_PRESS_A_BUTTON)


# `help` lists the features' commands between these two groups.
_FIRST = (
    Command(r"|help|hi|hello", show_help, needs_link=False),
    Command(r"pending|inbox", pending.list_pending, "pending", "What you can decide, oldest first"),
)
_LAST = (
    REPORT,
    *listing.COMMANDS,
    Command(r"new", dialogs.offer_forms, "new", "Propose a change, with a form"),
    Command(
        r"sweep(?: (\S+))?",
        operator.sweep,
        "sweep [NAME]",
        "Run a scheduled check now",
        offered=lambda bot, person: bool(operator.sweeps_for(bot, person)),
    ),
    Command(
        rf"why {DOCUMENT}",
        why_and_undo.why,
        "why DOCUMENT",
        "Who asked, on what figures, and who approved",
    ),
    Command(
        rf"(?:undo|cancel) {DOCUMENT}", why_and_undo.undo, "undo DOCUMENT", "Propose reversing it"
    ),
    Command(
        r"away(?: (.+))?", away.away, "away until DAY PERSON", "Name a stand-in; “away off” ends it"
    ),
    Command(r"stats", operator.stats, "stats", "How proposals have fared"),
    Command(
        r"(pause|resume)(?: (\S++))?",
        operator.switch,
        "pause, resume",
        "For operators: stop and restart all changes",
    ),
    Command(r"who ?am ?i", link.whoami, "whoami", "Your accounts", needs_link=False),
    Command(
        r"link(?: (\S+))?", link.offer, "link", "Prove which account is yours", needs_link=False
    ),
    Command(r"approved?(?: all| it)?", _words_approve_nothing),
)
CORE_COMMANDS = (*_FIRST, *_LAST)


async def handle(interaction: Interaction, message: Message) -> None:
    # People copy commands from help, quotes and all.
    typed = re.sub(r"[^\S\n]+", " ", interaction.text).strip(" \n`“”")
    if interaction.bot.model is None:
        # With no agent to take a sentence, look for the command inside it.
        typed = re.sub(r"^please,? ", "", typed, flags=re.IGNORECASE)
    commands = _commands_for(interaction)
    command, words = (None, ()) if message.attachments else _recognised(typed, commands)
    if not interaction.person.accounts and (command is None or command.needs_link):
        await interaction.reply_privately(not_linked(interaction.person.chat_id))
    elif message.attachments:
        await _take_files(interaction, message)
    elif command:
        await command.run(interaction, *words)
    elif hint := _hint(typed, commands, has_model=interaction.bot.model is not None):
        await interaction.reply_privately(hint)
    else:
        await converse(interaction)


def _commands_for(interaction: Interaction) -> list[Command]:
    bot, person = interaction.bot, interaction.person
    added = (c for feature in bot.features_for(person.accounts) for c in feature.commands)
    return [command for command in (*_FIRST, *added, *_LAST) if command.offered(bot, person)]


def _file_handlers(interaction: Interaction) -> list[FileHandler]:
    bot, person = interaction.bot, interaction.person
    handlers = (feature.files for feature in bot.features_for(person.accounts))
    return [handler for handler in handlers if handler and handler.offered(bot, person)]


async def _take_files(interaction: Interaction, message: Message) -> None:
    """Give the files to the first feature that takes any, or else the words to the agent."""
    if handlers := _file_handlers(interaction):
        return await handlers[0].take(interaction, message.attachments)
    names = listed([clipped(attachment.name, 100) for attachment in message.attachments])
    if interaction.bot.model is None:
        return await interaction.reply_privately(
            f"I can't open files for you, so I did nothing with {names}. "
            "Send a command without a file; “help” lists them."
        )
    interaction.text = f"{interaction.text}\n(Sent with {names}, which was not opened.)".strip()
    return await converse(interaction)


def _recognised(
    typed: str, commands: Sequence[Command]
) -> tuple[Command | None, tuple[str | None, ...]]:
    """Return the first command that matches the text, and the groups of its pattern."""
    for command in commands:
        # Phones add a full stop.
        text = typed if command.verbatim else typed.rstrip(".!? ")
        if match := re.fullmatch(command.pattern, text, re.IGNORECASE | re.DOTALL):
            return command, match.groups()
    return None, ()


def _hint(typed: str, commands: Sequence[Command], *, has_model: bool) -> str:
    """Return how to write the command that this nearly is, or nothing.

    Where there is a model, only a command's bare name counts as a near miss.
    """
    verbs = {c.usage.split()[0].rstrip(","): c for c in commands if c.usage}
    if has_model:
        meant = [typed.lower()] if typed.lower() in verbs else []
    elif (verb := typed.partition(" ")[0].lower().rstrip(",.!?")) in _VERDICTS:
        return _PRESS_A_BUTTON
    else:
        meant = get_close_matches(verb, verbs, n=1, cutoff=0.8)
    if not meant:
        return ""
    command = verbs[meant[0]]
    example = f"\nFor example: {command.example}" if command.example else ""
    return f"Write it as: {command.usage}{example}"
