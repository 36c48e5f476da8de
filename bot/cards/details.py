"""Everything about a proposal: for Details before a decision, and for `why` after one."""

from collections.abc import Iterator, Sequence

from okayed.bot.cards.case_view import CaseView
from okayed.bot.cards.outcome import when
from okayed.bot.cards.paging import one_page
from okayed.bot.cards.proposal import RATIONALE_LABEL, amount, revision_label
from okayed.bot.domain.cards import (
    Action,
    Bullets,
    Card,
    Entry,
    Heading,
    Part,
    Picture,
    Quote,
    Text,
)
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.wording import clipped, counted


def details_card(shown: CaseView, *, page: int, pictures: Sequence[Picture] = ()) -> Card:
    """Draw one page of a proposal's details. Pages count from 0."""
    parts = [*shown.grounds.charts[:1], *pictures[:1], *_story(shown), *pictures[1:]]
    paged = one_page(parts, page, action=Action.DETAILS, ref=shown.case.ref)
    return Card(clipped(shown.preview.title, 300), paged)


def _story(shown: CaseView) -> Iterator[Part]:
    preview, grounds = shown.preview, shown.grounds
    yield Text(shown.afterwards, "Afterwards") if shown.is_open else shown.outcome
    yield from amount(shown)
    for label, sentences in (("Edit this first", grounds.blockers), ("Look twice", shown.flags)):
        if sentences:
            yield Text("\n".join(sentences), label, "warning")
    for revision in reversed(shown.revisions):
        yield Text("\n".join(revision.changes), revision_label(revision))
    if grounds.comparison:
        yield grounds.comparison
    if grounds.summary:
        yield Text(grounds.summary, shown.why)
    yield Bullets(tuple(Entry(x.text, grounds.reasons.get(x.key, "")) for x in preview.lines))
    if preview.text_to_copy:
        yield Quote(preview.text_to_copy)
    if preview.notes:
        yield Text("\n".join(preview.notes), tone="quiet")
    yield from grounds.charts[1:]
    if grounds.rationale:
        yield Text(grounds.rationale, RATIONALE_LABEL)
    yield from _provenance(shown)


def explanation(shown: CaseView, *, most_lines: int | None = None) -> Iterator[Part]:
    """Yield the account of one write for `why`: what it was, who approved it, and on what basis."""
    preview, grounds = shown.preview, shown.grounds
    yield Heading(preview.title)
    yield shown.outcome
    for revision in shown.revisions:
        yield Text(clipped("\n".join(revision.changes), 1_000), revision_label(revision))
    if grounds.summary:
        yield Text(grounds.summary, shown.why)
    lines = preview.lines[:most_lines]
    yield Bullets(tuple(Entry(x.text, grounds.reasons.get(x.key, "")) for x in lines))
    if len(lines) < len(preview.lines):
        yield Text(f"These are the first of {counted(len(preview.lines), 'line')}.", tone="quiet")
    if grounds.rationale:
        yield Text(clipped(grounds.rationale, 2_000), RATIONALE_LABEL)
    yield from _provenance(shown)


def _provenance(shown: CaseView) -> Iterator[Part]:
    """Yield who asked and when, the reads behind the proposal, and its id."""
    proposal, origin = shown.case.proposal, shown.case.proposal.origin
    asked_at = proposal.first_asked_at or proposal.created_at
    asked = f"{origin.requester} on {when(asked_at, shown.zone)}"
    if shown.view is Visibility.FULL or shown.to_requester:
        asked += f": “{origin.question}”"
    yield Text(asked if origin.requester.chat_id else f"a sweep, as {asked}", "Asked by")
    if shown.grounds.evidence:
        yield rests_on(shown.grounds.evidence)
    model = f" Model: {origin.model}." if origin.model else ""
    yield Text(f"Proposal {proposal.id}.{model}", tone="quiet")


def rests_on(evidence: Sequence[Evidence]) -> Text:
    """Return the "Based on" line, which names each read and how many rows it gave."""
    reads = []
    for read in evidence:
        first = "first " if read.truncated else ""
        reads.append(f"{clipped(read.title, 250)} ({first}{counted(len(read.rows), 'row')})")
    return Text("; ".join(dict.fromkeys(reads)), "Based on", "quiet")
