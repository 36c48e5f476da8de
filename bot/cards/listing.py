"""A list of proposals, each decidable in place: a digest, a reminder, or someone's inbox."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from okayed.bot.cards.buttons import buttons_for, what_approving_does
from okayed.bot.cards.case_view import CaseView
from okayed.bot.cards.outcome import signers
from okayed.bot.cards.proposal import latest_changes
from okayed.bot.domain.cards import Action, Button, Buttons, Card, Confirm, Heading, Part, Text
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import clipped, counted, listed


def listing_card(
    frame: Card, rows: Sequence[CaseView | None], *, key: str = "", small: bool = False
) -> Card:
    """Draw a list of proposals.

    A row that its readers may not see is None. Given the message's `key`, the card offers Approve
    all.
    """
    parts = [] if small else list(frame.parts)
    for row in rows:
        if row:
            parts.append(Heading(clipped(row.preview.title, 90 if small else 150)))
            parts += [] if small and row.is_open else [_gist(row)]
            parts += buttons_for(row)
    if key:
        parts += _approve_all(rows, key)
    return Card(frame.title, tuple(parts))


def _gist(row: CaseView) -> Text:
    """Sum up one row: its outcome if it is decided, or else its reason and any warnings."""
    if not row.is_open:
        note = f"\n“{clipped(row.note, 200)}”" if row.note else ""
        step = f"\nNext: {row.next_step}" if row.next_step else ""
        return replace(row.outcome, text=row.outcome.text + note + step)
    proposal, lines = row.case.proposal, row.preview.lines
    why, first = row.grounds.summary, row.grounds.reasons.get(lines[0].key, "") if lines else ""
    if len(lines) == 1 or not why:
        why = f"{why} {first}".strip().partition("\n")[0]
    told = [clipped(why or f"Afterwards: {row.afterwards}", 260)]
    if len(lines) > 1 and lines[0].name:
        told.insert(0, f"{listed([clipped(line.name, 36) for line in lines], most=3)}.")
    if proposal.origin.requester.chat_id:
        told.append(f"Requested by {proposal.origin.requester}.")
    if row.priced and row.case.status.approvals:
        told.append(f"Signed by {signers(row.case.status.approvals)}.")
    if row.priced and (awaited := row.requirement.describe(row.case.status.approvals)):
        told.append(f"Waiting for {awaited}.")
    changes = latest_changes(row.revisions)
    if doubts := " ".join((*row.grounds.blockers, *row.flags, *changes)):
        return Text(
            clipped(f"{clipped(doubts, 150)}\n{' '.join(told)}", 430), "Look twice", "warning"
        )
    return Text(clipped(" ".join(told), 430))


def _in_approve_all(row: CaseView | None) -> bool:
    return row is not None and row.is_open and row.priced and row.case.is_routine


def _approve_all(rows: Sequence[CaseView | None], key: str) -> Iterator[Part]:
    routine = [row for row in rows if row and _in_approve_all(row)]
    if len(routine) < 2:
        return
    # The button names its rows, so it can never come to cover one that the approver did not see.
    covered = "".join("1" if _in_approve_all(row) else "0" for row in rows)
    total = total_of([row.preview.amount for row in routine])
    what = counted(len(routine), "proposal") + (f", {total} in all" if total else "")
    parties = listed([clipped(r.preview.party, 28) for r in routine if r.preview.party], most=4)
    what += f": {parties}" if parties else ""
    text = f"{what}. {what_approving_does(routine)}"
    label = clipped(f"Approve all {len(routine)}" + (f" ({total})" if total else ""), 70)
    if passed := sum(1 for row in rows if row and row.is_open) - len(routine):
        yield Text(f"Approve all leaves out the {passed} to look at twice.", tone="quiet")
    ask = Confirm("Approve all of these?", text, "Approve all")
    yield Buttons((Button(Action.APPROVE_ALL, label, f"{key}.{covered}", "plain", ask),))


def total_of(amounts: Sequence[Money | None]) -> str:
    """Write the sum of some amounts, with a separate total for each currency."""
    totals: dict[str, Decimal] = {}
    for money in filter(None, amounts):
        totals[money.currency] = totals.get(money.currency, Decimal(0)) + money.amount
    return listed([str(Money(amount, currency)) for currency, amount in totals.items()])


def stub_card(key: str, *, unchecked: bool = False) -> Card:
    """Return the placeholder for a message that is held back. It reveals nothing about it."""
    text = (
        "I couldn't check who may see this, so it is held back. Review checks again."
        if unchecked
        else "This isn't for everyone here. If you may see it, Review sends it to you privately."
    )
    return Card(parts=(Text(text), Buttons((Button(Action.REVEAL, "Review", key),))))
