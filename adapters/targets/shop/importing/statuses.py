"""What a line's status says about whether its goods were sold or bought."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from okayed.adapters.targets.shop.importing.choices import NO_COLUMN
from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.sheets import Cell, Row
from okayed.adapters.targets.shop.importing.titles import plain

_CANCELLED_ON = "cancelled at, canceled at, cancelled on, canceled on, cancellation date, voided at"
_ORDER_STATUS = "order status, financial status, payment status"
OF_AN_ORDER = f"{_ORDER_STATUS}, {_CANCELLED_ON}"
"""The headers that speak for a whole order, of which an export may fill in only the first row."""

_STATUS = (
    f"{_ORDER_STATUS}, status, state, line status, item status, sale status, transaction status, "
    "lineitem fulfillment status, event type, transaction type, line type, receipt type, type"
)
_FLAGS = {
    "cancelled": f"{_CANCELLED_ON}, cancelled, canceled, is cancelled, is canceled, void, voided",
    "refunded": "refunded, is refunded, returned, is returned",
}
_YES = {"y", "yes", "true", "1", "x"}
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "cancelled": "cancelled canceled cancel void voided failed declined expired deleted "
        "trash draft checkoutdraft",
        "refunded": "refunded fullyrefunded returned restocked",
        "return": "refund return creditnote",
    }.items()
    for word in words.split()
}


@lru_cache(maxsize=1024)
def _meaning(cell: Cell) -> str | None:
    # WooCommerce's database writes wc-cancelled.
    return _MEANINGS.get(plain(str(cell).removeprefix("wc-")))


class Statuses:
    """Reads every column of a file that can cancel, refund or reverse a line."""

    def __init__(self, header: Header, named: Mapping[str, str]) -> None:
        find, chosen = header.titles.find, header.positions.get("status")
        ignored = named.get("status") == NO_COLUMN
        self._words = [] if ignored else find(_STATUS) + ([] if chosen is None else [chosen])
        self._flags = [
            (at, m) for m, titles in _FLAGS.items() for at in find(titles) if not ignored
        ]
        self._dates = find(_CANCELLED_ON)

    def __bool__(self) -> bool:
        return bool(self._words or self._flags)

    def apply(self, row: Row, quantity: Any) -> tuple[Any, Reason | None]:
        """Return the line's quantity, and the reason if it does not count."""
        said = set(self._meanings(row))
        if "cancelled" in said:
            return quantity, Reason.CANCELLED
        if quantity and "return" in said:
            return -abs(quantity), None
        # A refunded line with a negative quantity is the return itself, not the sale.
        refunded = "refunded" in said and quantity and quantity > 0
        return quantity, Reason.REFUNDED if refunded else None

    def _meanings(self, row: Row) -> Iterator[str | None]:
        yield from (_meaning(row[at]) for at in self._words)
        for at, meaning in self._flags:
            if cell := str(row[at]).strip().casefold():
                dated = at in self._dates and any(digit in cell for digit in "123456789")
                if dated or cell in _YES or _meaning(cell):
                    yield meaning
