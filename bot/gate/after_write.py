"""Updating the rest of the store after a write: features' records, and the cases that it undoes."""

from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Case, State
from okayed.bot.gate import switches
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import move
from okayed.store import case_queries


def applied(gate: Gate, tx: Tx, case: Case) -> None:
    """Run the features' hooks for a recorded write, and mark the writes that it reverses as undone.

    Undoing a write that a standing approval made also suspends that operation's promotion.
    """
    proposal = case.proposal
    for hooks in gate.hooks_for(proposal):
        hooks.applied(gate, tx, proposal)
    for number in proposal.preview.undoes:
        for earlier in _reversed_by(gate, tx, case, number):
            by = case.status.approvals[-1].approver
            status = replace(earlier.status, undone_by=proposal.id)
            move(gate, tx, earlier, status, event="undone", by=by)
            if earlier.status.approvals[-1].standing:
                switches.suspend_promotion(tx, earlier.proposal.full_name, by=by, at=gate.clock())


def lasting_writes(gate: Gate, tx: Tx, *, target: str, number: str) -> list[Case]:
    """Return the writes to a document that have not been undone, oldest first."""

    def lasts(case: Case) -> bool:
        operation = gate.operation(case.proposal.target, case.proposal.operation)
        forward = case.proposal.target == target and not (operation and operation.reverses)
        return forward and case.status.state is State.APPLIED and not case.status.undone_by

    return [case for case in case_queries.by_document(tx, number) if lasts(case)]


def _reversed_by(gate: Gate, tx: Tx, undo: Case, number: str) -> list[Case]:
    """Return the writes to this document that an undo reverses.

    These are the writes whose reversal it is: reopening an order undoes its closing, and not the
    order. If there are none, the document depended on another, and all its writes are undone.
    """
    target = undo.proposal.target
    writes = lasting_writes(gate, tx, target=target, number=number)
    writes = [case for case in writes if case.proposal.id != undo.proposal.id]
    own = [
        case
        for case in writes
        if (operation := gate.operation(target, case.proposal.operation))
        and operation.reversal == undo.proposal.operation
    ]
    return own or writes
