"""Submitting a draft order, after which it counts as placed."""

from collections.abc import Sequence

from okayed.bot.buying.model import records
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.goods import Goods, card_lines
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Effect, Operation, Preview

SUBMIT = Operation(
    name=records.SUBMIT_ORDER,
    version=1,
    title="submit purchase orders",
    description="Mark an existing draft purchase order as placed. Not for ordering goods.",
    arguments=records.OrderNumber,
    effect=Effect.POSTED,
    reversal=records.CANCEL_ORDER,
    approve_label="Approve and submit",
)


def submission_preview(
    order: Heading, goods: Sequence[Goods], total: Money | None, words: Vocabulary
) -> Preview:
    """Word the submission of a draft. `total` is None when the account may not see prices."""
    if not order.draft:
        order.decline(f"{order.number} has already been submitted.")
    return Preview(
        title=f"Submit {order.number} to {order.supplier}" + (f" for {total}" if total else ""),
        afterwards=f"{order.number} counts as placed, and goods can be received against it. "
        + words.nothing_sent,
        arguments={"order": order.number},
        sources=order.sources,
        lines=card_lines(goods),
        party=order.supplier,
        amount=total,
        unpriced=total is None,
    )
