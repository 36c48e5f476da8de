"""What an import changes, found by running it and comparing the tables before and after.

So the card, the pinned facts and the undo all follow from the loaders, whatever those do.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import as_number

Result = TypeVar("Result")
Record = dict[str, Any]
Key = tuple[str, ...]
Days = tuple[str, str]
"""The first day and the last."""

NOTHING = "[]"
_ROWS_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that imports write. Rows that share a key are compared, and put back, together."""

    name: str
    table: sa.Table
    key: tuple[str, ...]
    only: tuple[str, ...] = ()
    """The columns that belong to it, if not all do. A row in which these are zero is left out."""

    @property
    def values(self) -> list[str]:
        return [name for name in self.only or self.table.c.keys() if name not in self.key]


ITEMS = Subject("items", tables.items, ("sku",))
SUPPLIERS = Subject("suppliers", tables.suppliers, ("name",))
PRICES = Subject("prices", tables.prices, ("sku", "supplier"))
ON_HAND = Subject("on_hand", tables.stock, ("sku", "warehouse"), only=("on_hand",))
RESERVED = Subject("reserved", tables.stock, ("sku", "warehouse"), only=("reserved",))
PURCHASES = Subject("purchases", tables.purchases, ("date", "supplier"))
SALES = Subject("sales", tables.sales, ("date", "channel"))
LAYOUTS = Subject("layouts", tables.sales_layouts, ("date", "channel"))

_CATALOGUE = (ITEMS, SUPPLIERS, PRICES, ON_HAND, RESERVED)
_HISTORY = {"sales": (SALES, LAYOUTS), "purchases": (PURCHASES,)}
SUBJECTS = {subject.name: subject for subject in (*_CATALOGUE, PURCHASES, SALES, LAYOUTS)}

Contents = dict[tuple[Subject, Key], str]
"""The rows under each key, as JSON, in which a year of sales takes a tenth of the memory."""


@dataclass(frozen=True, slots=True)
class Change:
    """The rows under one key, before and after."""

    subject: Subject
    key: Key
    old: str
    new: str

    @property
    def had_rows(self) -> bool:
        return self.old != NOTHING

    @property
    def has_rows(self) -> bool:
        return self.new != NOTHING

    @property
    def before(self) -> list[Record]:
        return records(self.subject, self.old)

    @property
    def after(self) -> list[Record]:
        return records(self.subject, self.new)


def records(subject: Subject, rows: str) -> list[Record]:
    """Return rows by column name, without their key."""
    names = subject.values
    return [dict(zip(names, row, strict=True)) for row in json.loads(rows)]


def try_out(
    tx: Tx, kind: str, action: Callable[[], Result], days_of: Callable[[Result], Days | None]
) -> tuple[Result, list[Change]]:
    """Run an action and take it back. Return its result, and what it changed.

    `days_of` says from its result which days of history to compare.
    """
    tx.connection.exec_driver_sql("SAVEPOINT trial")
    try:
        result = action()
        after = contents(tx, kind, days_of(result))
    finally:
        tx.connection.exec_driver_sql("ROLLBACK TO SAVEPOINT trial")
    before = contents(tx, kind, days_of(result))
    changes = (
        Change(*place, before.get(place, NOTHING), after.get(place, NOTHING))
        for place in sorted(before.keys() | after.keys(), key=lambda at: (at[0].name, at[1]))
    )
    return result, [change for change in changes if change.old != change.new]


def contents(tx: Tx, kind: str, days: Days | None) -> Contents:
    """Read all that this kind of file can change."""
    found: Contents = {}
    for subject in _CATALOGUE:
        found.update(_read(tx, subject, sa.true()))
    if days:
        for subject in _HISTORY[kind]:
            found.update(_read(tx, subject, subject.table.c.date.between(*days)))
    return found


def _read(
    tx: Tx, subject: Subject, where: sa.ColumnElement[bool]
) -> Iterator[tuple[tuple[Subject, Key], str]]:
    columns, width = subject.table.c[(*subject.key, *subject.values)], len(subject.key)
    filled = (subject.table.c[name] != 0 for name in subject.only)
    query = sa.select(*columns).where(where, *filled).order_by(*columns)
    rows = tx.connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))
    for key, group in groupby(rows, itemgetter(slice(width))):
        yield (subject, key), json.dumps([row[width:] for row in group], default=as_number)
