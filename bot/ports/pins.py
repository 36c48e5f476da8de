"""Remembering how a target's tools were defined, so that a change outlasts a restart."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True, slots=True)
class Definition:
    """A tool as its server describes it."""

    pin: str
    """A digest of the other fields, which changes whenever the tool's definition does."""
    description: str
    schema: dict[str, Any]
    output_schema: dict[str, Any] | None


class Pins(Protocol):
    """The pins of one target, shared by every process."""

    async def observe(
        self, offered: Mapping[str, Definition], *, in_settings: Collection[str]
    ) -> dict[str, Definition]:
        """Take note of what the server offers now, and return every accepted definition.

        A tool is accepted when it is first seen. A change waits for an operator, except to the
        tools `in_settings`, whose offered pins an operator has written there.
        """
