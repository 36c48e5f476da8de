"""Approving a proposal: check the approver, claim the case, and commit if this click won it."""

from collections.abc import Sequence

from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.proposals import Approval, Case, State
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.gate import rights
from okayed.bot.gate.claim import claim, signed
from okayed.bot.gate.execute import execute
from okayed.bot.gate.find_case import open_case, refused
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.revise import replace_if_stale


async def approve(gate: Gate, person: Person, ref: str) -> Case | Refusal:
    """Approve as this person, and return the case as this click left it, or the audited refusal."""
    while True:
        outcome = await _check_and_claim(gate, person, ref)
        if isinstance(outcome, Refusal):
            return await refused(gate, person, ref, "approve", outcome)
        if outcome is not None:
            break
        # The case moved or the settings changed, so it is judged again as things now stand.
    return await execute(gate, outcome) if outcome.status.state is State.EXECUTING else outcome


async def _check_and_claim(gate: Gate, person: Person, ref: str) -> Case | Refusal | None:
    """Make every check and record the approval. Return None if it must be tried again."""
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
    """Return the approvals that the case would have with this person's, which comes last."""
    approval = await rights.signature(gate, approver, case)
    if isinstance(approval, Refusal):
        return approval
    if case.proposal.preview.unpriced:
        return Refusal(
            "This request has no prices yet. Press Review to price it.", code=Code.NOT_READY
        )
    if case.proposal.grounds.blockers:
        return Refusal(
            "Something on this card has to be settled first. Press Edit.", code=Code.NOT_READY
        )
    earlier = [a for a in case.status.approvals if a.approver.account != approver.account]
    if not gate.rulebook.requirement(case.proposal).missing([*earlier, approval]):
        valid = await _still_valid(gate, case, earlier)
        if isinstance(valid, Refusal):
            return valid
        earlier = valid
    return (*earlier, approval)


async def _still_valid(
    gate: Gate, case: Case, earlier: Sequence[Approval]
) -> list[Approval] | Refusal:
    """Return the earlier approvals, less those of people who have since left or lost the right.

    This runs at the last click, and refuses if any of them cannot be checked.
    """
    valid = []
    for approval in earlier:
        accounts = filter(None, (approval.approver.account, approval.stands_in_for))
        refusals = [
            await rights.why_no_longer_approver(gate, account, case.proposal)
            for account in accounts
        ]
        if any(refusal and refusal.cause is Cause.UNAVAILABLE for refusal in refusals):
            reason = f"I couldn't check that {approval.approver} may still approve this."
            return Refusal(reason, code=Code.UNAVAILABLE)
        if not any(refusals):
            valid.append(approval)
    return valid


def _operation_changed(gate: Gate, case: Case) -> bool:
    proposal = case.proposal
    operation = gate.operation(proposal.target, proposal.operation)
    return not (operation and proposal.fits(operation))
