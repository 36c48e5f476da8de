"""A person's no, with a note for the requester and perhaps a hold that sweeps honour."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.buying import PURCHASE_ORDER
from okayed.bot.domain.people import Person
from okayed.bot.domain.proposals import Case, Decision, Proposal, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.gate import rights
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import move, open_case, refused
from okayed.store import shelves

NOT_FOR_TWO_WEEKS = "Not for two weeks"
DISCONTINUED = "Discontinued"
HOLDING_REASONS = (NOT_FOR_TWO_WEEKS, DISCONTINUED)
TOO_DEAR = "Too dear"
WRONG_SUPPLIER = "Wrong supplier"


def quick_reasons(proposal: Proposal) -> tuple[str, ...]:
    if proposal.operation == PURCHASE_ORDER:
        return ("Too many", TOO_DEAR, WRONG_SUPPLIER, *HOLDING_REASONS)
    return ("Wrong details", "Not needed", "Duplicate")


async def reject(
    gate: Gate, person: Person, ref: str, *, note: str, reason: str = "", skus: Sequence[str] = ()
) -> Case | Refusal:
    """`skus` names the lines that a holding reason applies to."""
    while True:
        outcome = await _try(gate, person, ref, note, reason, skus)
        if isinstance(outcome, Refusal):
            return await refused(gate, person, ref, "reject", outcome)
        if outcome is not None:
            return outcome


async def _try(
    gate: Gate, person: Person, ref: str, note: str, reason: str, skus: Sequence[str]
) -> Case | Refusal | None:
    opened = await open_case(gate, person, ref)
    if isinstance(opened, Refusal):
        return opened
    case, actor = opened
    # A hold binds every later sweep, so withdrawing a request is not enough to place one.
    holds = reason in HOLDING_REASONS
    check = rights.approver_refusal if holds else rights.why_cannot_edit
    if refusal := await check(gate, actor, case):
        return refusal
    if len(note) > limits.NOTE_CHARACTERS:
        return Refusal(f"A note can be at most {limits.NOTE_CHARACTERS:,} characters.")
    if reason and reason not in quick_reasons(case.proposal):
        return Refusal("That is not one of the reasons offered.")
    held = _items_to_hold(case.proposal, reason, skus) if holds else []
    if isinstance(held, Refusal):
        return held
    decision = Decision(actor, gate.clock(), note, reason)
    status = replace(case.status, state=State.REJECTED, decision=decision)

    def record(tx: Tx) -> Case | None:
        if moved := move(gate, tx, case, status, event="rejected", by=actor):
            until = gate.today() + timedelta(days=14) if reason == NOT_FOR_TWO_WEEKS else None
            shelves.hold(tx, case.proposal.target, held, reason=reason.lower(), until=until)
        return moved

    return await gate.change(record)


def _items_to_hold(proposal: Proposal, reason: str, skus: Sequence[str]) -> list[str] | Refusal:
    ordered = {line.key.casefold(): line.key for line in proposal.preview.lines}
    if strangers := [sku for sku in skus if sku.casefold() not in ordered]:
        return Refusal(f"This order has no line for {listed(strangers)}.")
    if not skus and reason == DISCONTINUED and len(ordered) > 1:
        return Refusal("Say which of this order's items are discontinued.")
    return [ordered[sku.casefold()] for sku in skus] or list(ordered.values())
