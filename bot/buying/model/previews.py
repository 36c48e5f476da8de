"""The previews and notes that read the same in every target that buys."""

from collections.abc import Iterator
from datetime import date

from okayed.bot.buying.model.records import SupplierInvoice, round_up_to_packs
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Line, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import counted, number


def rounding_notes(name: str, *, asked: int, ordered: int, pack_size: int) -> Iterator[str]:
    if ordered != asked:
        packed = round_up_to_packs(asked, pack_size=pack_size, min_order=0) == ordered
        rule = f"it comes in packs of {pack_size:,}" if packed else "that is the minimum order"
        yield f"{name}: rounded up from {asked:,} to {ordered:,}, as {rule}."


def lateness_notes(needed_by: date | None, *, today: date, lead_days: int) -> Iterator[str]:
    if needed_by and needed_by < today:
        yield f"It is needed by {needed_by}, which has passed."
    elif needed_by and (needed_by - today).days < lead_days:
        yield f"It is needed by {needed_by}, but delivery takes {counted(lead_days, 'day')}."


def message_preview(*, supplier: str, text: str, sources: tuple[Source, ...] = ()) -> Preview:
    return Preview(
        title=f"Message to {supplier}",
        afterwards="the decision is on record. Nothing is sent: copy the text to send it.",
        arguments={"supplier": supplier, "text": text},
        sources=sources,
        party=supplier,
        text_to_copy=text,
    )


def bill_preview(
    bill: SupplierInvoice, *, holder: str, currency: str | None, sources: tuple[Source, ...] = ()
) -> Preview:
    """`holder` names the draft. With no `currency` no amount is shown, as a channel may see it."""
    total = Money(bill.total, currency) if currency else None
    lines = [
        Line(
            line.sku or f"line {position}",
            f"{number(line.quantity)} × {line.description}"
            + (f": {Money(line.amount, currency)}" if currency else ""),
            line.quantity,
        )
        for position, line in enumerate(bill.lines, 1)
    ]
    if currency and bill.tax:
        lines.append(Line("tax", f"Tax: {Money(bill.tax, currency)}"))
    kind = "credit note" if bill.total < 0 else "invoice"
    against = f" against {bill.order}" if bill.order else ""
    return Preview(
        title=f"Book {kind} {bill.number} from {bill.supplier}"
        + (f" for {total}" if total else ""),
        afterwards=f"{holder} holds this {kind}{against}, dated {bill.issued_on}. "
        "Nothing is posted or paid.",
        arguments=bill.model_dump(mode="json"),
        sources=sources,
        lines=tuple(lines),
        party=bill.supplier,
        amount=total,
        unpriced=not currency,
    )
