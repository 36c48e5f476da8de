"""What the companion says it read, as sources that another account can be checked against."""

from collections.abc import Mapping
from typing import Any

from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Plan, Source

_MOST_ROWS = 200
"""Past this many, a source keeps only the record rules under which it was read."""


class TrytonReads:
    """For each table: the company, columns and record rules, and the rows if they are few."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._tables: dict[str, dict[str, Any]] = {}

    def add(self, notes: Mapping[str, Mapping[str, Any]]) -> None:
        for table, note in notes.items():
            known = self._tables.setdefault(table, dict(note))
            for kind in ("columns", "costs"):
                known[kind] = sorted({*known[kind], *note[kind]})
            # Should rules change between pages, only those that always held narrowed the read.
            known["reach"] = sorted({*known["reach"]} & {*note["reach"]})
            rows = (
                None if None in (known["rows"], note["rows"]) else {*known["rows"], *note["rows"]}
            )
            known["rows"] = sorted(rows) if rows is not None and len(rows) <= _MOST_ROWS else None

    def sources(self, *kinds: str, plan: Plan | None = None) -> tuple[Source, ...]:
        """`kinds` are "columns" and "costs", or both if none is given. `plan` is for the record."""
        found = []
        for table, note in self._tables.items():
            if columns := [name for kind in kinds or ("columns", "costs") for name in note[kind]]:
                read = {key: note[key] for key in ("company", "reach", "rows")}
                told = plan if plan and plan.table == table else Plan(table=table, columns=columns)
                arguments = read | {"table": table, "columns": columns}
                found.append(Source(self._account, told, arguments=arguments))
        return tuple(found)
