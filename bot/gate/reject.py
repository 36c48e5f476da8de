"""Rejecting a proposal, with a note for the requester and perhaps a quick reason."""

from collections.abc import Mapping
from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.people import Person
from okayed.bot.domain.proposals import Case, Decision, Proposal, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.gate import rights
from okayed.bot.gate.find_case import open_case, refused
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.hooks import RejectOptions
from okayed.bot.gate.transitions import move

_USUAL_OPTIONS = RejectOptions(("Wrong details", "Not needed", "Duplicate"))


def options_for(gate: Gate, proposal: Proposal) -> RejectOptions:
    """Return what the Reject form offers for this proposal: a feature's options, or the usual."""
    own = (hooks.reject_options(proposal) for hooks in gate.hooks_for(proposal))
    return next(filter(None, own), _USUAL_OPTIONS)


async def reject(gate: Gate, person: Person, ref: str, values: Mapping[str, str]) -> Case | Refusal:
    """Reject with the values of the Reject form: `note`, `reason` and any that a feature adds."""
    while True:
        outcome = await _try(gate, person, ref, values)
        if isinstance(outcome, Refusal):
            return await refused(gate, person, ref, "reject", outcome)
        if outcome is not None:
            return outcome


async def _try(
    gate: Gate, person: Person, ref: str, values: Mapping[str, str]
) -> Case | Refusal | None:
    """Check and record a rejection. Return None if someone else moved the case first."""
    opened = await open_case(gate, person, ref)
    if isinstance(opened, Refusal):
        return opened
    case, actor = opened
    proposal, note, reason = case.proposal, values.get("note", "").strip(), values.get("reason", "")
    found = (h.rejection_effect(gate, proposal, reason, values) for h in gate.hooks_for(proposal))
    effect = next(filter(None, found), None)
    check = rights.approver_refusal if effect else rights.why_cannot_edit
    if refusal := await check(gate, actor, case):
        return refusal
    if len(note) > limits.NOTE_CHARACTERS:
        return Refusal(f"A note can be at most {limits.NOTE_CHARACTERS:,} characters.")
    if reason and reason not in options_for(gate, proposal).reasons:
        return Refusal("That is not one of the reasons offered.")
    if isinstance(effect, Refusal):
        return effect
    decision = Decision(actor, gate.clock(), note, reason)
    status = replace(case.status, state=State.REJECTED, decision=decision)

    def record(tx: Tx) -> Case | None:
        moved = move(gate, tx, case, status, event="rejected", by=actor)
        if moved and effect:
            effect(tx)
        return moved

    return await gate.change(record)
