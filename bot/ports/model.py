"""A language model. It returns text and requests for tool calls; nothing here runs a tool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel

from okayed.bot.domain.turns import Usage

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    strict: bool = False
    """Whether to ask the provider to enforce the schema. Arguments are checked regardless."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call as the model wrote it. The tool may not exist, and the arguments may be any JSON."""

    id: str
    name: str
    arguments: Any


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """The model's reply, which has text or calls unless it is paused.

    A reply that was cut off is a Failure instead.
    """

    text: str
    calls: tuple[ToolCall, ...]
    usage: Usage
    verbatim: Any
    """The provider's own form, which must be sent back unchanged."""
    paused: bool = False
    """The model has more to say when this is sent back."""


@dataclass(frozen=True, slots=True)
class Failure:
    text: str
    """What happened and what to try, in whole sentences that hold no business data."""
    usage: Usage


@dataclass(frozen=True)
class Extraction(Generic[Shape]):
    value: Shape
    usage: Usage


Message = str | Reply | tuple[ToolResult, ...]
"""What the person said, what the model replied, or a result for each of that reply's calls."""


class Model(Protocol):
    """A provider's model. Trouble with the provider is returned as a Failure, and never raised."""

    @property
    def name(self) -> str: ...

    @property
    def seconds(self) -> float:
        """The longest that one call may take."""

    async def reply(
        self, system: str, tools: Sequence[Tool], messages: Sequence[Message]
    ) -> Reply | Failure:
        """Return the model's next reply.

        Within one turn, `system` and `tools` stay the same and `messages` only grows.
        """

    async def extract(
        self, instructions: str, pictures: Sequence[bytes], schema: type[Shape]
    ) -> Extraction[Shape] | Failure:
        """Read JPEG pictures into `schema`, with no tools.

        Providers enforce at most 24 optional and 16 union-typed fields, and no open dict.
        """
