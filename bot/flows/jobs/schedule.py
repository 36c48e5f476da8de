"""Finding the scheduled sweeps that are due, and running one."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import Note
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.jobs.sweeps import last_run_key, post, run_sweep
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


async def due_runs(bot: Bot) -> list[Scheduled]:
    """Return each sweep's latest run if it is unclaimed, so that missed runs are caught up once."""
    now, zone = bot.gate.clock(), bot.settings.timezone
    runs = [
        Scheduled(name, s.at.latest(now, zone)) for name, s in bot.settings.sweeps.items() if s.at
    ]
    if not runs:
        return []
    return await bot.store.read(lambda tx: [run for run in runs if run.is_unclaimed(tx, now)])


async def run_scheduled(bot: Bot, run: Scheduled, *, give_up: bool = False) -> None:
    """Run a scheduled sweep, and tell its channel if it fails. With `give_up`, only tell it."""
    try:
        if not give_up:
            await run_sweep(bot, run.sweep, event=run.key)
            return
    except DatabaseUnavailable:
        raise  # Its lease lapses, and it is taken up again.
    except OkayedError as error:
        log.error("sweep failed", extra={"sweep": run.sweep, "error": str(error)})
    except Exception as error:
        report(error, doing=run.key)
    # The cause may hold business data, so the channel is told only where to find it.
    news = Note.public(
        f"The {run.sweep} sweep could not run, so nothing was checked. Its system may be down, or "
        f"its account may have lost access. An operator can see why with: okayed sweep {run.sweep}"
    )

    def announce(tx: Tx) -> None:
        if inbox.finish(tx, run.key) and run.sweep in bot.settings.sweeps:
            post(bot, tx, run.sweep, [news])

    await bot.gate.change(announce)
