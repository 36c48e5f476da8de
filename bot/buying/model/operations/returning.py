"""Sending goods that arrived on an order back to the supplier."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from pydantic import Field

from okayed.bot.buying.model.declarations import reversal
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.goods import as_items, card_lines, in_words
from okayed.bot.buying.model.operations.counting import REASON, WAREHOUSE, DocumentNumber, Holding
from okayed.bot.buying.model.records import ItemQuantity, Name
from okayed.bot.domain import limits
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Arguments, Effect, Fact, Operation, Preview
from okayed.bot.domain.wording import listed


class SupplierReturn(Arguments):
    order: Name = Field(description="The number of the purchase order that brought the goods.")
    items: list[ItemQuantity] = Field(min_length=1, max_length=limits.LINES_PER_PROPOSAL)
    warehouse: str = WAREHOUSE
    reason: str = REASON


CANCEL_RETURN = reversal("cancel_return", "cancel returns to suppliers", DocumentNumber)
RETURN = Operation(
    name="supplier_return",
    version=1,
    title="return goods to suppliers",
    description="Record that goods which arrived on an order go back to the supplier.",
    arguments=SupplierReturn,
    effect=Effect.POSTED,
    reversal=CANCEL_RETURN.name,
    approve_label="Approve return",
)


@dataclass(frozen=True, slots=True)
class ReturnedLine:
    """Some of one order line, and the stock that it leaves."""

    held: Holding
    quantity: Decimal
    received: Decimal
    cost: Money | None
    """None when the account may not see it."""


def return_preview(
    order: Heading,
    asked: SupplierReturn,
    lines: Sequence[ReturnedLine],
    words: Vocabulary,
    *,
    invoices: Sequence[str],
) -> Preview:
    """Word a return against an order on which these `invoices` are booked."""
    for line in lines:
        held = line.held
        if line.quantity > line.received:
            held.decline(
                f"{order.number} has received {held.words(line.received)} of {held.item.name}, so "
                f"{held.words(line.quantity)} can't be returned. Goods count once they are posted."
            )
        held.check_has(line.quantity, to_be="returned")
    goods = [line.held.goods(line.quantity, line.cost) for line in lines]
    amounts = [one.price.amount for one in goods if one.price]
    amount = (
        Money(sum(a.amount for a in amounts) + Decimal(0), amounts[0].currency) if amounts else None
    )
    again = f" They are awaited again: close {order.number} if nothing will replace them."
    reason = asked.reason.strip()
    notes = [f"Reason: {reason}"] if reason else []
    notes += [f"{x.held.item.name} leaves {x.held.warehouse}." for x in lines if x.held.warehouse]
    if invoices:
        notes.append(f"Ask for a credit note if they were billed on {listed(invoices)}.")
    return Preview(
        title=f"Return {in_words(goods)} to {order.supplier} on {order.number}",
        afterwards=f"the goods are out of stock, and no longer count as received on {order.number}."
        f"{'' if order.halted else again} {words.nothing_sent}",
        arguments={
            "order": order.number,
            "items": as_items(goods),
            "warehouse": asked.warehouse.strip(),
            "reason": reason,
        },
        sources=order.sources,
        lines=card_lines(goods),
        party=order.supplier,
        amount=amount,
        facts=tuple(
            Fact(f"The {x.held.item.sku} received", x.held.words(x.received)) for x in lines
        ),
        notes=tuple(notes),
        unpriced=not amounts,
    )
