"""Saying when a code or name matches only in another letter case, so as not to read as "none"."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.parsing import Mention, Query, definitions
from okayed.bot.answers.worker.tables import Read, quoted
from okayed.bot.domain.wording import clipped

_MOST_REMARKS = 5
_MOST_SEARCHES = 5
"""Each search is a read of its own, and a long list of codes may have many that match nothing."""


@dataclass(frozen=True)
class Comparison:
    """A stored column of text, and a value or a LIKE pattern that the query compares it with."""

    read: Read
    column: str
    text: str
    is_pattern: bool


def comparisons(query: Query) -> list[Comparison]:
    found = []
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like):
        sides = [test.this, *(test.expressions or [test.expression])]
        texts = [side.name for side in sides if side and side.is_string]
        for read, name in (one for side in sides[:2] for one in _origins(query, side, set())):
            if read.table.fields[name].kind == "text":
                found += [Comparison(read, name, t, isinstance(test, exp.Like)) for t in texts]
    return found


def _origins(query: Query, value: exp.Expr | None, seen: set[int]) -> Iterator[tuple[Read, str]]:
    """Yield the stored columns that a value is a plain copy of, looking through subqueries."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, exp.Coalesce):
        for part in value.iter_expressions():
            yield from _origins(query, part, seen)
    elif isinstance(value, exp.Column) and (source := query.source_of(value)):
        if isinstance(source, Mention):
            yield source.read, value.name
        else:
            for definition in definitions(value.name, source):
                yield from _origins(query, definition, seen)


def remarks(compared: list[Comparison], database: Database) -> list[str]:
    found: dict[str, None] = {}
    most_reads = database.reads + _MOST_SEARCHES
    for one in compared:
        matched, other = _matches(one, one.read, database)
        if not (matched or other) and database.reads < most_reads and (wider := _search(one)):
            matched, other = _matches(one, wider, database)
        if other and not matched:
            name = one.read.table.fields[one.column].name
            found[
                f"No {name} in {one.read.table.name} matches '{clipped(one.text, 60)}', but "
                f"'{clipped(other, 60)}' does in another letter case. Use that spelling, or ILIKE."
            ] = None
    return list(found)[:_MOST_REMARKS]


def _matches(one: Comparison, read: Read, database: Database) -> tuple[bool, str | None]:
    """Return whether any cell matches as written, and one that matches in any letter case."""
    column, test = quoted(one.column), "LIKE" if one.is_pattern else "="
    matched, other = database.row(
        f"SELECT bool_or({column} {test} $1), min({column}) FROM {database.load(read)} "
        f"WHERE lower({column}) {test} lower($1)",
        one.text,
    )
    return bool(matched), other


def _search(one: Comparison) -> Read | None:
    """Return a read of the other spellings, if a filter may have kept them from being loaded."""
    name = one.read.table.fields[one.column].name
    others = [wanted for wanted in one.read.filters if wanted["column"] != name]
    if one.is_pattern or others == one.read.filters or one.text.lower() == one.text.upper():
        return None
    filters = [*others, {"column": name, "op": "contains", "value": one.text}]
    return Read(one.read.table, [one.column], filters, grouped=True)
