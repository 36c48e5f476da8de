"""Turning a spreadsheet that someone sends into an import's card, or a question for its sender."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from okayed.bot.buying.flows import import_form, sent_files
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.flows.sent_files import NOT_WAITING, Filing
from okayed.bot.buying.model.operations.importing import IMPORT_FILE, OptionsNeeded
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Action, Card, Form, Notice, Response
from okayed.bot.domain.files import Original
from okayed.bot.domain.messages import Content, ProposalCard
from okayed.bot.domain.proposals import Grounds, Intent, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows import propose
from okayed.bot.flows.interaction import Interaction
from okayed.bot.ports.chat import Click
from okayed.store import case_queries, originals
from okayed.store.buying import waiting_files
from okayed.store.buying.waiting_files import WaitingSpreadsheet

QUESTION = "spreadsheet"
"""The name of the form in which a sender answers a question about their spreadsheet."""


async def take(interaction: Interaction, original: Original) -> Filing | Refusal:
    """Have the sender's target read a spreadsheet, and return the step that stores the outcome."""
    outcome = await _draft(interaction, original, {})
    if isinstance(outcome, OptionsNeeded):
        question = f"{original.name}: {outcome.reason}"
        inputs = import_form.inputs_for_question(outcome)
        waiting = WaitingSpreadsheet(
            original.name,
            question,
            inputs,
            interaction.person.chat_id,
            interaction.place,
            interaction.text,
        )
        return lambda tx: sent_files.ask(
            interaction, tx, waiting, original.content, form=QUESTION, question=question
        )
    if isinstance(outcome, Refusal):
        return outcome
    return partial(_file, interaction, outcome, original)


async def answer(interaction: Interaction, click: Click) -> Response:
    """Open the form for a question about a spreadsheet or, once it is submitted, read it again."""
    key = click.ref.partition(":")[2]
    waiting = await sent_files.waiting_for(interaction, key, WaitingSpreadsheet)
    if isinstance(waiting, Notice):
        return waiting
    intro = Card.saying(waiting.question)
    form = Form(Action.COMPOSE, click.ref, "About this file", "Propose", waiting.inputs, intro)
    if (values := click.values) is None:
        return form
    content = await interaction.bot.store.scan(lambda tx: waiting_files.content(tx, key))
    if content is None:
        return NOT_WAITING
    interaction.text, interaction.place = waiting.text, waiting.place
    original = sent_files.original(waiting.name, content)
    options = import_form.options_from(values)
    outcome = (
        options if isinstance(options, Refusal) else await _draft(interaction, original, options)
    )
    if isinstance(outcome, Refusal):
        inputs = import_form.inputs_after(outcome, waiting.inputs, values)
        return replace(form, inputs=inputs, intro=Card.saying(waiting.name), error=outcome.reason)

    def file_once(tx: Tx) -> list[Content]:
        if waiting_files.take(tx, key) is None:
            return [interaction.privately(NOT_WAITING.text)]
        return _file(interaction, outcome, original, tx)

    await interaction.commit_and_reply(file_once, bulky=True)
    return None


async def _draft(
    interaction: Interaction, original: Original, options: Mapping[str, Any]
) -> Proposal | Refusal:
    bot = interaction.bot
    if not (targets := targets_offering(bot, interaction.person, IMPORT_FILE.name)):
        return Refusal("None of your systems imports spreadsheets.")
    today = bot.gate.clock().astimezone(bot.settings.timezone).date()
    arguments = {"digest": original.digest, "name": original.name, "sent_on": today, **options}
    intent = Intent(targets[0], IMPORT_FILE.name, arguments, Grounds(files=(original.digest,)))
    entry = await propose.draft(interaction, intent, originals=[original])
    return entry if isinstance(entry, Refusal) else entry[1]


def _file(
    interaction: Interaction, proposal: Proposal, original: Original, tx: Tx
) -> list[Content]:
    """Store a proposal with its file, unless the same import already has an open card."""
    for _, case in case_queries.unsettled(tx):
        if case.is_open(proposal.created_at) and _import_of(case.proposal) == _import_of(proposal):
            repeat = Refusal("This was already sent, and here is its card.")
            declined = sent_files.declined(interaction, original.name, repeat)
            return [declined, ProposalCard(case.proposal.id)]
    originals.add(tx, original)
    return propose.store(interaction, tx, [(None, proposal)])


def _import_of(proposal: Proposal) -> tuple[object, ...]:
    """Return what two imports share if they would load the same table from the same file."""
    return proposal.full_name, *map(proposal.preview.arguments.get, ("digest", "kind", "sheet"))
