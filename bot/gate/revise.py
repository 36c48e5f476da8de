"""Replacing a proposal: by an edit, by pricing it, or because the facts have moved.

The successor is a new proposal. Approvals start again, and the old buttons refuse.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.edits import differences, why_unchanged
from okayed.bot.domain.messages import ProposalCard
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.proposals import Case, Decision, Grounds, Proposal, Revision, State, new_id
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate import intake, rights
from okayed.bot.gate.after_restore import put_in_doubt
from okayed.bot.gate.find_case import open_case, refused
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import move
from okayed.bot.ports.write import Stale, staleness
from okayed.store import outbox, proposals

DECIDED_MEANWHILE = Refusal(
    "Someone else acted on this a moment ago. Look at the card again.", code=Code.ALREADY_DECIDED
)


async def prepare_edit(
    gate: Gate,
    person: Person,
    ref: str,
    arguments: Mapping[str, Any],
    grounds: Grounds | None,
) -> tuple[Case, Proposal] | Refusal:
    """Check an edit as its editor, and return the old case and its successor, for `supersede`.

    Any `grounds` replace the old ones.
    """
    opened = await open_case(gate, person, ref)
    if isinstance(opened, Refusal):
        return await refused(gate, person, ref, "edit", opened)
    case, editor = opened
    if refusal := await rights.why_cannot_edit(gate, editor, case):
        return await refused(gate, person, ref, "edit", refusal)
    old, operation = case.proposal, _operation(gate, case)
    if operation is None or not operation.is_editable:
        return Refusal("This can't be edited. Reject it and ask again.")
    preview = await _preview(gate, case, editor, arguments)
    if isinstance(preview, Refusal):
        return preview
    names = {line.key: line.name for line in (*old.preview.lines, *preview.lines) if line.name}
    changes = differences(old.preview.arguments, preview.arguments, names=names)
    if not changes and not old.grounds.blockers:
        return Refusal(why_unchanged(arguments, shown=old.preview, accepted=preview, names=names))
    unpriced = None
    if (old.unpriced or old.preview.unpriced) and not preview.unpriced:
        as_requester = await _preview(gate, case, old.origin.requester, preview.arguments)
        unpriced = None if isinstance(as_requester, Refusal) else as_requester
    revision = Revision(old.id, "edit", editor, changes or ("Checked, and left as it was",))
    # What described the old content would mislead, and the edit is what settles a blocker.
    grounds = grounds or replace(
        old.grounds, summary="", reasons={}, charts=(), comparison=None, blockers=()
    )
    edited = await _successor(gate, case, preview, revision, grounds, unpriced)
    return edited if isinstance(edited, Refusal) else (case, edited)


async def review(gate: Gate, person: Person, ref: str) -> Case | Refusal:
    """Price an unpriced request as its reviewer, and return the new case."""
    opened = await open_case(gate, person, ref)
    if isinstance(opened, Refusal):
        return await refused(gate, person, ref, "review", opened)
    case, reviewer = opened
    old = case.proposal
    if refusal := await rights.target_refusal(gate, reviewer.account.login, old):
        return await refused(gate, person, ref, "review", refusal)
    if not old.preview.unpriced:
        return case
    preview = await _preview(gate, case, reviewer, old.preview.arguments)
    if isinstance(preview, Refusal):
        return preview
    if preview.unpriced:
        return Refusal(
            "You can't see prices, so someone else must review this.", code=Code.NO_RIGHT
        )
    revision = Revision(old.id, "review", reviewer)
    priced = await _successor(gate, case, preview, revision, old.grounds, old.preview)
    if isinstance(priced, Refusal):
        return priced
    if not await gate.change(lambda tx: supersede(gate, tx, case, priced)):
        return DECIDED_MEANWHILE
    return await gate.store.read(lambda tx: proposals.get(tx, priced.id))


async def replace_if_stale(gate: Gate, case: Case, approver: Actor) -> Case | Refusal | None:
    """Preview the case again, and replace it if the facts have changed.

    Return the replaced case, or None if the card is still true.
    """
    old, operation = case.proposal, _operation(gate, case)
    current = await _preview(gate, case, approver, old.preview.arguments)
    if isinstance(current, Refusal):
        return current
    if operation is None or (stale := staleness(operation, old, current)) is None:
        return None
    moved = await gate.change(lambda tx: supersede_stale(gate, tx, case, approver, stale))
    return moved or DECIDED_MEANWHILE


def supersede_stale(gate: Gate, tx: Tx, case: Case, by: Actor, stale: Stale) -> Case | None:
    """Replace an out-of-date case with a proposal that has the current preview."""
    revision = Revision(case.proposal.id, "stale", by, stale.changes)
    return supersede(gate, tx, case, _renewed(gate, case, stale.current, revision))


def supersede(gate: Gate, tx: Tx, case: Case, successor: Proposal) -> Case | None:
    """Close a case, file its successor and show that wherever the old card was.

    Return the old case as it now stands, or None if it had already moved.
    """
    revision, now = successor.revisions[-1], successor.created_at
    status = replace(
        case.status,
        state=State.SUPERSEDED,
        successor=successor.id,
        decision=Decision(revision.by, now),
        replaced_because=revision.cause,
    )
    event = {"edit": "edited", "review": "priced", "stale": "stale"}[revision.cause]
    moved = move(gate, tx, case, status, event=event, by=revision.by)
    if moved is None:
        return None
    filed = intake.file(gate, tx, successor)
    if case.status.restored:
        put_in_doubt(tx, filed, at=now)
    if revision.cause == "edit":
        for hooks in gate.hooks_for(successor):
            hooks.edited(gate, tx, successor)
    copies = outbox.copies(tx, case.proposal.id)
    if revision.cause == "review":
        # An unpriced card has no Approve to press by mistake, so it can turn into the priced one.
        for copy in copies:
            outbox.show(tx, key=copy.key, proposal_id=successor.id)
        return moved
    for place in {copy.place.conversation: copy.place for copy in reversed(copies)}.values():
        outbox.put(tx, place, ProposalCard(successor.id), now)
    return moved


def _operation(gate: Gate, case: Case) -> Operation | None:
    return gate.operation(case.proposal.target, case.proposal.operation)


async def _preview(
    gate: Gate, case: Case, actor: Actor, arguments: Mapping[str, Any]
) -> Preview | Refusal:
    if (operation := _operation(gate, case)) is None:
        return Refusal(f"{case.proposal.full_name} is no longer offered.", code=Code.NOT_OFFERED)
    originals = await intake.originals_of(gate, case.proposal) if operation.reads_file else ()
    accepted = await intake.accept(gate, actor.account, operation, arguments, originals)
    return accepted if isinstance(accepted, Refusal) else accepted.preview


def _renewed(gate: Gate, case: Case, preview: Preview, revision: Revision) -> Proposal:
    """Return a copy of the proposal with this preview, a new id and a new expiry."""
    old, now, operation = case.proposal, gate.clock(), _operation(gate, case)
    return replace(
        old,
        id=new_id(now),
        version=operation.version if operation else old.version,
        effect=operation.effect if operation else old.effect,
        preview=preview,
        created_at=now,
        expires_at=now + timedelta(days=gate.settings.expire_days),
        revisions=(*old.revisions, revision),
        first_asked_at=old.first_asked_at or old.created_at,
    )


async def _successor(
    gate: Gate,
    case: Case,
    preview: Preview,
    revision: Revision,
    grounds: Grounds,
    unpriced: Preview | None,
) -> Proposal | Refusal:
    """Return the proposal that would replace this case, once each feature has revised it."""
    old = case.proposal
    renewed = _renewed(gate, case, preview, revision)
    successor = replace(renewed, grounds=grounds, unpriced=unpriced)
    for hooks in gate.hooks_for(old):
        if isinstance(revised := await hooks.revised(gate, old, successor), Refusal):
            return revised
        successor = revised
    return successor
