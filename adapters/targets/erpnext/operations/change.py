"""What an acceptor returns: a preview, and the steps that would make it true."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from okayed.adapters.targets.erpnext.desk import Desk, Row, Stamps
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.terms import per_piece
from okayed.adapters.targets.erpnext.views import DRAFT, INVOICE, ORDER
from okayed.adapters.targets.erpnext.workflows import Transition
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.goods import Goods, Price
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Fact, Operation, Preview
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.wording import number

GOODS = "line sku name units unit pieces_per_unit warehouse"
"""The columns of a document's line that `stored_goods` needs."""
# A site's own notifications may write to a supplier, so the promise is about okayed alone.
WORDS = Vocabulary("ERPNext", nothing_sent="okayed sends nothing to the supplier.")
PROMISED = {ORDER: "total", INVOICE: "grand_total"}
"""The field that must equal a card's amount: an order's is before tax, and an invoice's after."""
_CREATION = "The creation of {}"


@dataclass(frozen=True, slots=True)
class Draft:
    """A document to create."""

    doctype: str
    values: Callable[[], Awaitable[Record]]
    """Put off until the write, since building them may need the right to create."""
    total: Decimal | None = None

    @property
    def expected(self) -> Mapping[str, Decimal]:
        return {} if self.total is None else {PROMISED[self.doctype]: self.total}


@dataclass(frozen=True, slots=True)
class Step:
    """Something done to an existing document."""

    action: Literal["submit", "cancel", "delete", "close", "reopen"]
    doctype: str
    head: Row
    transition: Transition | None = None

    @property
    def right(self) -> str:
        if self.transition and not self.transition.arrives:
            return "write"
        return "submit" if self.action in ("close", "reopen") else self.action

    @property
    def facts(self) -> tuple[Fact, ...]:
        head, name = self.head, self.head.number
        facts = [
            Fact(name, f"{head.status.lower()} as of {head.modified}"),
            Fact(_CREATION.format(name), head.created),
        ]
        if step := self.transition:
            facts.append(Fact(f"The workflow step for {name}", f"{step.action}, to {step.state}"))
        return tuple(facts)


def creation_of(name: str, preview: Preview) -> str:
    """What tells a document from a later one that took its number."""
    return next(fact.value for fact in preview.facts if fact.label == _CREATION.format(name))


@dataclass(frozen=True, slots=True)
class Change:
    preview: Preview
    draft: Draft | None = None
    steps: Sequence[Step] = ()
    rests_on: Sequence[Stamps] = ()
    """Every read behind it, which the Server Script repeats inside the write's transaction."""


@dataclass(frozen=True, slots=True)
class Offering:
    """One operation as ERPNext carries it out. A module beside this one lists it in OFFERINGS."""

    operation: Operation
    accept: Callable[[Desk, Any], Awaitable[Change]]
    doctype: str
    scripted: bool = False
    """The stock API can't keep its receipt in the same transaction."""
    instead: Callable[[Desk, str, Row], Awaitable[Intent | None]] | None = None
    """Is given the type and head of each document to undo, and may propose something else."""

    @property
    def creates(self) -> bool:
        """Whoever may create its kind of document may approve it."""
        return self.operation.effect is not Effect.POSTED


def heading_of(desk: Desk, head: Row) -> Heading:
    """Describe a document for buying's shared rules and cards, with the reads made so far."""
    halted = head.status.lower() if head.status in ("Closed", "On Hold") else ""
    return Heading(head.number, head.supplier, desk.sources, head.stage == DRAFT, halted)


def goods_in_units(
    sku: str, name: str, *, units: Decimal, unit: str, pieces: Decimal, rate: Money | None
) -> Goods:
    """Describe goods that are bought by some unit. `pieces` and `rate` are for one such unit."""
    price = None
    if rate:
        amount = Money(rate.amount * units, rate.currency).rounded()
        price = Price(rate, per_piece(rate.amount, pieces), amount)
    return Goods(
        sku,
        name,
        Decimal(f"{(units * pieces).normalize():f}"),
        price,
        pack_size=int(pieces) if pieces == int(pieces) else None,
        bought_as=(units, f"{unit} of {number(pieces)}") if pieces != 1 else None,
        unit=unit_named(unit) if pieces == 1 else "",
    )


def stored_goods(line: Row, *, units: Decimal | None = None, rate: Money | None = None) -> Goods:
    """Describe a document's line, or only some `units` of it."""
    units = line.units if units is None else units
    return goods_in_units(
        line.sku, line.name, units=units, unit=line.unit, pieces=line.pieces_per_unit, rate=rate
    )
