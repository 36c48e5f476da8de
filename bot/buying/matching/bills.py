"""The table that sets a proposed bill beside its document and its orders.

Differences from the orders are only marked here. The target's preview flags them, for every route.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.comparison import Comparison
from okayed.bot.buying.matching.drafting import UNEXPLAINED, billed_lines
from okayed.bot.buying.matching.names import label_of
from okayed.bot.buying.model.billing.allotting import Match, match_bill
from okayed.bot.buying.model.billing.findings import Findings
from okayed.bot.buying.model.billing.tallies import Tally, price_each
from okayed.bot.buying.model.records import InvoiceLine, OpenOrder, SupplierInvoice
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import clipped, number


@dataclass(frozen=True, slots=True)
class _Pair:
    """One line of a bill: as printed, as first drafted, and as now proposed."""

    description: str
    printed: PrintedLine | None = None
    drafted: PrintedLine | None = None
    """The printed line before tax, or one that stands for an adjustment."""
    proposed: InvoiceLine | None = None
    position: int | None = None
    """Which line of the proposal that is."""

    @property
    def altered(self) -> bool:
        """Whether the line was added, removed or changed since it was drafted."""
        before, after = self.drafted, self.proposed
        if before is None or after is None:
            return True
        return (before.quantity, before.amount) != (after.quantity, after.amount)


def compare_bill(
    captured: Captured,
    invoice: SupplierInvoice,
    orders: Sequence[OpenOrder],
    names: Mapping[str, str],
) -> Comparison:
    """Compare a proposed invoice with its document and orders. `names` are item names by SKU."""
    # The target has already chosen the orders, even if it chose none.
    match = match_bill(invoice, orders if invoice.orders else ())
    bill, reading = _Bill(match), captured.reading
    found = bill.found
    bill.add_amount("Total", reading.total, invoice.total)
    for pair in _pairs(captured, invoice):
        bill.add_line(pair)
    if reading.tax or invoice.tax:
        bill.add_amount("Tax", reading.tax, invoice.tax)
    bill.add_text("Number", reading.number, invoice.number)
    bill.add_text("Date", reading.date, invoice.issued_on)
    if reading.paid or invoice.paid:
        bill.add_amount("Already paid", reading.paid, invoice.paid)
    found.add_parties(captured, supplier=invoice.supplier, orders=match.orders)
    if reading.due_on or invoice.due_on:
        bill.add_text("Due date", reading.due_on, invoice.due_on)
    skus = [line.sku for line in invoice.lines if line.sku]
    found.reasons = {sku: f"Matched to {names.get(sku, sku)} ({sku})." for sku in skus}
    if reading.tax and (how := reading.reconciliation) and how.lines_include_tax:
        found.notes.append("Its lines include tax, which the proposed lines leave out.")
    return found


def _pairs(captured: Captured, invoice: SupplierInvoice) -> Iterator[_Pair]:
    """Pair the document's lines with the proposed ones by description, which edits leave alone."""
    waiting: defaultdict[str, deque[tuple[InvoiceLine, int]]] = defaultdict(deque)
    for position, line in enumerate(invoice.lines):
        waiting[line.description.strip()].append((line, position))
    printed = iter(captured.reading.lines)
    for drafted in billed_lines(captured):
        own, text = next(printed, None), drafted.description.strip()
        if own or text != UNEXPLAINED:
            yield _Pair(text, own, drafted, *(waiting[text].popleft() if waiting[text] else ()))
    for text, added in waiting.items():
        yield from (_Pair(text, None, None, *placed) for placed in added)


class _Bill:
    """Builds the comparison of one invoice, a row at a time."""

    def __init__(self, match: Match) -> None:
        self.found = Comparison()
        self._match, self._currency = match, match.bill.currency or ""
        self._findings = Findings(match, self._currency)

    def add_text(self, label: str, read: object, proposed: object) -> None:
        self.found.add(label, str(read or ""), str(proposed or ""), "", differs=read != proposed)

    def add_amount(self, label: str, read: Decimal | None, proposed: Decimal) -> None:
        shown = "" if read is None else self._money(read)
        self.found.add(label, shown, self._money(proposed), "", differs=read != proposed)

    def add_line(self, pair: _Pair) -> None:
        read, proposed, label = pair.printed or pair.drafted, pair.proposed, pair.description
        if proposed and not read and label == UNEXPLAINED:
            self.found.blockers.append(
                f"No line of the document explains {self._money(proposed.amount)} of its total."
            )
        against = self._match.lines_for(pair.position)
        doubted = pair.position is not None and self._findings.about_line(pair.position)
        self.found.add(
            clipped(label, 60),
            self._figures(read.quantity, read.amount) if read else "",
            self._figures(proposed.quantity, proposed.amount) if proposed else "",
            " + ".join(map(self._as_ordered, against)),
            differs=pair.altered or bool(doubted) or any(tally.excess for tally in against),
        )
        if pair.printed and proposed and pair.position is not None:
            sku = proposed.sku or self._match.guessed.get(pair.position)
            self.found.matches[label_of(pair.printed)] = sku

    def _money(self, amount: Decimal) -> str:
        return str(Money(amount, self._currency))

    def _figures(self, quantity: Decimal | None, amount: Decimal | None) -> str:
        if amount is None:
            return f"{number(quantity)} × ?" if quantity else "?"
        if not quantity or abs(quantity) == 1:
            return self._money(amount)
        return f"{number(quantity.copy_sign(amount))} × {self._money(price_each(quantity, amount))}"

    def _as_ordered(self, line: Tally) -> str:
        cost = "" if line.cost is None else f" × {self._money(line.cost)}"
        arrived = (
            f" ({line.count(line.received)} received)" if line.received != line.ordered else ""
        )
        return f"{line.count(line.ordered)}{cost}{arrived}"
