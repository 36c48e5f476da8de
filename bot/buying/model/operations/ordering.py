"""Ordering goods from a supplier."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from okayed.bot.buying.model import records
from okayed.bot.buying.model.documents import Vocabulary
from okayed.bot.buying.model.goods import Goods, as_items, card_lines, in_words
from okayed.bot.buying.model.quantities import MOST_PIECES, as_quantity, check_whole, with_unit
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Fact, Operation, Preview, Tolerance
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import counted, listed

LATEST_ORDER = "latest order"
"""The kind of a fact whose number rises with each new order for an item."""

ORDER = Operation(
    name=records.PURCHASE_ORDER,
    version=1,
    title="create purchase orders",
    description="Order or buy goods from one supplier, as a draft. Prices are the system's, and"
    " quantities are rounded up to the supplier's packs.",
    arguments=records.PurchaseOrder,
    effect=Effect.DRAFT,
    reversal=records.CANCEL_ORDER,
    approve_label="Approve order",
    # A newer order spoils a card. One that has been cancelled since does not.
    tolerances={LATEST_ORDER: Tolerance(fall=None)},
)


@dataclass(frozen=True, slots=True)
class OrderedGoods:
    """One line of a new order, with the supplier's terms that set its quantity."""

    goods: Goods
    asked: Decimal
    min_order: float | None
    """None when the target applied a minimum without reporting it."""
    lead_time_days: int | None = None
    offer: records.Offer | None = None
    """The supplier's whole offer, where the target reports its price breaks."""


@dataclass(frozen=True, slots=True)
class NewOrder:
    """An order as a target would write it."""

    supplier: str
    lines: Sequence[OrderedGoods]
    needed_by: date | None
    total: Money | None
    """None when the account may not see prices."""
    sources: tuple[Source, ...]
    merged: bool = False
    """Whether the request named an item more than once."""


def quantity_to_order(
    name: str,
    asked: Decimal,
    *,
    pack_size: float | None,
    min_order: float,
    sources: tuple[Source, ...] | None,
    unit: str = "",
) -> Decimal:
    """Round a quantity up to the supplier's minimum and packs, and refuse one that can't be had."""
    check_whole(name, asked, unit=unit, sources=sources)
    quantity = records.round_up_to_packs(asked, pack_size=pack_size or 1, min_order=min_order)
    if quantity > MOST_PIECES:
        reason = f"One order can hold at most {MOST_PIECES:,} of {name}."
        raise Declined(reason, sources=sources)
    return quantity


def rounding_notes(lines: Iterable[OrderedGoods]) -> Iterator[str]:
    """Say of each line that was rounded up which of the supplier's terms raised it."""
    for line in lines:
        goods = line.goods
        if goods.pieces != line.asked:
            asked, fitted = with_unit(line.asked, goods.unit), with_unit(goods.pieces, goods.unit)
            yield f"{goods.name}: rounded up from {asked} to {fitted}, as {_why(line)}."


def _why(line: OrderedGoods) -> str:
    pack, unit = line.goods.pack_size or 1, line.goods.unit
    packs = f"it comes in packs of {with_unit(pack, unit)}"
    if line.min_order is None:
        packed = records.round_up_to_packs(line.asked, pack_size=pack, min_order=0)
        return packs if packed == line.goods.pieces else "the supplier has a minimum order"
    least = as_quantity(line.min_order)
    reasons = [f"the minimum order is {with_unit(least, unit)}"] if line.asked < least else []
    return listed([*reasons, packs] if line.goods.pieces > least else reasons)


def order_preview(
    order: NewOrder,
    words: Vocabulary,
    *,
    today: date,
    facts: Iterable[Fact],
    notes: Iterable[str] = (),
) -> Preview:
    """Word a new order. The target's own `notes` follow the shared ones."""
    goods = [line.goods for line in order.lines]
    return Preview(
        title=f"Order {in_words(goods)} from {order.supplier}"
        + (f" for {order.total}" if order.total else ""),
        afterwards=f"a draft {words.order} exists in {words.system}. {words.nothing_sent}",
        arguments={
            "supplier": order.supplier,
            "items": as_items(goods),
            "needed_by": order.needed_by.isoformat() if order.needed_by else None,
        },
        sources=order.sources,
        lines=card_lines(goods),
        party=order.supplier,
        amount=order.total,
        facts=tuple(facts),
        notes=(*_notes(order, today), *notes),
        unpriced=order.total is None,
    )


def _notes(order: NewOrder, today: date) -> Iterator[str]:
    yield from rounding_notes(order.lines)
    yield from filter(None, map(_price_break_note, order.lines))
    if unpacked := [line.goods.name for line in order.lines if line.goods.pack_size is None]:
        yield f"No pack size is known for {listed(unpacked)}. Check that the pieces fit."
    if order.merged:
        yield "Lines for the same item were added together."
    needed_by, days = order.needed_by, max(line.lead_time_days or 0 for line in order.lines)
    if needed_by and needed_by < today:
        yield f"It is needed by {needed_by}, which has passed."
    elif needed_by and (needed_by - today).days < days:
        yield f"It is needed by {needed_by}, but delivery takes {counted(days, 'day')}."


def _price_break_note(line: OrderedGoods) -> str:
    """Say which price break a line has reached, and what the next one would cost."""
    goods, offer = line.goods, line.offer
    if offer is None or not offer.breaks or goods.price is None:
        return ""
    currency, terms = goods.price.each.currency, offer.terms_for(goods.pieces)
    said = []
    if terms is not offer:
        usual = f", against {Money(offer.unit_cost, currency)} for less" if offer.unit_cost else ""
        least = with_unit(terms.min_order, goods.unit)
        said.append(f"{goods.price.each} is the price from {least}{usual}")
    larger = next((b for b in offer.breaks if b.min_order > terms.min_order), None)
    if larger and larger.unit_cost is not None and larger.unit_cost < goods.price.per_piece:
        quantity = larger.rounded_up(0)
        total = Money(quantity * larger.unit_cost, currency).rounded()
        saving = Money(goods.price.amount.amount - total.amount, currency)
        said.append(
            f"{with_unit(quantity, goods.unit)} at {Money(larger.unit_cost, currency)} would cost "
            f"{total}" + (f", which is {saving} less" if saving.amount > 0 else "")
        )
    return f"{goods.name}: {'; '.join(said)}." if said else ""
