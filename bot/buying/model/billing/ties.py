"""Finding the orders of a bill that names none, and the items of lines that name none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from okayed.bot.buying.model.billing.tallies import PENNY, Tally, tallies_of
from okayed.bot.buying.model.records import MOST_ORDERS_ON_A_BILL, InvoiceLine, OpenOrder

_CHARGE = re.compile(
    r"(\w+\W+)?(carriage|delivery|freight|postage|shipping|surcharge|discount|rounding)(\W+\w+){0,2}\W*",
    re.IGNORECASE,
)


def may_be_goods(line: InvoiceLine) -> bool:
    """Whether a line names no item, and is not plainly a charge such as carriage."""
    return not line.sku and bool(line.amount) and not _CHARGE.fullmatch(line.description)


def orders_for_invoice(lines: Sequence[InvoiceLine], orders: Sequence[OpenOrder]) -> list[str]:
    """Return the orders that an invoice's items fit best, or else the only one that awaits a bill.

    `orders` are oldest first, and the older of two that fit equally is billed first.
    """
    placed = {order.number: tallies_of(order) for order in orders if not order.draft}
    if chosen := _by_items(lines, dict(placed)):
        return chosen
    if not any(map(may_be_goods, lines)):
        return []
    awaiting = [n for n, own in placed.items() if any(t.unbilled for t in own.values())]
    awaiting = awaiting or [n for n, own in placed.items() if any(t.billable for t in own.values())]
    if awaiting[1:]:
        awaiting = [n for n in awaiting if _has_quantities(lines, placed[n])]
    return awaiting if len(awaiting) == 1 else []


def _by_items(lines: Sequence[InvoiceLine], placed: dict[str, dict[str, Tally]]) -> list[str]:
    """Take the best order for what is left of the bill, until none has room for any of it."""
    left: dict[str, Decimal] = {}
    last: dict[str, InvoiceLine] = {}
    for line in lines:
        if line.sku and line.quantity and line.amount >= 0:
            left[line.sku] = left.get(line.sku, 0) + abs(line.quantity)
            last[line.sku] = line

    def with_room(number: str) -> list[Tally]:
        return [t for t in placed[number].values() if t.billable and left.get(t.sku, 0) > 0]

    def costs(tally: Tally, quantity: Decimal) -> bool:
        """Whether so many of an item, as ordered, come to the amount of its line."""
        return abs((tally.cost or 0) * quantity - last[tally.sku].amount) <= PENNY

    def fit(number: str) -> tuple[int, ...]:
        own = with_room(number)
        return (
            sum(left[t.sku] in (t.unbilled, t.billable) or costs(t, t.billable) for t in own),
            sum(bool(t.unbilled) for t in own),
            sum(costs(t, abs(last[t.sku].quantity)) for t in own),
            len(own),
        )

    chosen: list[str] = []
    while len(chosen) < MOST_ORDERS_ON_A_BILL and (fitting := list(filter(with_room, placed))):
        chosen.append(best := max(fitting, key=fit))
        for tally in with_room(best):
            whole = left[tally.sku] == tally.billable
            left[tally.sku] -= tally.billable if whole else tally.unbilled or tally.billable
        del placed[best]
    return chosen


def _has_quantities(lines: Sequence[InvoiceLine], tallies: Mapping[str, Tally]) -> bool:
    billed = Counter(abs(line.quantity) for line in lines if may_be_goods(line))
    return billed == Counter(t.unbilled or t.billable for t in tallies.values() if t.billable)


def orders_for_credit(lines: Sequence[InvoiceLine], orders: Sequence[OpenOrder]) -> list[str]:
    """Return the billed orders that a credit note could be for, the likeliest first.

    One that was billed for too many comes first, then one billed too dearly, then the newest.
    """
    skus, ranked = {line.sku for line in lines if line.sku}, []
    for age, order in enumerate(orders):
        own = [
            t for t in tallies_of(order).values() if t.billed > 0 and (t.sku in skus or not skus)
        ]
        if own:
            too_many = any(tally.excess for tally in own)
            too_dear = any((t.billed_each or 0) - (t.cost or 0) >= PENNY for t in own)
            ranked.append(((len(own) if skus else 0, too_many, too_dear, age), order.number))
    return [number for _, number in sorted(ranked, reverse=True)]


def guess_items(
    lines: Sequence[InvoiceLine], tallies: Sequence[Tally], *, credit: bool
) -> dict[int, str]:
    """Return a SKU, by position, for lines in the supplier's own words that the figures identify.

    A line is an order line with the same quantity and the nearest price. Or it is the only line on
    each side, unless its quantity is 1, which is how a lump sum is written.
    """
    named = {line.sku for line in lines}
    free = [t for t in tallies if t.sku not in named and (t.billed > 0 if credit else t.billable)]
    unknown = {
        position: line
        for position, line in enumerate(lines)
        if may_be_goods(line) and line.quantity and (line.amount < 0) == credit
    }
    if len(unknown) == 1 == len({tally.sku for tally in free}):
        ((position, line),) = unknown.items()
        if abs(line.quantity) != 1:
            return {position: free[0].sku}
    with_quantity: dict[Decimal, list[Tally]] = {}
    for tally in free:
        for quantity in (
            {tally.billed, tally.excess} if credit else {tally.unbilled, tally.billable}
        ):
            with_quantity.setdefault(quantity, []).append(tally)
    guesses, used = {}, set[Tally]()
    for position, line in unknown.items():
        each, same = abs(line.amount / line.quantity), with_quantity.get(abs(line.quantity), ())
        if unused := [tally for tally in same if tally not in used]:
            used.add(nearest := min(unused, key=lambda t: abs((t.cost or 0) - each)))
            guesses[position] = nearest.sku
    return guesses
