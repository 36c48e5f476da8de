"""The buttons of a proposal. None is shown unless it would work."""

from okayed.bot.domain.cards import Action, Button, Buttons, Confirm
from okayed.bot.domain.operations import Effect
from okayed.bot.domain.proposals import State
from okayed.bot.domain.showing import Showing
from okayed.bot.domain.wording import clipped


def buttons_for(showing: Showing) -> list[Buttons]:
    case, operation = showing.case, showing.operation
    details = Button(Action.DETAILS, "Details", case.ref)
    if case.status.state is State.UNKNOWN:
        return [Buttons((Button(Action.SETTLE, "Record what happened", case.ref), details))]
    if case.status.state is State.APPLIED and case.status.approvals[-1].standing:
        undo = Button(Action.UNDO, "Undo", case.ref)
        return [] if case.status.undone_by else [Buttons((undo, details))]
    if not showing.is_open or operation is None:
        return []
    row = []
    if not showing.priced:
        row.append(Button(Action.REVIEW, "Review", case.ref, "primary"))
    elif not case.proposal.grounds.blockers:
        row.append(
            Button(Action.APPROVE, operation.approve_label, case.ref, "primary", _ask(showing))
        )
    if not operation.reverses:
        row.append(Button(Action.EDIT, "Edit", case.ref, "plain" if row else "primary"))
    return [Buttons((*row, Button(Action.REJECT, "Reject", case.ref, "danger"), details))]


def _ask(showing: Showing) -> Confirm:
    where = f"This is done in {showing.target}, on your authority."
    if showing.case.proposal.effect is Effect.MARK_ONLY:
        where = "This only records your decision. Nothing is sent."
    elif showing.requirement.missing(showing.case.status.approvals) > 1:
        where = f"This adds your signature. The last one makes the change in {showing.target}."
    return Confirm("Approve this?", f"{clipped(showing.preview.title, 190)}. {where}", "Approve")
