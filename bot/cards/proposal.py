"""The card of a proposal: what will be true afterwards and why, judgeable in seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from okayed.bot.cards.buttons import buttons_for
from okayed.bot.cards.case_view import CaseView
from okayed.bot.cards.outcome import signers, when
from okayed.bot.domain.cards import Bullets, Card, Entry, Link, Part, Quote, Text
from okayed.bot.domain.proposals import Origin, Revision, State
from okayed.bot.domain.wording import clipped, counted

LINES_ON_A_CARD = 5
RATIONALE_LABEL = "The assistant's rationale"
_PRIVATE_RATIONALE = (
    "Approvers can't see this rationale, because it may quote something meant only for you. "
    "Tell them your reasons yourself."
)


def proposal_card(shown: CaseView, *, lead: str = "", small: bool = False) -> Card:
    """Draw a proposal's card. `small` is for a platform that refused it at its usual size."""
    parts: list[Part] = [Text(lead, tone="quiet")] if lead else []
    if not shown.is_open:
        parts += _decided(shown)
    elif small:
        lines = counted(len(shown.preview.lines), "line")
        parts.append(Text(f"The whole card would not fit here. Details has its {lines}."))
    else:
        parts += _open(shown)
    return Card(clipped(shown.preview.title, 300), (*parts, *buttons_for(shown)))


def _open(shown: CaseView) -> Iterator[Part]:
    preview, grounds = shown.preview, shown.grounds
    yield Text(clipped(shown.afterwards, 500), "Afterwards")
    yield from amount(shown)
    yield from cautions(shown, most=450)
    if grounds.summary:
        yield Text(clipped(grounds.summary, 400), shown.why)
    yield from _lines(shown)
    if grounds.comparison:
        rows = grounds.comparison.rows[:6]
        yield replace(
            grounds.comparison, rows=tuple(tuple(clipped(c, 45) for c in r) for r in rows)
        )
    if preview.text_to_copy:
        yield Quote(clipped(preview.text_to_copy, 1_000))
    if preview.notes:
        yield Text(_some(preview.notes, 400), tone="quiet")
    if grounds.rationale:
        yield Text(clipped(grounds.rationale, 500), RATIONALE_LABEL, "quiet")
        if any(source.is_private for source in grounds.sources):
            yield Text(_PRIVATE_RATIONALE, tone="quiet")
    yield from signatures(shown)
    expires = when(shown.case.proposal.expires_at, shown.zone)
    yield Text(f"{_asked_by(shown)} Expires {expires}.", tone="quiet")


def amount(shown: CaseView) -> Iterator[Part]:
    """The amount that rules compare, unless the title already gives it."""
    preview = shown.preview
    if preview.amount and str(preview.amount) not in preview.title:
        yield Text(str(preview.amount), "Amount")


def _lines(shown: CaseView) -> Iterator[Part]:
    lines, reasons = shown.preview.lines, shown.grounds.reasons
    if len(lines) == 1 and lines[0].key in reasons:
        label = "" if shown.grounds.summary else shown.why
        yield Text(clipped(reasons[lines[0].key], 700), label)
        reasons = {}
    first = lines[:LINES_ON_A_CARD]
    if first:
        yield Bullets(
            tuple(Entry(clipped(x.text, 200), clipped(reasons.get(x.key, ""), 320)) for x in first)
        )
    if len(lines) > len(first):
        yield Text(f"{counted(len(lines), 'line')} in all. Details has every one.", tone="quiet")
    elif any(len(line.text) > 200 for line in lines):
        yield Text("Some of this is cut short. Details has all of it.", tone="quiet")


def cautions(shown: CaseView, *, most: int) -> Iterator[Part]:
    """Yield the warnings: the latest changes, anything that blocks approval, and the flags."""
    if shown.revisions:
        label = revision_label(shown.revisions[-1])
        yield Text(_some(latest_changes(shown.revisions), most), label, "warning")
    if shown.case.proposal.grounds.blockers:
        blockers = shown.grounds.blockers or ("Something that you can't see is unsettled.",)
        yield Text(_some(blockers, most), "Edit this before approving", "bad")
    if shown.flags:
        yield Text(_some(shown.flags, most), "Look twice", "warning")


def latest_changes(revisions: Sequence[Revision]) -> tuple[str, ...]:
    """Return the last edit's changes, or else every change of facts since that edit.

    Those are all given, so that a later one does not hide an earlier one.
    """
    stale = list(takewhile(lambda revision: revision.cause == "stale", reversed(revisions)))
    return tuple(
        change for revision in stale[::-1] or revisions[-1:] for change in revision.changes
    )


def revision_label(revision: Revision) -> str:
    return f"Edited by {revision.by}" if revision.cause == "edit" else "Changed since the last card"


def signatures(shown: CaseView) -> Iterator[Part]:
    """Yield who has signed, and who is still awaited."""
    approvals = shown.case.status.approvals
    if not shown.priced:
        yield Text("someone who can see prices to review and approve it.", "Waiting for")
        return
    if approvals:
        yield Text(f"{signers(approvals)}.", "Signed by", "good")
    if awaited := shown.requirement.describe(approvals):
        yield Text(f"{awaited}.", "Waiting for")


def _decided(shown: CaseView) -> Iterator[Part]:
    status = shown.case.status
    yield shown.outcome
    if shown.note:
        yield Text(shown.note, "Note")
    if status.document and status.document.url:
        yield Link(f"Open {status.document.number}", status.document.url)
    if shown.next_step:
        yield Text(shown.next_step, "Next")
    if status.state is State.MARKED and shown.preview.text_to_copy:
        yield Text("Copy this and send it yourself:")
        yield Quote(clipped(shown.preview.text_to_copy, 5_000))
    if status.state is not State.SUPERSEDED:
        for revision in [r for r in shown.revisions if r.cause == "edit"][-3:]:
            yield Text(_some(revision.changes, 250), revision_label(revision), "quiet")
    yield Text(_requested_by(shown.case.proposal.origin), tone="quiet")


def _requested_by(origin: Origin) -> str:
    if origin.kind == "check":
        owner = f", for {origin.requester}" if origin.requester.chat_id else ""
        return f"Proposed by the {origin.question} check{owner}."
    if not origin.requester.chat_id:
        return (
            f"Proposed by the {origin.question if origin.kind == 'sweep' else 'scheduled'} sweep."
        )
    through = ", through an outside agent" if origin.kind == "outside-agent" else ""
    return f"Requested by {origin.requester}{through}."


def _asked_by(shown: CaseView) -> str:
    proposal = shown.case.proposal
    text = _requested_by(proposal.origin)
    if proposal.origin.requester.chat_id and not proposal.requester_has_right:
        return f"{text[:-1]}, who can't make this change themselves."
    return text


def _some(sentences: tuple[str, ...], most: int) -> str:
    """Join sentences, cutting them at `most` characters with a pointer to Details."""
    text = "\n".join(sentences)
    return text if len(text) <= most else f"{clipped(text, most)} (more in Details)"
