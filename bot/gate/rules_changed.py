"""Updating open proposals when the rules or promotions change."""

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.rules import Rulebook
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import move
from okayed.store import case_queries, outbox


def redraw(gate: Gate, tx: Tx, earlier: Rulebook) -> None:
    """Redraw the open cards whose requirement is not what it was under the earlier rules."""
    if earlier != gate.rulebook:
        for case in _open_cases(tx):
            if _requirement_changed(gate, case, earlier):
                outbox.refresh(tx, case.proposal.id)


def reconsider_open_cases(gate: Gate, tx: Tx, earlier: Rulebook) -> None:
    """Move each affected case on a step, with its status as it is.

    That redraws its cards and seeks the approvers whom it now needs. It also puts the case beyond
    any promotion, which takes only a case that has never moved.
    """
    promoted = {promotion.operation for promotion in gate.settings.promotions}
    for case in _open_cases(tx):
        promotable = case.step == 0 and case.proposal.full_name in promoted
        if promotable or _requirement_changed(gate, case, earlier):
            move(gate, tx, case, case.status, event="rules changed", by=None)


def _open_cases(tx: Tx) -> list[Case]:
    return [case for _, case in case_queries.unsettled(tx) if case.status.state is State.PENDING]


def _requirement_changed(gate: Gate, case: Case, earlier: Rulebook) -> bool:
    return earlier.requirement(case.proposal) != gate.rulebook.requirement(case.proposal)
