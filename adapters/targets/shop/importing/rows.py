"""The rows of data below a header, told apart from blanks, totals and notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.kinds import FileField
from okayed.adapters.targets.shop.importing.sheets import Cell, Progress, Row, unwatched
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import counted

# Few enough to stay in the cache, and to be freed before the garbage collector looks at them.
_BATCH_ROWS = 250
_TOTAL_WORDS = ("total", "totals", "grand total", "subtotal", "summe", "gesamt", "totaal", "totale")
_TOTAL_LABELS = {
    spell(word) + end
    for word in _TOTAL_WORDS
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":")
}
_TOTAL = re.compile(rf"(?:{'|'.join(_TOTAL_WORDS)}|sum)\b", re.IGNORECASE)


@dataclass
class Batch:
    indexes: Sequence[int]
    rows: list[Row]


class DataRows:
    """One pass over a sheet."""

    def __init__(self, header: Header, fields: Sequence[FileField]) -> None:
        self._header = header
        keys = (header.positions[field.name] for field in fields[:2] if field.required)
        self._keys = list(dict.fromkeys(keys))
        self._named = max(at for at, title in enumerate(header.titles) if title) + 1
        self._last_gap: int | None = None
        self._footer: int | None = None
        self.passed_over = 0
        self.units: Row = []
        """The row under the header that gives each column's unit, if there is one."""

    def batches(self, progress: Progress = unwatched) -> Iterator[Batch]:
        header, first, second = self._header, self._keys[0], self._keys[-1]
        width = len(header.titles)
        suspect: set[Cell] = {"", header.titles[first], *_TOTAL_LABELS}
        with header.sheet.reading(progress) as rows:
            start = header.index + 1
            body = islice(rows, start, None)
            while found := list(islice(body, _BATCH_ROWS)):
                odd = [
                    index
                    for index, row in enumerate(found, start)
                    if len(row) != width or row[first] in suspect or not row[second]
                ]
                indexes: Sequence[int] = range(start, start + len(found))
                if aside := {i for i in odd if not self._is_data(i, found[i - start])}:
                    indexes = [index for index in indexes if index not in aside]
                batch = Batch(indexes, [found[i - start] for i in indexes] if aside else found)
                start += len(found)
                if self._footer is not None and indexes and indexes[-1] > self._footer:
                    raise self._fault(
                        self._footer,
                        f"it has no {header.titles[first]}, or is incomplete. Mend it.",
                    )
                yield batch

    def _is_data(self, index: int, row: Row) -> bool:
        cells = [str(cell).strip() for cell in row]
        if any(cells):
            if not self._is_aside(index, cells):
                self._check_width(index, cells)
                return True
            self.passed_over += 1
        self._last_gap = index
        return False

    def _is_aside(self, index: int, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        keys = [cells[at] if at < len(cells) else "" for at in self._keys]
        if cells == self._header.titles or filled == ["```"]:
            return True
        if keys[0] in _TOTAL_LABELS and filled[0] == keys[0]:
            # A product may be called Total, but it then has a name, not a blank or a count.
            return all(re.fullmatch(r"(\d+( \w+)?)?", key) for key in keys[1:])
        if self._header.layout and cells[0] and len(cells) >= self._named:
            # An export leaves the code and name blank on a product's or an order's later rows.
            return len(filled) == 1 or cells[0] in _TOTAL_LABELS
        if not all(keys) and _TOTAL.match(filled[0]) and keys[0] in ("", filled[0]):
            return True
        wordy = not any(letter.isdigit() for letter in "".join(filled))
        if index == self._header.index + 1 and not any(keys) and wordy:
            self.units = list(cells)
            return True
        # Unlabelled totals, and notes set apart from the table, may only come last.
        if not any(keys) or (len(filled) == 1 and index - 1 == self._last_gap):
            if not any(keys) and len(filled) > 1 and self._footer is not None:
                return False
            self._footer = index if self._footer is None else self._footer
            return True
        return False

    def _check_width(self, index: int, cells: list[str]) -> None:
        width = len(self._header.titles)
        sizes = f"it has {counted(len(cells), 'cell')} where the header has {self._named}"
        if len(cells) < self._named:
            raise self._fault(index, f"{sizes}. Is the file cut short? Export it again.")
        if len(cells) > width and any(cells[self._named :]):
            raise self._fault(index, f"{sizes}. Put quotes round values that hold the separator.")

    def _fault(self, index: int, problem: str) -> OkayedError:
        return OkayedError(f"{self._header.sheet.place(index)}: {problem}")
