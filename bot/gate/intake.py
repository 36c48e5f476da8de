"""Turning an intent into a proposal: the target checks it, and then it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.amount_flags import SPLIT_WINDOW, flags_for
from okayed.bot.domain.files import Original
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.proposals import Case, Intent, Origin, Proposal, new_id
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import call_target
from okayed.store import case_changes, case_queries, originals
from okayed.store.proposals import FIRST_LOOK


class CheckedPreview(NamedTuple):
    """A preview that the target accepted, and whether that account could make the change itself."""

    preview: Preview
    has_right: bool


async def prepare(
    gate: Gate, intent: Intent, origin: Origin, originals: Sequence[Original] = ()
) -> Proposal | Refusal:
    """Check an intent as its requester, and return the proposal. Nothing is stored until `file`.

    `originals` holds the file that the operation reads, if it reads one.
    """
    operation = gate.operation(intent.target, intent.operation)
    requester = origin.requester.account
    if operation is None or requester.target != intent.target:
        return Refusal(
            f"{intent.target}.{intent.operation} is not offered.", sources=(), code=Code.NOT_OFFERED
        )
    accepted = await accept(gate, requester, operation, intent.arguments, originals)
    if isinstance(accepted, Refusal):
        return accepted
    now = gate.clock()
    return Proposal(
        id=new_id(now),
        target=intent.target,
        operation=operation.name,
        version=operation.version,
        effect=operation.effect,
        preview=accepted.preview,
        grounds=intent.grounds,
        origin=origin,
        created_at=now,
        expires_at=now + timedelta(days=gate.settings.expire_days),
        requester_has_right=accepted.has_right,
    )


async def accept(
    gate: Gate,
    account: Account,
    operation: Operation,
    arguments: Mapping[str, Any],
    originals: Sequence[Original],
) -> CheckedPreview | Refusal:
    """Preview a change as this account, and rehearse it too if the account may write it."""
    parsed = operation.parse(arguments, originals=originals)
    if isinstance(parsed, Refusal):
        return parsed
    reader = gate.targets[account.target].reader(account.login)
    writer = gate._writers[account.target]

    async def consult() -> CheckedPreview | Refusal:
        preview = await reader.preview(operation, parsed)
        if isinstance(preview, Refusal):
            return preview
        if preview.unpriced or await writer.check(account.login, operation, preview):
            return CheckedPreview(preview, has_right=False)
        rehearsed = await writer.rehearse(account.login, operation, preview)
        if isinstance(rehearsed, Refusal):
            return rehearsed
        return CheckedPreview(rehearsed, has_right=True)

    return await call_target(gate, account.target, consult())


async def originals_of(gate: Gate, proposal: Proposal) -> Sequence[Original]:
    """Return the stored files that a proposal was made from."""
    if not (digests := proposal.grounds.files):
        return ()
    return await gate.store.scan(lambda tx: [originals.get(tx, digest) for digest in digests])


def file(gate: Gate, tx: Tx, proposal: Proposal) -> Case:
    """Store a proposal as a pending case, with its flags and the time when it is first due.

    Flags are found inside this transaction, so that two halves of a split order cannot miss each
    other.
    """
    added = (flag for hooks in gate.hooks_for(proposal) for flag in hooks.flags(gate, tx, proposal))
    flags = (*added, *_flags(gate, tx, proposal))
    if flags != proposal.flags:
        proposal = replace(proposal, flags=flags)
    promoted = any(p.operation == proposal.full_name for p in gate.settings.promotions)
    due = FIRST_LOOK
    if not promoted and not needs_others(gate, proposal):
        due = gate.next_reminder(proposal.created_at, expires_at=proposal.expires_at)
    return case_changes.add(tx, proposal, due=due)


def _flags(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """Return the warnings that come from comparing the amount with earlier ones for that party."""
    preview, operation = proposal.preview, proposal.full_name
    if preview.amount is None or not preview.party or preview.undoes:
        return ()
    currency, since = preview.amount.currency, proposal.created_at - SPLIT_WINDOW
    earlier = case_queries.precedents(
        tx, operation=operation, party=preview.party, currency=currency, since=since
    )
    return flags_for(preview.amount, earlier, operation=operation, rulebook=gate.rulebook)


def needs_others(gate: Gate, proposal: Proposal) -> bool:
    """Return whether approvers must be sought out, because they may not be where the card is."""
    rules = gate.rulebook.requirement(proposal).rules
    if not proposal.origin.requester.chat_id:
        return any(rule.approvers for rule in rules)
    return bool(rules) or not proposal.requester_has_right
