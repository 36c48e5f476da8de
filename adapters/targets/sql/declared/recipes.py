"""A declaration checked against the database, with what it reads, writes and needs worked out."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from okayed.adapters.targets.sql.declared.cells import Type, Value
from okayed.adapters.targets.sql.declared.desk import LATE
from okayed.adapters.targets.sql.declared.fragments import blanks_in, names_in, words_in
from okayed.adapters.targets.sql.declared.layout import Layout, unknown
from okayed.adapters.targets.sql.declared.offers import LARGEST_INTEGER
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.settings import Argument, DeclaredStep, OperationSettings
from okayed.bot.domain.errors import OkayedError

TOTAL = "total"
_STATEMENT = re.compile(r"\s*(insert|update|delete|merge|with|select)\b", re.IGNORECASE)

Types = dict[str, Type]
Columns = dict[str, list[str]]
"""By table."""


def note(columns: Columns, table: str, names: Iterable[str]) -> None:
    columns[table] = list(dict.fromkeys([*columns.get(table, ()), *names]))


@dataclass(frozen=True)
class StartupQuery:
    """SQL that the database is asked to explain, with every name empty."""

    key: str
    sql: str
    types: Types

    @property
    def scope(self) -> dict[str, Value]:
        return {name: Value(None, kept_as) for name, kept_as in self.types.items()}


@dataclass(frozen=True)
class CheckedStep:
    step: DeclaredStep
    relation: Relation | None
    types: Types
    """Of every name that it may use."""
    shown: dict[str, str]
    late: dict[str, str]
    """With `shown`, the SQL of each column that it sets."""


@dataclass
class CheckedOperation:
    name: str
    declared: OperationSettings
    layout: Layout
    dialect: str
    moves: list[CheckedStep] = field(default_factory=list)
    trials: list[StartupQuery] = field(default_factory=list)
    used: Columns = field(default_factory=dict)
    """Of the rows that arguments name, or that `where` picks."""
    named_by: dict[str, str] = field(default_factory=dict)
    """For each table that has one, the column given as `by`."""
    worded: set[str] = field(default_factory=set)
    """The names that the card's sentences use."""
    reads: Columns = field(default_factory=dict)
    """By subqueries, in a preview."""
    writes: Columns = field(default_factory=dict)
    """By inserts and statements."""


def recipe_for(
    name: str, declared: OperationSettings, layout: Layout, dialect: str, key: str
) -> CheckedOperation:
    recipe = CheckedOperation(name, declared, layout, dialect)
    _Examination(recipe, key).run()
    return recipe


class _Examination:
    def __init__(self, recipe: CheckedOperation, key: str) -> None:
        self.recipe, self.layout, self.key = recipe, recipe.layout, key
        self.late = {name: Type.of(kind, recipe.dialect) for name, kind in LATE.items()}
        self.made: Types = {}
        self.made_twice: set[str] = set()
        self.clock = {name: self.late[name] for name in ("now", "today")}

    def run(self) -> None:
        declared, key = self.recipe.declared, self.key
        for name, argument in declared.arguments.items():
            for own in (name, *(argument.lines or ())):
                if own in (*LATE, TOTAL) or (own is not name and own in declared.arguments):
                    raise OkayedError(f"{key}.arguments.{name}: the name '{own}' is taken.")
            self._types(argument.lines or {name: argument}, f"{key}.arguments")
        for n, check in enumerate(declared.checks):
            where = f"{key}.checks[{n}]"
            given = self._given(check.for_each, where)
            self._expression(f"{where}.that", check.that, given, self.clock, shown=True)
            self._names(f"{where}.otherwise", blanks_in(check.otherwise), given, {})
        for n, step in enumerate(declared.steps):
            self.recipe.moves.append(self._move(step, f"{key}.steps[{n}]"))
        priced = any(step.amount for step in declared.steps)
        total = {TOTAL: Type.of("decimal", self.recipe.dialect)} if priced else {}
        for part in ("summary", "afterwards", "party", "mark_only"):
            self._sentence(f"{key}.{part}", getattr(declared, part), self._given(None, key), total)

    def _given(self, for_each: str | None, key: str) -> dict[str, Argument]:
        arguments = self.recipe.declared.arguments
        lists = {name: argument.lines for name, argument in arguments.items() if argument.lines}
        if for_each is not None and for_each not in lists:
            raise unknown(f"{key}.for_each", "there is no argument with lines", for_each, lists)
        plain = {name: argument for name, argument in arguments.items() if name not in lists}
        return plain | lists.get(for_each or "", {})

    def _types(self, given: Mapping[str, Argument], key: str) -> Types:
        types = {}
        for name, argument in given.items():
            if argument.row is None:
                types[name] = type_of(argument, self.recipe.dialect)
                continue
            relation = self.layout.keyed(argument.row, f"{key}.{name}.row")
            self._identify(relation, argument.by, f"{key}.{name}.by")
            types[name] = relation.columns[relation.key[0]].type
            types |= {f"{name}.{n}": column.type for n, column in relation.columns.items()}
        return types

    def _identify(self, relation: Relation, by: str | None, key: str) -> None:
        if by:
            self.layout.column(relation.name, by, key)
            self.recipe.named_by.setdefault(relation.name, by)
        note(self.recipe.used, relation.name, filter(None, (*relation.key, by)))

    def _names(
        self, key: str, names: Iterable[str], given: Mapping[str, Argument], more: Types
    ) -> Types:
        of_arguments = self._types(given, key)
        types = more | of_arguments
        for name in names:
            head, _, column = name.partition(".")
            if name in more and (name in of_arguments or name in self.made_twice):
                other = f"the argument {head}" if name in of_arguments else "another such row"
                raise OkayedError(
                    f"{key}: :{name} is ambiguous. It could mean the row that an earlier step "
                    f'inserts, or {other}. Give that step a name of its own, with as = "NAME", '
                    f"and write :NAME.{column} for its row."
                )
            if column and head in given and (table := given[head].row):
                self.layout.column(table, column, key)
                note(self.recipe.used, table, [column])
            elif name in LATE and name not in types:
                raise OkayedError(f"{key}: {name} is known only at approval. Use at_approval.")
            elif name not in types:
                raise unknown(key, "there is nothing here called", name, types)
        return types

    def _sentence(
        self, key: str, sentence: str | None, given: Mapping[str, Argument], more: Types
    ) -> None:
        self._names(key, blanks_in(sentence or ""), given, more)
        self.recipe.worded.update(blanks_in(sentence or ""))

    def _expression(
        self, key: str, sql: str, given: Mapping[str, Argument], more: Types, *, shown: bool
    ) -> None:
        types = self._names(key, names_in(sql), given, more)
        self.recipe.trials.append(StartupQuery(key, f"SELECT ({sql}\n)", types))
        for table, columns in self.layout.mentioned(sql, key).items() if shown else ():
            note(self.recipe.reads, table, columns)

    def _row_expression(
        self, key: str, sql: str, given: Mapping[str, Argument], more: Types, relation: Relation
    ) -> None:
        """Check SQL that may use the columns of the row that `where` is tried on."""
        types = self._names(key, names_in(sql), given, more)
        self.recipe.trials.append(StartupQuery(key, f"SELECT ({sql}\n) FROM {relation.sql}", types))
        mentioned = self.layout.mentioned(f"{sql}\n{relation.column(relation.key[0])}", key)
        note(self.recipe.used, relation.name, mentioned[relation.name])
        for table, columns in mentioned.items():
            if table.lower() in words_in(sql):
                note(self.recipe.reads, table, columns)

    def _shown(self, key: str, sql: str, given: Mapping[str, Argument], step: DeclaredStep) -> None:
        """Check SQL whose result is on the card."""
        if step.where:
            self._row_expression(key, sql, given, {}, self.layout.relations[str(step.update)])
        else:
            self._expression(key, sql, given, {}, shown=True)

    def _move(self, step: DeclaredStep, key: str) -> CheckedStep:
        given = self._given(step.for_each, key)
        later = self.late | self.made
        types = self._names(key, (), given, later)
        self._sentence(f"{key}.says", step.says, given, {})
        relation = None if step.sql else self._relation(step, given, key)
        if step.amount:
            self._shown(f"{key}.amount", step.amount, given, step)
        if relation is None:
            for part, sql in (("sql", str(step.sql)), ("undo", str(step.undo))):
                self._statement(f"{key}.{part}", sql, given, later)
            known = {n for a in given.values() if a.row for n in self.layout.allowed[a.row]}
            self._ignored(step, known, key)
            return CheckedStep(step, None, types, {}, {})
        self._ignored(step, relation.columns, key)
        # A value that comes from an earlier insert exists only once that has been made.
        shown = {c: sql for c, sql in step.values.items() if not self.made.keys() & names_in(sql)}
        cancelling = step.undo if isinstance(step.undo, dict) else {}
        parts = {"values": step.values, "at_approval": step.at_approval, "undo": cancelling}
        for part, values in parts.items():
            for name, sql in values.items():
                where, early = f"{key}.{part}.{name}", part == "values" and name in shown
                self.layout.column(relation.name, name, where)
                if name in relation.key and (step.update or part == "undo"):
                    raise OkayedError(f"{where}: the key of {relation.name} cannot be changed.")
                if early:
                    self._shown(where, sql, given, step)
                else:
                    self._expression(where, sql, given, later, shown=False)
        written = step.values | step.at_approval
        self._record(step, relation, written, key)
        return CheckedStep(
            step, relation, types, shown, {c: written[c] for c in written if c not in shown}
        )

    def _relation(self, step: DeclaredStep, given: Mapping[str, Argument], key: str) -> Relation:
        if step.insert:
            return self.layout.keyed(step.insert, f"{key}.insert")
        if step.where:
            relation = self.layout.keyed(str(step.update), f"{key}.update")
            self._identify(relation, step.by, f"{key}.by")
            test = f"CASE WHEN ({step.where}\n) THEN 1 END"
            self._row_expression(f"{key}.where", test, given, self.clock, relation)
            return relation
        rows = {name: a.row for name, a in given.items() if a.row and not a.optional}
        if step.update not in rows:
            complaint = "no required argument that names a row is called"
            raise unknown(f"{key}.update", complaint, str(step.update), rows)
        return self.layout.relations[rows[step.update]]

    def _record(
        self, step: DeclaredStep, relation: Relation, written: Collection[str], key: str
    ) -> None:
        if step.update:
            note(self.recipe.used, relation.name, written)
            return
        for name, column in relation.columns.items():
            if column.required and name not in written:
                raise OkayedError(f"{key}.values: {relation.name}.{name} needs a value.")
        note(self.recipe.writes, relation.name, [*relation.key, *written])
        if step.for_each is None:
            known = (*relation.key, *written)
            made = {f"{step.row_name}.{n}": relation.columns[n].type for n in known}
            self.made_twice |= made.keys() & self.made.keys()
            self.made |= made

    def _statement(self, key: str, sql: str, given: Mapping[str, Argument], more: Types) -> None:
        if not _STATEMENT.match(sql):
            raise OkayedError(f"{key}: write one INSERT, UPDATE, DELETE, MERGE, WITH or SELECT.")
        self.recipe.trials.append(
            StartupQuery(key, sql, self._names(key, names_in(sql), given, more))
        )
        for table, columns in self.layout.mentioned(sql, key).items():
            note(self.recipe.writes, table, columns)

    def _ignored(self, step: DeclaredStep, known: Collection[str], key: str) -> None:
        for name in step.ignore:
            if name not in known:
                raise unknown(f"{key}.ignore", "there is no column", name, known)
            if name in step.values or name in step.at_approval:
                raise OkayedError(f"{key}.ignore: this step sets {name}, so cannot ignore it.")


def type_of(argument: Argument, dialect: str) -> Type:
    kept_as = Type.of(argument.type, dialect)
    # Not always bigint, since PostgreSQL adds only the smaller integers to a date.
    large = any(abs(end) > LARGEST_INTEGER for end in (argument.min, argument.max) if end)
    return Type("integer", "bigint") if large and kept_as.sql == "integer" else kept_as
