"""What a bill says about paying it: the days allowed, and how much is already paid."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.summary import Sum, SumKind
from okayed.bot.buying.invoices.vocabulary import fold

_DAYS = re.compile(
    r"(?<![\d.,])(\d{1,3}) ?(?:days?|tagen?|jours|dagen|dias|giorni|gg)\b"
    r"|\bnet ?(\d{1,3})(?![.,]?\d| ?%)"
)


def due_by_terms(terms: Iterable[str], issued_on: date | None) -> date | None:
    """Return the day on which terms such as "Net 30" end, or None if they name no plain period.

    Of several periods the longest counts, since the shorter ones earn a discount.
    """
    text = "\n".join(each for each in map(fold, terms) if not words.OTHER_PERIOD.search(each))
    if issued_on is None or words.COUNTED_FROM_ELSEWHERE.search(text):
        return None
    days = [int(found[1] or found[2]) for found in _DAYS.finditer(text)]
    if not (days or words.AT_ONCE.search(text)) or issued_on.year > 9000:
        return None
    return issued_on + timedelta(max(days, default=0))


def paid_of(sums: Sequence[Sum], total: Decimal | None) -> Decimal | None:
    """Return how much of the total is already paid, where the printed amount due bears that out."""
    if not total:
        return None
    payments = [abs(each.value) for each in sums if words.PAID.search(fold(each.label))]
    left = {abs(each.value) for each in sums if each.role in (SumKind.DUE, SumKind.TOTAL)}
    for paid in (*payments, sum(payments, Decimal(0))):
        if paid and abs(total) - paid in left:
            return paid.copy_sign(total)
    return None
