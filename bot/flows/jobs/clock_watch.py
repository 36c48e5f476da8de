"""Noticing that the clock has jumped, so that a wrong clock destroys nothing and stalls nothing."""

import logging
from datetime import datetime, timedelta
from functools import partial

from okayed.bot.cards.outcome import when
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.wording import duration
from okayed.bot.flows.admin.tell_operators import tell_operators
from okayed.bot.flows.bot import Bot
from okayed.store import audit, case_queries, inbox, key_values, outbox, proposals, sending

log = logging.getLogger(__name__)

JUMP = timedelta(days=1)
"""A change of more than this, forward or back, may be a wrong clock."""
GRACE = timedelta(hours=1)
"""How long the operators have to mend the clock before okayed believes it."""
_NOTE_EVERY = timedelta(minutes=10)
_JITTER = timedelta(seconds=2)
_SEEN, _JUMPED = "clock/seen", "clock/jumped"


class ClockWatch:
    """Compares the clock with the last time that any process noted in the store."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._previous: datetime | None = None
        self._noted: datetime | None = None
        """When this process last noted the time. None at the start, and after a step back."""
        self._jumped: datetime | None = None
        self._told_forward: bool | None = None
        """The direction of the jump that was last announced, until the clock is trusted again."""

    async def trusts(self, now: datetime) -> bool:
        """Return False for an hour after a jump. Nothing should expire or be forgotten then."""
        if self._previous and now < self._previous - _JITTER:
            self._noted = None
        self._previous = now
        if self._noted is None or now - self._noted >= _NOTE_EVERY:
            self._jumped, forward = await self._bot.gate.change(partial(self._note, now))
            self._noted = now
            self._told_forward = self._told_forward if forward is None else forward
        if self._jumped and abs(now - self._jumped) < GRACE:
            return False
        self._told_forward = None
        return True

    def _note(self, now: datetime, tx: Tx) -> tuple[datetime | None, bool | None]:
        """Return when the clock last jumped and, if that was just now, whether it went forward."""
        seen, forward = _stored(tx, _SEEN) or now, None
        key_values.put(tx, _SEEN, now.isoformat())
        if self._noted is None or now < seen - _NOTE_EVERY:
            self._pull_back(tx, now)
        if abs(now - seen) > JUMP:
            key_values.put(tx, _JUMPED, now.isoformat())
            # Two servers whose clocks disagree each keep seeing the same jump.
            if (forward := now > seen) != self._told_forward:
                self._announce(tx, before=seen, now=now)
        return _stored(tx, _JUMPED), forward

    def _pull_back(self, tx: Tx, now: datetime) -> None:
        """Treat whatever a fast clock dated in the future as if it had been done now."""
        gate = self._bot.gate
        lease_end = now + gate.lease
        reminder = gate.next_reminder(now, expires_at=datetime.max.replace(tzinfo=now.tzinfo))
        inbox.pull_back(tx, now=now, lease_end=lease_end)
        sending.pull_back(tx, now=now, lease_end=lease_end)
        proposals.pull_back(tx, lease_end=lease_end, reminder=reminder)

    def _announce(self, tx: Tx, *, before: datetime, now: datetime) -> None:
        times = {"from": before.isoformat(), "to": now.isoformat()}
        log.warning("the clock jumped", extra=times)
        audit.append(tx, "clock jumped", now, actor="okayed", data=times)
        zone, gap = self._bot.settings.timezone, duration(abs(now - before).total_seconds())
        change = f"{gap}, from {when(before, zone)} to {when(now, zone)}"
        if now > before:
            news = (
                f"My clock has jumped forward {change}. If I was simply stopped for that long, "
                "there is nothing to do. If the date is wrong, correct it within an hour: after "
                "that I will expire every proposal that it makes overdue."
            )
        else:
            news = f"My clock has jumped back {change}. If the date is now wrong, correct it."
            # A card that was drawn meanwhile may say that it has expired.
            for _, case in case_queries.unsettled(tx):
                outbox.refresh(tx, case.proposal.id)
        tell_operators(self._bot.gate, tx, news)


def _stored(tx: Tx, key: str) -> datetime | None:
    text = key_values.get(tx, key)
    return datetime.fromisoformat(text) if text else None
