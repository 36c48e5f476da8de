"""What a bill's card says about its match: the flags, the notes and the pinned facts."""

from collections.abc import Iterator
from decimal import Decimal

from okayed.bot.buying.model.billing.allotting import Allotment, Match
from okayed.bot.buying.model.billing.tallies import PENNY, ZERO, Tally, price_each, total
from okayed.bot.buying.model.records import NO_ORDER
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact
from okayed.bot.domain.wording import clipped, listed, number

_ROUNDING = 5 * PENNY
"""An extra line of up to this much is no cause for alarm."""
_MOST_TAX = Decimal("0.3")
"""The highest standard rate of VAT is 27%."""


class Findings:
    """Words one match, for an account that may see costs."""

    def __init__(self, match: Match, currency: str) -> None:
        self._match, self._bill, self._currency = match, match.bill, currency
        self._lines = [(match.before[key], match.after[key]) for key in match.touched]

    def flags(self) -> Iterator[str]:
        """Yield the reasons to look twice, those about the whole bill first."""
        match, orders = self._match, listed(self._bill.orders)
        tax, net = self._bill.tax, self._bill.total - self._bill.tax
        if tax > max(net * _MOST_TAX, _ROUNDING):
            lines = self._money(net)
            yield f"Its tax, {self._money(tax)}, is over {_MOST_TAX:.0%} of its lines, {lines}."
        if not match.allotments:
            yield "No order or delivery backs it."
            return
        if (overcharge := self._overcharge()) > PENNY:
            yield f"It comes to {self._money(overcharge)} more than the ordered prices, before tax."
        for before, after in self._lines:
            yield from self._quantity_flags(before, after)
        if match.by_value:
            yield f"It names no item of {orders}, so only its amount is compared."
        if match.inferred and (match.by_value or match.guessed):
            yield (
                f"It names no order, and is taken to be for {orders}. "
                f"If it is for no order, give “{NO_ORDER}” as its order under Edit."
            )
        elif match.rivals:
            rivals = listed(match.rivals, joiner="or", most=3)
            yield f"It names no order. It is set against {orders}, but could be for {rivals}."
        for position, line in enumerate(self._bill.lines):
            if found := self.about_line(position):
                yield f"{clipped(line.description, 60)}: {'; '.join(found)}."

    def about_line(self, position: int) -> list[str]:
        """Return a clause for each way in which one line differs from its order."""
        parts = self._match.parts_of(position)
        return list(dict.fromkeys(clause for part in parts for clause in self._clauses(part)))

    def _clauses(self, part: Allotment) -> Iterator[str]:
        match, line = self._match, self._bill.lines[part.position]
        if part.sku is None:
            if part.amount > _ROUNDING:
                orders = listed(self._bill.orders, joiner="or")
                yield f"matches nothing on {orders}, so no order or delivery backs it"
            return
        tally = match.before[part.order, part.sku]
        if part.position in match.guessed:
            yield f"taken to be {tally.name} ({tally.sku})"
        if part.order not in self._bill.orders:
            quantity = tally.count(part.quantity)
            yield f"{quantity} set against {part.order}, which the bill does not name"
        if match.by_value or tally.cost is None or abs(self._above_order(part)) <= PENNY:
            return
        if part.quantity:
            each = price_each(match.in_cases.get(part.position, line.quantity), line.amount)
            per = f"/{tally.unit}" if tally.unit else ""
            billed = f"{self._money(each)}{per or ' each'}"
            yield f"billed at {billed}, but ordered at {self._money(tally.cost)}{per}"
        else:
            yield f"{self._money(part.amount)} is billed for no goods"

    def _quantity_flags(self, before: Tally, after: Tally) -> Iterator[str]:
        where = f"{after.name} on {after.order}"
        billed, received = after.count(after.billed), after.count(after.received)
        if after.billed > before.billed and after.excess:
            if before.billed <= 0:
                yield f"{where}: {billed} billed, but {received} received."
            else:
                credited = (
                    f" {after.count(after.credited)} were credited." if after.credited else ""
                )
                yield f"{where}: {billed} billed, {received} received in all.{credited}"
        if after.credited > max(before.credited, after.billed):
            yield f"{where}: {after.count(after.credited)} credited, but only {billed} billed."
        elif self._bill.is_credit and before.billed <= 0:
            yield f"{where} is credited, but has not been billed."

    def notes(self) -> Iterator[str]:
        """Yield what a credit is for, and what is left to be billed."""
        match = self._match
        if (
            match.inferred
            and match.allotments
            and not (match.by_value or match.guessed or match.rivals)
        ):
            yield f"It names no order, and is set against {listed(self._bill.orders)}."
        if match.reissues:
            yield (
                f"It replaces what was credited in full on {listed(match.reissues)}. "
                "Check that the goods were kept."
            )
        yield from self._credits()
        for position, pieces in match.in_cases.items():
            line = self._bill.lines[position]
            cases = f"{number(abs(line.quantity))} × {clipped(line.description, 60)}"
            yield f"{cases} is taken to be cases, which hold {number(pieces)} in all."
        tied = match.orders
        left = [t for t in match.after.values() if t.order in tied and t.unbilled]
        if left and not self._bill.is_credit:
            goods = [tally.goods(tally.unbilled) for tally in left]
            yield f"Still to be billed: {listed(goods, most=3)}."

    def _credits(self) -> Iterator[str]:
        for part in self._match.allotments:
            if part.amount >= 0 or not (part.sku or self._bill.is_credit):
                continue
            if part.sku is None:
                yield f"Only the price of {part.order} changed, by {self._money(part.amount)}."
                continue
            tally = self._match.before[part.order, part.sku]
            name, goods = tally.name, tally.goods(-part.quantity)
            if not part.quantity:
                yield f"Only the price of {name} on {part.order} changed. No goods went back."
            elif part.released == -part.quantity:
                yield f"{goods} went back or never arrived, and the bill for them is taken back."
            else:
                yield f"{goods} went back, and no new bill is awaited. The stock is not changed."

    def facts(self) -> Iterator[Fact]:
        """Yield what the flags rest on. A figure of zero is pinned by its absence."""
        for before, after in self._lines:
            goods = f"{before.sku} on {before.order}"
            if before.billed or before.charged:
                amount = f" for {self._money(before.charged)}" if before.charged else ""
                yield Fact(f"The {goods} already billed", f"{number(before.billed)}{amount}")
            if after.excess:
                yield Fact(f"The {goods} billed but not received", number(after.excess))
            if before.order not in self._bill.orders:
                yield Fact(f"The {goods} that this bills", number(after.billed - before.billed))
        if (overcharge := self._overcharge()) > PENNY:
            yield Fact("The overcharge", self._money(overcharge))
        if self._match.allotments and not self._lines and not self._bill.is_credit:
            yield Fact("The ordered goods that this bills", "none")

    def _overcharge(self) -> Decimal:
        above = map(self._above_order, self._match.allotments)
        return Money(total(x for x in above if x > PENNY), self._currency).rounded().amount

    def _above_order(self, part: Allotment) -> Decimal:
        """Return how much more a charge comes to than its goods were ordered for."""
        cost = self._match.before[part.order, part.sku].cost if part.sku else None
        return ZERO if cost is None or part.amount < 0 else part.amount - part.quantity * cost

    def _money(self, amount: Decimal) -> str:
        return str(Money(amount, self._currency))
