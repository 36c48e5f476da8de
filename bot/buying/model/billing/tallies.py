"""What each order line has been billed and credited for, as a bill is worked through."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.buying.model.records import OpenOrder

ZERO = Decimal(0)
PENNY = Decimal("0.01")
"""Amounts this close are the same, since a supplier may round a line either way."""


@dataclass(slots=True, eq=False)
class Tally:
    """One item on one order."""

    order: str
    sku: str
    name: str
    unit: str
    ordered: Decimal
    received: Decimal
    cost: Decimal | None
    billed: Decimal
    """This and the next two are an `OrderLine`'s `invoiced`, `credited` and `charged`."""
    credited: Decimal
    charged: Decimal | None
    closed: bool

    @property
    def unbilled(self) -> Decimal:
        """What has arrived and awaits a bill."""
        return max(self.received - self.billed, ZERO)

    @property
    def billable(self) -> Decimal:
        """What awaits a bill, with whatever is still to be delivered."""
        return self.unbilled if self.closed else max(self.unbilled, self.ordered - self.billed)

    @property
    def excess(self) -> Decimal:
        """What is billed but has not arrived."""
        return max(self.billed - self.received, ZERO)

    @property
    def billed_each(self) -> Decimal | None:
        """The average price that was billed, or failing that the ordered one."""
        kept = self.billed - self.credited
        return self.charged / kept if self.charged and kept > 0 else self.cost

    def count(self, quantity: Decimal) -> str:
        """Write a quantity of this item, with its unit if it has one."""
        return with_unit(quantity, self.unit)

    def goods(self, quantity: Decimal) -> str:
        """Write "5 × Oat milk on PO-0001", or "2.5 kg of Cheddar on PO-0001"."""
        return f"{self.count(quantity)} {'of' if self.unit else '×'} {self.name} on {self.order}"


def tallies_of(order: OpenOrder) -> dict[str, Tally]:
    """Return an order's lines by SKU. An item listed twice is added up, at its average cost."""
    found = {}
    for sku, line in order.lines_by_sku().items():
        ordered, received, billed, credited = map(
            as_quantity, (line.quantity, line.received, line.invoiced, line.credited)
        )
        found[sku] = Tally(
            order=order.number,
            sku=sku,
            name=line.name,
            unit=line.unit,
            ordered=ordered,
            received=received,
            cost=line.unit_cost,
            billed=billed,
            credited=credited,
            charged=line.charged,
            closed=order.closed,
        )
    return found


def credited_in_full(order: OpenOrder) -> bool:
    """Whether all that an order has received was billed, and then credited with no return."""
    return any(line.credited for line in order.lines) and all(
        line.credited == line.invoiced == line.received for line in order.lines
    )


def price_each(quantity: Decimal, amount: Decimal) -> Decimal:
    """Return the shortest price that gives a line's amount: 14.95, for 5.61 at 83.87."""
    prices = [round(abs(amount / quantity), places) for places in (2, 3, 4)]
    return next(
        (p for p in prices if abs(abs(quantity) * p - abs(amount)) <= PENNY / 2), prices[-1]
    )


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)
