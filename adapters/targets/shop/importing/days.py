"""Replacing whole days of history, unless that would lose some of it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.importing.names import stored
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import counted

# Many lines to a statement load twice as fast as one.
_LINES_AT_ONCE = 100
_STATEMENTS_AT_ONCE = 30
_WITHDRAWN = -1
"""The price that marks a cancelled line among the staged ones. Real prices are never negative."""


class Replacement:
    """Lines for days already stored wait in a temporary table until those days are complete."""

    def __init__(
        self,
        tx: Tx,
        target: sa.Table,
        *,
        price: str,
        party: str,
        has_party: bool = True,
        details: Sequence[str] = (),
        fixed: Mapping[str, str] | None = None,
    ) -> None:
        """`party` is the column by which a shop may split its exports into several files.

        Without `has_party` it is empty, and is not sent with each line, which saves time.
        `details` are further columns that the file fills, and `fixed` has the value that every
        line gets in yet others.
        """
        self._fixed = fixed or {}
        self._connection, self._target, self.party = tx.connection, target, party
        self._scratch = sa.MetaData()
        self.price = price
        self._columns = ["date", "sku", "quantity", price, party, *details]
        self.has_party = has_party
        self._width = len(self._columns) - (not has_party)
        self.lines = self._temporary(
            "imported_lines", *(sa.Column(name, target.c[name].type) for name in self._columns)
        )
        self.days = self._temporary(
            "imported_days",
            sa.Column("date", sa.Text, primary_key=True),
            sa.Column("day", sa.Integer),
            sa.Column("was_stored", sa.Boolean),
        )
        self._stored_dates = set(stored(tx, target.c.date))
        self._dates: set[str] = set()
        self._waiting: list[Any] = []
        self._withdrawn: list[dict[str, Any]] = []
        self._insert = cache(self._insert_sql)
        self.count = 0

    def _temporary(self, name: str, *columns: sa.Column[Any]) -> sa.Table:
        table = sa.Table(name, self._scratch, *columns, prefixes=["TEMPORARY"])
        table.create(self._connection)
        return table

    def _insert_sql(self, table: str, values: int) -> str:
        into = sa.table(table, *map(sa.column, self._columns))
        party: Any = 0 if self.has_party else sa.literal_column("''")
        line = tuple(party if name == self.party else 0 for name in self._columns)
        lines = [line] * (values // self._width)
        # A failure undoes the whole import, so SQLite need not copy pages to undo one statement.
        insert = sa.insert(into).prefix_with("OR FAIL", dialect="sqlite")
        return str(insert.values(lines).compile(self._connection))

    def stage(self, columns: Sequence[list[Any]]) -> None:
        """Add lines, given as their dates, SKUs, quantities, prices, any parties, and details."""
        self.count += len(columns[0])
        values = [None] * (len(columns[0]) * self._width)
        for at, column in enumerate(columns):
            values[at :: self._width] = column
        self._waiting += values
        if len(self._waiting) >= _STATEMENTS_AT_ONCE * _LINES_AT_ONCE * self._width:
            self._send(_LINES_AT_ONCE * self._width)

    def withdraw(self, day: str, sku: str, quantity: float | None, party: str) -> None:
        """Note a cancelled line, so that its day is replaced and may shrink by that much."""
        if day in self._stored_dates:
            self._dates.add(day)
            line = {"date": day, "sku": sku, "quantity": quantity or 0, self.party: party}
            self._withdrawn.append(line | {self.price: _WITHDRAWN})

    def _send(self, size: int) -> None:
        """As many statements of this many values as are waiting."""
        if end := len(self._waiting) // size * size:
            statements = [tuple(self._waiting[at : at + size]) for at in range(0, end, size)]
            dates = set(self._waiting[: end : self._width])
            del self._waiting[:end]
            self._dates |= dates
            into = self.lines if self._fixed or dates & self._stored_dates else self._target
            self._connection.exec_driver_sql(self._insert(into.name, size), statements)

    def end_of_file(self) -> None:
        """Send the last lines, and fill `days`."""
        self._send(_LINES_AT_ONCE * self._width)
        self._send(self._width)
        if not self._dates:
            return
        days, run = self.days, self._connection.execute
        ordinals = {day: date.fromisoformat(day).toordinal() for day in self._dates}
        rows = [(day, ordinal, day in self._stored_dates) for day, ordinal in ordinals.items()]
        run(days.insert(), [dict(zip(days.columns.keys(), row, strict=True)) for row in rows])

    def on_stored_days(self, source: sa.Table) -> sa.ColumnElement[bool]:
        """Return a test that a row is on one of the file's days that was stored before."""
        return source.c.date.in_(sa.select(self.days.c.date).where(self.days.c.was_stored))

    def apply(self, table: FileTable, overlap: sa.ColumnElement[bool]) -> None:
        """Put the file's lines in the place of the stored lines that `overlap` picks."""
        if not self._dates:
            return
        target, run = self._target, self._connection.execute
        if not table.choices.allow_shrink:
            self._refuse_shrinking(overlap, table)
        table.report.replaced = run(target.delete().where(overlap)).rowcount
        lines = self.lines.select().add_columns(*map(sa.literal, self._fixed.values()))
        run(target.insert().from_select([*self._columns, *self._fixed], lines))
        table.report.first_day, table.report.last_day = min(self._dates), max(self._dates)

    def finish(self) -> None:
        self._scratch.drop_all(self._connection, checkfirst=False)

    def _refuse_shrinking(self, overlap: sa.ColumnElement[bool], table: FileTable) -> None:
        if self._withdrawn:
            self._connection.execute(self.lines.insert(), self._withdrawn)
        losses = list(self._losses(overlap))
        if self._withdrawn:
            self._connection.execute(
                self.lines.delete().where(self.lines.c[self.price] == _WITHDRAWN)
            )
        if losses:
            more = f", and {counted(len(losses) - 1, 'more day')} would shrink" * (len(losses) > 1)
            split = (
                " If it is another warehouse's file, pass --warehouse NAME, and if it is another "
                "source's, such as a web shop's, pass --channel NAME."
            )
            raise ChoiceNeeded(
                f"{losses[0]}{more}. A file replaces whole days: export them in full, or pass "
                f"--allow-shrink if this file is right.{split * (self.party == 'warehouse')}",
                option="allow_shrink",
            )

    def _losses(self, overlap: sa.ColumnElement[bool]) -> Iterator[str]:
        before = self._by_day(self._target, overlap)
        staged = self._by_day(self.lines, sa.true())
        gone = sa.except_(
            sa.select(self._target.c.date, self._target.c.sku).where(overlap),
            sa.select(self.lines.c.date, self.lines.c.sku),
        ).subquery()
        counts = sa.select(gone.c.date, sa.func.count()).group_by(gone.c.date)
        lost = dict(self._connection.execute(counts).all())
        for day, (lines, pieces, items) in sorted(before.items()):
            new_lines, new_pieces, _ = staged[day]
            if new_lines < lines:
                yield f"{day} would shrink from {lines:,} lines to {new_lines:,}"
            elif new_pieces < pieces:
                yield f"{day} would shrink from {pieces:,} pieces to {new_pieces:,}"
            elif 2 * lost.get(day, 0) > items:
                yield f"{day} would lose {lost[day]:,} of its {counted(int(items), 'item')}"

    def _by_day(self, source: sa.Table, where: sa.ColumnElement[bool]) -> dict[str, list[float]]:
        """Lines, pieces before returns, and items."""
        c = source.c
        pieces = sa.func.sum(sa.case((c.quantity > 0, c.quantity), else_=0))
        query = sa.select(c.date, sa.func.count(), pieces, sa.func.count(c.sku.distinct()))
        rows = self._connection.execute(query.where(where).group_by(c.date))
        return {day: [as_number(figure) for figure in figures] for day, *figures in rows}
