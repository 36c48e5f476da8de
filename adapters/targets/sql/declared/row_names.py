"""The names that a card shows in place of rows' keys, and the reads behind those names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from okayed.adapters.targets.sql.declared import rows, sources
from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.resolving import Given
from okayed.adapters.targets.sql.declared.rows import Found
from okayed.bot.domain.plans import Source

_USUAL = (
    "name", "fullname", "displayname", "{row}name", "companyname", "firstname lastname",
    "company", "title", "subject", "label", "username", "{row}description",
)  # fmt: skip
"""The columns that usually name a row, best first, without letter case or underscores."""


class RowNames:
    """A row that this person cannot read, or that has no name, keeps its key."""

    def __init__(self, desk: Desk, recipe: CheckedOperation, known: Iterable[Found] = ()) -> None:
        self._desk, self._by = desk, recipe.named_by
        self._columns: dict[str, list[str]] = {}
        self._shown: dict[str, Found] = {}
        self._found: dict[tuple[str, str, Stored], Found | None] = {
            (row.relation.name, column, cell): row
            for row in known
            if len(row.key) == 1
            for column, cell in row.key.items()
        }

    def of(self, row: Found) -> str:
        return row.name if row.named_by else self._name(row) or row.address

    def argument(self, given: Given, name: str) -> Value:
        """The argument's value, spelt as its row's name even if it has no `by`."""
        value, row = given.scope[name], given.rows.get(name)
        if row is None or row.named_by:
            return value
        return replace(value, words=self._name(row) or value.words)

    def value(self, table: str, column: str, value: Value) -> Value:
        """The value, spelt as the name of the row that it refers to if it is a foreign key."""
        if value.stored is None or value.words not in ("", str(value.stored)):
            return value
        for reference in self._desk.layout.references:
            if reference.child == table and [*reference.on] == [column]:
                row = self._parent(reference.parent, reference.on[column], value.stored)
                return replace(value, words=self._name(row)) if row else value
        return value

    def sources(self, after: Mapping[str, sources.Setting]) -> Iterator[Source]:
        """The reads behind the names given out so far."""
        return sources.rows_behind(self._desk, self._shown.values(), self._columns, after)

    def _parent(self, table: str, column: str, cell: Stored) -> Found | None:
        relation = self._desk.layout.relations.get(table)
        if not (relation and self._naming(relation) and self._desk.may_read(table, [column])):
            return None
        if (table, column, cell) not in self._found:
            scope = rows.scope_of(relation, {column: cell})
            (found,) = rows.where(self._desk, relation, rows.equal(relation, [column]), [scope])
            self._found[table, column, cell] = found[0] if found else None
        return self._found[table, column, cell]

    def _name(self, row: Found) -> str:
        cells = (row.cells[column] for column in self._naming(row.relation))
        if name := " ".join(str(cell) for cell in cells if cell):
            self._shown[row.address] = row
        return name

    def _naming(self, relation: Relation) -> list[str]:
        """The columns that name this table's rows: the operation's `by`, or the usual ones."""
        table, desk = relation.name, self._desk
        if table not in self._columns:
            offered = desk.layout.allowed.get(table, [])
            naming = [self._by[table]] if table in self._by else _usual(table, offered)
            needed = {*naming, *relation.key}
            usable = relation.key and needed <= {*offered} and desk.may_read(table, needed)
            self._columns[table] = naming if usable else []
        return self._columns[table]


def _usual(table: str, columns: Iterable[str]) -> list[str]:
    plain = {_plain(column): column for column in columns}
    row = _plain(table)
    row = f"{row[:-3]}y" if row.endswith("ies") else row.removesuffix("s")
    for usual in _USUAL:
        parts = usual.format(row=row).split()
        if {*parts} <= plain.keys():
            return [plain[part] for part in parts]
    return []


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace(" ", "")
