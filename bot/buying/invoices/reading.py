"""What was read from a document, once every source has been heard and the sums checked."""

from dataclasses import dataclass

from okayed.bot.buying.invoices import reconciling
from okayed.bot.buying.invoices.content import Content, Method, PrintedLine


@dataclass(frozen=True, kw_only=True)
class Reading(Content):
    """A document's content, with the sources that it was read from and checked against."""

    sources: tuple[Method, ...]
    """The values come from the first, and were checked against the others."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """Everything to tell the approver, the blockers included."""
        return tuple(doubt.text for doubt in self.doubts)

    @property
    def blockers(self) -> tuple[str, ...]:
        """The reasons why one click must not approve this, if there are any."""
        return tuple(doubt.text for doubt in self.doubts if doubt.blocks)

    @property
    def reconciliation(self) -> reconciling.Reconciliation | None:
        """How the figures come to the total, or None if they do not or this is a delivery note."""
        return reconciling.reconcile(self)

    def net_lines(self) -> tuple[PrintedLine, ...] | None:
        """Return `reconciling.net_lines`, each with a quantity, a unit price and an amount."""
        return reconciling.net_lines(self)
