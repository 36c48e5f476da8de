"""Recording an approval with one conditional update, so that only one of several clicks wins."""

from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Effect
from okayed.bot.domain.proposals import Approval, Case, State, Status
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate import switches
from okayed.bot.gate.gate import Gate, Policy
from okayed.bot.gate.revise import supersede_stale
from okayed.bot.gate.transitions import move
from okayed.bot.gate.undo import undone_already
from okayed.bot.ports.write import Stale

PAUSED = Refusal(
    "An operator has paused all changes. Try again once they resume.", code=Code.PAUSED
)


def signed(gate: Gate, case: Case, approvals: tuple[Approval, ...]) -> Status:
    """Return the status that these approvals give the case: still pending, marked or executing."""
    status = replace(case.status, approvals=approvals)
    if gate.rulebook.requirement(case.proposal).missing(approvals):
        return status
    if case.proposal.effect is Effect.MARK_ONLY:
        return replace(status, state=State.MARKED)
    if gate.settings.shadow:
        return replace(status, state=State.MARKED, shadow=True)
    return replace(status, state=State.EXECUTING)


def stopped(gate: Gate, tx: Tx) -> Refusal | None:
    """Return why nothing may be approved or written now: a pause, or settings not in force."""
    return PAUSED if switches.paused(tx) else gate.live.objection(tx)


def claim(
    gate: Gate, tx: Tx, case: Case, status: Status, *, checked_under: Policy
) -> Case | Refusal | None:
    """Move the case to `status` if nothing forbids it, and return the case as it then stands.

    Return None if the case or the settings changed since the checks, which must then be made again.
    A case that a feature finds out of date is replaced instead.
    """
    if refusal := stopped(gate, tx):
        return refusal
    if checked_under is not gate.policy or not case.is_open(gate.clock()):
        return None
    if undone_already(gate, tx, case.proposal):
        return Refusal(
            "That has already been undone, or is being undone now.", code=Code.ALREADY_UNDONE
        )
    hooks = gate.hooks_for(case.proposal)
    if changes := tuple(c for one in hooks for c in one.changes(gate, tx, case.proposal)):
        stale = Stale(current=case.proposal.preview, changes=changes)
        return supersede_stale(gate, tx, case, status.approvals[-1].approver, stale)
    event = "signed" if status.state is State.PENDING else "approved"
    return move(gate, tx, case, status, event=event, by=status.approvals[-1].approver)
