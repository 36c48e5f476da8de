"""The words at the top of a sweep's digest."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from okayed.bot.cards.listing import total_of
from okayed.bot.domain.cards import Bullets, Card, Entry, Part, Text
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.wording import clipped, counted, listed

_MOST_LISTED = 4


def low_stock(
    day: date,
    *,
    checked: int,
    proposals: Sequence[Proposal],
    waiting: int,
    skipped: Sequence[tuple[str, str]],
    late: Sequence[str],
    imbalances: Sequence[str],
    remarks: Sequence[str],
) -> Card:
    """Build the top of a low-stock digest: its totals, and what was skipped or is late."""
    summary = f"Checked {counted(checked, 'item')} and found nothing new to order."
    if proposals:
        lines = counted(sum(len(p.preview.lines) for p in proposals), "item")
        total = total_of([p.preview.amount for p in proposals])
        orders = counted(len(proposals), "order")
        summary = (
            f"Checked {counted(checked, 'item')}. To reorder: {lines} in {orders}, {total} in all."
        )
        if len(proposals) > 1:
            summary += " The most urgent comes first."
    if waiting:
        summary += f" {counted(waiting, 'earlier proposal')} still to decide: send me “pending”."
    parts: list[Part] = [Text(summary)]
    if remarks:
        parts.append(Text(clipped(" ".join(remarks), 400), tone="quiet"))
    if skipped:
        parts.append(Text(_skipped(skipped), "Low, but not ordered", "warning"))
    if late:
        parts.append(Text(_some(late), "Counted as supply, but late", "warning"))
    parts += imbalance_notice(imbalances)
    return Card(f"Low stock, {_day(day)}", tuple(parts))


def imbalance_notice(imbalances: Sequence[str]) -> list[Text]:
    return [Text(_some(imbalances), "Out in one warehouse", "warning")] if imbalances else []


def overdue(day: date, *, checked: int, late: Sequence[str]) -> Card:
    """Build the digest of late deliveries."""
    found = f"{len(late):,} late" if late else "none late"
    summary = Text(f"Checked {counted(checked, 'open order')} and found {found}.")
    return Card(f"Deliveries, {_day(day)}", (summary, Bullets(tuple(map(Entry, late)))))


def _day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _skipped(skipped: Sequence[tuple[str, str]]) -> str:
    """List the skipped items by reason, the commonest reason first."""
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for sku, reason in skipped:
        by_reason[reason].append(sku)
    commonest = sorted(by_reason.items(), key=lambda entry: -len(entry[1]))
    return _some([f"{listed(skus, most=4)}: {reason}" for reason, skus in commonest])


def _some(lines: Sequence[str]) -> str:
    """Join the first few lines, and count the rest."""
    shown = [clipped(line, 170) for line in lines[:_MOST_LISTED]]
    if rest := len(lines) - len(shown):
        shown.append(f"…and {rest:,} more.")
    return "\n".join(shown)
