"""Whether a document's lines, adjustments and tax come to its total, and how."""

from dataclasses import dataclass, replace
from decimal import Decimal
from math import isqrt

from okayed.bot.buying.invoices.content import Adjustment, Content, PrintedLine, amount_of

CENT = Decimal("0.01")
HIGHEST_TAX_RATE = Decimal("0.3")


@dataclass(frozen=True, slots=True)
class Reconciliation:
    """How a document's figures come to its total.

    The total is lines + adjustments + rounding, plus the tax unless the lines include it.
    """

    lines_include_tax: bool
    adjustments: tuple[Adjustment, ...]
    rounding: Decimal
    """What is left over, which is small enough to come from rounding each line."""


def slack(line_count: int) -> Decimal:
    """Return how far rounding may move a sum of this many lines.

    The errors mostly cancel, so it grows as the square root of their number.
    """
    return CENT * max(isqrt(line_count), 1)


def multiplies(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """Whether quantity times price is the amount, allowing for a price rounded for printing.

    Signs are ignored, since suppliers print them in too many ways.
    """
    hidden = min(abs(quantity) * CENT / 2, abs(amount) / 200)
    return abs(abs(quantity * price) - abs(amount)) <= CENT + hidden


def lines_sum(content: Content) -> Decimal:
    """Add up the lines and the adjustments."""
    return amount_of(content.lines) + sum(each.amount for each in content.adjustments)


def reconcile(content: Content) -> Reconciliation | None:
    """Return how the figures come to the total, or None if they do not or some are missing."""
    if content.total is None or not content.lines:
        return None
    if any(line.amount is None for line in content.lines):
        return None
    tax = content.tax or Decimal(0)
    gap = content.total - lines_sum(content)
    allowed = slack(len(content.lines))
    if content.total % (5 * CENT) == 0:  # Some countries round to five cents without saying so.
        allowed = max(allowed, 2 * CENT)
    if abs(gap - tax) <= min(allowed, abs(gap)):
        return Reconciliation(False, content.adjustments, gap - tax)
    if abs(gap) <= allowed and abs(tax) <= abs(content.total - tax) * HIGHEST_TAX_RATE:
        return Reconciliation(True, content.adjustments, gap)
    return None


def net_lines(content: Content) -> tuple[PrintedLine, ...] | None:
    """Return lines before tax that add up, with the tax, to exactly the total, or else None.

    The document's own lines come first, in order; then one for each adjustment and any rounding.
    Included tax is taken out in proportion, which is inexact for each line where rates differ.
    """
    if not (how := reconcile(content)):
        return None
    extras = [*how.adjustments, Adjustment("Rounding", how.rounding)]
    lines = [*content.lines, *(PrintedLine(e.label, amount=e.amount) for e in extras if e.amount)]
    amounts = [line.amount or Decimal(0) for line in lines]
    if how.lines_include_tax and content.total and content.tax:
        net = content.total - content.tax
        coin = CENT if net.as_tuple().exponent else Decimal(1)
        amounts = [(amount * net / content.total).quantize(coin) for amount in amounts]
        amounts[amounts.index(max(amounts, key=abs))] += net - sum(amounts)
    return tuple(map(_at_amount, lines, amounts))


def _at_amount(line: PrintedLine, amount: Decimal) -> PrintedLine:
    quantity = line.quantity or Decimal(1).copy_sign(amount)
    price = round(amount / quantity, 6)
    return replace(line, quantity=quantity, unit_price=price, amount=amount)
