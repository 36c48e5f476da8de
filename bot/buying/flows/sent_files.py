"""What all files in chat share: being declined, and waiting while their sender is asked."""

import mimetypes
import secrets
from collections.abc import Callable, Mapping
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Action, Button, Buttons, Card, Notice, Text
from okayed.bot.domain.files import Original
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.interaction import Interaction
from okayed.store.buying import waiting_files
from okayed.store.buying.waiting_files import Waiting, WaitingFile, WaitingSpreadsheet

Filing = Callable[[Tx], list[Content]]
"""Stores what became of one file, and returns the replies about it."""

NOT_WAITING = Notice("That file is no longer waiting for an answer. Nothing changed.")


def original(name: str, content: bytes) -> Original:
    return Original(name, mimetypes.guess_type(name)[0] or "application/octet-stream", content)


def declined(interaction: Interaction, name: str, refusal: Refusal) -> Content:
    return interaction.privately(f"{name}: {refusal.reason} Nothing was proposed.")


def ask(
    interaction: Interaction,
    tx: Tx,
    waiting: WaitingFile | WaitingSpreadsheet,
    content: bytes,
    *,
    form: str,
    question: str,
    other_forms: Mapping[str, str] | None = None,
) -> list[Content]:
    """Keep a file until its sender answers in the named form, and return the messages that ask.

    `other_forms` are offered beside it, by their buttons' labels. A channel is shown only the
    buttons, since the question quotes the target.
    """
    bot, key = interaction.bot, secrets.token_hex(12)
    until = bot.gate.clock() + timedelta(days=bot.settings.expire_days)
    waiting_files.add(tx, key, waiting, content, until=until)
    others = (
        Button(Action.COMPOSE, label, f"{name}:{key}")
        for label, name in (other_forms or {}).items()
    )
    button = Buttons((Button(Action.COMPOSE, "Answer", f"{form}:{key}", "primary"), *others))
    if interaction.place.person:
        return [Note(Card(parts=(Text(question), button)), None)]
    neutral = Text("I have a question for whoever sent this file.")
    return [Note(Card(parts=(neutral, button)), None), interaction.privately(question)]


async def waiting_for(interaction: Interaction, key: str, kind: type[Waiting]) -> Waiting | Notice:
    """Return the file behind an Answer button, if it still waits and this person sent it."""
    bot = interaction.bot
    waiting = await bot.store.read(lambda tx: waiting_files.get(tx, key, kind, bot.gate.clock()))
    if waiting is None:
        return NOT_WAITING
    if waiting.sender != interaction.person.chat_id:
        return Notice("Only the person who sent that file can answer. Nothing changed.")
    return waiting
