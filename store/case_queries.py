"""Finding cases: the unsettled ones, those behind a document, and how past ones fared."""

import json
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.amount_flags import Precedents
from okayed.bot.domain.proposals import Case, id_prefix
from okayed.bot.domain.statistics import Tally
from okayed.store.proposals import CASES, case_from
from okayed.store.tables import DECIDED_BY_A_PERSON, cases, millis, moment, proposals

_OF_OPERATION = cases.c.operation == sa.bindparam("operation")
# Not a plain column, so that no planner walks an operation's whole history by its index.
_HAS_OPERATION = cases.c.operation + "" == sa.bindparam("operation")
_AFTER = cases.c.seq > sa.bindparam("after")
_IN_HAND = CASES.add_columns(cases.c.seq).where(cases.c.due_at.is_not(None))
_UNSETTLED = _IN_HAND.where(_AFTER).order_by(cases.c.seq).limit(sa.bindparam("most"))
_DUE = (
    CASES.add_columns(cases.c.due_at)
    .where(cases.c.due_at.is_not(None), cases.c.due_at <= sa.bindparam("now"))
    .where((cases.c.state != "pending") | (cases.c.expires_at > sa.bindparam("expiring_after")))
    # Lapsed leases, then first looks, so that no pile of reminders can hold up either.
    # Reminders that are put off again and again go to the back.
    .order_by(cases.c.state == "pending", cases.c.due_at, cases.c.seq)
    .limit(200)
)
_NEWEST = sa.select(sa.func.max(cases.c.seq))
_PAGE = (
    CASES.add_columns(cases.c.seq, cases.c.id, cases.c.state)
    .where(_AFTER)
    .order_by(cases.c.seq)
    .limit(200)
)
_SINCE = _PAGE.where(
    cases.c.asked_at >= sa.bindparam("asked"),
    sa.func.coalesce(cases.c.decided_at, 0) >= sa.bindparam("decided"),
)
_BY_DOCUMENT = CASES.where(cases.c.document == sa.bindparam("document")).order_by(cases.c.seq)
_PRECEDENTS = (
    sa.select(cases.c.amount, cases.c.state == "applied", cases.c.created_at)
    .where(_OF_OPERATION, cases.c.party == sa.bindparam("party"), cases.c.undone == 0)
    .where(cases.c.currency == sa.bindparam("currency"))
    .where(sa.or_(cases.c.state == "applied", cases.c.due_at.is_not(None)))
    .order_by(cases.c.seq.desc())
    .limit(20)
)
_IN_PLAY = (
    CASES.where(_OF_OPERATION, cases.c.party == sa.bindparam("party"), cases.c.undone == 0)
    .where(
        cases.c.due_at.is_not(None)
        | (cases.c.document.is_not(None) & (cases.c.decided_at > sa.bindparam("since")))
    )
    .order_by(cases.c.seq)
)
_REJECTIONS = (
    CASES.where(cases.c.verdict == sa.literal_column("'rejected'"))
    .where(cases.c.decided_at > sa.bindparam("since"))
    .order_by(cases.c.decided_at.desc())
    .limit(sa.bindparam("most"))
)
_QUANTITIES = (
    sa.select(cases.c.id, proposals.c.quantities).join_from(cases, proposals).where(_HAS_OPERATION)
)
_QUANTITIES_SINCE = _QUANTITIES.where(_AFTER)
_QUANTITIES_IN_HAND = _QUANTITIES.where(
    cases.c.due_at.is_not(None),
    sa.or_(cases.c.state != "pending", cases.c.expires_at > sa.bindparam("now")),
)
_DECISIONS = (
    sa.select(cases.c.verdict, cases.c.undone)
    .where(_OF_OPERATION, sa.text(DECIDED_BY_A_PERSON))
    .order_by(cases.c.seq.desc())
    .limit(sa.bindparam("most"))
)
_GROUP = (cases.c.operation, cases.c.source, cases.c.model, cases.c.verdict, cases.c.reason)
_TALLIES = (
    sa.select(
        *_GROUP,
        sa.func.count(),
        sa.func.sum(cases.c.undone),
        sa.func.sum(cases.c.decided_at - cases.c.asked_at),
    )
    .where(cases.c.verdict.is_not(None), cases.c.id > sa.bindparam("since"))
    .group_by(*_GROUP)
)
_BEFORE_NEWEST = (
    sa.select(cases.c.seq).order_by(cases.c.seq.desc()).limit(1).offset(sa.bindparam("count"))
)
_LAPSED = (cases.c.state == "pending") & (cases.c.expires_at <= sa.bindparam("now"))
_SUMMARIES = (
    sa.select(
        *cases.c["seq", "id", "operation"], sa.case((_LAPSED, "expired"), else_=cases.c.state)
    )
    .add_columns(*cases.c["party", "amount", "currency", "document", "created_at"])
    .where(_AFTER)
    .order_by(cases.c.seq)
    .limit(5000)
)
_IN_HAND_BY_STATE = (
    sa.select(cases.c.state, sa.func.count())
    .where(cases.c.due_at.is_not(None))
    .group_by(cases.c.state)
)


class CaseSummary(NamedTuple):
    seq: int
    id: str
    operation: str
    state: str
    party: str
    amount: str | None
    currency: str | None
    document: str | None
    created_at: str


class Raw(NamedTuple):
    """A case as stored, for checking without trusting that it parses."""

    body: str
    status: str
    step: int
    seq: int
    id: str
    state: str


def raw_page(tx: Tx, *, after: int) -> list[Raw]:
    return [Raw(*row) for row in tx.rows(_PAGE, after=after)]


def unsettled(tx: Tx, *, after: int = 0, most: int = 2**31 - 1) -> list[tuple[int, Case]]:
    """Return unsettled cases, oldest first, each with the number to pass as `after` to go on."""
    return [(row[3], case_from(row)) for row in tx.rows(_UNSETTLED, after=after, most=most)]


def due(tx: Tx, now: datetime, *, with_expired: bool = True) -> list[tuple[datetime, Case]]:
    """Return the cases that need attention, most urgent first, each with when it fell due."""
    rows = tx.rows(_DUE, now=millis(now), expiring_after=0 if with_expired else millis(now))
    return [(moment(row[3]), case_from(row)) for row in rows]


def newest(tx: Tx) -> int:
    """Return the number of the newest case, or 0 if there is none."""
    return int(tx.value(_NEWEST) or 0)


def page(tx: Tx, *, after: int) -> list[tuple[int, Case]]:
    """Return the next batch of cases in any state, each with its number, oldest first."""
    return [(row[3], case_from(row)) for row in tx.rows(_PAGE, after=after)]


def since(
    tx: Tx, *, after: int, asked: datetime | None, decided: datetime | None
) -> list[tuple[int, Case]]:
    """Return what `page` does, less any case that was asked for, or last decided, earlier."""
    times = {"asked": millis(asked) if asked else 0, "decided": millis(decided) if decided else 0}
    return [(row[3], case_from(row)) for row in tx.rows(_SINCE, after=after, **times)]


def before_newest(tx: Tx, *, count: int) -> int:
    """Return the number to pass as `after` in order to get only the newest `count` cases."""
    return int(tx.value(_BEFORE_NEWEST, count=count) or 0)


def summaries(tx: Tx, *, after: int, now: datetime) -> list[CaseSummary]:
    """Return the next batch of summaries. A pending case that is past its time reads as expired."""
    rows = tx.rows(_SUMMARIES, after=after, now=millis(now))
    return [CaseSummary._make((*row[:-1], moment(row[-1]).isoformat())) for row in rows]


def by_document(tx: Tx, document: str) -> list[Case]:
    return [case_from(row) for row in tx.rows(_BY_DOCUMENT, document=document.upper())]


def precedents(tx: Tx, *, operation: str, party: str, currency: str, since: datetime) -> Precedents:
    """Return the amounts of a party's latest applied or unsettled proposals, less any undone."""
    found, start = Precedents([], []), millis(since)
    for text, applied, at in tx.rows(
        _PRECEDENTS, operation=operation, party=party, currency=currency
    ):
        if applied:
            found.applied.append(Decimal(text))
        if at > start:
            found.recent.append(Decimal(text))
    return found


def open_or_recent(tx: Tx, *, operation: str, party: str, since: datetime) -> list[Case]:
    """Return a party's unsettled cases, and its writes approved after `since` and not undone."""
    rows = tx.rows(_IN_PLAY, operation=operation, party=party, since=millis(since))
    return [case_from(row) for row in rows]


def rejections(tx: Tx, *, since: datetime, most: int = 2**31 - 1) -> list[Case]:
    """Return the cases rejected since a time, newest first."""
    return [case_from(row) for row in tx.rows(_REJECTIONS, since=millis(since), most=most)]


def quantities_in_hand(tx: Tx, operation: str, now: datetime) -> dict[str, dict[str, float]]:
    """Return the quantities in unsettled, unexpired proposals, by proposal id and line key."""
    rows = tx.rows(_QUANTITIES_IN_HAND, operation=operation, now=millis(now))
    return {proposal_id: json.loads(quantities) for proposal_id, quantities in rows}


def keys_proposed(tx: Tx, operation: str, *, after: int) -> set[str]:
    """Return the line keys of every proposal that is newer than the case numbered `after`."""
    rows = tx.rows(_QUANTITIES_SINCE, operation=operation, after=after)
    return {key for _, quantities in rows for key in json.loads(quantities)}


def decision_counts(tx: Tx, *, operation: str, most: int) -> tuple[int, int]:
    """Count people's latest decisions, and those that were approvals neither edited nor undone."""
    rows = tx.rows(_DECISIONS, operation=operation, most=most)
    return len(rows), sum(verdict == "approved" and not undone for verdict, undone in rows)


def tallies(tx: Tx, *, since: datetime) -> list[Tally]:
    return [
        Tally(operation, source, model, verdict, reason, count, int(undone), int(wait or 0) / 1000)
        for operation, source, model, verdict, reason, count, undone, wait in tx.rows(
            _TALLIES, since=id_prefix(since)
        )
    ]


def in_hand_by_state(tx: Tx) -> dict[str, int]:
    """Return how many unsettled cases there are in each state."""
    return {row[0]: row[1] for row in tx.rows(_IN_HAND_BY_STATE)}
