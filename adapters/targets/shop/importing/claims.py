"""Reading a file whose lines each describe one thing, and finding the lines that disagree."""

from collections.abc import Hashable, Iterator
from itertools import chain
from typing import Any

from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.domain.errors import OkayedError

LINES = 1_000_000
"""These files are held in memory, to find the lines that disagree."""


class Claims(dict[Any, tuple[int, tuple[Any, ...]]]):
    """What the file says about each thing, and the row that first said it."""

    def __init__(self, table: FileTable, what: str) -> None:
        self._table, self._what = table, what

    def add(self, key: Hashable, index: int, values: tuple[Any, ...], *, about: str) -> bool:
        """False if the file has said so already."""
        first, said = self.setdefault(key, (index, values))
        if said != values:
            raise OkayedError(
                f"{self._table.place(first)} and {self._table.place(index)} give different "
                f"{self._what} for {about}. Keep one of them."
            )
        return first == index


def lines_in(table: FileTable) -> Iterator[tuple[Any, ...]]:
    for count, line in enumerate(chain.from_iterable(table.batches())):
        if count == LINES:
            raise OkayedError(f"it has over {LINES:,} lines. Split it.")
        yield line
