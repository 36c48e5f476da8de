"""Turning an invoice or a delivery note into a card, a question for its sender, or a refusal."""

import asyncio
from dataclasses import dataclass, replace

from okayed.bot.buying.flows import document_comparison, new_supplier, sent_files
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.flows.inventory import inventories_of
from okayed.bot.buying.flows.sent_files import NOT_WAITING, Filing, declined
from okayed.bot.buying.invoices.content import Method
from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.matching import drafting, duplicates
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.drafting import MissingDetail
from okayed.bot.buying.matching.grounds import MatchingData
from okayed.bot.buying.matching.heading import with_history_checked, with_names_checked
from okayed.bot.buying.matching.names import find_supplier
from okayed.bot.buying.model.operations.importing import IMPORT_FILE
from okayed.bot.buying.model.records import GOODS_RECEIPT
from okayed.bot.cards.case_view import CaseView
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import (
    Action,
    Card,
    Form,
    Notice,
    Picture,
    Response,
)
from okayed.bot.domain.files import Original
from okayed.bot.domain.messages import Content, ProposalCard
from okayed.bot.domain.proposals import Intent, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows import propose
from okayed.bot.flows.assistant.spend_cap import may_spend
from okayed.bot.flows.interaction import Interaction
from okayed.bot.ports.chat import Click
from okayed.store import originals
from okayed.store.buying import learned_names, waiting_files
from okayed.store.buying.waiting_files import WaitingFile

QUESTION = "file"
"""The name of the form in which a sender answers a question about their file."""


@dataclass(frozen=True)
class _Taken:
    """A file that has been read and matched, but not yet stored."""

    captured: Captured
    content: bytes
    outcome: Proposal | MissingDetail | Refusal


async def take(
    documents: DocumentReader, interaction: Interaction, original: Original
) -> Filing | Refusal:
    """Read and match one document, and return the step that stores the outcome."""
    reading = await documents.read(original, use_model=await may_spend(interaction.bot.gate))
    if isinstance(reading, Refusal):
        return reading
    captured = Captured(original.name, original.digest, reading)
    taken = _Taken(captured, original.content, await _match(interaction, captured))
    return lambda tx: _file(interaction, tx, taken)


async def answer(interaction: Interaction, click: Click) -> Response:
    """Open the form for a question about a file or, once it is submitted, match the file again."""
    key = click.ref.partition(":")[2]
    waiting = await sent_files.waiting_for(interaction, key, WaitingFile)
    if isinstance(waiting, Notice):
        return waiting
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
            return [interaction.privately(NOT_WAITING.text)]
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
    if proposal.operation == IMPORT_FILE.name:
        return ()  # A spreadsheet has no pages.
    if not files or shown.to_requester or proposal.operation != GOODS_RECEIPT:
        return files
    for inventory in inventories_of(interaction.bot, interaction.person):
        if inventory.account.target == proposal.target:
            snapshot = await inventory.snapshot(skus=[line.key for line in proposal.preview.lines])
            return files if not isinstance(snapshot, Refusal) and snapshot.priced else ()
    return ()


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
        checked = await asyncio.to_thread(
            with_names_checked,
            captured,
            business=gate.settings.business_name,
            suppliers=catalogue.suppliers,
            aliases=aliases,
        )
        supplier = await asyncio.to_thread(
            find_supplier, checked.stated("supplier"), catalogue.suppliers, aliases
        )
        missing = await asyncio.to_thread(drafting.heading_question, checked, supplier, catalogue)
        if supplier is None:
            if missing:
                setbacks.append(missing)
        elif missing:
            return missing
        elif isinstance(data := await lookup.matching_data(catalogue, supplier), Refusal):
            return data
        else:
            checked = await asyncio.to_thread(
                with_history_checked, checked, data.documents.invoices, today=gate.today()
            )
            return await _draft(
                interaction, checked, data, target=account.target, supplier=supplier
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
    model = bot.model.name if bot.model and Method.MODEL in captured.reading.sources else ""
    intent = Intent(target, captured.operation, arguments, captured.record())
    entry = await propose.draft(interaction, intent, "invoice", model=model)
    if isinstance(entry, Refusal):
        return entry
    return await document_comparison.compared(entry[1], captured, data)


def _file(interaction: Interaction, tx: Tx, taken: _Taken) -> list[Content]:
    """Store a file's proposal or question, and return the replies about it."""
    name, outcome = taken.captured.name, taken.outcome
    if isinstance(outcome, Refusal):
        return [declined(interaction, name, outcome)]
    if isinstance(outcome, MissingDetail):
        return _ask(interaction, tx, taken, outcome)
    # Duplicates are looked for here, since two people can send the same bill at the same moment.
    others = document_comparison.others_for_supplier(interaction.bot.gate, tx, outcome)
    if first := duplicates.sent_before(outcome, others):
        repeat = Refusal("This was already sent, and here is its card.")
        return [declined(interaction, name, repeat), ProposalCard(first.proposal.id)]
    originals.add(tx, sent_files.original(name, taken.content))
    return propose.store(interaction, tx, [(None, outcome)])


def _ask(interaction: Interaction, tx: Tx, taken: _Taken, missing: MissingDetail) -> list[Content]:
    sender, question = interaction.person.chat_id, f"{taken.captured.name}: {missing.text}"
    waiting = WaitingFile(taken.captured, missing, sender, interaction.place, interaction.text)
    forms = {}
    if new_supplier.is_offered(interaction, waiting):
        question, forms = f"{question} {new_supplier.INVITATION}", new_supplier.BUTTON
    return sent_files.ask(
        interaction, tx, waiting, taken.content, form=QUESTION, question=question, other_forms=forms
    )
