"""Correcting an item's stock: by counting it, or by writing some of it off."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NoReturn

from pydantic import Field

from okayed.bot.buying.model.declarations import reversal
from okayed.bot.buying.model.goods import Goods, Price, in_words
from okayed.bot.buying.model.operations.cancelling import naming
from okayed.bot.buying.model.quantities import Quantity, check_whole, with_unit
from okayed.bot.buying.model.records import Item, Name
from okayed.bot.domain import limits
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Arguments, Effect, Fact, Operation, Preview
from okayed.bot.domain.plans import Source, as_number
from okayed.bot.domain.wording import listed

WAREHOUSE = Field(
    default="",
    max_length=limits.NAME_CHARACTERS,
    description="Needed only for an item that is kept in several.",
)
REASON = Field(default="", max_length=limits.NAME_CHARACTERS)


class StockCount(Arguments):
    sku: Name
    quantity: Quantity = Field(ge=0, description="All that is there, reserved or not.")
    warehouse: str = WAREHOUSE
    counted_on: date | None = Field(default=None, title="Counted on", description="Default today.")


class WriteOff(Arguments):
    sku: Name
    quantity: Quantity = Field(gt=0)
    warehouse: str = WAREHOUSE
    reason: str = REASON


class DocumentNumber(Arguments):
    document: Name


CANCEL_COUNT = reversal("cancel_count", "cancel stock counts", DocumentNumber)
CANCEL_WRITE_OFF = reversal("cancel_write_off", "cancel write-offs", DocumentNumber)
COUNT = Operation(
    name="stock_count",
    version=1,
    title="record stock counts",
    description="Set an item's stock to what someone has counted on the shelf.",
    arguments=StockCount,
    effect=Effect.POSTED,
    reversal=CANCEL_COUNT.name,
    approve_label="Approve count",
)
WRITE_OFF = Operation(
    name="write_off",
    version=1,
    title="write off stock",
    description="Take damaged, expired or lost goods out of stock.",
    arguments=WriteOff,
    effect=Effect.POSTED,
    reversal=CANCEL_WRITE_OFF.name,
    approve_label="Approve write-off",
)


@dataclass(frozen=True, slots=True)
class Holding:
    """One item's stock in one warehouse."""

    item: Item
    warehouse: str
    """Empty where the target names none."""
    on_hand: Decimal
    sources: tuple[Source, ...]

    @property
    def where(self) -> str:
        return f" in {self.warehouse}" if self.warehouse else ""

    def words(self, quantity: Decimal) -> str:
        return with_unit(quantity, self.item.unit)

    def goods(self, quantity: Decimal, cost: Money | None = None) -> Goods:
        """Return some of the item, refusing a fraction of one that comes in whole pieces."""
        item = self.item
        check_whole(item.name, quantity, unit=item.unit, sources=self.sources)
        price = None if cost is None else Price.of_pieces(cost, quantity)
        return Goods(item.sku, item.name, quantity, price, unit=item.unit)

    def check_has(self, quantity: Decimal, *, to_be: str) -> None:
        if quantity > self.on_hand:
            self.decline(
                f"{self.item.name} has {self.words(self.on_hand)} on hand{self.where}, so "
                f"{self.words(quantity)} can't be {to_be}. If that figure is wrong, count it first."
            )

    def decline(self, reason: str) -> NoReturn:
        raise Declined(reason, sources=self.sources)


@dataclass(frozen=True, slots=True)
class Restored:
    """What undoing a document does to one holding."""

    holding: Holding
    on_hand: Decimal

    @property
    def change(self) -> Decimal:
        return self.on_hand - self.holding.on_hand

    @property
    def sentence(self) -> str:
        held, name = self.holding, self.holding.item.name
        if not self.change:
            return (
                f"{name} stays at {held.words(self.on_hand)}{held.where}, as its last count stands."
            )
        before, after = held.words(held.on_hand), held.words(self.on_hand)
        return f"{name} goes from {before} to {after}{held.where}."

    @property
    def fact(self) -> Fact:
        """The change, and not the stock itself, so that a sale leaves the card valid."""
        change = self.holding.words(self.change)
        return Fact(f"The change in {self.holding.item.sku}{self.holding.where}", change)


def seems_to_omit(deliveries: Iterable[Decimal], *, figure: Decimal, stock: Decimal) -> bool:
    """Whether a counted figure is nearer to the stock without one of these than with it."""
    return any(abs(figure - (stock - delivery)) < abs(figure - stock) for delivery in deliveries)


def count_preview(
    held: Holding,
    count: StockCount,
    *,
    day: date,
    afterwards: Decimal,
    cost: Money | None,
    deliveries: Sequence[Decimal],
    unposted: Mapping[str, Decimal],
) -> Preview:
    """Word a count taken on `day`, which makes today's stock `afterwards`.

    `deliveries` were posted since the last count, and `unposted` are on draft receipts.
    """
    difference = afterwards - held.on_hand
    verdict = f"{held.words(abs(difference))} {'more' if difference > 0 else 'less'} than"
    verdict = f"{verdict if difference else 'the same as'} on record"
    since = f" The count is of {day}, and what moved later is added to it."
    return Preview(
        title=f"Count {in_words([held.goods(count.quantity)])}{held.where}: {verdict}",
        afterwards=f"{held.item.name} ({held.item.sku}) has {held.words(afterwards)} on hand"
        f"{held.where}, where the record says {held.words(held.on_hand)}."
        + (since if afterwards != count.quantity else ""),
        arguments={
            "sku": held.item.sku,
            "quantity": as_number(count.quantity),
            "warehouse": held.warehouse,
            "counted_on": day.isoformat(),
        },
        sources=held.sources,
        # Those who count may see no costs, and must still be able to approve.
        hidden_amount=None if cost is None else Price.of_pieces(cost, abs(difference)).amount,
        facts=(Fact("The count", verdict),),
        flags=tuple(_doubts(held, afterwards, deliveries, unposted)),
    )


def _doubts(
    held: Holding, figure: Decimal, deliveries: Sequence[Decimal], unposted: Mapping[str, Decimal]
) -> Iterator[str]:
    if seems_to_omit(deliveries, figure=figure, stock=held.on_hand):
        came = held.words(sum(deliveries, Decimal(0)))
        yield f"This may leave out some of the {came} delivered since the last count."
    for number, quantity in unposted.items():
        if seems_to_omit([-quantity], figure=figure, stock=held.on_hand):
            yield (
                f"{number} will add {held.words(quantity)} when it is posted. If those were "
                "counted, post it first."
            )


def write_off_preview(
    held: Holding, write_off: WriteOff, cost: Money | None, *, priced: bool
) -> Preview:
    """Word a write-off. Without `priced`, the account may not see the cost."""
    goods, reason = (
        held.goods(write_off.quantity, cost if priced else None),
        write_off.reason.strip(),
    )
    held.check_has(goods.pieces, to_be="written off")
    amount = goods.price.amount if goods.price else None
    unknown = "It has no known cost, so it is not valued." if priced and cost is None else ""
    return Preview(
        title=f"Write off {in_words([goods])}{held.where}"
        + (f", worth {amount}" if amount else ""),
        afterwards=f"the stock, which is now {held.words(held.on_hand)}, "
        f"is {held.words(goods.pieces)} lower.",
        arguments={
            "sku": goods.sku,
            "quantity": as_number(goods.pieces),
            "warehouse": held.warehouse,
            "reason": reason,
        },
        sources=held.sources,
        lines=(goods.line,),
        amount=amount,
        notes=tuple(filter(None, (reason and f"Reason: {reason}", unknown))),
        unpriced=not priced,
    )


def undo_preview(
    operation: Operation, number: str, kind: str, restored: Sequence[Restored], *, also: str = ""
) -> Preview:
    """Word the cancelling of a document that changed the stock."""
    names = listed([change.holding.item.name for change in restored], most=3)
    sentences = " ".join(change.sentence for change in restored)
    return Preview(
        title=f"Cancel {kind} {number} of {names}",
        afterwards=f"{number} is cancelled, and stays on record. {sentences} {also}".rstrip(),
        arguments=naming(operation, number),
        sources=restored[0].holding.sources,
        facts=tuple(change.fact for change in restored),
        undoes=(number,),
    )
