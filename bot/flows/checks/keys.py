"""Deciding which of a check's keys to propose, and which of its proposals to withdraw."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from okayed.bot.domain.proposals import UNSETTLED, State
from okayed.bot.flows.bot import Bot
from okayed.store import check_keys
from okayed.store.check_keys import ProposedKey

TURNED_DOWN_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the keys that a check has proposed compare with those that it has just read."""

    held: set[str] = field(default_factory=set)
    """Keys that must not be proposed now."""
    gone: list[str] = field(default_factory=list)
    """Keys whose row has gone since the last run."""
    back: list[str] = field(default_factory=list)
    """Keys whose row came back while their proposal was pending, so that it still stands."""
    to_withdraw: list[str] = field(default_factory=list)
    """The ids of pending proposals that have no row."""


async def compare(bot: Bot, sweep: str, present: Collection[str], *, whole: bool) -> Comparison:
    """Compare a check's stored keys with those of a read. Only a `whole` read shows a row gone."""
    found, now, after = Comparison(), bot.gate.clock(), ""
    while page := await bot.store.read(partial(check_keys.page, sweep=sweep, after=after)):
        for known in page:
            pending = known.state is State.PENDING
            if _is_held(known, now):
                found.held.add(known.key)
            if known.key in present:
                if known.gone and pending:
                    found.back.append(known.key)
            elif whole:
                if not known.gone:
                    found.gone.append(known.key)
                if pending:
                    found.to_withdraw.append(known.proposal_id)
        after = page[-1].key
        await asyncio.sleep(0)  # SQLite reads on the event loop, so let a waiting click through.
    return found


def _is_held(known: ProposedKey, now: datetime) -> bool:
    if known.turned_down_at:
        return now < known.turned_down_at + TURNED_DOWN_FOR
    if known.state in (State.APPLIED, State.MARKED):
        return not known.gone
    return known.state in UNSETTLED
