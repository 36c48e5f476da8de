"""Showing an operator how a pinned tool has changed, and accepting the change."""

import difflib
import json
from collections.abc import Iterator
from dataclasses import dataclass

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.pins import Definition
from okayed.store import pins


@dataclass(frozen=True, slots=True)
class ToolChange:
    """An MCP tool's accepted definition, and the different one that its server now offers."""

    target: str
    tool: str
    before: Definition
    after: Definition

    def difference(self) -> str:
        """Return a unified diff that spells out invisible characters, since a model reads them."""
        before, after = list(_lines(self.before)), list(_lines(self.after))
        return "\n".join(difflib.unified_diff(before, after, "accepted", "offered", lineterm=""))


def _lines(definition: Definition) -> Iterator[str]:
    sections = {
        "Description": definition.description,
        "Arguments": json.dumps(definition.schema, indent=2, sort_keys=True, ensure_ascii=False),
        "Result": json.dumps(
            definition.output_schema, indent=2, sort_keys=True, ensure_ascii=False
        ),
    }
    for title, text in sections.items():
        yield f"{title}:"
        for line in text.split("\n"):
            yield "  " + "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in line)


def _changes(tx: Tx, target: str) -> list[ToolChange]:
    return [
        ToolChange(target, tool, pinned.accepted, pinned.changed)
        for tool, pinned in pins.of_target(tx, target).items()
        if pinned.changed
    ]


async def changed_tools(bot: Bot) -> list[ToolChange]:
    return await bot.store.read(lambda tx: [c for name in bot.targets for c in _changes(tx, name)])


async def accept_tool(bot: Bot, *, target: str, tool: str, pin: str) -> ToolChange:
    """Accept only the definition that the operator has read, which `pin` names."""

    def accept(tx: Tx) -> ToolChange | None:
        for change in _changes(tx, target):
            if (change.tool, change.after.pin) == (tool, pin):
                pins.accept(tx, target, tool, change.after, by="operator", at=bot.gate.clock())
                return change
        return None

    if change := await bot.store.write(accept):
        return change
    raise OkayedError(
        f"No change to {tool} in {target} has the pin {pin}, so nothing was accepted. "
        "The tool may have changed again: run `okayed pins changes`."
    )
