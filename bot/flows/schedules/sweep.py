"""A schedule that was made in chat, as a sweep that the scheduler runs like any other."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from pydantic import InstanceOf

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.chat_schedules import ChatSchedule, timing_of
from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.places import Place
from okayed.bot.domain.schedules import Interval
from okayed.bot.flows.bot import Bot
from okayed.bot.settings import Settings, Sweep
from okayed.store import schedules


class OwnedSweep(Sweep):
    schedule: InstanceOf[ChatSchedule]

    @classmethod
    def of(cls, schedule: ChatSchedule) -> "OwnedSweep":
        definition = schedule.definition
        timing, target = timing_of(definition.when), definition.propose.partition(".")[0]
        options: dict[str, Any] = {
            "title": definition.title,
            "query": definition.reports[0].query if definition.reports else "(a plan)",
            "key": definition.key,
        }
        if definition.propose:
            options |= {"kind": "rows", "propose": definition.propose}
        else:
            chart = definition.chart and asdict(definition.chart)
            options |= {"kind": "report", "only_new": definition.only_new, "chart": chart}
        options["every" if isinstance(timing, Interval) else "at"] = timing
        run_as = next(account for account in definition.accounts if target in ("", account.target))
        return cls.model_construct(schedule=schedule, run_as=run_as, **options)

    @property
    def accounts(self) -> tuple[Account, ...]:
        return self.schedule.definition.accounts

    @property
    def requester(self) -> Actor:
        definition = self.schedule.definition
        return Actor(self.run_as, definition.owner, definition.owner_name)

    @property
    def subject(self) -> str:
        """A name for who reads what, which stays the same if it is made again for other times."""
        definition = self.schedule.definition
        queries = [report.query.split() for report in definition.reports]
        read = (definition.owner, [str(one) for one in self.accounts], queries)
        text = json.dumps([read, definition.propose, definition.key])
        return f"made in chat {hashlib.sha256(text.encode()).hexdigest()[:24]}"

    def place(self, settings: Settings) -> Place:
        return self.schedule.definition.place


async def owned_sweeps(bot: Bot) -> dict[str, OwnedSweep]:
    """Return the running schedules by name. Each is read once, since it never changes."""
    known = bot.owned_sweeps

    def read(tx: Tx) -> dict[str, OwnedSweep]:
        return {
            name: known.get(name) or OwnedSweep.of(schedules.get(tx, name))
            for name in schedules.running(tx)
        }

    running = await bot.store.read(read)
    known.clear()
    known.update(running)
    return running
