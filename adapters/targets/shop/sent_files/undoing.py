"""Keeping what an import replaced, and putting it back unless that has changed since."""

import hashlib
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NoReturn

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.replay import Kind
from okayed.adapters.targets.shop.sent_files.changes import (
    ITEMS,
    NOTHING,
    ON_HAND,
    RESERVED,
    SALES,
    SUBJECTS,
    SUPPLIERS,
    Change,
    Days,
    Key,
    Subject,
    contents,
    records,
)
from okayed.bot.database.statements import as_list, insert_into, one_of, upsert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.wording import listed

_kept, _entry, _later = (
    tables.import_undos.c,
    tables.stock_entries.c,
    tables.stock_entries.alias().c,
)
_KEEP = insert_into(tables.import_undos)
_KEPT = sa.select(_kept.replaced).where(_kept.number == sa.bindparam("number"))
_COUNTED_SINCE = (
    sa.select(_later.sku)
    .where(_entry.document == sa.bindparam("number"), _later.document != _entry.document)
    .where(_later.sku == _entry.sku, _later.id > _entry.id)
    .where(_later.kind == Kind.COUNT.value, _later.cancelled == 0)
)
_sale, _daily = tables.sales.c, tables.daily_sales
_TOTAL_DAY = _daily.insert().from_select(
    ["sku", "day", "quantity"],
    sa.select(
        _sale.sku,
        sa.bindparam("ordinal", type_=sa.Integer),
        tables.exact(sa.func.sum(_sale.quantity)),
    )
    .where(_sale.date == sa.bindparam("on"))
    .group_by(_sale.sku),
)
_ALSO_NAMED_IN = {
    ITEMS: (tables.daily_sales.c.sku, tables.purchases.c.sku),
    SUPPLIERS: (tables.purchases.c.supplier,),
}
"""History has no foreign keys."""

Replaced = dict[Key, tuple[str, str]]
"""For each key, the rows that it had, and a digest of those that the import left."""


@dataclass(frozen=True)
class KeptImport:
    """What the shop stores in order to undo an import."""

    name: str
    days: Days | None
    replaced: list[tuple[str, Key, str, str]]
    """A subject's name, a key, and the two parts of `Replaced`."""


_KEPT_JSON = TypeAdapter(KeptImport)


@dataclass(frozen=True)
class Undo:
    """What one import replaced."""

    number: str
    kind: str
    name: str
    days: Days | None
    replaced: dict[Subject, Replaced]

    def check_unchanged(self, tx: Tx) -> None:
        """Refuse if anything that the import wrote has been written again."""
        now = contents(tx, self.kind, self.days)
        changed = [
            " ".join(key).strip()
            for subject, replaced in self.replaced.items()
            for key, (_, left) in replaced.items()
            if _digest(now.get((subject, key), NOTHING)) != left
        ]
        changed += [sku for (sku,) in tx.rows(_COUNTED_SINCE, number=self.number)]
        if changed:
            self._decline("what it wrote has changed since, for", changed)

    def put_back(self, tx: Tx) -> None:
        """Sales, deliveries and write-offs made since still count, from the count before."""
        for subject in self.replaced.keys() - {ITEMS, SUPPLIERS, RESERVED}:
            _replace(tx, subject, self.replaced[subject])
        if SALES in self.replaced:
            _follow_sales(tx, {key[0] for key in self.replaced[SALES]})
        writing.cancel(tx, self.number)
        for (sku, warehouse), (old, _) in self.replaced.get(RESERVED, {}).items():
            held = sum(row["reserved"] for row in records(RESERVED, old))
            row = (tables.stock.c.sku == sku) & (tables.stock.c.warehouse == warehouse)
            tx.connection.execute(tables.stock.update().where(row).values(reserved=held))
        for subject in (ITEMS, SUPPLIERS):
            replaced = self.replaced.get(subject, {})
            tx.run_many(upsert_into(subject.table), _rows(subject, replaced))
            self._remove(
                tx, subject, [key[0] for key, (old, _) in replaced.items() if old == NOTHING]
            )

    def _remove(self, tx: Tx, subject: Subject, names: Sequence[str]) -> None:
        """Remove the items or suppliers that the import added, unless they are in use."""
        if not names:
            return
        run, given = tx.connection.execute, {"names": as_list(names)}
        if subject is ITEMS:
            cancelled = one_of(_entry.sku, "names") & (_entry.cancelled == 1)
            run(tables.stock_entries.delete().where(cancelled), given)
        own = subject.table.c[subject.key[0]]
        keys = (key for table in tables.metadata.tables.values() for key in table.foreign_keys)
        for column in (
            *(key.parent for key in keys if key.column is own),
            *_ALSO_NAMED_IN[subject],
        ):
            if used := run(
                sa.select(column).where(one_of(column, "names")).distinct(), given
            ).all():
                self._decline(f"it added {subject.name} that are now in use:", [n for (n,) in used])
        run(subject.table.delete().where(one_of(own, "names")), given)

    def _decline(self, because: str, names: Sequence[str]) -> NoReturn:
        some = listed(sorted(set(names)), most=5)
        raise Declined(
            f"{self.number} can't be undone, because {because} {some}. "
            "Undo the later change first, or send a file with the right figures."
        )


def keep(tx: Tx, number: str, changes: Sequence[Change], *, name: str, days: Days | None) -> None:
    """Store what an import replaced. Stock on hand is left out, since the ledger has it."""
    rows = [
        (change.subject.name, change.key, change.old, _digest(change.new))
        for change in changes
        if change.subject is not ON_HAND
    ]
    body = _KEPT_JSON.dump_json(KeptImport(name, days, rows))
    tx.run(_KEEP, number=number, replaced=zlib.compress(body))


def kept(tx: Tx, number: str, *, kind: str) -> Undo:
    if (stored := tx.value(_KEPT, number=number)) is None:
        raise Declined(
            f"{number} was imported on the command line, which keeps no copy of what it replaces. "
            "Import a file with the right figures."
        )
    body = _KEPT_JSON.validate_json(zlib.decompress(stored))
    replaced: dict[Subject, Replaced] = {}
    for subject, key, old, left in body.replaced:
        replaced.setdefault(SUBJECTS[subject], {})[key] = (old, left)
    return Undo(number, kind, body.name, body.days, replaced)


def _follow_sales(tx: Tx, days: Collection[str]) -> None:
    """Bring the daily totals and the stock up to date with these days' sales."""
    ordinals = {day: date.fromisoformat(day).toordinal() for day in days}
    tx.connection.execute(_daily.delete().where(_daily.c.day.in_(ordinals.values())))
    tx.run_many(_TOTAL_DAY, [{"on": day, "ordinal": n} for day, n in ordinals.items()])
    writing.follow_sales(tx, last_day=date.fromisoformat(max(days)))


def _digest(rows: str) -> str:
    return hashlib.sha256(rows.encode()).hexdigest()[:24]


def _rows(subject: Subject, replaced: Replaced) -> list[dict[str, object]]:
    return [
        dict(zip(subject.key, key, strict=True)) | row
        for key, (old, _) in replaced.items()
        for row in records(subject, old)
    ]


def _replace(tx: Tx, subject: Subject, replaced: Replaced) -> None:
    """Give each key its old rows, a few hundred keys to a statement."""
    table, keys = subject.table, list(replaced)
    for some in (keys[at : at + 200] for at in range(0, len(keys), 200)):
        first = table.c[subject.key[0]].in_({key[0] for key in some})  # This one has an index.
        tx.connection.execute(
            table.delete().where(first, sa.tuple_(*table.c[subject.key]).in_(some))
        )
    insert = insert_into(table)
    for key in keys:
        tx.run_many(insert, _rows(subject, {key: replaced[key]}))
