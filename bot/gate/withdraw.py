"""Withdrawing a check's proposal, because the row that it was made from has gone."""

from dataclasses import replace

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Decision, State
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.transitions import move
from okayed.store import proposals


def withdraw_for_check(gate: Gate, tx: Tx, proposal_id: str) -> None:
    """End a proposal if it is still pending.

    It ends as expired, since nobody turned it down: a rejection would count against its operation.
    """
    case = proposals.get(tx, proposal_id)
    if case.status.state is State.PENDING:
        by = case.proposal.origin.requester
        status = replace(case.status, state=State.EXPIRED, decision=Decision(by, gate.clock()))
        move(gate, tx, case, status, event="withdrawn", by=by)
