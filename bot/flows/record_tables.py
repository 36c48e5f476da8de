"""okayed's own record as tables that a SELECT can read.

Every row is made from a case view, so the tables hold exactly what `why` would show the asker.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from okayed.bot.cards.case_view import CaseView
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.people import BUILT_IN, Account, Actor
from okayed.bot.domain.plans import Cell, Column, Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import State
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.read import Schema, TakePage
from okayed.store import case_queries

RECORD = BUILT_IN
"""The name under which the tables are found, as in okayed.proposals."""

Row = dict[str, Cell]


def _texts(names: str) -> list[Column]:
    return [Column(name, "text") for name in names.split()]


TABLES = (
    Table(
        "proposals",
        (
            *_texts("id operation title party currency state source requested_by"),
            *_texts("question rationale document"),
            Column("amount", "decimal"),
            Column("asked_at", "datetime"),
            Column("undone", "boolean"),
        ),
        description="Cards. Leave out the state superseded, which a later row repeats.",
    ),
    Table(
        "decisions",
        (
            *_texts("proposal login name standing_in_for reason note"),
            Column("decision", "text", "approved, rejected, withdrawn, edited or settled"),
            Column("decided_at", "datetime"),
        ),
        description="Who decided what. proposal is proposals.id.",
    ),
)


@dataclass(frozen=True)
class _RememberingAudience(Audience):
    """Puts each question to a target once, since most proposals rest on the same reads."""

    answers: dict[str, bool] = field(default_factory=dict)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        if (key := repr(sources)) not in self.answers:
            self.answers[key] = await super().may_see(sources)
        return self.answers[key]


@dataclass(frozen=True)
class RecordReader:
    """The record as the person with these accounts may see it."""

    bot: Bot
    accounts: tuple[Account, ...]

    @property
    def account(self) -> Account:
        return Account(RECORD, self.accounts[0].login)

    async def schema(self) -> Schema:
        return Schema(TABLES)

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        """Give a table's rows. The query applies its own conditions, so more may be given."""
        audience = _RememberingAudience(self.bot, self.accounts)
        rows_of = _proposal if plan.table == "proposals" else _decisions
        async for views in self._views(audience, plan):
            rows = [row for view in views for row in rows_of(view)]
            columns = [[row[name] for row in rows] for name in plan.input_columns]
            if rows:
                await take([*columns, [1] * len(rows)] if plan.aggregates else columns)
        sources = tuple(map(Source.for_direct_chat, self.accounts))
        if audience.unanswered:
            doubt = "I couldn't check which proposals you may see. Try again shortly."
            return Refusal(doubt, Cause.UNAVAILABLE, sources)
        return Evidence(f"the {plan.table} in okayed's own record that you may see", sources)

    async def _views(self, audience: Audience, plan: Plan) -> AsyncIterator[list[CaseView]]:
        """Yield the cases that the asker may see, a page at a time."""
        asked, decided = _earliest(plan, "asked_at"), _earliest(plan, "decided_at")
        page_after = partial(case_queries.since, asked=asked, decided=decided)
        after = 0
        while page := await self.bot.store.read(partial(page_after, after=after)):
            views = [await audience.case_view(case) for _, case in page]
            yield [replace(view, to_requester=self._asked_for(view)) for view in views if view]
            after = page[-1][0]
            await asyncio.sleep(0)  # On SQLite nothing above lets a click in.

    def _asked_for(self, view: CaseView) -> bool:
        requester = view.case.proposal.origin.requester
        return bool(requester.chat_id) and requester.account in self.accounts


def _earliest(plan: Plan, column: str) -> datetime | None:
    """Return a time before which a plan wants no rows, a day early so as to suit any time zone."""
    days = [str(f.value) for f in plan.filters if (f.column, f.op) == (column, ">=")]
    if not days or (first := date.fromisoformat(max(days))).year < 2000:
        return None
    return datetime.combine(first - timedelta(days=1), time(), UTC)


def _proposal(view: CaseView) -> Iterator[Row]:
    proposal, status, preview = view.case.proposal, view.case.status, view.preview
    origin, lapsed = proposal.origin, status.state is State.PENDING and not view.is_open
    yield {
        "id": proposal.id,
        "operation": proposal.full_name,
        "title": preview.title,
        "party": preview.party or None,
        "amount": f"{preview.amount.amount:f}" if preview.amount else None,
        "currency": preview.amount.currency if preview.amount else None,
        "state": (State.EXPIRED if lapsed else status.state).value,
        "source": origin.kind,
        "requested_by": origin.requester.account.login,
        "asked_at": (proposal.first_asked_at or proposal.created_at).isoformat(),
        "question": origin.question if view.view is Visibility.FULL or view.to_requester else None,
        "rationale": view.grounds.rationale or None,
        "document": status.document.number if status.document else None,
        "undone": bool(status.undone_by),
    }


def _decisions(view: CaseView) -> Iterator[Row]:
    proposal, status = view.case.proposal, view.case.status

    def row(kind: str, by: Actor, at: datetime, **rest: Cell) -> Row:
        who = {"login": by.account.login, "name": by.name or None, "standing_in_for": None}
        what = {"decision": kind, "decided_at": at.isoformat(), "reason": None, "note": None}
        return {"proposal": proposal.id, **who, **what, **rest}

    # How many people signed hints at the amount.
    last_only = () if view.is_open else status.approvals[-1:]
    if status.state not in (State.SUPERSEDED, State.REJECTED, State.EXPIRED):
        for approval in status.approvals if view.priced else last_only:
            away = approval.stands_in_for.login if approval.stands_in_for else None
            yield row("approved", approval.approver, approval.at, standing_in_for=away)
    if (decision := status.decision) and status.replaced_because in (None, "edit"):
        kinds = {State.REJECTED: "rejected", State.SUPERSEDED: "edited"}
        kind = "withdrawn" if view.case.was_withdrawn else kinds.get(status.state, "settled")
        note = decision.note if view.hears_note or view.to_requester else ""
        yield row(kind, decision.by, decision.at, reason=decision.reason or None, note=note or None)
