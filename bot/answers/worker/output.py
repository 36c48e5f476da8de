"""Running the finished query, and giving its columns their kinds and its cells their JSON form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Context, Decimal
from typing import Any

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.parsing import Query, selected_at
from okayed.bot.answers.worker.units import QUANTITY, UnitFinder, Units
from okayed.bot.domain.wording import listed

_KINDS = {
    **dict.fromkeys(("tinyint", "smallint", "integer", "bigint", "hugeint", "ubigint"), "integer"),
    **dict.fromkeys(("decimal", "double", "float"), "decimal"),
    **dict.fromkeys(("timestamp", "timestamp with time zone"), "datetime"),
    "date": "date",
    "boolean": "boolean",
}
_EVERY_DIGIT = Context(prec=38)


@dataclass(frozen=True)
class Heading:
    name: str
    units: Units

    @property
    def currencies(self) -> list[str]:
        return sorted(self.units - {QUANTITY})


def headings(query: Query) -> list[Heading]:
    finder = UnitFinder(query)
    return [
        Heading(name, finder.of_any(list(selected_at(query.tree, place))))
        for place, name in enumerate(query.names)
    ]


def result(database: Database, sql: str, named: list[Heading], *, most_rows: int) -> dict[str, Any]:
    found = database.relation(sql)
    if len(named) != len(found.columns):
        named = [Heading(name, frozenset()) for name in found.columns]
    types = [type_.id for type_ in found.types]
    selected = ", ".join(_fetched(f"#{place}", type_) for place, type_ in enumerate(types, 1))
    rows = found.limit(most_rows + 1).project(selected).fetchall()
    columns = [
        _column(heading, type_, [row[place] for row in rows[:most_rows]])
        for place, (heading, type_) in enumerate(zip(named, types, strict=True))
    ]
    return {
        "columns": [described for described, _ in columns],
        "rows": list(zip(*(cells for _, cells in columns), strict=True)),
        "truncated": len(rows) > most_rows,
        "remarks": [
            f"{heading.name} mixes {listed(heading.currencies)}, with no conversion."
            for heading in named
            if len(heading.currencies) > 1
        ],
    }


def _fetched(column: str, type_: str) -> str:
    """Return the SQL that fetches a time as local time, and a list or the like as text."""
    if type_ not in _KINDS:
        return f"CAST({column} AS VARCHAR)"
    return f"CAST({column} AS TIMESTAMP)" if _KINDS[type_] == "datetime" else column


def _column(
    heading: Heading, type_: str, cells: Sequence[Any]
) -> tuple[tuple[str, str, str], Sequence[Any]]:
    """Return a column's name, kind and currency, and its cells as JSON holds them."""
    kind, currency = _KINDS.get(type_, "text"), ""
    if kind in ("integer", "decimal") and len(heading.currencies) == 1:
        kind, (currency,) = "decimal", heading.currencies
    elif kind == "decimal" and heading.units == {QUANTITY}:
        kind = QUANTITY
    if kind in ("decimal", QUANTITY):
        cells = [_number(cell, least_places=2 if currency else 0) for cell in cells]
    elif kind in ("date", "datetime"):
        # Arithmetic on a date, and date_trunc, give that day's midnight.
        if type_ == "timestamp" and all(map(_is_midnight, filter(None, cells))):
            kind, cells = "date", [cell and cell.date() for cell in cells]
        # DuckDB gives text for a year that Python's dates cannot hold.
        kind = "text" if any(isinstance(cell, str) for cell in cells) else kind
        cells = [cell and str(cell) for cell in cells]
    return (heading.name, kind, currency), cells


def _is_midnight(cell: object) -> bool:
    return isinstance(cell, datetime) and cell.time() == time()


def _number(cell: float | Decimal | None, *, least_places: int) -> str | None:
    """Write a number with no needless zeros. Past 15 digits, a float holds only noise."""
    if cell is None:
        return None
    number = Decimal(f"{cell:.15g}" if isinstance(cell, float) else cell)
    if not number.is_finite():
        return None
    whole, _, places = f"{number.normalize(_EVERY_DIGIT) or Decimal():f}".partition(".")
    return f"{whole}.{places.ljust(least_places, '0')}".rstrip(".")
