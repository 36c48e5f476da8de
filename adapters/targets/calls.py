"""What the targets share whose reads and changes are calls to other people's code."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from okayed.bot.domain import limits
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Cell, Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent, Proposal
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.ports.read import TakePage

_CELL_CHARACTERS = 2_000
RESULT_CHARACTERS = 50_000
"""Evidence is copied into every proposal that rests on it, and into the audit record."""


def undo_name(operation: str) -> str:
    return f"undo_{operation}"


def reversal_of(forward: Operation, arguments: type[BaseModel]) -> Operation:
    name = undo_name(forward.name)
    return replace(forward, name=name, arguments=arguments, reversal=None, reverses=True)


def handle_for(forward: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """A document's handle, from the arguments of its reversal."""
    return {"operation": undo_name(forward), "arguments": arguments}


def number_for(proposal: Proposal) -> str:
    """A call makes no numbered document, so `why` and `undo` get a number made from its key."""
    digest = hashlib.sha256(proposal.id.encode()).digest()
    # Chat tells a document's number from a word by its digit.
    code = f"{digest[-1] % 10}{base64.b32encode(digest).decode()[:9]}"
    return f"{proposal.target}-{code}".upper()


def may_not(operation: Operation, label: str) -> Refusal:
    return Refusal(f"You can't {operation.title} in {label}.", Cause.FORBIDDEN, ())


def evidence_of(title: str, source: Source, rows: Iterable[Mapping[str, Any]]) -> Evidence:
    """The first rows that fit the limits, saying so if anything was left out."""
    kept: list[dict[str, Cell]] = []
    room, truncated = RESULT_CHARACTERS, False
    columns: dict[str, None] = {}
    for row in islice(rows, limits.ROWS_PER_READ + 1):
        whole = {str(name): _cell(value) for name, value in dict(row).items()}
        cells = {
            clipped(name, limits.NAME_CHARACTERS): (
                clipped(cell, _CELL_CHARACTERS) if isinstance(cell, str) else cell
            )
            for name, cell in islice(whole.items(), limits.PLAN_TERMS)
        }
        room -= len(str(cells))
        truncated |= cells != whole
        if len(kept) == limits.ROWS_PER_READ or (kept and room < 0):
            truncated = True
            break
        kept.append(cells)
        columns |= dict.fromkeys(cells)
    names = tuple(columns)[: limits.PLAN_TERMS]
    table = tuple(tuple(cells.get(name) for name in names) for cells in kept)
    return Evidence(title, (source,), names, table, truncated or len(names) < len(columns))


def _cell(value: object) -> Cell:
    plain = to_jsonable_python(value, fallback=str, inf_nan_mode="null")
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, dict | list) else plain


@dataclass(frozen=True)
class CallReader:
    """Has named reads and no tables. A write's handle is the intent that reverses it."""

    account: Account

    async def read(self, plan: Plan) -> Evidence | Refusal:
        return Refusal(f"{self.account.target} has no tables.", sources=())

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        return await self.read(plan)

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        if made is None:
            return Refusal(f"I know of no {clipped(number, 60)} that is still to be undone.")
        if not made.handle:
            return Refusal(f"I lack what it takes to undo {made.number}. Undo it by hand.")
        return Intent(self.account.target, made.handle["operation"], made.handle["arguments"])
