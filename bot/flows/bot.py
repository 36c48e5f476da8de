"""The `Bot`: the gate, chat platforms, model and features that every flow uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from okayed.bot.answers.engine import SelectEngine
from okayed.bot.database.transactions import Database
from okayed.bot.domain.people import BUILT_IN, Account
from okayed.bot.gate.gate import Gate
from okayed.bot.ports.chat import Chat
from okayed.bot.ports.model import Model
from okayed.bot.ports.read import Target
from okayed.bot.settings import Settings

if TYPE_CHECKING:
    from okayed.bot.flows.feature import Feature
    from okayed.bot.flows.schedules.sweep import OwnedSweep


@dataclass(frozen=True)
class Bot:
    gate: Gate
    chats: Mapping[str, Chat]
    """The chat adapters, by the name of their platform."""
    model: Model | None = None
    features: "Sequence[Feature]" = ()
    selects: SelectEngine = field(default_factory=SelectEngine)
    owned_sweeps: "dict[str, OwnedSweep]" = field(default_factory=dict)
    """The schedules made in chat, as they were last read from the store."""

    @property
    def store(self) -> Database:
        return self.gate.store

    @property
    def settings(self) -> Settings:
        return self.gate.settings

    @property
    def targets(self) -> Mapping[str, Target]:
        """The targets in the settings. The gate has okayed's own as well."""
        return {name: self.gate.targets[name] for name in self.settings.targets}

    def accounts_without_link(self, chat_id: str) -> tuple[Account, ...]:
        """Return a linked person's account in okayed's own target, if that is there."""
        return () if BUILT_IN in self.settings.targets else (Account(BUILT_IN, chat_id),)

    def features_in(self, target: str) -> "list[Feature]":
        return [feature for feature in self.features if target in feature.targets]

    def features_for(self, accounts: Sequence[Account]) -> "list[Feature]":
        """Return the features that serve the target of any of these accounts."""
        return [f for f in self.features if any(a.target in f.targets for a in accounts)]
