"""Keeping each channel's sales apart, so that one source's export never replaces another's."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.cells import tidy
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded, Choices
from okayed.adapters.targets.shop.importing.days import Replacement
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.wording import counted

UNNAMED = ""
"""The channel of a file that is given none."""

_sales, _layouts = tables.sales, tables.sales_layouts


def channel_of(tx: Tx, choices: Choices) -> str:
    """Return the chosen channel, spelled as it was when first used."""
    return names.Spellings(names.stored(tx, _layouts.c.channel))[tidy(choices.channel or UNNAMED)]


class ChannelDays:
    """The stored sales that one file's days overlap."""

    def __init__(
        self,
        tx: Tx,
        table: FileTable,
        replacement: Replacement,
        channel: str,
        warehouses: Collection[str],
    ) -> None:
        self._tx, self._table, self._replacement = tx, table, replacement
        self._channel, self._warehouses = channel, set(warehouses)

    def claim(self) -> sa.ColumnElement[bool]:
        """Record the days as this file's, and return which stored sales it replaces on them."""
        channels = [self._channel]
        for other in self._same_export_under():
            if not self._channel:
                raise ChoiceNeeded(
                    f"its sales are already stored under the channel {other!r}, and would count "
                    "twice. Pass that as --channel NAME, or a new name if they are other sales.",
                    option="channel",
                )
            channels.append(other)
            self._table.report.notes.append(
                f"These sales were stored with no channel, and now belong to {self._channel!r}."
            )
        if not self._table.choices.allow_shrink:
            self._refuse_another_layout(channels)
        self._record_layout(channels)
        return self._overlap(_sales, channels)

    def _overlap(self, source: sa.Table, channels: list[str]) -> sa.ColumnElement[bool]:
        within = self._replacement.on_stored_days(source) & source.c.channel.in_(channels)
        if self._warehouses == {""}:
            return within
        # Lines with no warehouse may be any warehouse's, so they overlap with all of them.
        return within & source.c.warehouse.in_(self._warehouses | {""})

    def _in_another_layout(self, channels: list[str]) -> list[str]:
        """Return the overlapped days that hold sales from a file with another layout."""
        same = (_sales.c[name] == _layouts.c[name] for name in ("date", "channel", "warehouse"))
        days = sa.select(_layouts.c.date).where(
            self._overlap(_layouts, channels),
            _layouts.c.layout != self._table.layout,
            sa.exists().where(*same),
        )
        return sorted(set(self._tx.connection.scalars(days)))

    def _refuse_another_layout(self, channels: list[str]) -> None:
        if days := self._in_another_layout(channels):
            more = f" and {counted(len(days) - 1, 'more day')}" if days[1:] else ""
            name = "a new name as --channel NAME" if self._channel else "--channel NAME"
            raise ChoiceNeeded(
                f"it would replace the sales of {days[0]}{more}, which came from a file in another "
                f"layout. If it is another source's, such as a web shop's, pass {name} and the "
                "two add up. If it should take their place, pass --allow-shrink.",
                option="channel",
            )

    def _same_export_under(self) -> list[str]:
        """Return the channels that hold this very export, where it or they have no name.

        That is someone starting to name a channel, or forgetting to. Two names always add up.
        """
        known = names.stored(self._tx, _layouts.c.channel)
        others = [UNNAMED] if self._channel else [name for name in known if name]
        return [other for other in others if self._repeats(other)]

    def _repeats(self, channel: str) -> bool:
        """Whether at least half of the days shared with a channel have the same sales in both."""
        stored = self._outlines(_sales, self._overlap(_sales, [channel]))
        if not stored or self._in_another_layout([channel]):
            return False
        return 2 * len(stored & self._outlines(self._replacement.lines, sa.true())) >= len(stored)

    def _outlines(self, source: sa.Table, where: sa.ColumnElement[bool]) -> set[tuple[Any, ...]]:
        """Sum up each day, in enough ways that different sales are unlikely to agree."""
        c, f = source.c, sa.func
        sums = (f.count(), tables.exact(f.sum(c.quantity)), f.sum(c.unit_price))
        skus = (f.count(c.sku.distinct()), f.min(c.sku), f.max(c.sku))
        days = sa.select(c.date, *sums, *skus).where(where).group_by(c.date)
        return set(map(tuple, self._tx.connection.execute(days)))

    def _record_layout(self, channels: list[str]) -> None:
        run, days = self._tx.connection.execute, self._replacement.days
        run(_layouts.delete().where(self._overlap(_layouts, channels)))
        for warehouse in self._warehouses:
            values = map(sa.literal, (self._channel, warehouse, self._table.layout))
            run(_layouts.insert().from_select(list(_layouts.c), sa.select(days.c.date, *values)))
