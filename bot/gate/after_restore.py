"""Making a store safe to use after it has been restored from a backup."""

from dataclasses import dataclass, replace
from datetime import datetime

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Case, State
from okayed.bot.gate import switches
from okayed.store import audit, case_changes, case_queries, inbox, outbox, tokens
from okayed.store.tables import millis

_BY = "operator"


@dataclass(frozen=True, slots=True)
class Restored:
    """How many of each thing the restore had to deal with."""

    tokens: int
    open_cards: int
    unknown_outcomes: int
    dropped_events: int


def record_restore(tx: Tx, *, source: str, at: datetime) -> Restored:
    """Pause, revoke every token and put every unsettled case in doubt.

    Any of them may have ended since the backup. `source` names the backup in the audit trail.
    """
    # A queued click may have been handled already, and whoever made it saw no warning.
    dropped = inbox.drop_unhandled(tx)
    audit.append(tx, "restored", at, actor=_BY, data={"from": source, "dropped_events": dropped})
    switches.pause_after_restore(tx, by=_BY, at=at)
    unrevoked = [token for token in tokens.every(tx) if not token.revoked_at]
    for token in unrevoked:
        tokens.revoke(tx, token, by=_BY, at=at)
    cases = [case for _, case in case_queries.unsettled(tx)]
    for case in cases:
        put_in_doubt(tx, case, at=at)
    pending = sum(case.status.state is State.PENDING for case in cases)
    return Restored(len(unrevoked), pending, len(cases) - pending, dropped)


def put_in_doubt(tx: Tx, case: Case, *, at: datetime) -> None:
    """Mark an unsettled case as one that may have been carried out already.

    It keeps its id, so that a target with receipts still knows a repeat. A write that was under
    way is not sent again, since its receipt may have been lost too: its outcome becomes unknown.
    """
    state = State.PENDING if case.status.state is State.PENDING else State.UNKNOWN
    status = replace(case.status, state=state, restored=True)
    case_changes.advance(
        tx, case, status, event="in doubt", actor="okayed", at=at, due_at=millis(at)
    )
    outbox.refresh(tx, case.proposal.id)
