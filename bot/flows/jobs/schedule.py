"""Finding the scheduled sweeps that are due, and running one."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import Note
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.schedules import Timing
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.jobs.sweeps import (
    SweepRefused,
    last_run_key,
    post,
    run_sweep,
    sweeps_in_force,
)
from okayed.bot.flows.schedules import failures
from okayed.bot.flows.schedules.sweep import OwnedSweep
from okayed.bot.flows.tasks import report
from okayed.store import inbox, key_values

log = logging.getLogger(__name__)

_SKEW = timedelta(minutes=1)
"""How far another server's clock may be ahead of this one's."""


@dataclass(frozen=True, slots=True)
class Scheduled:
    """One run of a sweep at its scheduled time. It goes through the inbox, as a message does."""

    sweep: str
    due_at: datetime
    kind: Literal["scheduled"] = "scheduled"

    @property
    def key(self) -> str:
        return f"sweep {self.sweep} {self.due_at.isoformat()}"

    def is_unclaimed(self, tx: Tx, now: datetime) -> bool:
        last = self._last_run(tx, now)
        return last is None or last < self.due_at

    def claim(self, tx: Tx, now: datetime) -> bool:
        """Record this as the sweep's last run, and return whether it should run.

        A sweep with no last run has missed nothing, so its first claim only starts the count.
        """
        last = self._last_run(tx, now)
        if last and last >= self.due_at:
            return False
        key_values.put(tx, last_run_key(self.sweep), self.due_at.isoformat())
        return last is not None

    def _last_run(self, tx: Tx, now: datetime) -> datetime | None:
        """Return when the sweep last ran, or None if it never has.

        A run that a wrong clock dated in the future also gives None, so the count starts again.
        """
        text = key_values.get(tx, last_run_key(self.sweep))
        last = datetime.fromisoformat(text) if text else None
        return last if last and last <= now + _SKEW else None


class Calendar:
    """Finds the runs that are due. It asks the store about a sweep only when its time comes."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._claimed: dict[tuple[str, Timing], tuple[datetime, datetime]] = {}
        """For each sweep, a run that is known to be claimed, and when the next falls due."""

    async def due_runs(self) -> list[Scheduled]:
        """Return each sweep's latest run if it is unclaimed. Missed runs are caught up once."""
        bot = self._bot
        sweeps, now, zone = await sweeps_in_force(bot), bot.gate.clock(), bot.settings.timezone
        timed = {(name, sweep.timing) for name, sweep in sweeps.items() if sweep.timing}
        known = {k: t for k, t in self._claimed.items() if k in timed and t[0] <= now < t[1]}
        self._claimed = known
        if not (unknown := timed - known.keys()):
            return []
        around = {timing: timing.around(now, zone) for timing in {timing for _, timing in unknown}}
        runs = {(name, timing): Scheduled(name, around[timing][0]) for name, timing in unknown}
        due = await bot.store.read(lambda tx: {k for k in runs if runs[k].is_unclaimed(tx, now)})
        known |= {key: around[key[1]] for key in unknown - due}
        return sorted((runs[key] for key in due), key=lambda run: (run.due_at, run.sweep))


async def run_scheduled(bot: Bot, run: Scheduled, *, give_up: bool = False) -> None:
    """Run a scheduled sweep, and tell its channel if it fails. With `give_up`, only tell it."""
    refusal = Refusal("Something went wrong on my side.", Cause.UNAVAILABLE, ())
    try:
        if not give_up:
            await run_sweep(bot, run.sweep, event=run.key)
            return
    except DatabaseUnavailable:
        raise  # Its lease lapses, and it is taken up again.
    except OkayedError as error:
        log.error("sweep failed", extra={"sweep": run.sweep, "error": str(error)})
        refusal = error.refusal if isinstance(error, SweepRefused) else refusal
    except Exception as error:
        report(error, doing=run.key)
    # The cause may hold business data, so the channel is told only where to find it.
    news = Note.public(
        f"The {run.sweep} sweep could not run, so nothing was checked. Its system may be down, or "
        f"its account may have lost access. An operator can see why with: okayed sweep {run.sweep}"
    )
    sweep = (await sweeps_in_force(bot)).get(run.sweep)

    def announce(tx: Tx) -> None:
        if not (inbox.finish(tx, run.key) and sweep):
            return
        if isinstance(sweep, OwnedSweep):
            failures.failed(bot, tx, sweep.schedule, refusal)
        elif failures.is_first_today(bot, tx, run.sweep):
            post(bot, tx, sweep, [news])

    await bot.gate.change(announce)
