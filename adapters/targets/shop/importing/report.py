"""What an import did, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import counted

_EXAMPLES = 5
# Enough to find the commonest codes, and the same memory for a file of any size.
_CODES_COUNTED = 10_000


class Reason(Enum):
    UNKNOWN_ITEM = "the code is not one of the shop's items, as with postage and fees"
    STOCK_ADJUSTMENT = "a negative quantity at a price of zero is a stock adjustment"
    FREE = "the price is zero, as on stock corrections and samples (--free-lines keep counts them)"
    NEGATIVE_PRICE = "a negative price on a positive quantity is a discount or a correction"
    NO_COST = "the cost is blank"
    NO_QUANTITY = "the quantity is zero or blank"
    NO_STOCK = "it gives no stock, as for a picture or a place where the item is not stocked"
    NO_CODE = "the code is blank or shared with another product, and the name finds no item"
    NO_NAME = "the name is blank"
    NO_SUPPLIER = "the supplier is blank"
    CANCELLED = "it was cancelled or never completed"
    REFUNDED = "it was refunded in full"
    REPEATED = "an earlier line says the same"
    NOT_DATA = "totals, notes and repeated headers are not data"


@dataclass(frozen=True)
class Difference:
    """How a stock file differs from the stock on record, valued at cost."""

    items: int
    over: Money
    """The value of what the file has more of."""
    short: Money
    uncosted: int
    """How many of the items have no known cost, and so are in neither value."""

    @property
    def value(self) -> Money:
        return Money(self.over.amount - self.short.amount, self.over.currency)

    @property
    def sentence(self) -> str:
        parts = [f"{self.over} more"] * bool(self.over.amount)
        parts += [f"{self.short} less"] * bool(self.short.amount)
        valued = f": {' and '.join(parts)}, at cost" if parts else ""
        rest = f" No cost is known for {self.uncosted:,} of them." if self.uncosted else ""
        return f"The count differs from the record for {counted(self.items, 'item')}{valued}.{rest}"

    def summary(self) -> dict[str, Any]:
        amounts = {"value": self.value, "over": self.over, "short": self.short}
        return {
            "items": self.items,
            **{name: str(money.amount) for name, money in amounts.items()},
            "currency": self.over.currency,
            "uncosted": self.uncosted,
        }


@dataclass
class ImportReport:
    kind: str
    layout: str | None = None
    """The export that the file was recognised as."""
    columns: dict[str, str] = field(default_factory=dict)
    """From each field to the header that it was read from."""
    imported: int = 0
    replaced: int = 0
    """Stored rows that the file's took the place of."""
    first_day: str | None = None
    last_day: str | None = None
    skipped: Counter[Reason] = field(default_factory=Counter)
    unknown_codes: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    number: str = ""
    """The shop's number for this import, which the stock ledger quotes."""
    difference: Difference | None = None

    def note_once(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def skip_unknown(self, code: str) -> None:
        self.skipped[Reason.UNKNOWN_ITEM] += 1
        if code in self.unknown_codes or len(self.unknown_codes) < _CODES_COUNTED:
            self.unknown_codes[code] += 1

    def commonest_unknown(self) -> list[str]:
        return [code for code, _ in self.unknown_codes.most_common(_EXAMPLES)]

    def summary(self) -> dict[str, Any]:
        reasons = [
            {
                "reason": reason.name.lower(),
                "lines": lines,
                "explanation": reason.value,
                "examples": self.commonest_unknown() if reason is Reason.UNKNOWN_ITEM else [],
            }
            for reason, lines in self.skipped.most_common()
        ]
        return {
            "kind": self.kind,
            "layout": self.layout,
            "imported": self.imported,
            "replaced": self.replaced,
            "skipped": self.skipped.total(),
            "reasons": reasons,
            "first_day": self.first_day,
            "last_day": self.last_day,
            "columns": self.columns,
            "notes": self.notes,
            "number": self.number,
            "difference": self.difference and self.difference.summary(),
        }
