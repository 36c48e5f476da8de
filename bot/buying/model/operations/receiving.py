"""Recording a delivery against an order, and posting it to the stock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from okayed.bot.buying.model import records
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.goods import (
    Goods,
    as_items,
    card_lines,
    in_words,
    item_key,
    pieces_by_item,
    pieces_by_sku,
)
from okayed.bot.buying.model.quantities import check_whole, with_unit
from okayed.bot.domain.operations import Effect, Fact, Operation, Preview
from okayed.bot.domain.wording import listed, number

RECEIVE = Operation(
    name=records.GOODS_RECEIPT,
    version=1,
    title="create goods receipts",
    description="Record a delivery against a submitted order, as a draft goods receipt.",
    arguments=records.GoodsReceipt,
    effect=Effect.DRAFT,
    reversal=records.CANCEL_RECEIPT,
    approve_label="Approve receipt",
)
POST = Operation(
    name=records.POST_RECEIPT,
    version=1,
    title="post goods receipts",
    description="Post a draft goods receipt, which adds its goods to the stock.",
    arguments=records.ReceiptNumber,
    effect=Effect.POSTED,
    reversal=records.CANCEL_RECEIPT,
    approve_label="Approve and post",
)


@dataclass(frozen=True, slots=True)
class AwaitedLine:
    """One line of an order, in pieces."""

    sku: str
    name: str
    outstanding: Decimal
    """Ordered, and on no posted receipt."""
    drafted: Decimal
    """On draft receipts. They count, so that no two receipts can claim the same goods."""
    pack: tuple[Decimal, str] | None = None
    """The size and name of the pack, where the target receives only whole ones."""
    unit: str = ""
    """The item's unit, such as kg. Empty for an item that is counted in whole pieces."""

    @property
    def due(self) -> Decimal:
        return self.outstanding - self.drafted


def check_awaits_goods(order: Heading) -> None:
    """Refuse an order that is not placed yet, or on which no more goods are expected."""
    if order.draft:
        order.decline(f"{order.number} is still a draft. Submit it first.")
    if order.halted:
        cure = " Undo the closing first." if order.halted == "closed" else ""
        order.decline(f"{order.number} is {order.halted}.{cure}")


def arriving_pieces(
    receipt: records.GoodsReceipt,
    order: Heading,
    lines: Sequence[AwaitedLine],
    references: Mapping[str, str],
    *,
    takes_excess: bool = False,
) -> dict[int, Decimal]:
    """Check a delivery, and return the pieces that it brings by each line's index in `lines`.

    `references` gives the delivery note of each of the order's live receipts, by its number. More
    than is due is refused unless the target `takes_excess`, and then it must use `flag_excess`.
    """
    check_awaits_goods(order)
    reference = receipt.reference.strip()
    for earlier, note in references.items():
        if reference and note.strip().casefold() == reference.casefold():
            order.decline(f"Delivery note {reference} is already recorded as {earlier}.")
    counting = ", counting its draft goods receipts" if any(o.drafted for o in lines) else ""
    if not receipt.items:
        if not (due := {index: line.due for index, line in enumerate(lines) if line.due > 0}):
            order.decline(f"Nothing more is due on {order.number}{counting}.")
        return due
    by_item: dict[str, dict[int, AwaitedLine]] = {}
    for index, line in enumerate(lines):
        by_item.setdefault(item_key(line.sku), {})[index] = line
    for given in receipt.items:
        if item_key(given.sku) not in by_item:
            order.decline(f"'{given.sku}' is not on {order.number}.")
    arriving: dict[int, Decimal] = {}
    for key, asked in pieces_by_item(receipt.items).items():
        shares = _share_out(order, by_item[key], asked)
        if excess := asked - sum(shares.values()):
            last = max(by_item[key])
            name, unit = lines[last].name, lines[last].unit
            if not takes_excess:
                order.decline(
                    f"{order.number} has {with_unit(asked - excess, unit)} of {name} still "
                    f"due{counting}, so {with_unit(asked, unit)} can't be received."
                )
            shares[last] = shares.get(last, 0) + excess
        arriving |= shares
    return arriving


def _share_out(
    order: Heading, lines: Mapping[int, AwaitedLine], asked: Decimal
) -> dict[int, Decimal]:
    """Fill one item's lines in turn, each up to what is due on it."""
    first = next(iter(lines.values()))
    check_whole(first.name, asked, unit=first.unit, sources=order.sources)
    left, shares = asked, {}
    for index, line in lines.items():
        if (taken := min(left, line.due)) <= 0:
            continue
        left, shares[index] = left - taken, taken
        if line.pack and taken % line.pack[0] and taken != line.due:
            size, unit = line.pack
            order.decline(
                f"{line.name} was ordered by the {unit} of {number(size)}, so {number(taken)} "
                f"can't be received; {number((taken // size + 1) * size)} can."
            )
    return shares


def receipt_preview(
    order: Heading, goods: Sequence[Goods], reference: str, words: Vocabulary
) -> Preview:
    """Word a new goods receipt against this order."""
    # A fraction of an item with no unit can't be asked for, except as all that is due.
    counted = pieces_by_sku(one for one in goods if not one.unit)
    whole = not any(count % 1 for count in counted.values())
    return Preview(
        title=f"Receive {in_words(goods)} from {order.supplier} on {order.number}",
        afterwards=f"a draft {words.receipt} exists in {words.system}. "
        f"Next, {words.how_to_post}: stock rises only then.",
        arguments={
            "order": order.number,
            "items": as_items(goods) if whole else [],
            "reference": reference.strip(),
        },
        sources=order.sources,
        lines=card_lines(goods),
        party=order.supplier,
    )


def flag_excess(preview: Preview, order: str, arriving: Iterable[tuple[Goods, Decimal]]) -> Preview:
    """Flag the goods of which more arrives than is due. Each comes with the quantity that is due.

    The excess is pinned, so a card goes out of date if another receipt takes what was due.
    """
    flags, facts = [], []
    for goods, due in arriving:
        if goods.pieces > due:
            excess, unit = with_unit(goods.pieces - due, goods.unit), goods.unit
            but = f"only {with_unit(due, unit)} due" if due > 0 else "nothing more due"
            flags.append(
                f"{goods.name}: {with_unit(goods.pieces, unit)} delivered, with {but} on "
                f"{order}. That makes {excess} more than was ordered."
            )
            facts.append(Fact(f"The over-delivery of {goods.sku}", excess))
    return replace(preview, flags=(*preview.flags, *flags), facts=(*preview.facts, *facts))


def posting_preview(
    receipt: Heading, arrivals: Sequence[tuple[Goods, str]], orders: Iterable[str]
) -> Preview:
    """Word the posting of a draft receipt. Each arrival comes with its warehouse, if it has one."""
    if not receipt.draft:
        receipt.decline(f"{receipt.number} has already been posted.")
    goods, against = [one for one, _ in arrivals], listed(sorted(set(orders)))
    return Preview(
        title=f"Post {receipt.number}: add {in_words(goods)} from {receipt.supplier} to stock",
        afterwards="the goods are on hand"
        + (f", and count as received on {against}." if against else "."),
        arguments={"receipt": receipt.number},
        sources=receipt.sources,
        lines=card_lines(goods),
        party=receipt.supplier,
        notes=tuple(f"{one.name} goes to {place}." for one, place in arrivals if place),
    )
