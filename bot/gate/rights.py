"""Checking whether a person may decide a proposal: first with the target, then by the rules."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from okayed.bot.domain.people import Account, Actor, Person
from okayed.bot.domain.proposals import Approval, Case, Proposal
from okayed.bot.domain.refusals import Cause, Code, Refusal, TargetUnreachable
from okayed.bot.domain.rules import Requirement
from okayed.bot.gate.gate import Gate
from okayed.store import identities

log = logging.getLogger(__name__)
Answer = TypeVar("Answer")

# Long enough for an ERP that takes several slow calls to answer one question.
ANSWER_SECONDS = 90


async def call_target(gate: Gate, target: str, call: Awaitable[Answer]) -> Answer | Refusal:
    """Return a target's answer, or a refusal if none comes in time.

    Never use this for a write, which may have happened although no answer came.
    """
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return await call
    except (TargetUnreachable, TimeoutError) as error:
        log.warning("target gave no answer", extra={"target": target, "error": repr(error)})
        label = gate.targets[target].label
        return Refusal(f"I couldn't reach {label}. Try again shortly.", Cause.UNAVAILABLE, ())


def actor_for(person: Person, target: str) -> Actor | Refusal:
    """Return the person's account in a target, or a refusal if they are linked to none."""
    return person.actor_in(target) or Refusal(
        f"You aren't linked to an account in {target}. Send me “link” to prove which is yours.",
        Cause.FORBIDDEN,
        code=Code.NOT_LINKED,
    )


async def unusable(gate: Gate, account: Account) -> Refusal | None:
    """Return why an account cannot even read its target, or None if it can."""
    if account.target not in gate.targets:
        return Refusal("The settings no longer have that target.", code=Code.NOT_OFFERED)
    reader = gate.targets[account.target].reader(account.login)
    schema = await call_target(gate, account.target, reader.schema())
    return schema if isinstance(schema, Refusal) else None


async def target_refusal(gate: Gate, login: str, proposal: Proposal) -> Refusal | None:
    """Ask the target whether this login may make the change. Return None if it may."""
    operation = gate.operation(proposal.target, proposal.operation)
    if operation is None:
        return Refusal(f"{proposal.full_name} is no longer offered.", code=Code.NOT_OFFERED)
    check = gate._writers[proposal.target].check(login, operation, proposal.preview)
    return await call_target(gate, proposal.target, check)


async def why_no_longer_approver(
    gate: Gate, account: Account, proposal: Proposal
) -> Refusal | None:
    """Return a refusal if an account, not the clicker's, is now unlinked or lacks the right."""
    if all(linked != account for _, linked in await gate.store.read(identities.everyone)):
        return Refusal(f"Nobody is linked to {account}.", Cause.FORBIDDEN, code=Code.NOT_LINKED)
    return await target_refusal(gate, account.login, proposal)


async def signature(gate: Gate, actor: Actor, case: Case) -> Approval | Refusal:
    """Return the approval that this person could add now, or why they cannot. Nothing is stored."""
    # Ask the target first: a rule's refusal would reveal the amount to someone without the right.
    if refusal := await target_refusal(gate, actor.account.login, case.proposal):
        return refusal
    requirement = gate.rulebook.requirement(case.proposal)
    refuse = partial(requirement.refuse, earlier=case.status.approvals)
    return await _approval_with_stand_in(gate, actor, case, requirement, refuse)


async def approver_refusal(gate: Gate, actor: Actor, case: Case) -> Refusal | None:
    """Return why this person is not one of the case's approvers, or None if they are.

    Rejecting and editing need this. Unlike `signature`, it passes someone who has already signed.
    """
    if refusal := await target_refusal(gate, actor.account.login, case.proposal):
        return refusal
    requirement = gate.rulebook.requirement(case.proposal)
    refuse = partial(Requirement(requirement.rules).refuse, earlier=())
    approval = await _approval_with_stand_in(gate, actor, case, requirement, refuse)
    return approval if isinstance(approval, Refusal) else None


async def why_cannot_edit(gate: Gate, actor: Actor, case: Case) -> Refusal | None:
    """Return why this person may not edit or withdraw the case. Its requester always may."""
    requester = case.proposal.origin.requester
    if requester.chat_id and requester.account == actor.account:
        return None
    return await approver_refusal(gate, actor, case)


async def _approval_with_stand_in(
    gate: Gate,
    actor: Actor,
    case: Case,
    requirement: Requirement,
    refuse: Callable[[Approval], Refusal | None],
) -> Approval | Refusal:
    """Return an approval in the person's own name, if `refuse` allows it.

    It also counts for a named approver who is away, if this person stands in for them.
    """
    named = [account for rule in requirement.rules for account in rule.approvers]
    seat = doubt = None
    # Standing in never lets someone second their own request.
    if named and actor.account not in case.proposal.authors:
        stand_ins = await gate.store.read(lambda tx: identities.stand_ins(tx, gate.today()))
        for away in (*requirement.awaited(case.status.approvals), *named):
            # A stand-in counts only for someone who could have approved it themselves.
            if stand_ins.get(away) != actor.account or away in requirement.barred:
                continue
            if not (refusal := await why_no_longer_approver(gate, away, case.proposal)):
                seat, doubt = away, None
                break
            if refusal.cause is Cause.UNAVAILABLE:
                reason = f"I couldn't check that {away.login}, whom you stand in for, may do this."
                doubt = Refusal(f"{reason} Try again shortly.", Cause.UNAVAILABLE)
    approval = Approval(actor, gate.clock(), seat)
    refusal = refuse(approval)
    return (doubt or refusal) if refusal else approval
