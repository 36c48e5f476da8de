"""Accepting the steps of an existing document: submitting, closing and reopening it."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.adapters.targets.erpnext import workflows
from okayed.adapters.targets.erpnext.desk import Desk, Row, where
from okayed.adapters.targets.erpnext.names import find_document
from okayed.adapters.targets.erpnext.operations.change import (
    GOODS,
    Change,
    Offering,
    Step,
    stored_line,
)
from okayed.adapters.targets.erpnext.views import (
    DRAFT,
    ORDER,
    ORDER_LINES,
    RECEIPT,
    RECEIPT_LINES,
    SUBMITTED,
)
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.records import (
    CLOSE_ORDER,
    POST_RECEIPT,
    REOPEN_ORDER,
    SUBMIT_ORDER,
    OrderNumber,
    ReceiptNumber,
)
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Line, Preview
from okayed.bot.domain.wording import counted, listed, number

CLOSED = "Closed"
_NOT_SENT = "okayed sends nothing to the supplier."


def goods_in(lines: Sequence[Line]) -> str:
    """48 of OAT, or 3 items."""
    if len(lines) == 1:
        return f"{number(lines[0].quantity or 0)} of {lines[0].key}"
    return counted(len(lines), "item")


async def awaiting_goods(desk: Desk, order: str) -> Row:
    head = await find_document(desk, ORDER, order)
    if head.stage == DRAFT:
        desk.decline(f"{head.number} is still a draft. Submit it first.")
    if head.status in (CLOSED, "On Hold"):
        desk.decline(f"{head.number} is {head.status.lower()}.")
    return head


async def _submitting(desk: Desk, doctype: str, head: Row, done: str) -> tuple[Step, str]:
    """The step, and what will be true after it."""
    if head.stage != DRAFT:
        desk.decline(f"{head.number} has already been submitted.")
    workflow = await workflows.governing(desk.session, doctype)
    move = await workflows.transition(desk.session, workflow, head, SUBMITTED) if workflow else None
    if move:
        taken = f"{head.number} is {move.state.lower()}, by the workflow step {move.action}"
        done = f"{taken}: {done}" if move.arrives else f"{taken}. It is not yet submitted."
    return Step("submit", doctype, head, move), done


async def accept_submission(desk: Desk, named: OrderNumber) -> Change:
    head = await find_document(desk, ORDER, named.order, costs="net_total total")
    done = f"the order counts as placed, and goods can be received against it. {_NOT_SENT}"
    step, afterwards = await _submitting(desk, ORDER, head, done)
    lines = await desk.rows(ORDER_LINES, GOODS, where(order=head.number), costs="rate")
    total = Money(head.net_total, head.currency) if desk.priced else None
    taxed = total and head.total != head.net_total
    preview = Preview(
        title=f"Submit {head.number} to {head.supplier}" + (f" for {total}" if total else ""),
        afterwards=afterwards,
        arguments={"order": head.number},
        sources=desk.sources,
        lines=tuple(
            stored_line(line, rate=Money(line.rate, head.currency) if total else None)
            for line in lines
        ),
        party=head.supplier,
        amount=total,
        facts=step.facts,
        notes=(f"With tax it comes to {Money(head.total, head.currency)}.",) if taxed else (),
        unpriced=not desk.priced,
    )
    return Change(preview, steps=[step])


async def accept_posting(desk: Desk, named: ReceiptNumber) -> Change:
    head = await find_document(desk, RECEIPT, named.receipt)
    step, afterwards = await _submitting(desk, RECEIPT, head, "the goods are on hand.")
    arrivals = await desk.rows(RECEIPT_LINES, GOODS, where(receipt=head.number))
    lines = tuple(map(stored_line, arrivals))
    places = sorted({line.warehouse for line in arrivals if line.warehouse})
    preview = Preview(
        title=f"Post {head.number}: add {goods_in(lines)} from {head.supplier} to stock",
        afterwards=afterwards,
        arguments={"receipt": head.number},
        sources=desk.sources,
        lines=lines,
        party=head.supplier,
        facts=step.facts,
        notes=(f"The goods go to {listed(places)}.",) if places else (),
    )
    return Change(preview, steps=[step])


async def accept_closing(desk: Desk, named: OrderNumber) -> Change:
    head = await awaiting_goods(desk, named.order)
    if not (missing := await still_to_come(desk, head)):
        desk.decline(f"Everything on {head.number} has arrived, so there is nothing to close.")
    drafts = await desk.rows(RECEIPT_LINES, "receipt", where(order=head.number, stage=DRAFT))
    if numbers := sorted({line.receipt for line in drafts}):
        desk.decline(f"Post or undo {listed(numbers)} before closing {head.number}.")
    title = f"Close {head.number} from {head.supplier}, dropping {goods_in(missing)} still to come"
    afterwards = "what has arrived stays, and the rest no longer counts as on order."
    return _about_the_rest(desk, Step("close", ORDER, head), missing, title, afterwards)


async def accept_reopening(desk: Desk, named: OrderNumber) -> Change:
    head = await find_document(desk, ORDER, named.order)
    if head.status != CLOSED:
        desk.decline(f"{head.number} is not closed.")
    missing, title = await still_to_come(desk, head), f"Reopen {head.number} from {head.supplier}"
    afterwards = "what has not arrived counts as on order again."
    change = _about_the_rest(desk, Step("reopen", ORDER, head), missing, title, afterwards)
    return replace(change, preview=replace(change.preview, undoes=(head.number,)))


async def still_to_come(desk: Desk, order: Row) -> tuple[Line, ...]:
    lines = await desk.rows(ORDER_LINES, f"{GOODS} units_received", where(order=order.number))
    return tuple(
        stored_line(line, units=line.units - line.units_received)
        for line in lines
        if line.units_received < line.units
    )


def _about_the_rest(
    desk: Desk, step: Step, missing: tuple[Line, ...], title: str, afterwards: str
) -> Change:
    preview = Preview(
        title=title,
        afterwards=f"{afterwards} {_NOT_SENT}",
        arguments={"order": step.head.number},
        sources=desk.sources,
        lines=missing,
        party=step.head.supplier,
        facts=step.facts,
    )
    return Change(preview, steps=[step])


OFFERINGS = [
    Offering(BUYING_OPERATIONS[SUBMIT_ORDER], accept_submission, ORDER, scripted=True),
    Offering(BUYING_OPERATIONS[POST_RECEIPT], accept_posting, RECEIPT, scripted=True),
    Offering(BUYING_OPERATIONS[CLOSE_ORDER], accept_closing, ORDER, scripted=True),
    Offering(BUYING_OPERATIONS[REOPEN_ORDER], accept_reopening, ORDER, scripted=True),
]
