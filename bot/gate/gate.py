"""The `Gate`: the store, targets, settings and clock that every step of an approval uses."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from okayed.bot.database.transactions import Database, Result, Tx
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.rules import Rulebook
from okayed.bot.gate.hooks import Hooks
from okayed.bot.ports.read import Target
from okayed.bot.ports.write import Writer
from okayed.bot.settings import Settings


@dataclass(frozen=True)
class Policy:
    """The settings and the rulebook made from them, which are only ever replaced together."""

    settings: Settings
    rulebook: Rulebook


@dataclass
class Live:
    """The part of the gate that a serving process changes when its settings file does."""

    policy: Policy
    objection: Callable[[Tx], Refusal | None] = lambda _: None
    """Returns why nothing may be approved under this policy just now, or None."""


@dataclass(frozen=True)
class Gate:
    """All that the gate's functions work with. Each of them takes it as its first argument."""

    store: Database
    targets: Mapping[str, Target]
    _writers: Mapping[str, Writer]
    """Only this package may use the writers, and the linter enforces that."""
    live: Live
    clock: Clock
    lease: timedelta
    hooks: Mapping[str, Sequence[Hooks]] = field(default_factory=dict)
    """The hooks of the features that serve each target, by the target's name."""
    committing: set[str] = field(default_factory=set)
    """The proposals that this process is sending now, whose leases it keeps renewing."""
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    """Wakes this process's sender. Other processes poll."""

    @property
    def policy(self) -> Policy:
        return self.live.policy

    @property
    def settings(self) -> Settings:
        return self.policy.settings

    @property
    def rulebook(self) -> Rulebook:
        return self.policy.rulebook

    async def change(self, unit: Callable[[Tx], Result], *, bulky: bool = False) -> Result:
        """Run a store transaction, and wake the sender for any message that it queued.

        Pass `bulky` if it stores files.
        """
        result = await (self.store.write_alone if bulky else self.store.write)(unit)
        self.changed.set()
        return result

    def operation(self, target: str, name: str) -> Operation | None:
        known = self.targets.get(target)
        return known.operations.get(name) if known else None

    def hooks_for(self, proposal: Proposal) -> Sequence[Hooks]:
        return self.hooks.get(proposal.target, ())

    def today(self) -> date:
        return self.clock().astimezone(self.settings.timezone).date()

    def next_reminder(self, now: datetime, *, expires_at: datetime) -> datetime:
        """Return when to remind people next, in working hours, and no later than the expiry."""
        reminders = self.settings.reminders
        pause = timedelta(hours=reminders.every_hours)
        return min(expires_at, reminders.working_hours.after(now, pause, self.settings.timezone))
