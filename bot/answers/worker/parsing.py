"""Parsing a SELECT, and finding which table each of its names belongs to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.errors import OptimizeError, ParseError, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from okayed.bot.answers.worker.dialect import DIALECT
from okayed.bot.answers.worker.tables import Read, Table, Tables, folded, quoted
from okayed.bot.domain import limits
from okayed.bot.domain.wording import clipped, listed

_ONE_SELECT = "Write exactly one SELECT. Nothing here can change data or settings."
_BY_NAME = "Name each column, or use a plain *."
# Only the columns that a query names are loaded, so whatever picks them in another way would
# silently see too few.
_REFUSED: dict[type[exp.Expr], str] = {
    exp.DML: _ONE_SELECT,
    exp.DDL: _ONE_SELECT,
    exp.Into: _ONE_SELECT,
    exp.Lock: _ONE_SELECT,
    exp.Summarize: _ONE_SELECT,
    exp.Describe: _ONE_SELECT,
    exp.Placeholder: "Write each value in the query, in place of a parameter.",
    exp.Columns: _BY_NAME,
    exp.PositionalColumn: _BY_NAME,
    exp.TableColumn: _BY_NAME,
    exp.Pivot: "In place of PIVOT, write a column such as sum(x) FILTER (WHERE …) for each value.",
    exp.TableSample: "In place of a sample, use ORDER BY and LIMIT.",
}
_NOW = ("now", "get_current_timestamp", "transaction_timestamp")
_ERROR_CHARACTERS = 600


class BadQuery(Exception):
    """The query cannot be run. The message says what to mend."""


class UnknownTable(BadQuery):
    """The query names a table that is not among those that the asker may read."""


@dataclass
class Mention:
    """One place where the query names a table."""

    node: exp.Table
    scope: Scope
    read: Read


class Query:
    """A SELECT in which every column names its table."""

    def __init__(self, tree: exp.Query, tables: Tables, names: list[str]) -> None:
        self.tree = tree
        self.names = names
        """The result's column names, spelt as the query has them."""
        self.scopes = {id(scope.expression): scope for scope in traverse_scope(tree)}
        self._mentions = {
            id(node): Mention(node, scope, Read(_table(node, tables)))
            for scope, node in _stored_tables(self.scopes.values())
        }

    @property
    def mentions(self) -> list[Mention]:
        return list(self._mentions.values())

    @property
    def reads(self) -> list[Read]:
        return [mention.read for mention in self._mentions.values()]

    def scope_of(self, node: exp.Expr) -> Scope:
        """Return the innermost SELECT that holds a node."""
        while id(node) not in self.scopes and node.parent:
            node = node.parent
        return self.scopes.get(id(node)) or self.scopes[id(self.tree.unnest())]

    def source_of(self, column: exp.Column) -> Mention | Scope | None:
        """Return the table or subquery that a column comes from."""
        scope: Scope | None = self.scope_of(column)
        while scope:
            source = scope.sources.get(column.table)
            if isinstance(source, exp.Table):
                return self._mentions.get(id(source))
            if source and column.table in dict(scope.references):
                return source
            scope = scope.parent
        return None

    def columns_of(self, mention: Mention) -> list[exp.Column]:
        """Return every use of a table's columns, including those in subqueries."""
        return [
            column
            for column in mention.scope.expression.find_all(exp.Column)
            if column.name in mention.read.table.fields
            and (self.source_of(column) is mention if column.table else not _is_alias(column))
        ]


def _is_alias(column: exp.Column) -> bool:
    """Whether a bare name is a whole sort key, where a result's name comes before a table's."""
    order = column.parent.parent if isinstance(column.parent, exp.Ordered) else None
    query = order.parent if order else None
    return isinstance(query, exp.Query) and column.name in query.named_selects


def definitions(name: str, scope: Scope) -> Iterator[exp.Expr]:
    """Yield the expression behind a subquery's column, or one for each side of a UNION."""
    query = scope.expression
    if isinstance(query, exp.Query) and name in query.named_selects:
        yield from selected_at(query, query.named_selects.index(name))


def selected_at(query: exp.Expr, place: int) -> Iterator[exp.Expr]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation) and not query.args.get("by_name"):
        yield from selected_at(query.left, place)
        yield from selected_at(query.right, place)
    elif isinstance(query, exp.Select):
        yield from (selected.unalias() for selected in query.selects[place : place + 1])


def parse(text: str, tables: Tables, *, now: datetime) -> Query:
    statements = [s for s in sqlglot.parse(text, read=DIALECT) if s and s.key != "semicolon"]
    if len(statements) != 1 or not isinstance(tree := statements[0], exp.Query):
        raise BadQuery(_ONE_SELECT)
    _refuse_unsupported(tree)
    spelt = {folded(selected.output_name): selected.output_name for selected in tree.selects}
    normalize_identifiers(tree, dialect=DIALECT)
    used = _name_targets(tree, tables)
    qualified = _qualified(tree, used)
    _refuse_unsupported(qualified)
    _refuse_unexpanded(qualified)
    spelt = {name: f.name for table in used for name, f in table.fields.items()} | spelt
    names = [spelt.get(s.output_name) or _name_of(s) for s in qualified.selects]
    _fix_the_time(qualified, now)
    return Query(qualified, tables, names)


def _refuse_unsupported(tree: exp.Expr) -> None:
    for node in tree.find_all(*_REFUSED):
        raise BadQuery(next(why for kind, why in _REFUSED.items() if isinstance(node, kind)))


def _refuse_unexpanded(tree: exp.Expr) -> None:
    """Refuse each * and NATURAL JOIN for which sqlglot could not write out the columns."""
    if any(not isinstance(star.parent, exp.Count) for star in tree.find_all(exp.Star)):
        raise BadQuery("Name each column in place of that *. Give a series a name: range(9) r(n).")
    for join in tree.find_all(exp.Join):
        if join.method in ("NATURAL", "POSITIONAL") or join.args.get("using"):
            raise BadQuery("Write that join's condition with ON.")


def _stored_tables(scopes: Iterable[Scope]) -> Iterator[tuple[Scope, exp.Table]]:
    """Yield each table that is neither a named subquery nor a series."""
    for scope in scopes:
        for node in scope.tables:
            is_subquery = not node.db and node.name in scope.cte_sources
            if not is_subquery and not isinstance(node.this, exp.GenerateSeries | exp.Unnest):
                yield scope, node


def _table(node: exp.Table, tables: Tables) -> Table:
    plain = isinstance(node.this, exp.Identifier) and not node.catalog
    found = tables.named(node.name, target=node.db) if plain else []
    if not found:
        name = clipped(exp.table_name(node, DIALECT) or node.this.sql(DIALECT), 80)
        known = listed(tables.names(), most=50) or "no tables"
        raise UnknownTable(f"There is no table {name}. You can read {known}.")
    if len(found) > 1:
        choice = listed([f"{table.target}.{table.name}" for table in found], joiner="or")
        raise BadQuery(f"Say which table you mean: {choice}.")
    return found[0]


def _name_targets(tree: exp.Expr, tables: Tables) -> list[Table]:
    """Put its target's name before each table's, and return the tables."""
    used = []
    for _, node in list(_stored_tables(traverse_scope(tree))):
        used.append(table := _table(node, tables))
        node.set("db", exp.to_identifier(folded(table.target)))
        if node.alias_column_names:
            raise BadQuery("Rename a table's columns with AS, in the SELECT.")
    if len(used) > limits.SELECT_TABLES:
        raise BadQuery(f"A query may name tables {limits.SELECT_TABLES} times. Use WITH to share.")
    return used


def _qualified(tree: exp.Query, used: list[Table]) -> exp.Query:
    schema: dict[str, dict[str, dict[str, str]]] = {}
    for table in used:
        columns = {quoted(name): "UNKNOWN" for name in table.fields}
        schema.setdefault(quoted(table.target), {})[quoted(table.name)] = columns
    try:
        return qualify(tree, schema=dict(schema), dialect=DIALECT)
    except OptimizeError as error:
        known = {t.name: listed([f.name for f in t.fields.values()], most=50) for t in used}
        hint = "".join(f" {table} has {columns}." for table, columns in known.items())
        problem = re.sub(r"\.? Line: \d+, Col: \d+", "", str(error)).rstrip(".")
        raise BadQuery(
            f"{clipped(problem, 200)}.{hint} Write table.column where two tables share a name, "
            "and put text in single quotes."
        ) from None


def _name_of(selected: exp.Expr) -> str:
    """Return a result column's name. One that was given none is called by its SQL."""
    if not selected.output_name.startswith("_col_"):
        return selected.output_name
    bare = selected.unalias().transform(
        lambda node: exp.var(node.name) if isinstance(node, exp.Column) else node
    )
    return clipped(bare.sql(DIALECT, normalize_functions="lower"), 60)


def _fix_the_time(tree: exp.Expr, now: datetime) -> None:
    """Write in the bot's own time, so that a query and its filters agree on what today is."""
    local = now.replace(tzinfo=None)
    for node in list(tree.find_all(exp.Func)):
        if isinstance(node, exp.CurrentDate):
            node.replace(exp.cast(exp.Literal.string(local.date().isoformat()), "DATE"))
        elif isinstance(node, exp.Localtimestamp):
            node.replace(exp.cast(exp.Literal.string(local.isoformat()), "TIMESTAMP"))
        elif isinstance(node, exp.CurrentTimestamp) or (
            isinstance(node, exp.Anonymous) and node.name.lower() in _NOW
        ):
            node.replace(exp.cast(exp.Literal.string(now.isoformat()), "TIMESTAMPTZ"))


def explained(error: Exception) -> str:
    """Return an error in words that fit the query as it was written."""
    if isinstance(error, BadQuery):
        return str(error)
    if isinstance(error, RecursionError):
        return "That query is nested too deeply. Simplify it."
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        near = f"{first['start_context'][-40:]}{first['highlight']}".strip()
        return f"That is not valid SQL, in DuckDB's dialect. Look at the end of: {near}"
    if not isinstance(error, duckdb.Error | SqlglotError):
        return "That query uses SQL that cannot be run here. Write it with plainer SQL."
    # DuckDB goes on to quote the rewritten query, which its author has never seen.
    problem = re.split(r"\s+LINE \d+:", str(error))[0]
    if isinstance(error, duckdb.Error):
        problem = re.sub(r"^[A-Za-z ]+ Error: ", "", problem)
    return f"That query failed: {clipped(' '.join(problem.split()), _ERROR_CHARACTERS)}"
