"""Turning each file that someone sends into a card, a question for its sender, or a refusal."""

import asyncio
import mimetypes
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from okayed.bot.buying.flows import document_comparison
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.flows.inventory import inventories_of
from okayed.bot.buying.invoices.content import Method
from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.matching import drafting, duplicates
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.drafting import MissingDetail
from okayed.bot.buying.matching.grounds import MatchingData
from okayed.bot.buying.matching.names import find_supplier
from okayed.bot.buying.model.records import GOODS_RECEIPT
from okayed.bot.cards.case_view import CaseView
from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Card,
    Form,
    Notice,
    Picture,
    Response,
    Text,
)
from okayed.bot.domain.files import Original
from okayed.bot.domain.messages import Content, Note, ProposalCard
from okayed.bot.domain.people import platform_of
from okayed.bot.domain.proposals import Intent, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows import propose
from okayed.bot.flows.assistant.spend_cap import may_spend
from okayed.bot.flows.interaction import Interaction
from okayed.bot.ports.chat import Attachment, ChatRefused, ChatUnavailable, Click
from okayed.store import originals
from okayed.store.buying import learned_names, waiting_files

QUESTION = "file"
"""The name of the form in which a sender answers a question about their file."""

_NOT_WAITING = Notice("That file is no longer waiting for an answer. Nothing changed.")


@dataclass(frozen=True)
class _Taken:
    """A file that has been read and matched, but not yet stored."""

    captured: Captured
    content: bytes
    outcome: Proposal | MissingDetail | Refusal


async def capture(
    documents: DocumentReader, interaction: Interaction, attachments: Sequence[Attachment]
) -> None:
    """Read and match each attachment, then store the outcomes and reply in one transaction."""
    interaction.text = interaction.text or ", ".join(map(_name, attachments))
    # One at a time, so that each reading counts towards the cap before the next begins.
    results = [await _take(documents, interaction, attachment) for attachment in attachments]

    def file_all(tx: Tx) -> list[Content]:
        replies: list[Content] = []
        for attachment, result in zip(attachments, results, strict=True):
            if isinstance(result, Refusal):
                replies.append(_declined(interaction, _name(attachment), result))
            else:
                replies += _file(interaction, tx, result)
        return replies

    await interaction.commit_and_reply(file_all, bulky=True)


async def answer(interaction: Interaction, click: Click) -> Response:
    """Open the form for a question about a file or, once it is submitted, match the file again."""
    bot, key = interaction.bot, click.ref.partition(":")[2]
    waiting = await bot.store.read(lambda tx: waiting_files.get(tx, key, bot.gate.clock()))
    if waiting is None:
        return _NOT_WAITING
    if waiting.sender != interaction.person.chat_id:
        return Notice("Only the person who sent that file can answer. Nothing changed.")
    intro = Card.saying(f"{waiting.captured.name}: {waiting.gap.text}")
    form = Form(Action.COMPOSE, click.ref, "About this file", "Propose", waiting.gap.inputs, intro)
    if click.values is None:
        return form
    interaction.text, interaction.place = waiting.text, waiting.place
    captured = drafting.answered(waiting.captured, click.values)
    outcome = await _match(interaction, captured)
    if isinstance(outcome, Refusal):
        outcome = drafting.again(captured, outcome)
    if isinstance(outcome, MissingDetail):
        return replace(form, inputs=outcome.inputs or form.inputs, intro=Card(), error=outcome.text)

    def file_once(tx: Tx) -> list[Content]:
        if (content := waiting_files.take(tx, key)) is None:
            return [interaction.privately(_NOT_WAITING.text)]
        return _file(interaction, tx, _Taken(captured, content, outcome))

    await interaction.commit_and_reply(file_once, bulky=True)
    return None


async def pictures(
    documents: DocumentReader, interaction: Interaction, shown: CaseView
) -> list[Picture]:
    """Return the first pages of each of a proposal's files that this person may open."""

    async def pages_of(digest: str) -> list[Picture]:
        original = await interaction.bot.store.scan(lambda tx: originals.get(tx, digest))
        jpegs = await documents.pictures(original)
        return [Picture(f"{original.name}, page {n}", jpeg) for n, jpeg in enumerate(jpegs, 1)]

    files = await asyncio.gather(*map(pages_of, await _originals_for(interaction, shown)))
    return [page for pages in files for page in pages]


async def _originals_for(interaction: Interaction, shown: CaseView) -> tuple[str, ...]:
    """Return the digests of the proposal's files that this person may open.

    A delivery note may show prices that its card does not, so anyone but its sender must be able to
    see costs.
    """
    proposal, files = shown.case.proposal, shown.grounds.files
    if not files or shown.to_requester or proposal.operation != GOODS_RECEIPT:
        return files
    for inventory in inventories_of(interaction.bot, interaction.person):
        if inventory.account.target == proposal.target:
            snapshot = await inventory.snapshot(skus=[line.key for line in proposal.preview.lines])
            return files if not isinstance(snapshot, Refusal) and snapshot.priced else ()
    return ()


def _name(attachment: Attachment) -> str:
    return clipped(attachment.name, 100)


async def _take(
    documents: DocumentReader, interaction: Interaction, attachment: Attachment
) -> _Taken | Refusal:
    """Download one attachment, read it and match it."""
    bot = interaction.bot
    try:
        chat = bot.chats[platform_of(interaction.person.chat_id)]
        content = await chat.download(attachment, most_bytes=limits.ATTACHMENT_BYTES)
    except ChatRefused as error:
        return Refusal(str(error))
    except ChatUnavailable:
        return Refusal("I couldn't download it. Send it again shortly.")
    original = _original(_name(attachment), content)
    reading = await documents.read(original, use_model=await may_spend(bot.gate))
    if isinstance(reading, Refusal):
        return reading
    captured = Captured(original.name, await asyncio.to_thread(lambda: original.digest), reading)
    return _Taken(captured, content, await _match(interaction, captured))


def _original(name: str, content: bytes) -> Original:
    return Original(name, mimetypes.guess_type(name)[0] or "application/octet-stream", content)


async def _match(
    interaction: Interaction, captured: Captured
) -> Proposal | MissingDetail | Refusal:
    """Draft a proposal in the first of the sender's targets that knows the supplier."""
    gate, setbacks = interaction.bot.gate, list[MissingDetail | Refusal]()
    targets = targets_offering(interaction.bot, interaction.person, captured.operation)
    for account in interaction.person.accounts:
        if account.target not in targets:
            continue
        lookup = document_comparison.Lookup(gate, account)
        if isinstance(catalogue := await lookup.catalogue(), Refusal):
            setbacks.append(catalogue)
            continue
        aliases = await lookup.confirmed(learned_names.SUPPLIERS)
        supplier = await asyncio.to_thread(
            find_supplier, captured.stated("supplier"), catalogue.suppliers, aliases
        )
        missing = await asyncio.to_thread(drafting.heading_question, captured, supplier, catalogue)
        if supplier is None:
            if missing:
                setbacks.append(missing)
        elif missing:
            return missing
        elif isinstance(data := await lookup.matching_data(catalogue, supplier), Refusal):
            return data
        else:
            return await _draft(
                interaction, captured, data, target=account.target, supplier=supplier
            )
    kind = captured.reading.kind
    return setbacks[0] if setbacks else Refusal(f"None of your systems takes this {kind}.")


async def _draft(
    interaction: Interaction, captured: Captured, data: MatchingData, *, target: str, supplier: str
) -> Proposal | MissingDetail | Refusal:
    bot = interaction.bot
    arguments = await asyncio.to_thread(
        drafting.arguments_for, captured, supplier, data.documents, data.items
    )
    if not isinstance(arguments, dict):
        return arguments
    if booked := duplicates.booked_as(arguments, data.documents.invoices):
        return Refusal(f"This bill is already booked as {booked}.")
    model = bot.model.name if bot.model and Method.MODEL in captured.reading.sources else ""
    intent = Intent(target, captured.operation, arguments, captured.record())
    entry = await propose.draft(interaction, intent, "invoice", model=model)
    if isinstance(entry, Refusal):
        return entry
    return await document_comparison.compared(bot.gate, entry[1], captured, data)


def _file(interaction: Interaction, tx: Tx, taken: _Taken) -> list[Content]:
    """Store a file's proposal or question, and return the replies about it."""
    name, outcome = taken.captured.name, taken.outcome
    if isinstance(outcome, Refusal):
        return [_declined(interaction, name, outcome)]
    if isinstance(outcome, MissingDetail):
        return _ask(interaction, tx, taken, outcome)
    # Duplicates are looked for here, since two people can send the same bill at the same moment.
    others = document_comparison.others_for_supplier(interaction.bot.gate, tx, outcome)
    if first := duplicates.sent_before(outcome, others):
        repeat = Refusal("This was already sent, and here is its card.")
        return [_declined(interaction, name, repeat), ProposalCard(first.proposal.id)]
    originals.add(tx, _original(name, taken.content))
    return propose.store(interaction, tx, [(None, outcome)])


def _declined(interaction: Interaction, name: str, refusal: Refusal) -> Content:
    return interaction.privately(f"{name}: {refusal.reason} Nothing was proposed.")


def _ask(interaction: Interaction, tx: Tx, taken: _Taken, missing: MissingDetail) -> list[Content]:
    """Keep a file until its sender answers a question, and return the messages that ask it.

    A channel is shown only the button, since the question quotes the target.
    """
    bot, key = interaction.bot, secrets.token_hex(12)
    sender = interaction.person.chat_id
    waiting = waiting_files.WaitingFile(
        taken.captured, missing, sender, interaction.place, interaction.text
    )
    until = bot.gate.clock() + timedelta(days=bot.settings.expire_days)
    waiting_files.add(tx, key, waiting, taken.content, until=until)
    question = f"{taken.captured.name}: {missing.text}"
    button = Buttons((Button(Action.COMPOSE, "Answer", f"{QUESTION}:{key}", "primary"),))
    if interaction.place.person:
        return [Note(Card(parts=(Text(question), button)), None)]
    neutral = Text("I have a question for whoever sent this file.")
    return [Note(Card(parts=(neutral, button)), None), interaction.privately(question)]
