"""How a person proves that a login in a target is theirs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from okayed.bot.domain.cards import Card, Input
from okayed.bot.domain.refusals import Refusal


@dataclass(frozen=True, slots=True)
class Challenge:
    """The private form that asks a person for proof of their login."""

    instructions: Card
    inputs: tuple[Input, ...]


class Linker(Protocol):
    """A target's way of letting people link their own accounts from chat."""

    async def challenge(self, chat_id: str) -> Challenge: ...

    async def prove(self, chat_id: str, values: Mapping[str, str]) -> str | Refusal:
        """Return the proven login, keeping any credential that acting as it needs."""

    async def forget(self, login: str) -> None:
        """Revoke and drop what is kept for a login to which nobody is linked any more."""
