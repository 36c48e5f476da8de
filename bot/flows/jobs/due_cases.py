"""Handling each case that is due: a first look, a reminder, expiry, or a lapsed lease.

A first look approves a new case under a promotion, or sends it to its approvers. Silence never
approves, since only a first look can find that a promotion applies.
"""

import asyncio
from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.messages import Note, ProposalCard, listings
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Case, State
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.jobs.find_approvers import Approvers, find_approvers
from okayed.bot.flows.jobs.hidden_rationale import hidden_rationale_notice
from okayed.bot.flows.tasks import Tasks
from okayed.bot.gate import intake, promote, recover
from okayed.store import case_queries, identities, outbox, proposals
from okayed.store.proposals import FIRST_LOOK

OUTAGE_SECONDS = 3
# A longer outage, such as an expired token, may last for days, so reminders then take over.
BRIEF_OUTAGE = timedelta(minutes=10)
# Reminders are many and in no hurry, so they press less on a target that is down.
OUTAGE_REMINDER = timedelta(minutes=5)
NOBODY = Note.public(
    "Nobody who is linked to me can approve your request at the moment. It will wait, but you "
    "may want to tell an operator."
)
ALL_AWAY = Note.public(
    "Everyone who can approve your request is away, and no stand-in can take their place on it. "
    "I have sent it to them, and it will wait."
)


async def handle_due_cases(
    bot: Bot, tasks: Tasks, now: datetime, *, may_expire: bool = True
) -> None:
    """Start the work that each due case needs, and expire those whose time is up."""
    gate = bot.gate
    waiting, expired = [], []
    # Look before the read: a batch that ends during it would still seem due, and be checked again.
    reminding = "reminders" in tasks
    for due_at, case in await bot.store.read(
        lambda tx: case_queries.due(tx, now, with_expired=may_expire)
    ):
        key = case.proposal.id
        if case.status.state is State.EXECUTING:
            tasks.start(key, recover.resend(gate, case))
        elif case.status.state is State.UNKNOWN:
            tasks.start(key, recover.look_for_receipt(gate, case))
        elif not case.is_open(now):
            expired.append(case)
        elif due_at == FIRST_LOOK:
            tasks.start(key, _promote_or_notify(bot, case))
        else:
            waiting.append(case)
    if waiting and not reminding:
        waiting.sort(key=lambda case: case.proposal.created_at)
        tasks.start("reminders", _remind(bot, waiting))
    if expired:
        await gate.change(lambda tx: recover.expire(gate, tx, expired))


def _put_off(bot: Bot, tx: Tx, case: Case, now: datetime, *, due_by: datetime) -> bool:
    """Set the next reminder. Return False if another process has already put the case off."""
    until = bot.gate.next_reminder(now, expires_at=case.proposal.expires_at)
    return proposals.reschedule(tx, case, until=until, if_due_by=due_by)


async def _promote_or_notify(bot: Bot, case: Case) -> None:
    """Take the first look at a case: approve it under a promotion, or tell its approvers."""
    gate, proposal = bot.gate, case.proposal
    if await promote.promote(gate, case):
        return
    sought = intake.needs_others(gate, proposal)
    [(approvers, cut_short, away)] = await find_approvers(gate, [case]) if sought else [Approvers()]
    requester = proposal.origin.requester.chat_id
    notice = None if cut_short else await hidden_rationale_notice(bot, case, approvers)

    def introduce(tx: Tx) -> None:
        now = gate.clock()
        # A search that was cut short leaves the case due, and those found need not wait for it.
        if cut_short:
            if proposals.get(tx, proposal.id).step != case.step:
                return
        elif not _put_off(bot, tx, case, now, due_by=FIRST_LOOK):
            return
        told = {requester, *(copy.place.person for copy in outbox.copies(tx, proposal.id))}
        for chat_id in approvers:
            if chat_id not in told:
                card = ProposalCard(proposal.id, "You are one of those who can decide this.")
                outbox.put(tx, Place(person=chat_id), card, now)
        if sought and requester and not (approvers or case.status.approvals):
            outbox.put(tx, Place(person=requester), NOBODY, now)
        if away and requester and requester not in approvers and not cut_short:
            outbox.put(tx, Place(person=requester), ALL_AWAY, now)
        if notice:
            outbox.put(tx, *notice, now)

    if approvers or not cut_short:
        await gate.change(introduce)
    if cut_short:
        await _wait_out_outage(bot, case)


async def _wait_out_outage(bot: Bot, case: Case) -> None:
    """Delay the next search for approvers: by seconds at first, and by minutes in a long outage."""
    now, approvals, created_at = bot.gate.clock(), case.status.approvals, case.proposal.created_at
    if now - (approvals[-1].at if approvals else created_at) < BRIEF_OUTAGE:
        await asyncio.sleep(OUTAGE_SECONDS)  # It stays due, and is looked at again after this.
    else:
        await bot.store.write(partial(_wait_until, now + OUTAGE_REMINDER, [case], FIRST_LOOK))


async def _remind(bot: Bot, cases: list[Case]) -> None:
    """Send each approver one list of what waits for them, and escalate whatever is overdue."""
    gate, rules, zone = bot.gate, bot.settings.reminders, bot.settings.timezone
    now = gate.clock()
    # After an outage they may fall due at night.
    if (opening := rules.working_hours.after(now, timedelta(0), zone)) > now:
        await gate.store.write(partial(_wait_until, opening, cases, now))
        return
    links = await bot.store.read(identities.everyone)
    seniors = [chat_id for chat_id, account in links if account in rules.escalate_to]
    patience = timedelta(hours=rules.escalate_after_hours)
    ready, unchecked = [], []
    found = await find_approvers(gate, cases)
    for case, (approvers, cut_short, _) in zip(cases, found, strict=True):
        overdue = rules.working_hours.after(case.proposal.created_at, patience, zone) <= now
        escalations = dict.fromkeys(seniors if overdue else (), True)
        if (people := dict.fromkeys(approvers, False) | escalations) or not cut_short:
            ready.append((case, people))
        else:
            unchecked.append(case)

    def send(tx: Tx) -> None:
        _wait_until(gate.clock() + OUTAGE_REMINDER, unchecked, now, tx)
        lists: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
        for case, people in ready:
            if _put_off(bot, tx, case, now, due_by=now):
                for recipient in people.items():
                    lists[recipient].append(case.proposal.id)
        for (chat_id, escalated), ids in lists.items():
            why = f"Nobody has decided these in {rules.escalate_after_hours:g} working hours."
            frame = (
                Card("Escalated to you", (Text(why),))
                if escalated
                else Card("Still waiting for a decision")
            )
            for page in listings(frame, ids):
                outbox.put(tx, Place(person=chat_id), page, now)

    await gate.change(send)


def _wait_until(later: datetime, cases: list[Case], due_by: datetime, tx: Tx) -> None:
    for case in cases:
        proposals.reschedule(tx, case, until=min(later, case.proposal.expires_at), if_due_by=due_by)
