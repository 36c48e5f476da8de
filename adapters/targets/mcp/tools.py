"""A server's tools and replies as plain values."""

import hashlib
import json
import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing import Registry

from okayed.bot.domain.wording import clipped
from okayed.bot.ports.pins import Definition

Json = dict[str, Any]
# How the makers' SDKs report a tool that crashed, and one that finished with a misshapen result.
_BREAKDOWN = re.compile(r"Error executing tool \S+$|Output validation error")


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def pieces(text: str, most: int) -> list[str]:
    """Cut at spaces where it can be. Joined again, they are the same text."""
    return textwrap.wrap(
        text,
        most,
        expand_tabs=False,
        replace_whitespace=False,
        drop_whitespace=False,
        break_on_hyphens=False,
    )


@dataclass(frozen=True)
class RemoteTool:
    """Its annotations are left out: they are the server's claims, and nothing enforces them."""

    name: str
    description: str
    schema: Json
    output_schema: Json | None = None

    @cached_property
    def pin(self) -> str:
        return digest_of([self.name, self.description, self.schema, self.output_schema])

    @property
    def definition(self) -> Definition:
        return Definition(self.pin, self.description, self.schema, self.output_schema)

    @cached_property
    def validator(self) -> Validator:
        """Raises SchemaError."""
        kind = validator_for(self.schema, default=Draft202012Validator)
        kind.check_schema(self.schema)
        # With an empty registry, an address in a $ref is never fetched.
        return kind(self.schema, registry=Registry())


@dataclass(frozen=True)
class ToolReply:
    text: str
    structured: Any = None
    failed: bool = False

    @property
    def value(self) -> Any:
        """The structured result, or else the text: as JSON if it holds an object or a list."""
        if self.structured is not None:
            return self.structured
        try:
            parsed = json.loads(self.text)
        except (ValueError, RecursionError):
            return self.text
        return parsed if isinstance(parsed, dict | list) else self.text

    @property
    def broke_down(self) -> bool:
        """Unlike a refusal, such a failure comes after the tool has begun its work."""
        return self.failed and bool(_BREAKDOWN.search(self.text))

    @property
    def complaint(self) -> str:
        return f"“{clipped(self.text.strip(), 400) or 'no reason given'}”"

    def at(self, path: str | None) -> Any:
        """Part of the result, or its whole text. Raises LookupError."""
        return follow(self.value, path) if path else self.text.strip()


def follow(value: Any, path: str) -> Any:
    """The part that a dotted path names, as in items.0.id. Raises LookupError."""
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)]
        elif isinstance(value, dict):
            value = value[step]
        else:
            raise LookupError(path)
    return value
