"""Replies that show results, and what their Spreadsheet and Details buttons do."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.cards.agent_answer import parts_of
from okayed.bot.cards.paging import pages
from okayed.bot.cards.results import reads_card, remarks_on, table_parts
from okayed.bot.cards.workbook import file_name, workbook
from okayed.bot.domain import limits
from okayed.bot.domain.cards import Card, Dialog, Heading, Notice, Part, Response, Text
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.people import platform_of
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.results import TitledResult
from okayed.bot.domain.turns import Answer, Question, Request, Turn
from okayed.bot.domain.wording import counted
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.dialogs import NOT_FOR_YOU, notice
from okayed.bot.flows.full_results import whole_read
from okayed.bot.flows.interaction import Interaction
from okayed.bot.gate.find_case import refused
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable, Click, OutgoingFile
from okayed.store import outbox

log = logging.getLogger(__name__)

SENT_PRIVATELY = Notice("I've sent it to you in our direct chat.")
_NOT_SENT = Notice("I couldn't send the file. Check that you can message me, then press again.")


def result_replies(
    title: str, results: Sequence[TitledResult], *, lead: Sequence[Part] = ()
) -> list[Content]:
    """Return the messages that show results as tables, with `lead` above the first.

    The last has Details, and a Spreadsheet button whose workbook has a sheet for each result.
    Only readers who pass the sources of all the results are shown any of them.
    """
    cards: list[Card] = []
    for result in results:
        heading = [] if result.title == title else [Heading(result.title)]
        totals = [Text(result.read.totals)] if result.read.totals else []
        parts = [*heading, *totals, *table_parts(result.read), *remarks_on([result.read])]
        if len(results) > 1 and result is results[-1] and any(r.read.rows for r in results):
            parts.append(Text(f"The spreadsheet has all {len(results)} tables.", tone="quiet"))
        cards += [Card(parts=page) for page in pages(parts if cards else [*lead, *parts])]
    reads = [result.read for result in results]
    sources = [source for read in reads for source in read.sources]
    return _notes(title, cards, sources, results, reads)


def answer_replies(
    outcome: Answer | Question, turn: Turn, request: Request, *, title: str = ""
) -> list[Content]:
    """Return the messages that give the agent's answer or question."""
    cards = [Card(parts=page) for page in pages(parts_of(outcome, turn.evidence, request))]
    if isinstance(outcome, Question):
        return _notes(title, cards, turn.sources, (), ())
    results = [outcome.result] if outcome.result else []
    return _notes(title, cards, turn.sources, results, turn.evidence)


def _notes(
    title: str,
    cards: Sequence[Card],
    sources: Sequence[Source],
    results: Sequence[TitledResult],
    reads: Sequence[Evidence],
) -> list[Content]:
    """Make a message of each card, with the title on the first and the buttons on the last."""
    *earlier, last = (
        Note(card if number else replace(card, title=title), tuple(sources))
        for number, card in enumerate(cards)
    )
    kept = tuple(
        replace(result, read=result.read.first(limits.ROWS_PER_READ)) for result in results
    )
    described = tuple(read.first(0) for read in reads)
    last = replace(last, title=title if len(results) > 1 else "")
    return [*earlier, replace(last, results=kept, reads=described)]


async def details(interaction: Interaction, click: Click) -> Response:
    """Show what was read for an answer, and each query."""
    key, _, page = click.ref.partition(".")
    note = await pressed_note(interaction, key, "details")
    if isinstance(note, Notice):
        return note
    return Dialog("Details", reads_card(note.reads, key, page=int(page) if page.isdecimal() else 0))


async def spreadsheet(interaction: Interaction, click: Click) -> Response:
    """Send the whole of an answer's results to the direct chat of whoever pressed."""
    note = await pressed_note(interaction, click.ref, "spreadsheet")
    if isinstance(note, Notice):
        return note
    results = []
    for result in note.results:
        read = await whole_read(interaction.bot, interaction.person.accounts, result.read)
        if isinstance(read, Refusal):
            return notice(read)
        results.append(replace(result, read=read))
    name = file_name(note.title or results[0].title, interaction.bot.gate.today())
    file = OutgoingFile(name, await asyncio.to_thread(workbook, results))
    try:
        await interaction.bot.chats[platform_of(click.sender)].send_file(click, file)
    except (ChatRefused, ChatUnavailable) as error:
        log.warning("a file was not sent", extra={"error": str(error)})
        return _NOT_SENT
    if cut := [len(result.read.rows) for result in results if result.read.truncated]:
        return Notice(f"The spreadsheet has only the first {counted(cut[0], 'row')}. Ask for less.")
    return None if click.place.person else SENT_PRIVATELY


async def pressed_note(interaction: Interaction, key: str, attempt: str) -> Note | Notice:
    """Return the answer that a button belongs to, if this person may see its sources."""
    bot, person = interaction.bot, interaction.person
    message = await bot.store.read(lambda tx: outbox.load(tx, key))
    if message is None or not isinstance(note := message.content, Note) or not note.reads:
        return Notice("That is no longer kept. Ask again.")
    if not await Audience.of_person(bot, person).may_see(note.sources or ()):
        return notice(await refused(bot.gate, person, "", attempt, NOT_FOR_YOU))
    return note
