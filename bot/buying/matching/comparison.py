"""A document beside its proposal and its order: what the card shows, and what approval teaches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.names import firm, plain
from okayed.bot.domain.cards import Grid
from okayed.bot.domain.wording import listed

NONE = "–"
_COLUMNS = ("Line", "Read", "Proposed", "Ordered")


@dataclass
class Comparison:
    """The rows and warnings that come of comparing a document, its proposal and its order."""

    same: list[tuple[str, ...]] = field(default_factory=list)
    different: list[tuple[str, ...]] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    blockers: list[str] = field(default_factory=list)
    """What stops approval until someone has edited the proposal. After that they are flags."""
    notes: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    matches: dict[str, str | None] = field(default_factory=dict)
    """The SKU for each of the document's labels. None forgets an earlier match."""

    def add(self, label: str, read: str, proposed: str, ordered: str, *, differs: bool) -> None:
        cells = tuple(cell or NONE for cell in (read, proposed, ordered))
        if differs:
            self.different.append((f"≠ {label}", *cells))
        else:
            self.same.append((label, *cells))

    def add_parties(self, captured: Captured, *, supplier: str, orders: Sequence[str]) -> None:
        """Add the rows for the supplier and the orders, and flag either if it differs."""
        printed, named = captured.reading.supplier or "", captured.reading.orders
        self.add("Supplier", printed, supplier, "", differs=firm(printed) != firm(supplier))
        if printed and firm(printed) != firm(supplier):
            self.flags.append(f"The document is from “{printed}”, taken to be {supplier}.")
        missed = [
            one
            for one in named
            if not any(f" {plain(order)}".endswith(f" {plain(one)}") for order in orders)
        ]
        if named or orders:
            self.add("Order", ", ".join(named), ", ".join(orders), "", differs=bool(missed))
        instead = (
            f"this is proposed against {listed(orders)}" if orders else "no such order is open"
        )
        self.flags += [f"The document names order “{one}”, but {instead}." for one in missed]
        if orders and not named and captured.is_delivery:
            self.notes.append(f"It names no order, and is compared with {listed(orders)}.")

    @property
    def grid(self) -> Grid:
        return Grid(_COLUMNS, (*self.different, *self.same))
