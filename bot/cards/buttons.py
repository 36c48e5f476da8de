"""The buttons of a proposal. None is shown unless it would work."""

from collections.abc import Sequence

from okayed.bot.cards.case_view import CaseView
from okayed.bot.domain.cards import Action, Button, Buttons, Confirm
from okayed.bot.domain.operations import Effect
from okayed.bot.domain.proposals import State
from okayed.bot.domain.wording import clipped, listed


def buttons_for(shown: CaseView) -> list[Buttons]:
    case, operation = shown.case, shown.operation
    details = Button(Action.DETAILS, "Details", case.ref)
    if case.status.state is State.UNKNOWN:
        return [Buttons((Button(Action.SETTLE, "Record what happened", case.ref), details))]
    if case.status.state is State.APPLIED and case.status.approvals[-1].standing:
        undo = Button(Action.UNDO, "Undo", case.ref)
        return [] if case.status.undone_by else [Buttons((undo, details))]
    if not shown.is_open or operation is None:
        return []
    row = []
    if not shown.priced:
        row.append(Button(Action.REVIEW, "Review", case.ref, "primary"))
    elif not case.proposal.grounds.blockers:
        row.append(
            Button(Action.APPROVE, operation.approve_label, case.ref, "primary", _ask(shown))
        )
    if operation.is_editable:
        row.append(Button(Action.EDIT, "Edit", case.ref, "plain" if row else "primary"))
    return [Buttons((*row, Button(Action.REJECT, "Reject", case.ref, "danger"), details))]


def _ask(shown: CaseView) -> Confirm:
    text = f"{clipped(shown.preview.title, 190)}. {what_approving_does([shown])}"
    return Confirm("Approve this?", text, "Approve")


def what_approving_does(rows: Sequence[CaseView]) -> str:
    """Return the sentence in a confirmation that says what approving will do.

    Everyone reads the same card, so it must be true for any signer.
    """
    written = [row for row in rows if row.case.proposal.effect is not Effect.MARK_ONLY]
    if not written:
        return "This only records your decision. Nothing is sent."
    if written[0].shadow:
        return "Shadow mode is on, so this only records your decision."
    targets = listed([*dict.fromkeys(row.target for row in written)])
    if not all(row.requirement.needs_only_one(row.case.status.approvals) for row in written):
        return f"This adds your signature. The last one needed makes the change in {targets}."
    return f"{'This' if len(rows) == 1 else 'Each'} is done in {targets}, on your authority."
