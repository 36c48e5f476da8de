"""Replacing whole days of history, unless that would lose some of it."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop.importing.table import Table
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import counted


class Replacement:
    """New lines wait in a temporary table, since a file's days are known only at its end."""

    def __init__(self, tx: Tx, target: sa.Table, *, price: str, party: str) -> None:
        """`party` is the column by which a shop may split its exports into several files."""
        self._connection, self._target, self._party = tx.connection, target, party
        self._scratch = sa.MetaData()
        self._lines = self._temporary(
            "imported_lines",
            *(sa.Column(n, target.c[n].type) for n in ("date", "sku", "quantity", price, party)),
        )
        self.days = self._temporary(
            "imported_days",
            sa.Column("date", sa.Text, primary_key=True),
            sa.Column("day", sa.Integer),
        )
        self._insert = str(self._lines.insert().compile(self._connection))
        self._dates: set[str] = set()

    def _temporary(self, name: str, *columns: sa.Column[Any]) -> sa.Table:
        table = sa.Table(name, self._scratch, *columns, prefixes=["TEMPORARY"])
        table.create(self._connection)
        return table

    def stage(self, lines: list[tuple[Any, ...]]) -> None:
        """Each is a date, SKU, quantity, price and party."""
        if lines:
            self._connection.exec_driver_sql(self._insert, lines)
            self._dates.update([line[0] for line in lines])

    def apply(self, table: Table, *, parties: Collection[str] | None) -> None:
        """Replace the staged days of these parties, or of all."""
        if not self._dates:
            return
        target, run = self._target, self._connection.execute
        days = [{"date": day, "day": date.fromisoformat(day).toordinal()} for day in self._dates]
        run(self.days.insert(), days)
        overlap: sa.ColumnElement[bool] = target.c.date.in_(sa.select(self.days.c.date))
        if parties is not None:
            overlap &= target.c[self._party].in_(parties)
        if not table.choices.allow_shrink and run(sa.select(sa.exists().where(overlap))).scalar():
            self._refuse_shrinking(overlap, table)
        table.report.replaced = run(target.delete().where(overlap)).rowcount
        run(target.insert().from_select(self._lines.columns.keys(), self._lines.select()))
        table.report.first_day, table.report.last_day = min(self._dates), max(self._dates)

    def finish(self) -> None:
        self._scratch.drop_all(self._connection, checkfirst=False)

    def _refuse_shrinking(self, overlap: sa.ColumnElement[bool], table: Table) -> None:
        if losses := list(self._losses(overlap)):
            more = f", and {counted(len(losses) - 1, 'more day')} would shrink" * (len(losses) > 1)
            split = " If it is another warehouse's file, pass --warehouse NAME."
            raise OkayedError(
                f"{losses[0]}{more}. A file replaces whole days: export them in full, or pass "
                f"--allow-shrink if this file is right.{split * (self._party == 'warehouse')}"
            )

    def _losses(self, overlap: sa.ColumnElement[bool]) -> Iterator[str]:
        stored = self._by_day(self._target, overlap)
        staged = self._by_day(self._lines, sa.true())
        gone = sa.except_(
            sa.select(self._target.c.date, self._target.c.sku).where(overlap),
            sa.select(self._lines.c.date, self._lines.c.sku),
        ).subquery()
        counts = sa.select(gone.c.date, sa.func.count()).group_by(gone.c.date)
        lost = dict(self._connection.execute(counts).all())
        for day, (lines, pieces, items) in sorted(stored.items()):
            new_lines, new_pieces, _ = staged[day]
            if new_lines < lines:
                yield f"{day} would shrink from {lines:,} lines to {new_lines:,}"
            elif new_pieces < pieces:
                yield f"{day} would shrink from {pieces:,} pieces to {new_pieces:,}"
            elif 2 * lost.get(day, 0) > items:
                yield f"{day} would lose {lost[day]:,} of its {counted(items, 'item')}"

    def _by_day(self, source: sa.Table, where: sa.ColumnElement[bool]) -> dict[str, list[int]]:
        """Lines, pieces before returns, and items."""
        c = source.c
        pieces = sa.func.sum(sa.case((c.quantity > 0, c.quantity), else_=0))
        query = sa.select(c.date, sa.func.count(), pieces, sa.func.count(c.sku.distinct()))
        rows = self._connection.execute(query.where(where).group_by(c.date))
        return {day: [int(figure) for figure in figures] for day, *figures in rows}
