"""Comparing a proposed goods receipt with its delivery note and its order."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.comparison import Comparison
from okayed.bot.buying.matching.names import ItemFinder, label_of
from okayed.bot.buying.matching.orders import lines_by_sku, pieces
from okayed.bot.buying.model.records import GoodsReceipt, OpenOrder, OrderLine
from okayed.bot.domain.wording import clipped, number


def compare_delivery(
    captured: Captured,
    receipt: GoodsReceipt,
    order: OpenOrder | None,
    *,
    supplier: str,
    items: ItemFinder,
    edited: bool,
) -> Comparison:
    """Compare each item's quantity on the note with what is proposed and what is due."""
    found, ordered, lines = Comparison(), lines_by_sku(order), captured.reading.lines
    proposed: defaultdict[str, Decimal] = defaultdict(Decimal)
    for item in receipt.items:
        proposed[item.sku] += item.quantity
    read: defaultdict[str, Decimal] = defaultdict(Decimal)
    skus = [sku if (sku := items.find(line, ordered)) in ordered else None for line in lines]
    for line, sku in zip(lines, _corrected(lines, skus, proposed) if edited else skus, strict=True):
        label = clipped(line.description, 60)
        if sku is None:
            found.add(label, _count(line.quantity), "", "", differs=True)
            found.blockers.append(f"{label} matches nothing on {receipt.order}, and is left out.")
        else:
            read[sku] += line.quantity or 0
            found.reasons[sku] = f"“{label}” is matched to {sku}."
            if sku in proposed:
                found.matches[label_of(line)] = sku
    for sku in dict.fromkeys([*read, *proposed, *ordered]):
        _add_item(found, sku, read.get(sku), proposed.get(sku), ordered.get(sku))
    printed = captured.reading.number or ""
    found.add("Number", printed, receipt.reference, "", differs=printed != receipt.reference)
    found.add_parties(captured, supplier=supplier, orders=[receipt.order])
    return found


def _corrected(
    lines: Sequence[PrintedLine], skus: Sequence[str | None], proposed: Mapping[str, Decimal]
) -> list[str | None]:
    """Return each line's SKU, allowing for matches that an editor has corrected.

    A correction shows as a proposed item that no line names, with the quantity of exactly one line
    that has no proposed item.
    """
    spare: defaultdict[Decimal | None, list[str]] = defaultdict(list)
    for unnamed in proposed.keys() - set(skus):
        spare[proposed[unnamed]].append(unnamed)
    loose = Counter(x.quantity for x, sku in zip(lines, skus, strict=True) if sku not in proposed)
    return [
        spare[line.quantity][0]
        if sku not in proposed and loose[line.quantity] == len(spare[line.quantity]) == 1
        else sku
        for line, sku in zip(lines, skus, strict=True)
    ]


def _add_item(
    found: Comparison,
    sku: str,
    read: Decimal | None,
    proposed: Decimal | None,
    line: OrderLine | None,
) -> None:
    """Add an item's row, with a blocker or a flag where its quantities disagree."""
    label = clipped(line.name, 60) if line else sku
    due = pieces(line.quantity - line.received) if line else Decimal(0)
    if read is None and proposed is None and due <= 0:
        return
    ordered = _count(pieces(line.quantity)) if line else ""
    if line and line.received:
        ordered += f" ({number(due)} due)"
    found.add(label, _count(read), _count(proposed), ordered, differs=not read == proposed == due)
    says = f"{label}: the note says {number(read or 0)}"
    if (read or 0) != (proposed or 0):
        found.blockers.append(
            f"{says}, but {number(proposed or 0)} are proposed; {number(due)} are due."
        )
    elif (read or 0) < due:  # The target itself flags more than is due.
        found.flags.append(f"{says}, but {number(due)} are due.")


def _count(quantity: Decimal | None) -> str:
    return "" if quantity is None else number(quantity)
