"""A file's rows as one line for each thing that it records, in columns of unread cells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any

from okayed.adapters.targets.shop.importing import statuses
from okayed.adapters.targets.shop.importing.cells import tidy
from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.kinds import KINDS
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.rows import Batch, DataRows
from okayed.adapters.targets.shop.importing.sheets import Progress, Row, unwatched
from okayed.bot.domain import limits

_NO_VARIANT = {"", "default title", "regular"}
_NO_STOCK = {"", "-", "'-", "n/a", "not stocked", "not tracked", "parent"}
_OF_AN_ORDER = ("date", "supplier", "warehouse", "customer", "country")
_OF_A_PRODUCT = ("name", "supplier")


@dataclass
class Lines:
    indexes: Sequence[int]
    rows: Sequence[Row]
    """The row that each line came from."""
    columns: dict[str, list[Any]]
    withdrawn: list[dict[str, Any]] = field(default_factory=list)
    """The values of each line that was taken out as cancelled or refunded."""

    def pick(self, lines: Sequence[int]) -> None:
        """Keep these lines, in this order."""
        self.indexes = [self.indexes[line] for line in lines]
        self.rows = [self.rows[line] for line in lines]
        self.columns = {n: [cells[line] for line in lines] for n, cells in self.columns.items()}

    def withdraw(self, reasons: Sequence[Reason | None]) -> None:
        """Move the lines that have a reason to `withdrawn`."""
        self.withdrawn = [
            {name: values[line] for name, values in self.columns.items()}
            for line, reason in enumerate(reasons)
            if reason
        ]
        if self.withdrawn:
            self.pick([line for line, reason in enumerate(reasons) if not reason])

    def skip(self, unusable: Iterable[object], reason: Reason, counts: Counter[Reason]) -> None:
        kept = [line for line, skipped in enumerate(unusable) if not skipped]
        if len(kept) < len(self.rows):
            counts[reason] += len(self.rows) - len(kept)
            self.pick(kept)


def name_in(row: Row, header: Header) -> str:
    """Return the item's name with its variant, or nothing if the file has no names."""
    if "name" not in header.positions or not (name := tidy(row[header.positions["name"]])):
        return ""
    columns = header.titles.find(header.layout.variants) if header.layout else ()
    variant = [v for at in columns if (v := tidy(row[at])).casefold() not in _NO_VARIANT]
    return (f"{name} - {' / '.join(variant)}" if variant else name)[: limits.NAME_CHARACTERS]


class LineReader:
    """One pass over a sheet."""

    def __init__(self, header: Header, kind: str) -> None:
        self._header, self._kind = header, kind
        self.rows = DataRows(header, KINDS[kind])
        self.skipped: Counter[Reason] = Counter()
        positions, titles = header.positions, header.titles
        # Outside a catalogue, a name only stands in for a missing code, so it is read on demand.
        unread = () if kind in ("items", "suppliers") else ("name",)
        self._getters = {n: itemgetter(at) for n, at in positions.items() if n not in unread}
        self._previous: Row = [""] * len(titles)
        if "order" in positions:
            self._group = [positions["order"]]
            self._shared = [positions[name] for name in _OF_AN_ORDER if name in positions]
            self._shared += titles.find(statuses.OF_AN_ORDER)
        else:
            self._group = titles.find(header.layout.product) if header.layout else []
            self._shared = [positions[name] for name in _OF_A_PRODUCT if name in positions]

    def batches(self, progress: Progress = unwatched) -> Iterator[Lines]:
        for batch in self.rows.batches(progress):
            if self._group and batch.rows:
                self._fill_down(batch)
            columns = {name: list(map(get, batch.rows)) for name, get in self._getters.items()}
            lines = Lines(batch.indexes, batch.rows, columns)
            if self._kind == "items":
                self._shape_items(lines)
            elif self._kind == "prices":
                self._shape_prices(lines)
            yield lines
        if self.rows.passed_over:
            self.skipped[Reason.NOT_DATA] = self.rows.passed_over

    def _fill_down(self, batch: Batch) -> None:
        """Copy what only the first row of an order or product says to its other rows."""
        group = self._group[0]
        for at in self._shared:
            if not all(map(itemgetter(at), batch.rows)):
                for above, row in zip(
                    chain([self._previous], batch.rows), batch.rows, strict=False
                ):
                    if not row[at] and row[group] and row[group] == above[group]:
                        row[at] = above[at]
        self._previous = batch.rows[-1]

    def _shape_items(self, lines: Lines) -> None:
        if self._header.layout:
            lines.columns["name"] = [name_in(row, self._header) for row in lines.rows]
        if locations := self._header.locations:
            rows = lines.rows
            lines.pick([line for line in range(len(rows)) for _ in locations])
            lines.columns["on_hand"] = [row[at] for row in rows for at in locations]
            lines.columns["warehouse"] = [*locations.values()] * len(rows)
        unstocked = (tidy(cell).casefold() in _NO_STOCK for cell in lines.columns["on_hand"])
        lines.skip(unstocked, Reason.NO_STOCK, self.skipped)
        lines.skip((not tidy(name) for name in lines.columns["name"]), Reason.NO_NAME, self.skipped)

    def _shape_prices(self, lines: Lines) -> None:
        unsupplied = (not tidy(name) for name in lines.columns["supplier"])
        lines.skip(unsupplied, Reason.NO_SUPPLIER, self.skipped)
        if self._header.layout:
            # These systems write a blank or a zero where nobody has entered a cost.
            costs = lines.columns["unit_cost"]
            uncosted = (not tidy(cost).strip("0.,$£€ ") for cost in costs)
            lines.skip(uncosted, Reason.NO_COST, self.skipped)
