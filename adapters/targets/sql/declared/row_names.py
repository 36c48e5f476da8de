"""The names that a card shows in place of rows' keys, and the reads behind those names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from okayed.adapters.targets.sql.declared import rows, sources
from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import blanks_in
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
    """A row keeps its key if it has no name, or if its name would hide the card from anyone."""

    def __init__(self, desk: Desk, recipe: CheckedOperation, known: Iterable[Found] = ()) -> None:
        self._desk, self._by = desk, recipe.named_by
        self._needed_anyway = {
            (table, column)
            for part in (recipe.used, recipe.reads, recipe.writes)
            for table, columns in part.items()
            for column in columns
        }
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

    def in_sentence(self, sentence: str, given: Given) -> dict[str, Value]:
        """The scope that fills a sentence, with a name for each row that it mentions."""
        mentioned = (name for name in blanks_in(sentence) if name in given.rows)
        return given.scope | {name: self.argument(given, name) for name in mentioned}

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
        if table in self._desk.rights.guarded or not self._desk.may_read(table, [column]):
            return None
        if not (relation and self._naming(relation)):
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
            shared = naming and usable and self._readable_by_all(table, needed)
            self._columns[table] = naming if shared else []
        return self._columns[table]

    def _readable_by_all(self, table: str, columns: Iterable[str]) -> bool:
        """Whether everyone who may read the rest of the card may read these columns too."""
        rest = self._needed_anyway
        if not (more := {(table, column) for column in columns} - rest):
            return True
        everyone = self._desk.everyone_reads({name for name, _ in rest | more})
        return all(more <= cells for cells in everyone if rest <= cells)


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
