"""What one person may do at this moment, and how the settings say so for SQLite."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from okayed.adapters.targets.sql.declared.layout import Cells, Layout, unknown
from okayed.adapters.targets.sql.declared.settings import ListedPerson
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.refusals import Cause
from okayed.bot.domain.wording import listed


class RowNotFound(Declined):
    """A row was not found. If row security may have hidden it, another approver may succeed."""

    def __init__(self, reason: str, *, perhaps_hidden: bool) -> None:
        super().__init__(reason)
        self.for_an_approver = Declined(reason, Cause.FORBIDDEN) if perhaps_hidden else self


def forbidden(reason: str) -> Declined:
    return Declined(reason, Cause.FORBIDDEN, sources=())


@dataclass(frozen=True)
class Rights:
    summary: str
    select: Cells
    insert: Cells
    update: Cells
    delete: Collection[str]
    operations: Collection[str] | None = None
    """None leaves it to the grants."""
    roles: Collection[str] = ()
    guarded: Collection[str] = ()
    """The tables and views whose rows may differ from one person to the next."""
    restricted: Collection[str] = ()
    """Those of them in which this person cannot be shown to see every row."""


def listed_rights(
    people: Mapping[str, ListedPerson], layout: Layout, operations: Collection[str], *, key: str
) -> dict[str, Rights]:
    every = frozenset((t, name) for t, own in layout.relations.items() for name in own.columns)
    found = {}
    for login, person in people.items():
        for name in person.may or ():
            if name not in operations:
                raise unknown(f"{key}.{login}.may", "there is no operation", name, operations)
        read = dict.fromkeys(layout.allowed) if person.read is None else person.read
        where = f"{key}.{login}.read"
        for table, columns in read.items():
            layout.relation(table, where)
            for name in columns or ():
                layout.column(table, name, where)
        select = frozenset(
            (table, name)
            for table, columns in read.items()
            for name in (layout.relations[table].columns if columns is None else columns)
        )
        may = list(operations if person.may is None else person.may)
        summary = f"reads {listed(list(read)) or 'nothing'}; approves {listed(may) or 'nothing'}"
        found[login] = Rights(summary, select, every, every, layout.relations.keys(), may)
    return found
