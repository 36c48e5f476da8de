"""Text with its place on the page, gathered into rows of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

# In text heights. A space is about a third of one; columns stand further apart.
_WORD_GAP = 0.65
_SAME_ROW = 0.5


@dataclass(frozen=True, slots=True)
class Cell:
    """A run of upright text. Any unit will do; `middle` grows down the page."""

    text: str
    left: float
    right: float
    middle: float
    height: float

    def part(self, start: int, end: int | None = None) -> "Cell":
        """Return a slice of the text, placed as if every letter were equally wide."""
        end = len(self.text) if end is None else end
        step = (self.right - self.left) / max(len(self.text), 1)
        left, right = self.left + start * step, self.left + end * step
        return Cell(self.text[start:end], left, right, self.middle, self.height)

    def gap(self, other: "Cell") -> float:
        """Return the space between two cells from side to side, negative if they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)


@dataclass(frozen=True, slots=True)
class Row:
    page: int
    cells: tuple[Cell, ...]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def rows_of(cells: Iterable[Cell], *, page: int, join_words: bool) -> list[Row]:
    """Gather a page's cells into rows, from top to bottom and left to right."""
    groups: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.middle):
        if groups and _belongs(cell, groups[-1]):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    ordered = (sorted(group, key=lambda cell: cell.left) for group in groups)
    return [Row(page, tuple(joined_words(group) if join_words else group)) for group in ordered]


def under(cell: Cell, rows: Sequence[Row], index: int, *, depth: int = 2) -> list[Cell]:
    """Return the cells close beneath one in row `index`, the nearest from each row."""
    found = []
    for row in rows[index + 1 : index + 1 + depth]:
        nearest = min(row.cells, key=cell.gap)
        reach = nearest.middle - cell.middle
        if cell.gap(nearest) < 0 < reach < 2 * depth * cell.height:
            found.append(nearest)
    return found


def _belongs(cell: Cell, group: list[Cell]) -> bool:
    anchor = group[len(group) // 2]
    return cell.middle - anchor.middle < _SAME_ROW * sqrt(cell.height * anchor.height)


def joined_words(words: list[Cell], *, within: float = _WORD_GAP) -> list[Cell]:
    """Join neighbouring words that are less than `within` text heights apart."""
    cells = words[:1]
    for word in words[1:]:
        last = cells[-1]
        if last.gap(word) < within * min(last.height, word.height):
            text = f"{last.text} {word.text}"
            cells[-1] = Cell(text, last.left, word.right, last.middle, last.height)
        else:
            cells.append(word)
    return cells
