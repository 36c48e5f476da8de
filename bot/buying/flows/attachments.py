"""Downloading a message's files, and giving each to the spreadsheet flow or to invoice capture."""

import asyncio
from collections.abc import Sequence

from okayed.bot.buying.flows import capture, sent_files, spreadsheets
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.flows.sent_files import Filing
from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.model.operations.importing import IMPORT_FILE
from okayed.bot.domain import limits
from okayed.bot.domain.files import Original
from okayed.bot.domain.people import Person, platform_of
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction
from okayed.bot.ports.chat import Attachment, ChatRefused, ChatUnavailable

_SPREADSHEETS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".xlsx", ".xlsm", ".xls")


def invitation(bot: Bot, person: Person) -> str:
    imports = targets_offering(bot, person, IMPORT_FILE.name)
    sheets = ", or a spreadsheet of stock, prices or sales to import" if imports else ""
    return f"You can also send me an invoice or a delivery note{sheets}."


async def take_all(
    documents: DocumentReader, interaction: Interaction, attachments: Sequence[Attachment]
) -> None:
    """Read each attachment, then store the outcomes and reply in one transaction."""
    interaction.text = interaction.text or ", ".join(map(_name, attachments))
    # One at a time, so that each reading counts towards the cap before the next begins.
    filings = [await _take(documents, interaction, attachment) for attachment in attachments]
    await interaction.commit_and_reply(
        lambda tx: [reply for filing in filings for reply in filing(tx)], bulky=True
    )


def _name(attachment: Attachment) -> str:
    return clipped(attachment.name, 100)


async def _take(
    documents: DocumentReader, interaction: Interaction, attachment: Attachment
) -> Filing:
    outcome: Filing | Refusal
    if isinstance(original := await _download(interaction, attachment), Refusal):
        outcome = original
    elif attachment.name.lower().endswith(_SPREADSHEETS):
        outcome = await spreadsheets.take(interaction, original)
    else:
        outcome = await capture.take(documents, interaction, original)
    if isinstance(outcome, Refusal):
        reply = sent_files.declined(interaction, _name(attachment), outcome)
        return lambda tx: [reply]
    return outcome


async def _download(interaction: Interaction, attachment: Attachment) -> Original | Refusal:
    chat = interaction.bot.chats[platform_of(interaction.person.chat_id)]
    try:
        content = await chat.download(attachment, most_bytes=limits.ATTACHMENT_BYTES)
    except ChatRefused as error:
        return Refusal(str(error))
    except ChatUnavailable:
        return Refusal("I couldn't download it. Send it again shortly.")
    original = sent_files.original(_name(attachment), content)
    await asyncio.to_thread(lambda: original.digest)  # It is kept, and slow for a large file.
    return original
