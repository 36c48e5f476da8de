"""One user's view of Tryton during one request, with a note of all that was read.

Reading a record's attribute checks no right, and neither does `save`. So records are found only
through a desk, and written only with `create`, `write`, `delete` and buttons.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from trytond.exceptions import UserError, UserWarning
from trytond.model.exceptions import AccessError
from trytond.model.modelview import AccessButtonError
from trytond.pool import Pool
from trytond.transaction import inactive_records, without_check_access

Record = Any
Domain = list[Any]
Result = TypeVar("Result")

_MOST_NOTED = 200
"""Past this many rows, a read is remembered by its record rules alone."""


class Refused(Exception):
    def __init__(self, reason: str, cause: str = "invalid") -> None:
        self.reason = reason
        self.cause = cause


def answer(work: Callable[[], Result]) -> Result:
    """Turn Tryton's own complaints into refusals."""
    try:
        return work()
    except (AccessError, AccessButtonError) as error:
        raise Refused(f"Tryton says: {error.message}", "forbidden") from error
    except (UserError, UserWarning) as error:
        raise Refused(f"Tryton says: {error.message}") from error


@dataclass(frozen=True)
class Column:
    kind: str
    needs: str
    """The fields behind it, with spaces between them."""
    value: Callable[[Any], Any] | None = None
    """Without this, the one field's own value, on which Tryton can filter."""
    description: str = ""
    cost: bool = False

    def of(self, row: Any) -> Any:
        return (self.value or attrgetter(self.needs))(row)


@dataclass(frozen=True)
class Table:
    name: str
    model: str
    columns: Mapping[str, Column]
    domain: Callable[["Desk"], Domain]
    related: Sequence[str] = ()
    """Fields that lead to other records shown here. A row is hidden when one of those is."""
    description: str = ""
    """Empty for a table that only the companion reads."""
    spread: Callable[["Desk", list[Record], Sequence[str]], Iterable[Any]] | None = None
    """Makes rows out of records, where they are not one for one."""


class Desk:
    def __init__(self, user: Record) -> None:
        self.user = user
        self.reads: dict[str, dict[str, Any]] = {}

    @property
    def company(self) -> Record:
        return self.user.company

    def check_user(self) -> None:
        # A key outlives its user's deactivation.
        if not self.user.active:
            raise Refused(f"The Tryton user {self.user.login} is deactivated.", "forbidden")
        if not self.company:
            raise Refused("Choose a current company in your Tryton preferences.", "forbidden")

    def may_read(self, table: Table, columns: str) -> bool:
        paths = (path for name in columns.split() for path in table.columns[name].needs.split())
        return all(_may_follow(table.model, path) for path in (*paths, *table.related))

    def find(
        self, table: Table, domain: Domain, columns: str, *, limit: int | None = None
    ) -> list[Record]:
        """The rows that the user may read, oldest first."""
        records = (
            Pool()
            .get(table.model)
            .search(self._narrowed(table, domain, columns), order=[("id", "ASC")], limit=limit)
        )
        self._note(table, columns, [record.id for record in records])
        return list(records)

    def count(self, table: Table, domain: Domain, columns: str) -> int:
        return Pool().get(table.model).search_count(self._narrowed(table, domain, columns))

    def select(self, table: Table, domain: Domain, columns: str) -> Any:
        """The ids that `find` would give, as a subquery."""
        narrowed = self._narrowed(table, domain, columns)
        self._note(table, columns, None)
        return Pool().get(table.model).search(narrowed, order=[], query=True)

    def require(self, table: Table, records: Iterable[Record], columns: str) -> list[Record]:
        """All of these records, since acting on a part of them would mislead."""
        wanted = list(records)
        with inactive_records():
            found = self.find(table, [("id", "in", [record.id for record in wanted])], columns)
        if len(found) < len(set(wanted)):
            what = table.name.replace("_", " ")
            raise Refused(f"That rests on {what} in Tryton that you may not see.", "forbidden")
        return wanted

    def absent(self, reason: str, table: Table, domain: Domain) -> Refused:
        """Worded alike for a missing and a hidden record. Only the second leaves a card live."""
        with without_check_access():
            hidden = Pool().get(table.model).search(domain, order=[], limit=1)
        return Refused(reason, "forbidden" if hidden else "invalid")

    def reach(self, table: Table) -> list[str]:
        """A digest for each condition that record rules set. Fewer conditions show more rows."""
        Rule = Pool().get("ir.rule")
        models = (table.model, *(_target(table.model, path) for path in table.related))
        return sorted(
            hashlib.sha256(f"{model} {condition}".encode()).hexdigest()[:16]
            for model in models
            for condition in _conditions(Rule.domain_get(model))
        )

    def visible(self, table: Table) -> Domain:
        """Searching applies the model's own rules, and these add those of related records."""
        Rule = Pool().get("ir.rule")
        targets = {path: _target(table.model, path) for path in table.related}
        return [
            (path, "in", Rule.query_get(model))
            for path, model in targets.items()
            if Rule.domain_get(model)
        ]

    def _narrowed(self, table: Table, domain: Domain, columns: str) -> Domain:
        if not self.may_read(table, columns):
            what = table.name.replace("_", " ")
            raise Refused(f"Your Tryton account may not read {what} in full.", "forbidden")
        return [table.domain(self), self.visible(table), domain]

    def _note(self, table: Table, columns: str, ids: list[int] | None) -> None:
        blank = {"company": self.company.id, "columns": [], "costs": [], "rows": []}
        note = self.reads.setdefault(table.name, blank | {"reach": self.reach(table)})
        for name in columns.split():
            kind = "costs" if table.columns[name].cost else "columns"
            note[kind] = sorted({*note[kind], name})
        rows = None if ids is None or note["rows"] is None else {*note["rows"], *ids}
        note["rows"] = sorted(rows) if rows is not None and len(rows) <= _MOST_NOTED else None


def _conditions(domain: Domain) -> Iterator[Domain]:
    if domain[:1] == ["AND"]:
        for part in domain[1:]:
            yield from _conditions(part)
    elif domain and not (domain[0] == "OR" and [] in domain):
        yield domain


def _target(model: str, path: str) -> str:
    for name in path.split("."):
        model = Pool().get(model)._fields[name].get_target().__name__
    return model


def _may_follow(model: str, path: str) -> bool:
    pool = Pool()
    name, _, rest = path.partition(".")
    return (
        pool.get("ir.model.access").check(model, "read", raise_exception=False)
        and pool.get("ir.model.field.access").check(model, [name], raise_exception=False)
        and (not rest or _may_follow(_target(model, name), rest))
    )
