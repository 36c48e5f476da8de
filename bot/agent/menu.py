"""Naming and describing what a person can read and propose, within a budget of characters."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from pydantic import BaseModel

from okayed.bot.agent.data import compact
from okayed.bot.agent.schemas import Json, schema_of, with_fields
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.plans import Table
from okayed.bot.domain.wording import clipped
from okayed.bot.ports.model import Tool

_OPERATION_CHARACTERS = 3_250
_TABLE_CHARACTERS = 2_400
_REPORT_CHARACTERS = 700
"""With the prompt and the fixed tools, these keep the prefix near 3,000 tokens."""
_DESCRIPTION_CHARACTERS = 400
_NAME_CHARACTERS = 52
"""Providers allow a name of 64 characters. This leaves room for propose_ and a number."""

PROPOSAL_FIELDS: dict[str, Json] = {"rationale": {"type": "string"}, "replaces": {"type": "string"}}


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=_Named)


@dataclass(frozen=True)
class Offered(Generic[Thing]):
    """An operation or a query, with the name of the target that offers it."""

    target: str
    thing: Thing


def by_tool_name(
    offers: Sequence[Offered[Thing]], *, taken: Sequence[str] = ()
) -> dict[str, Offered[Thing]]:
    """Give each offer a unique name that providers accept.

    The target's name goes in front only where names clash.
    """
    uses = Counter([*taken, *(offer.thing.name for offer in offers)])
    named: dict[str, Offered[Thing]] = {}
    for offer in offers:
        own = offer.thing.name
        name = own if uses[own] == 1 else f"{offer.target}_{own}"
        name = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:_NAME_CHARACTERS]
        named[f"{name}_{len(named)}" if name in named or name in taken else name] = offer
    return named


@lru_cache(maxsize=1024)
def arguments_schema(model: type[BaseModel]) -> Json:
    """Return a model's compact schema, which callers share and so must never change.

    It is cached because pydantic builds it afresh each time.
    """
    return schema_of(model)


def read_tool(name: str, description: str, arguments: type[BaseModel]) -> Tool:
    return Tool(name, clipped(description, _DESCRIPTION_CHARACTERS), arguments_schema(arguments))


def operation_menu(
    operations: Mapping[str, Offered[Operation]], main: Collection[tuple[str, str]]
) -> tuple[list[Tool], dict[str, str]]:
    """Return a tool for each operation that fits the budget, and a line for each of the rest.

    The `main` operations get a tool even if they do not fit.
    """
    room = _OPERATION_CHARACTERS
    tools: list[Tool] = []
    rest = {name: offer.thing for name, offer in operations.items()}
    line_room = sum(_line_length(name, operation) for name, operation in rest.items())
    favoured = {name for name, o in operations.items() if (o.target, o.thing.name) in main}
    for name in sorted(rest, key=lambda name: name not in favoured):
        operation = rest[name]
        if (tool := _proposal_tool(name, operation)) is None:
            continue
        size = len(compact([tool.name, tool.description, tool.schema]))
        line = _line_length(name, operation)
        if name in favoured or size + line_room - line <= room:
            tools.append(tool)
            room, line_room = room - size, line_room - line
            del rest[name]
    # Every name is always listed; the lines share whatever room that leaves.
    width = (room - len(compact(dict.fromkeys(rest, "")))) // (len(rest) or 1)
    width = min(width, _DESCRIPTION_CHARACTERS)
    return tools, {n: clipped(o.description, width) if width > 10 else "" for n, o in rest.items()}


def has_flat_arguments(operation: Operation) -> bool:
    """Whether the rationale can sit beside the operation's arguments without hiding one."""
    return not PROPOSAL_FIELDS.keys() & arguments_schema(operation.arguments)["properties"].keys()


def _proposal_tool(name: str, operation: Operation) -> Tool | None:
    if not has_flat_arguments(operation):
        return None
    own = arguments_schema(operation.arguments)
    return Tool(
        f"propose_{name}",
        clipped(operation.description, _DESCRIPTION_CHARACTERS),
        with_fields(own, PROPOSAL_FIELDS, required=("rationale",)),
        strict=True,
    )


def _line_length(name: str, operation: Operation) -> int:
    return len(compact({name: operation.description[:_DESCRIPTION_CHARACTERS]}))


def table_menu(tables: Mapping[str, Sequence[Table]]) -> tuple[dict[str, list[str]], bool]:
    """Describe each target's tables within the budget, and return whether anything was left out."""
    for spell in (table_in_full, _table_in_brief):
        menu = {target: [spell(table) for table in own] for target, own in tables.items()}
        if len(compact(menu)) <= _TABLE_CHARACTERS:
            return menu, spell is not table_in_full
    room = _TABLE_CHARACTERS - sum(len(table.name) + 3 for own in tables.values() for table in own)
    menu = {target: [] for target in tables}
    for target, own in tables.items():
        for table in own:
            brief = _table_in_brief(table)
            fits = len(brief) <= room
            room -= len(brief) - len(table.name) if fits else 0
            menu[target].append(brief if fits else table.name)
    return menu, True


def table_in_full(table: Table) -> str:
    """Describe a table in one line, with its columns' types and descriptions."""
    columns = (
        column.name
        + ("" if column.kind == "text" else f":{column.kind}")
        + (f" [{column.description}]" if column.description else "")
        for column in table.columns
    )
    return f"{table.name}({', '.join(columns)}){_joins(table)} {table.description}".rstrip()


def _table_in_brief(table: Table) -> str:
    return f"{table.name}({', '.join(column.name for column in table.columns)}){_joins(table)}"


def _joins(table: Table) -> str:
    return f" joins {', '.join(table.joins)}." if table.joins else ""


def report_menu(titles: Mapping[str, str]) -> list[str]:
    """List reports within their budget, which drops first their titles and then the last names.

    A title that only repeats the name is left out.
    """
    lines = [
        name if title.lower() == name.replace("-", " ") else f"{name}: {title}"
        for name, title in titles.items()
    ]
    if len(compact(lines)) > _REPORT_CHARACTERS:
        lines = list(titles)
    while len(compact(lines)) > _REPORT_CHARACTERS:
        lines.pop()
    return lines
