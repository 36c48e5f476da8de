"""What was read from a document, once every source has been heard and the sums checked."""

from dataclasses import dataclass

from okayed.bot.buying.invoices import reconciling
from okayed.bot.buying.invoices.content import Content, Method, PrintedLine


@dataclass(frozen=True, kw_only=True)
class Reading(Content):
    sources: tuple[Method, ...]
    """The values come from the first, and were checked against the others."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """Everything to tell the approver, the blockers included."""
        return tuple(doubt.text for doubt in self.doubts)

    @property
    def blockers(self) -> tuple[str, ...]:
        """Why one click must not approve this. Empty when it may."""
        return tuple(doubt.text for doubt in self.doubts if doubt.blocks)

    @property
    def reconciliation(self) -> reconciling.Reconciliation | None:
        """None for a delivery note, and for figures that do not add up."""
        return reconciling.reconcile(self)

    def net_lines(self) -> tuple[PrintedLine, ...] | None:
        """See `reconciling.net_lines`. Each has a quantity, a unit price and an amount."""
        return reconciling.net_lines(self)
