"""Recognising a bill's line that counts cases, where the order counted pieces."""

import re
from collections.abc import Iterator
from decimal import Decimal

_CASE = r"(?:cases?|cs|packs?|pks?|box(?:es)?|cartons?|ctns?|trays?|crates?|sacks?|bags?|outers?)"
_SIZE = r"([0-9]{1,4}(?:\.[0-9]{1,3})?)"
_STATED_SIZE = re.compile(
    rf"(?<![\d.,]){_SIZE} ?(?:[x×](?![a-z])|-?{_CASE}\b|(?:/|per ){_CASE}\b|(?:kg|l|m) {_CASE}\b)"
    rf"|(?:(?<![a-z])[x×]|\b{_CASE}(?: of|/)?) ?{_SIZE}",
    re.IGNORECASE,
)
_DOZEN = re.compile(r"\bdoz(?:ens?)?\b", re.IGNORECASE)
_NAMES_A_CASE = re.compile(rf"\b{_CASE}\b", re.IGNORECASE)
_LEAST_PRICE = Decimal("0.9")
"""Below this share of the ordered price, a supposed case is more likely a piece overcharged."""


def billed_pieces(
    description: str,
    *,
    quantity: Decimal,
    amount: Decimal,
    awaited: Decimal,
    unit_cost: Decimal | None,
) -> Decimal:
    """Return the pieces that a bill's line is for: 48, for 4 cases of 12. Its amount is unchanged.

    `awaited` is what is still to be billed of the item, which was ordered at `unit_cost`. A line
    counts cases only if that explains its price, and its words or the quantity awaited agree.
    """
    if not quantity or abs(quantity) == awaited:
        return quantity
    if not unit_cost:
        filling = (size for size in _stated(description) if abs(quantity) * size == awaited)
        return quantity * next(filling, 1)
    times_dearer = abs(amount / quantity) / unit_cost
    implied = [awaited / abs(quantity)]
    if _NAMES_A_CASE.search(description):
        implied.append(times_dearer)
    sizes = [*_stated(description), *(size for size in implied if not size % 1)]
    fitting = (size for size in sizes if size > 1 and times_dearer / size >= _LEAST_PRICE)
    return quantity * next(fitting, 1)


def _stated(description: str) -> Iterator[Decimal]:
    """Yield each size of a case that the words may give, as in "12 x 1L" or "box of 6"."""
    for before, after in _STATED_SIZE.findall(description):
        yield Decimal(before or after)
    if _DOZEN.search(description):
        yield Decimal(12)
