"""Checking one source's figures against another's."""

import re
from collections.abc import Iterator
from decimal import Decimal

from okayed.bot.buying.invoices.content import (
    Content,
    Doubt,
    Kind,
    Method,
    PrintedLine,
    SourceFinding,
)
from okayed.bot.buying.invoices.reconciling import reconcile


def differences(content: Content, method: Method, check: SourceFinding) -> Iterator[Doubt]:
    """Yield a doubt for each figure that another source reads otherwise, or does not see at all."""
    other = check.content or Content(kind=content.kind)
    # A reading that does not add up may have taken the right figures for the wrong things.
    sound = check.printed is None or other.kind is Kind.DELIVERY_NOTE or bool(reconcile(other))

    def differ(field: str, what: str, ours: object, theirs: object) -> Doubt:
        return Doubt(field, f"{what} is {ours} by {method}, but {theirs} by {check.method}.")

    unsure = {doubt.field for doubt in other.doubts}
    for field in ("kind", "number", "date", "currency"):
        ours, theirs = getattr(content, field), getattr(other, field)
        if ours and theirs and _bare(ours) != _bare(theirs) and field not in unsure:
            yield differ(field, f"The {field}", ours, theirs)
    names = [_bare(name) for name in (content.supplier, other.supplier) if name]
    guessed = method is not Method.E_INVOICE and "supplier" not in unsure
    if guessed and len(names) == 2 and min(names, key=len) not in max(reversed(names), key=len):
        dispute = differ("supplier", "The supplier", content.supplier, other.supplier)
        yield Doubt(dispute.field, dispute.text, blocks=False)
    for field, what, ours, theirs in _figures(content, other):
        if ours is None or ours == theirs:
            continue
        unseen = check.printed is not None and bool(ours) and abs(ours) not in check.printed
        if theirs is not None and (sound or unseen):
            yield differ(field, what, ours, theirs)
        elif unseen and (field != "tax" or not sound) and abs(ours) != 1:
            text = f"{what} is {ours} by {method}, but {check.method} shows no such figure."
            yield Doubt(field, text, blocks=field == "total")
    if sound and other.lines and len(other.lines) != len(content.lines):
        count = differ("lines", "The number of lines", len(content.lines), len(other.lines))
        yield Doubt(count.field, count.text, blocks=content.kind is Kind.DELIVERY_NOTE)


def _figures(
    content: Content, other: Content
) -> Iterator[tuple[str, str, Decimal | None, Decimal | None]]:
    """Yield each figure to compare: its field, its name in a sentence, and the two values.

    A delivery note's prices are left out. They are not used, and those who see its card may not see
    costs.
    """
    priced = content.kind is not Kind.DELIVERY_NOTE
    if priced:
        yield "total", "The total", content.total, other.total
        yield "tax", "The tax", content.tax, other.tax
    paired = len(other.lines) == len(content.lines)
    for place, line in enumerate(content.lines, 1):
        theirs = other.lines[place - 1] if paired else PrintedLine("")
        yield "lines", f"Line {place}'s quantity", line.quantity, theirs.quantity
        if not priced:
            continue
        yield "lines", f"Line {place}'s amount", line.amount, theirs.amount
        # One source may give the price before a discount and the other after it.
        if line.amount != theirs.amount or (line.unit_price and not theirs.discounted):
            yield "lines", f"Line {place}'s price", line.unit_price, theirs.unit_price


def _bare(value: object) -> str:
    """Return a value as text without case, spaces or punctuation."""
    return re.sub(r"\W", "", str(value)).casefold()
