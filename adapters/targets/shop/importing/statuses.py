"""What a line's status says about whether its goods were sold or bought."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from okayed.adapters.targets.shop.importing.choices import NO_COLUMN
from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.kinds import KINDS
from okayed.adapters.targets.shop.importing.report import ImportReport, Reason
from okayed.adapters.targets.shop.importing.rows import DataRows
from okayed.adapters.targets.shop.importing.sheets import Cell, Row
from okayed.adapters.targets.shop.importing.titles import plain

_CANCELLED_ON = "cancelled at, canceled at, cancelled on, canceled on, cancellation date, voided at"
_ORDER_STATUS = "order status, financial status, payment status"
OF_AN_ORDER = f"{_ORDER_STATUS}, {_CANCELLED_ON}"
"""The headers that speak for a whole order, of which an export may fill in only the first row."""

_STATUS = (
    f"{_ORDER_STATUS}, status, state, line status, item status, sale status, transaction status, "
    "lineitem fulfillment status"
)
_TYPE = "event type, transaction type, line type, receipt type, type"
_CANCELLED_FLAG = "cancelled, canceled, is cancelled, is canceled, void, voided"
_REFUNDED_FLAG = "refunded, is refunded, returned, is returned"
_YES = {"y", "yes", "true", "1", "x"}
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "cancelled": "cancelled canceled cancel void voided",
        "incomplete": "failed declined expired deleted trash draft checkoutdraft",
        "refunded": "refunded fullyrefunded returned restocked",
        "partly refunded": "partiallyrefunded partlyrefunded partrefunded",
        "return": "refund return creditnote",
    }.items()
    for word in words.split()
}
_PARTLY = "Partly refunded orders count in full, since the file does not say what went back."


@lru_cache(maxsize=1024)
def _meaning(cell: Cell) -> str | None:
    # WooCommerce's database writes wc-cancelled.
    return _MEANINGS.get(plain(str(cell).removeprefix("wc-")))


class Statuses:
    """Reads every column of a file that can cancel, refund or reverse a line."""

    def __init__(self, header: Header, report: ImportReport, named: Mapping[str, str]) -> None:
        self._header, self._report = header, report
        self._ignored = named.get("status") == NO_COLUMN
        chosen = [header.positions["status"]] if "status" in header.positions else []
        self._statuses = chosen + self._find(_STATUS)
        self._types, self._dates = self._find(_TYPE), self._find(_CANCELLED_ON)
        self._flags = dict.fromkeys(self._find(_CANCELLED_FLAG), "cancelled")
        self._flags |= {at: "refunded" for at in self._find(_REFUNDED_FLAG) if self._is_flag(at)}

    def __bool__(self) -> bool:
        return bool(self._statuses or self._types or self._dates or self._flags)

    def apply(self, row: Row, quantity: Any) -> tuple[Any, Reason | None]:
        """Return the line's quantity, and the reason if it does not count."""
        said = set(self._meanings(row))
        if "cancelled" in said or "incomplete" in said:
            return quantity, Reason.CANCELLED
        if "partly refunded" in said and "refunded_quantity" not in self._header.positions:
            self._report.note_once(_PARTLY)
        if quantity and "return" in said:
            return -abs(quantity), None
        # A refunded line with a negative quantity is the return itself, not the sale.
        refunded = "refunded" in said and quantity and quantity > 0
        return quantity, Reason.REFUNDED if refunded else None

    def _find(self, headers: str) -> list[int]:
        found = () if self._ignored else self._header.titles.find(headers)
        return [at for at in found if at not in self._header.positions.values()]

    def _is_flag(self, at: int) -> bool:
        """Whether a column says yes or no. In a column of quantities or amounts, 1 is no yes."""
        batches = DataRows(self._header, KINDS[self._report.kind]).batches()
        cells = (str(row[at]).strip() for batch in batches for row in batch.rows)
        if any(cell != "1" and _has_figure(cell) for cell in cells):
            title = self._header.titles[at]
            self._report.note_once(
                f"The column {title!r} was not read. If it holds quantities that went back, import "
                f"the file again with --column 'refunded_quantity={title}' --allow-shrink."
            )
            return False
        return True

    def _meanings(self, row: Row) -> Iterator[str | None]:
        yield from (_meaning(row[at]) for at in self._statuses)
        # A type may be the product's, and draft beer is sold like any other.
        yield from (said for at in self._types if (said := _meaning(row[at])) != "incomplete")
        yield from ("cancelled" for at in self._dates if _has_figure(str(row[at])))
        for at, meaning in self._flags.items():
            if plain(str(row[at])) in _YES or _meaning(row[at]) in ("cancelled", "refunded"):
                yield meaning


def _has_figure(text: str) -> bool:
    """Whether text has a date or number in it, other than zeros that stand for none."""
    return any(letter in "123456789" for letter in text)
