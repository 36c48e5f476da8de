"""Working out from a database's error which constraint a write broke, on either database."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.fragments import names_in, words_in
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep
from okayed.bot.database.errors import DatabaseRefused
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.wording import counted, listed

Kind = Literal["duplicate", "empty", "missing", "in use", "rule", "too long", "wrong type"]

_POSTGRES_KINDS: dict[str, Kind] = {
    "23001": "in use",
    "23503": "missing",
    "23505": "duplicate",
    "23514": "rule",
    "23P01": "rule",
}
_POSTGRES_NOT_NULL = "23502"
_POSTGRES_DEFINITION = sa.text("""
    SELECT coalesce(
        (SELECT coalesce(pg_get_expr(conbin, conrelid, true), pg_get_constraintdef(oid, true))
            FROM pg_constraint WHERE conrelid = c.oid AND conname = :name),
        (SELECT pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class i ON i.oid = indexrelid
            WHERE indrelid = c.oid AND i.relname = :name)
    )
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = :schema AND c.relname = :table
""")
_POSTGRES_TOO_LONG = "22001"
_POSTGRES_LENGTHS = sa.text("""
    SELECT c.relname, a.attname, a.atttypmod - 4
    FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
    JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname = :schema
    WHERE a.atttypmod > 0 AND strpos(:message, format_type(a.atttypid, a.atttypmod)) > 0
    ORDER BY 1, a.attnum
""")
_POSTGRES_OUT_OF_RANGE = "22003"
_POSTGRES_BAD_TEXT = ("22P02", "22007", "22008")
_POSTGRES_VALUE = re.compile(r': ".*|value ".*"', re.S)
_POSTGRES_CHOICES = sa.text("""
    SELECT enumlabel FROM pg_enum WHERE enumtypid = to_regtype(:type) ORDER BY enumsortorder
""")
_INTEGER_BITS = {"smallint": 15, "integer": 31, "bigint": 63}
_SQLITE_ERROR = re.compile(
    r"(UNIQUE|NOT NULL|CHECK|FOREIGN KEY) constraint failed(?:: (.*))?", re.S
)
_SQLITE_DEFINITIONS = sa.text("SELECT name, tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL")


@dataclass(frozen=True)
class Violation:
    kind: Kind
    """A foreign key fails as "missing" for a value that is set, and "in use" for a row removed."""
    table: str = ""
    columns: tuple[str, ...] = ()
    rule: str = ""
    """A check's SQL, or failing that its name; or the greatest length; or what a type demands."""


def violation_of(
    tx: Tx, error: DatabaseRefused, recipe: CheckedOperation, *, schema: str | None, undoing: bool
) -> Violation | None:
    """None for any other error, such as a trigger's, whose own words are meant for people."""
    if schema:
        return _on_postgres(tx, error, recipe, schema, undoing=undoing)
    if not (failed := _SQLITE_ERROR.fullmatch(str(error))):
        return None
    kind, subject = failed.groups()
    if kind == "FOREIGN KEY":
        return _sqlite_reference(recipe, undoing=undoing)
    if kind == "CHECK":
        return _sqlite_check(tx, subject, recipe)
    for name, table, sql in tx.rows(_SQLITE_DEFINITIONS) if subject.startswith("index '") else ():
        if subject == f"index '{name}'":
            return Violation("duplicate", table, _columns(recipe, table, _listed_in(sql)))
    table = subject.partition(".")[0]
    columns = tuple(name.removeprefix(f"{table}.") for name in subject.split(", "))
    return Violation("duplicate" if kind == "UNIQUE" else "empty", table, columns)


def _on_postgres(
    tx: Tx, error: DatabaseRefused, recipe: CheckedOperation, schema: str, *, undoing: bool
) -> Violation | None:
    table = error.table
    if error.code == _POSTGRES_NOT_NULL and error.column:
        return Violation("empty", table, (error.column,))
    if error.code == _POSTGRES_TOO_LONG:
        return _too_long(tx, error, recipe, schema)
    of_a_domain = error.constraint and not table
    if of_a_domain or error.code in (_POSTGRES_OUT_OF_RANGE, *_POSTGRES_BAD_TEXT):
        return _wrong_type(tx, error, recipe)
    if not (error.constraint and (kind := _POSTGRES_KINDS.get(error.code))):
        return None
    sql = tx.value(_POSTGRES_DEFINITION, schema=schema, table=table, name=error.constraint) or ""
    columns = _columns(recipe, table, sql if kind == "rule" else _listed_in(sql))
    if kind == "missing" and not any(_sets(m, table, columns, undoing) for m in recipe.moves):
        kind = "in use"
    return Violation(kind, table, columns, sql or error.constraint)


def _too_long(
    tx: Tx, error: DatabaseRefused, recipe: CheckedOperation, schema: str
) -> Violation | None:
    """PostgreSQL names only the type, so this gives the written columns that have it."""
    suspects = [
        (table, column, length)
        for table, column, length in tx.rows(_POSTGRES_LENGTHS, schema=schema, message=str(error))
        if any(_sets(move, table, [column], undoing=False) for move in recipe.moves)
    ]
    if len({table for table, _, _ in suspects}) != 1:
        return None
    tables, columns, lengths = zip(*suspects, strict=True)
    return Violation("too long", tables[0], columns, str(lengths[0]))


def _wrong_type(tx: Tx, error: DatabaseRefused, recipe: CheckedOperation) -> Violation | None:
    """PostgreSQL names only the type, so this gives the operation's columns that have it."""
    named = words_in(_POSTGRES_VALUE.sub("", str(error)))
    suspects = [
        (table, name, column.type.sql)
        for table, relation in recipe.layout.relations.items()
        for name, column in relation.columns.items()
        if named & {column.base.lower(), column.type.sql}
        and any(_uses(move, table, name) for move in recipe.moves)
    ]
    if not suspects:
        return None
    tables, columns, types = zip(*suspects, strict=True)
    if len({*tables}) > 1 or len({*types}) > 1:
        return Violation("wrong type", "", columns, "be a value that its column can hold")
    return Violation("wrong type", tables[0], columns, _demand(tx, error, types[0]))


def _uses(move: CheckedStep, table: str, column: str) -> bool:
    """Whether the step sets this column, or picks its rows by it."""
    picks = move.step.update == table and column.lower() in words_in(move.step.where or "")
    return picks or _sets(move, table, [column], undoing=False)


def _demand(tx: Tx, error: DatabaseRefused, type_name: str) -> str:
    """What a value of this type must do, such as "be small or large"."""
    if error.constraint:
        return f"pass the check {error.constraint}"
    if error.code in _POSTGRES_BAD_TEXT:
        choices = [choice for (choice,) in tx.rows(_POSTGRES_CHOICES, type=type_name)]
        return f"be {listed(choices, joiner='or', most=20) or f'a valid {type_name}'}"
    if bits := _INTEGER_BITS.get(type_name):
        return f"be between {-(2**bits):,} and {2**bits - 1:,}"
    if size := re.fullmatch(r"numeric\((\d+),(\d+)\)", type_name):
        return f"have at most {counted(int(size[1]) - int(size[2]), 'digit')} before the point"
    return "be a smaller number"


def _sqlite_check(tx: Tx, subject: str, recipe: CheckedOperation) -> Violation:
    """SQLite gives a check's name if it has one, or else its SQL, but never its table."""
    named = re.compile(rf"(?i)CONSTRAINT\s+\W?{re.escape(subject)}\W?\s*CHECK")
    definitions = {name: sql for name, _, sql in tx.rows(_SQLITE_DEFINITIONS)}
    updated = (move.relation.name for move in recipe.moves if move.relation)
    for table in (*updated, *recipe.writes):
        sql = definitions.get(table, "")
        if (found := named.search(sql)) or subject in sql:
            rule = _listed_in(sql[found.end() :]) if found else subject
            return Violation("rule", table, _columns(recipe, table, rule), rule)
    return Violation("rule", rule=subject)


def _sqlite_reference(recipe: CheckedOperation, *, undoing: bool) -> Violation:
    """SQLite does not say which foreign key failed, so this gives those that could have."""
    suspects = [
        reference
        for reference in recipe.layout.references
        if any(_sets(move, reference.child, reference.on, undoing) for move in recipe.moves)
    ]
    tables = {reference.child for reference in suspects}
    if len(tables) != 1 or (undoing and any(move.step.insert for move in recipe.moves)):
        return Violation("in use")
    return Violation("missing", tables.pop(), tuple(name for r in suspects for name in r.on))


def _sets(move: CheckedStep, table: str, columns: Iterable[str], undoing: bool) -> bool:
    """Whether the step sets one of these columns to anything but the key of a row it holds."""
    if move.relation is None:
        words = words_in(str(move.step.undo if undoing else move.step.sql))
        return "delete" not in words and {table.lower(), *map(str.lower, columns)} <= words
    if move.relation.name != table or (undoing and move.step.insert):
        return False
    written = move.shown | move.late
    sure = () if undoing else [*_existing_rows(move)]
    return any(name in written and written[name] not in sure for name in columns)


def _existing_rows(move: CheckedStep) -> Iterator[str]:
    """The SQL that stands for a row just found or just inserted."""
    yield from (f":{name.partition('.')[0]}" for name in move.types if "." in name)
    late = (move.step.values[name] for name in move.late if name in move.step.values)
    yield from (sql for sql in late if sql == f":{names_in(sql)[0]}")


def _columns(recipe: CheckedOperation, table: str, sql: str) -> tuple[str, ...]:
    relation = recipe.layout.relations.get(table)
    return tuple(n for n in relation.columns if n.lower() in words_in(sql)) if relation else ()


def _listed_in(sql: str) -> str:
    """What stands within the first pair of brackets."""
    rest = sql.partition("(")[2]
    depths = accumulate((c == "(") - (c == ")") for c in rest)
    return rest[: next((n for n, depth in enumerate(depths) if depth < 0), 0)]
