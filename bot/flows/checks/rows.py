"""Reading a check's rows, and turning one into an intent."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from okayed.bot.domain import limits
from okayed.bot.domain.fields import FormField, as_text
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.results import SelectResult, identity_of
from okayed.bot.domain.wording import clipped, storable
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.checks.options import CheckOptions, read_arguments
from okayed.bot.flows.selecting import select_as
from okayed.bot.gate.rights import call_target
from okayed.bot.settings import Sweep


@dataclass(frozen=True, slots=True)
class Rows:
    """What one run of a check read."""

    result: SelectResult | Evidence

    @property
    def columns(self) -> list[str]:
        return [c if isinstance(c, str) else c.name for c in self.result.columns]

    def by_key(self, options: CheckOptions) -> dict[str, int]:
        """Return the number of the first row with each key, by the key's digest, in order.

        The digest covers the operation, so a check that comes to propose another starts afresh.
        """
        numbers: dict[str, int] = {}
        place = self.columns.index(options.key) if self.result.rows else 0
        for number, row in enumerate(self.result.rows):
            key = "" if row[place] is None else f"{options.propose} {identity_of(row[place])}"
            digest = hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
            numbers.setdefault(digest[:24], number)
        return numbers

    def only(self, number: int) -> Evidence:
        """Return one row as the evidence for its proposal."""
        if isinstance(result := self.result, Evidence):
            return replace(result, rows=(result.rows[number],), truncated=False)
        return replace(result, rows=(result.rows[number],), truncated=False).as_evidence()


async def read_rows(bot: Bot, sweep: Sweep, options: CheckOptions) -> Rows | Refusal:
    found = (
        await select_as(bot, sweep.accounts, options.query)
        if options.query
        else await _named_read(bot, sweep, options)
    )
    return found if isinstance(found, Refusal) else Rows(found)


async def _named_read(bot: Bot, sweep: Sweep, options: CheckOptions) -> Evidence | Refusal:
    target = sweep.run_as.target
    reader = bot.targets[target].reader(sweep.run_as.login)
    if isinstance(schema := await call_target(bot.gate, target, reader.schema()), Refusal):
        return schema
    if isinstance(arguments := read_arguments(options, schema), Refusal):
        return arguments
    return await call_target(bot.gate, target, reader.ask(options.read, arguments))


def cells_of(row: Evidence) -> dict[str, Cell]:
    """Return a row's cells by column. An empty one is left out, so that a default can apply."""
    cells = zip(row.columns, row.rows[0], strict=True)
    return {name: cell for name, cell in cells if cell is not None}


def intent_of(
    row: Evidence, options: CheckOptions, fields: Sequence[FormField]
) -> Intent | Refusal:
    """Return the change that a row asks for, given the fields of the check's operation."""
    cells = cells_of(row)
    if options.key not in cells:
        return Refusal(f"Its {options.key} is empty.", sources=())
    arguments = {f.name: _argument(f, cells[f.name]) for f in fields if f.name in cells}
    why = clipped(storable(as_text(cells.get("why"))), limits.NOTE_CHARACTERS)
    target, _, operation = options.propose.partition(".")
    return Intent(target, operation, arguments, Grounds(summary=why, evidence=(row,)))


def _argument(field: FormField, cell: Cell) -> Any:
    """Fit a cell to its argument. What cannot be fitted is left for the operation to refuse."""
    if field.type == "string":
        return as_text(cell)
    if isinstance(cell, str):
        # A query gives a decimal as text, and a list of lines as the text of its JSON.
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
