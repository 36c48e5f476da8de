"""Closing an order whose remaining goods will not come, and reopening it."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from okayed.bot.buying.model import records
from okayed.bot.buying.model.declarations import OperationCommand, reversal
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.goods import Goods, card_lines
from okayed.bot.buying.model.operations.receiving import check_awaits_goods
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.wording import listed, number

CLOSE = Operation(
    name=records.CLOSE_ORDER,
    version=1,
    title="close purchase orders",
    description="Stop waiting for whatever has not arrived on a submitted order.",
    arguments=records.OrderNumber,
    effect=Effect.POSTED,
    reversal=records.REOPEN_ORDER,
    approve_label="Approve and close",
)
REOPEN = reversal(records.REOPEN_ORDER, "reopen purchase orders", records.OrderNumber)
COMMANDS = (
    OperationCommand(
        CLOSE, "close {document}", "close ORDER", "Propose not waiting for the rest of an order"
    ),
)


def closing_preview(
    order: Heading, missing: Sequence[Goods], draft_receipts: Sequence[str], words: Vocabulary
) -> Preview:
    """Word the closing of an order on which the `missing` goods have not arrived."""
    check_awaits_goods(order)
    if not missing:
        order.decline(f"Everything on {order.number} has arrived, so there is nothing to close.")
    if draft_receipts:
        order.decline(f"Post or undo {listed(draft_receipts)} before closing {order.number}.")
    rest = _added_up(missing)
    title = f"Close {order.number} from {order.supplier}, dropping the {rest} still to come"
    afterwards = "what has arrived stays, and the rest no longer counts as on order."
    return _preview(order, missing, title=title, afterwards=f"{afterwards} {words.nothing_sent}")


def _added_up(goods: Sequence[Goods]) -> str:
    """Total the goods of each unit, as in "12 pieces and 2.5 kg"."""
    totals: dict[str, Decimal] = {}
    for one in goods:
        totals[one.unit] = totals.get(one.unit, 0) + one.pieces
    return listed(
        [f"{number(n)} {unit or ('piece' if n == 1 else 'pieces')}" for unit, n in totals.items()]
    )


def reopening_preview(order: Heading, missing: Sequence[Goods], words: Vocabulary) -> Preview:
    """Word the reopening of a closed order, after which the `missing` goods are awaited again."""
    if order.halted != "closed":
        order.decline(f"{order.number} is not closed.")
    title = f"Reopen {order.number} from {order.supplier}"
    afterwards = f"what has not arrived counts as on order again. {words.nothing_sent}"
    preview = _preview(order, missing, title=title, afterwards=afterwards)
    return replace(preview, undoes=(order.number,))


def _preview(order: Heading, missing: Sequence[Goods], *, title: str, afterwards: str) -> Preview:
    return Preview(
        title=title,
        afterwards=afterwards,
        arguments={"order": order.number},
        sources=order.sources,
        lines=card_lines(missing),
        party=order.supplier,
    )


def reopen_instead(target: str, order: Heading) -> Intent:
    """Answer `undo` of a closed order, which means undoing the closing."""
    grounds = Grounds(f"{order.number} was closed. This undoes the closing.", sources=order.sources)
    return Intent(target, REOPEN.name, {"order": order.number}, grounds)


def close_instead(
    target: str,
    order: Heading,
    receipts: Sequence[str],
    *,
    arrived: Decimal,
    missing: Decimal,
    unit: str = "pieces",
) -> Intent:
    """Answer `undo` of an order that has partly arrived, by offering to close the rest."""
    summary = (
        f"{order.number} can't be undone, as {number(arrived)} of its {number(arrived + missing)} "
        f"{unit} arrived on {listed(receipts)}. You can close the other {number(missing)}, or undo "
        f"{listed(receipts)} first."
    )
    grounds = Grounds(summary, sources=order.sources)
    return Intent(target, CLOSE.name, {"order": order.number}, grounds)
