"""Sharing a bill's lines among the order lines that they pay for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, Decimal
from functools import cached_property
from operator import attrgetter

from okayed.bot.buying.model.billing import ties
from okayed.bot.buying.model.billing.tallies import (
    PENNY,
    ZERO,
    Tally,
    credited_in_full,
    tallies_of,
    total,
)
from okayed.bot.buying.model.cases import billed_pieces
from okayed.bot.buying.model.records import InvoiceLine, OpenOrder, SupplierInvoice
from okayed.bot.domain.money import Money

_UNBILLED, _BILLABLE = attrgetter("unbilled"), attrgetter("billable")


@dataclass(frozen=True, slots=True)
class Allotment:
    """The part of one line of a bill that is set against one order."""

    position: int
    """Which line of the bill, from 0."""
    order: str
    sku: str | None
    """None for an amount that is for no line of the order, such as carriage."""
    quantity: Decimal
    """Negative for goods that are credited, and 0 where only money changes hands."""
    amount: Decimal
    released: Decimal = ZERO
    """How much counts as neither billed nor credited from now on.

    That is what a credit is for that was not held, or what a reissued bill charges for again.
    """


@dataclass
class Match:
    """A bill, allotted to its orders."""

    bill: SupplierInvoice
    """The bill with its orders filled in, if it named none."""
    allotments: list[Allotment] = field(default_factory=list)
    before: dict[tuple[str, str], Tally] = field(default_factory=dict)
    after: dict[tuple[str, str], Tally] = field(default_factory=dict)
    """The order lines by order and SKU, without this bill and with it."""
    guessed: dict[int, str] = field(default_factory=dict)
    """The SKUs, by position, of lines that were identified by their figures alone."""
    in_cases: dict[int, Decimal] = field(default_factory=dict)
    """The pieces, by position, of lines whose quantity counts cases."""
    by_value: bool = False
    """No line was identified, so the amount was turned into goods at the ordered prices."""
    inferred: bool = False
    """The bill named no order."""
    rivals: Sequence[str] = ()
    """Other orders that a credit note which names none could be for."""
    reissues: Sequence[str] = ()
    """Its orders whose earlier bills were credited in full."""

    @property
    def orders(self) -> list[str]:
        """Every order that the bill is tied to, the named ones first."""
        return list(dict.fromkeys([*self.bill.orders, *(part.order for part in self.allotments)]))

    @property
    def touched(self) -> list[tuple[str, str]]:
        """The keys of the order lines that the bill changes."""
        return list(dict.fromkeys((part.order, part.sku) for part in self.allotments if part.sku))

    def parts_of(self, position: int | None) -> list[Allotment]:
        """Return the allotments of one line of the bill."""
        return self._by_position.get(position, [])

    def lines_for(self, position: int | None) -> list[Tally]:
        """Return the order lines that one line of the bill is set against, as it leaves them."""
        return [self.after[part.order, part.sku] for part in self.parts_of(position) if part.sku]

    @cached_property
    def _by_position(self) -> dict[int | None, list[Allotment]]:
        grouped: dict[int | None, list[Allotment]] = {}
        for part in self.allotments:
            grouped.setdefault(part.position, []).append(part)
        return grouped


def match_bill(bill: SupplierInvoice, orders: Sequence[OpenOrder]) -> Match:
    """Allot a bill to its supplier's orders, which are given oldest first.

    Matching the resulting bill again gives the same allotments.
    """
    if bill.order:
        return _Allotter(bill, orders).run()
    rivals: list[str] = []
    if bill.is_credit:
        likeliest = ties.orders_for_credit(bill.lines, orders)
        chosen, rivals = likeliest[:1], likeliest[1:]
    else:
        chosen = ties.orders_for_invoice(bill.lines, orders)
        trial = _Allotter(bill.against(chosen), orders).run()
        chosen = [n for n in chosen if any(part.order == n for part in trial.allotments)]
    match = _Allotter(bill.against(chosen), orders).run()
    match.inferred, match.rivals = True, rivals
    return match


class _Allotter:
    """Works through one bill, keeping each order line's tally up to date."""

    def __init__(self, bill: SupplierInvoice, orders: Sequence[OpenOrder]) -> None:
        known = {order.number: order for order in orders}
        named = [known[number] for number in bill.orders if number in known]
        others = [order for order in orders if order.number not in bill.orders and not order.draft]
        self._bill, self._match = bill, Match(bill)
        self._ordered = self._tallies(named)
        self._named, self._others = _by_sku(self._ordered), _by_sku(self._tallies(others))
        if not bill.is_credit:
            self._match.reissues = [order.number for order in named if credited_in_full(order)]

    def _tallies(self, orders: Sequence[OpenOrder]) -> list[Tally]:
        def keyed() -> dict[tuple[str, str], Tally]:
            return {(t.order, t.sku): t for order in orders for t in tallies_of(order).values()}

        self._match.before |= keyed()
        self._match.after |= (running := keyed())
        return list(running.values())

    def run(self) -> Match:
        """Allot the bill. An order that was credited in full counts meanwhile as never billed."""
        match = self._match
        afresh = {(t.order, t.sku): t.credited for t in self._ordered if t.order in match.reissues}
        for key in afresh:
            match.after[key].billed = match.after[key].credited = ZERO
        if self._ordered:
            self._allot()
        for index, part in enumerate(match.allotments):
            if part.sku and part.quantity > 0 and (key := (part.order, part.sku)) in afresh:
                match.allotments[index] = replace(part, released=min(part.quantity, afresh[key]))
                afresh[key] -= match.allotments[index].released
        for key, still_credited in afresh.items():
            match.after[key].billed += still_credited
            match.after[key].credited += still_credited
        return match

    def _allot(self) -> None:
        bill, match = self._bill, self._match
        match.guessed = ties.guess_items(bill.lines, self._ordered, credit=bill.is_credit)
        skus = [line.sku or match.guessed.get(n) for n, line in enumerate(bill.lines)]
        # A bill with nothing left to pay for on its own orders is likelier a repeat than a bill
        # for another order, and must not use that order up.
        own = [tally for sku in skus for tally in self._named.get(sku, ())]
        if not any(tally.billable for tally in own):
            self._others = {}
        match.by_value = not (bill.is_credit or own)
        # Charges come first, so that a credit on the same bill finds them.
        for position in sorted(range(len(skus)), key=lambda n: bill.lines[n].amount < 0):
            sku = skus[position]
            line = self._in_pieces(position, sku)
            if line.amount < 0:
                shares = self._credit(position, line, sku)
            elif match.by_value and ties.may_be_goods(line):
                shares = self._lump_sum(position, line)
            else:
                shares = self._charge(position, line, sku)
            match.allotments += list(shares) or [
                Allotment(position, self._ordered[0].order, None, ZERO, line.amount)
            ]
        match.by_value &= bool(match.touched)

    def _in_pieces(self, position: int, sku: str | None) -> InvoiceLine:
        """Return a line of the bill, with any cases of an ordered item counted as its pieces."""
        line = self._bill.lines[position]
        if not (own := self._named.get(sku)):
            return line
        awaited = total(tally.unbilled for tally in own) or total(tally.billable for tally in own)
        pieces = billed_pieces(
            line.description,
            quantity=line.quantity,
            amount=line.amount,
            awaited=ZERO if line.amount < 0 else awaited,
            unit_cost=own[0].cost,
        )
        if pieces == line.quantity:
            return line
        self._match.in_cases[position] = abs(pieces)
        return line.model_copy(update={"quantity": pieces})

    def _charge(self, position: int, line: InvoiceLine, sku: str | None) -> Iterator[Allotment]:
        """Bill what has arrived, then what is to come, then what other orders have received.

        Whatever is left over goes on the first order with that item, as billed but not received.
        """
        own, others = self._named.get(sku, []), self._others.get(sku, [])
        left, taken = abs(line.quantity), dict[Tally, Decimal]()
        for tallies, room in ((own, _UNBILLED), (own, _BILLABLE), (others, _UNBILLED)):
            for tally in tallies:
                if quantity := min(left, room(tally)):
                    taken[tally] = taken.get(tally, ZERO) + quantity
                    tally.billed += quantity
                    left -= quantity
        if left and (first := next(iter([*own, *taken]), None)):
            taken[first] = taken.get(first, ZERO) + left
            first.billed += left
        if own and not line.quantity:
            yield Allotment(position, own[0].order, sku, ZERO, line.amount)
        for tally, amount in self._shared(line.amount, taken):
            yield Allotment(position, tally.order, sku, taken[tally], amount)

    def _lump_sum(self, position: int, line: InvoiceLine) -> Iterator[Allotment]:
        """Take an amount to pay for goods in the order of their lines, as far as it goes."""
        left, taken, worth = line.amount, dict[Tally, Decimal](), dict[Tally, Decimal]()
        for room in (_UNBILLED, _BILLABLE):
            for tally in self._ordered:
                if left <= PENNY:
                    break
                if not (quantity := room(tally)):
                    continue
                if tally.cost:
                    quantity = min(quantity, (left / tally.cost).to_integral_value(ROUND_CEILING))
                value = quantity * (tally.cost or ZERO)
                taken[tally] = taken.get(tally, ZERO) + quantity
                worth[tally] = worth.get(tally, ZERO) + value
                tally.billed += quantity
                left -= value
        for tally, amount in self._shared(line.amount, worth if any(worth.values()) else taken):
            yield Allotment(position, tally.order, tally.sku, taken[tally], amount)

    def _credit(self, position: int, line: InvoiceLine, sku: str | None) -> Iterator[Allotment]:
        """Credit what was billed but is not held, and then what is.

        Goods that the records still show as held stay billed, so no bill is awaited for them.
        """
        own = sorted(self._named.get(sku, ()), key=lambda t: (not t.excess, t.billed <= 0))
        if not own:
            return
        if not self._is_for_goods(line, own):
            yield Allotment(position, own[0].order, sku, ZERO, line.amount)
            return
        left, taken = abs(line.quantity), dict[Tally, Decimal]()
        for tally in own:
            if quantity := left if tally is own[-1] else min(left, max(tally.billed, ZERO)):
                taken[tally] = quantity
                left -= quantity
        for tally, amount in self._shared(line.amount, taken):
            released = min(taken[tally], max(tally.excess - tally.credited, ZERO))
            tally.billed -= released
            tally.credited += taken[tally] - released
            yield Allotment(position, tally.order, sku, -taken[tally], amount, released)

    def _is_for_goods(self, line: InvoiceLine, tallies: Sequence[Tally]) -> bool:
        """Whether a credit is for goods: it says so, or it refunds their whole price."""
        quantity, stated = abs(line.quantity), self._bill.credit_for
        if stated or not quantity:
            return stated == "goods" and bool(quantity)

        def refunds(price: Decimal | None) -> bool:
            return price is not None and abs(quantity * price + line.amount) <= PENNY

        return any(
            refunds(t.billed_each)
            or (refunds(t.cost) and not refunds((t.billed_each or ZERO) - (t.cost or ZERO)))
            for t in tallies
        )

    def _shared(
        self, amount: Decimal, weights: dict[Tally, Decimal]
    ) -> Iterator[tuple[Tally, Decimal]]:
        """Split an amount in proportion, so that the shares add up to it exactly."""
        whole, so_far, given = total(weights.values()), ZERO, ZERO
        for tally, weight in weights.items():
            so_far += weight
            share = Money(amount * so_far / whole, self._bill.currency or "").rounded().amount
            due = amount if so_far == whole else share
            yield tally, due - given
            given = due


def _by_sku(tallies: Sequence[Tally]) -> dict[str | None, list[Tally]]:
    grouped: dict[str | None, list[Tally]] = {}
    for tally in tallies:
        grouped.setdefault(tally.sku, []).append(tally)
    return grouped
