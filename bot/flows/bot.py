"""What every flow works with."""

from collections.abc import Mapping
from dataclasses import dataclass

from okayed.bot.database.transactions import Database
from okayed.bot.gate.gate import Gate
from okayed.bot.ports.chat import Chat
from okayed.bot.ports.documents import DocumentReader
from okayed.bot.ports.model import Model
from okayed.bot.ports.read import Target
from okayed.bot.settings import Settings


@dataclass(frozen=True)
class Bot:
    gate: Gate
    chats: Mapping[str, Chat]
    """By platform."""
    model: Model | None = None
    documents: DocumentReader | None = None

    @property
    def store(self) -> Database:
        return self.gate.store

    @property
    def settings(self) -> Settings:
        return self.gate.settings

    @property
    def targets(self) -> Mapping[str, Target]:
        return self.gate.targets
