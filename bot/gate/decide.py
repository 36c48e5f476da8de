"""A person's yes: check, then claim. Only the click that wins the claim goes on to commit."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Effect
from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.proposals import Approval, Case, State, Status
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.gate import rights, switches
from okayed.bot.gate.execute import execute
from okayed.bot.gate.gate import Gate, Policy
from okayed.bot.gate.revise import replace_if_stale, supersede_stale
from okayed.bot.gate.transitions import move, open_case, refused
from okayed.bot.gate.undo import undone_already
from okayed.bot.ports.write import Stale

PAUSED = Refusal("An operator has paused all changes. Try again once they resume.")


async def approve(gate: Gate, person: Person, ref: str) -> Case | Refusal:
    """Return the case as this click left it."""
    while True:
        outcome = await _check_and_claim(gate, person, ref)
        if isinstance(outcome, Refusal):
            return await refused(gate, person, ref, "approve", outcome)
        if outcome is not None:
            break
        # The case moved or the settings changed, so it is judged again as things now stand.
    return await execute(gate, outcome) if outcome.status.state is State.EXECUTING else outcome


async def _check_and_claim(gate: Gate, person: Person, ref: str) -> Case | Refusal | None:
    policy = gate.policy
    opened = await open_case(gate, person, ref)
    if isinstance(opened, Refusal):
        return opened
    case, approver = opened
    approvals = await _check(gate, approver, case)
    if isinstance(approvals, Refusal):
        return approvals
    status = signed(gate, case, approvals)
    # A commit checks the facts itself, in its own transaction. Nothing else would.
    if status.state is not State.EXECUTING or _operation_changed(gate, case):
        stale = await replace_if_stale(gate, case, approver)
        if stale is not None:
            return stale
    return await gate.change(lambda tx: claim(gate, tx, case, status, checked_under=policy))


async def _check(gate: Gate, approver: Actor, case: Case) -> tuple[Approval, ...] | Refusal:
    """Every approval that stands, with this person's last."""
    approval = await rights.signature(gate, approver, case)
    if isinstance(approval, Refusal):
        return approval
    if case.proposal.preview.unpriced:
        return Refusal("This request has no prices yet. Press Review to price it.")
    if case.proposal.grounds.blockers:
        return Refusal("Something on this card has to be settled first. Press Edit.")
    earlier = [a for a in case.status.approvals if a.approver.account != approver.account]
    if not gate.rulebook.requirement(case.proposal).missing([*earlier, approval]):
        standing = await _still_valid(gate, case, earlier)
        if isinstance(standing, Refusal):
            return standing
        earlier = standing
    return (*earlier, approval)


async def _still_valid(
    gate: Gate, case: Case, earlier: Sequence[Approval]
) -> list[Approval] | Refusal:
    """At the last click, drop the signatures of those who have since left or lost the right."""
    standing = []
    for approval in earlier:
        accounts = filter(None, (approval.approver.account, approval.stands_in_for))
        refusals = [
            await rights.why_no_longer_approver(gate, account, case.proposal)
            for account in accounts
        ]
        if any(refusal and refusal.cause is Cause.UNAVAILABLE for refusal in refusals):
            return Refusal(f"I couldn't check that {approval.approver} may still approve this.")
        if not any(refusals):
            standing.append(approval)
    return standing


def signed(gate: Gate, case: Case, approvals: tuple[Approval, ...]) -> Status:
    status = replace(case.status, approvals=approvals)
    if gate.rulebook.requirement(case.proposal).missing(approvals):
        return status
    if case.proposal.effect is Effect.MARK_ONLY:
        return replace(status, state=State.MARKED)
    if gate.settings.shadow:
        return replace(status, state=State.MARKED, shadow=True)
    return replace(status, state=State.EXECUTING)


def _operation_changed(gate: Gate, case: Case) -> bool:
    proposal = case.proposal
    operation = gate.operation(proposal.target, proposal.operation)
    return not (operation and proposal.fits(operation))


def stopped(gate: Gate, tx: Tx) -> Refusal | None:
    """Why nothing may be approved or written just now: a pause, or settings that are in doubt."""
    return PAUSED if switches.paused(tx) else gate.live.objection(tx)


def claim(
    gate: Gate, tx: Tx, case: Case, status: Status, *, checked_under: Policy
) -> Case | Refusal | None:
    """One conditional update. None means that the case or the settings changed since the check."""
    if refusal := stopped(gate, tx):
        return refusal
    if checked_under is not gate.policy or not case.is_open(gate.clock()):
        return None
    if undone_already(gate, tx, case.proposal):
        return Refusal("That has already been undone, or is being undone now.")
    hooks = gate.hooks_for(case.proposal)
    if changes := tuple(c for one in hooks for c in one.changes(gate, tx, case.proposal)):
        stale = Stale(current=case.proposal.preview, changes=changes)
        return supersede_stale(gate, tx, case, status.approvals[-1].approver, stale)
    event = "signed" if status.state is State.PENDING else "approved"
    return move(gate, tx, case, status, event=event, by=status.approvals[-1].approver)
