"""Exporting the audit trail: every proposal, every write, and the history of one document."""

import json
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Any

from okayed.bot.cards.details import explanation
from okayed.bot.domain.cards import Part
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.proposals import Case, State
from okayed.bot.flows.audience import case_view
from okayed.bot.flows.bot import Bot
from okayed.store import audit, case_queries

WRITE_FIELDS = (
    *("proposal", "operation", "title", "question", "requested_by", "approved_by", "approved_at"),
    *("standing_approval", "document", "undone_by", "model", "rationale", "evidence"),
)
"""The fields of a write's record that suit a spreadsheet's cells."""
EVENT_FIELDS = audit.Event._fields


async def every_proposal(
    bot: Bot, *, newest: int | None = None
) -> AsyncIterator[case_queries.CaseSummary]:
    """Yield a summary of each proposal, or of only the `newest` few, oldest first.

    One whose time is up reads as expired, although no server may have marked it yet.
    """
    now = bot.gate.clock()
    after = await bot.store.read(partial(case_queries.before_newest, count=newest)) if newest else 0
    while page := await bot.store.read(partial(case_queries.summaries, after=after, now=now)):
        for summary in page:
            yield summary
        after = page[-1].seq


async def every_write(bot: Bot) -> AsyncIterator[dict[str, Any]]:
    after = 0
    while page := await bot.store.read(partial(case_queries.page, after=after)):
        for _, case in page:
            if case.status.state is State.APPLIED:
                yield write_record(case)
        after = page[-1][0]


async def every_event(bot: Bot) -> AsyncIterator[dict[str, Any]]:
    after = 0
    while page := await bot.store.read(partial(audit.page, after=after)):
        for event in page:
            yield event._asdict() | {"data": json.loads(event.data)}
        after = page[-1].seq


def write_record(case: Case) -> dict[str, Any]:
    """Return the export's record of one applied case."""
    proposal, status = case.proposal, case.status
    body = json.loads(proposal.json)
    return {
        "proposal": proposal.id,
        "operation": proposal.full_name,
        "title": proposal.preview.title,
        "question": proposal.origin.question,
        "requested_by": proposal.origin.requester.account.login,
        "approved_by": [approval.approver.account.login for approval in status.approvals],
        "approved_at": status.approvals[-1].at.isoformat(),
        "standing_approval": status.approvals[-1].standing,
        "document": status.document.number if status.document else None,
        "undone_by": status.undone_by or None,
        "model": proposal.origin.model or None,
        "conversation": proposal.origin.conversation,
        "evidence": body["grounds"]["evidence"],
        "rationale": proposal.grounds.rationale,
        "change": body["preview"],
        "revisions": body["revisions"],
    }


async def cases_behind(bot: Bot, number: str) -> list[Case]:
    """Return the cases that wrote to a document, or raise OkayedError if there are none."""
    if cases := await bot.store.read(lambda tx: case_queries.by_document(tx, number)):
        return cases
    raise OkayedError(
        f"okayed made no document '{number}'. `okayed audit export` lists those it did."
    )


def story(bot: Bot, case: Case) -> list[Part]:
    """Return the full explanation of a case, with nothing hidden, for an operator."""
    return list(explanation(replace(case_view(bot, case, Visibility.FULL), hears_note=True)))
