"""Comparing a proposed supplier invoice with its document, its order and what has arrived."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.invoices.reconciling import CENT
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.comparison import Comparison
from okayed.bot.buying.matching.drafting import UNEXPLAINED, billed_lines
from okayed.bot.buying.matching.names import label_of
from okayed.bot.buying.matching.orders import lines_by_sku, pieces
from okayed.bot.buying.model.records import InvoiceLine, OpenOrder, OrderLine, SupplierInvoice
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

    @property
    def altered(self) -> bool:
        """Whether the line was added, removed or changed since it was drafted."""
        before, after = self.drafted, self.proposed
        if before is None or after is None:
            return True
        return (before.quantity, before.amount) != (after.quantity, after.amount)


def compare_bill(
    captured: Captured, invoice: SupplierInvoice, order: OpenOrder | None, names: Mapping[str, str]
) -> Comparison:
    """Compare a proposed invoice with its document and order. `names` are item names by SKU."""
    bill, reading = _Bill(invoice, order), captured.reading
    found = bill.found
    bill.add_amount("Total", reading.total, invoice.total)
    for pair in _pairs(captured, invoice):
        bill.add_line(pair)
    if reading.tax or invoice.tax:
        bill.add_amount("Tax", reading.tax, invoice.tax)
    for label, read, proposed in (
        ("Number", reading.number, invoice.number),
        ("Date", reading.date, invoice.issued_on),
    ):
        found.add(label, str(read or ""), str(proposed), "", differs=read != proposed)
    found.add_parties(captured, supplier=invoice.supplier, order=invoice.order or "")
    found.reasons = {sku: f"Matched to {names.get(sku, sku)} ({sku})." for sku in bill.billed}
    if reading.tax and (how := reading.reconciliation) and how.lines_include_tax:
        found.notes.append("Its lines include tax, which the proposed lines leave out.")
    return found


def _pairs(captured: Captured, invoice: SupplierInvoice) -> Iterator[_Pair]:
    """Pair the document's lines with the proposed ones by description, which edits leave alone."""
    waiting: defaultdict[str, deque[InvoiceLine]] = defaultdict(deque)
    for line in invoice.lines:
        waiting[line.description.strip()].append(line)
    printed = iter(captured.reading.lines)
    for drafted in billed_lines(captured):
        own, text = next(printed, None), drafted.description.strip()
        if own or text != UNEXPLAINED:
            yield _Pair(text, own, drafted, waiting[text].popleft() if waiting[text] else None)
    yield from (_Pair(text, proposed=line) for text, added in waiting.items() for line in added)


class _Bill:
    """Builds the comparison of one invoice, a row at a time."""

    def __init__(self, invoice: SupplierInvoice, order: OpenOrder | None) -> None:
        self.found = Comparison()
        self._order, self._ordered = order, lines_by_sku(order)
        self._currency = invoice.currency or ""
        self.billed: defaultdict[str, Decimal] = defaultdict(Decimal)
        for line in invoice.lines:
            if line.sku:
                self.billed[line.sku] += line.quantity if line.amount >= 0 else -abs(line.quantity)

    def add_amount(self, label: str, read: Decimal | None, proposed: Decimal) -> None:
        shown = "" if read is None else self._money(read)
        self.found.add(label, shown, self._money(proposed), "", differs=read != proposed)

    def add_line(self, pair: _Pair) -> None:
        read, proposed, label = pair.printed or pair.drafted, pair.proposed, pair.description
        against = self._ordered.get(proposed.sku or "") if proposed else None
        flags = []
        if proposed and not read and label == UNEXPLAINED:
            self.found.blockers.append(
                f"No line of the document explains {self._money(proposed.amount)} of its total."
            )
        elif proposed:
            flags = [*self._against_order(proposed, against)]
        if flags:
            self.found.flags.append(f"{clipped(label, 60)}: {'; '.join(flags)}.")
        self.found.add(
            clipped(label, 60),
            self._figures(read.quantity, read.amount) if read else "",
            self._figures(proposed.quantity, proposed.amount) if proposed else "",
            self._as_ordered(against) if against else "",
            differs=pair.altered or bool(flags),
        )
        if pair.printed and proposed:
            self.found.matches[label_of(pair.printed)] = proposed.sku

    def _against_order(self, line: InvoiceLine, against: OrderLine | None) -> Iterator[str]:
        """Yield each way in which a billed line differs from what was ordered and received."""
        if against is None:
            # Discounts and a few pence of rounding are no cause for alarm.
            if self._order and line.amount > 5 * CENT:
                yield f"matches nothing on {self._order.number}"
            return
        cost, quantity = against.unit_cost, abs(line.quantity)
        if cost is not None and quantity and abs(abs(line.amount) - quantity * cost) > CENT:
            each = self._each(quantity, line.amount)
            yield f"billed at {each} each, but ordered at {self._money(cost)}"
        if self.billed[against.sku] <= 0:
            return
        billed = self.billed[against.sku] + pieces(against.invoiced)
        so_far = f"{number(billed)} billed" + (" with earlier invoices" if against.invoiced else "")
        if billed > pieces(against.quantity):
            yield f"{so_far}, but {number(pieces(against.quantity))} ordered"
        elif billed != pieces(against.received):
            yield f"{so_far}, but {number(pieces(against.received))} received"

    def _money(self, amount: Decimal) -> str:
        return str(Money(amount, self._currency))

    def _each(self, quantity: Decimal, amount: Decimal) -> str:
        return self._money(round(abs(amount / quantity), 4))

    def _figures(self, quantity: Decimal | None, amount: Decimal | None) -> str:
        if amount is None:
            return f"{number(quantity)} × ?" if quantity else "?"
        if not quantity or abs(quantity) == 1:
            return self._money(amount)
        return f"{number(quantity.copy_sign(amount))} × {self._each(quantity, amount)}"

    def _as_ordered(self, line: OrderLine) -> str:
        cost = "" if line.unit_cost is None else f" × {self._money(line.unit_cost)}"
        short = line.received != line.quantity
        arrived = f" ({number(pieces(line.received))} received)" if short else ""
        return f"{number(pieces(line.quantity))}{cost}{arrived}"
