"""Accepting the steps of an existing document: submitting, closing and reopening it."""

from dataclasses import replace
from decimal import Decimal

from okayed.adapters.targets.erpnext import workflows
from okayed.adapters.targets.erpnext.desk import Desk, Row, where
from okayed.adapters.targets.erpnext.names import find_document
from okayed.adapters.targets.erpnext.operations.change import (
    GOODS,
    WORDS,
    Change,
    Offering,
    Step,
    heading_of,
    stored_goods,
)
from okayed.adapters.targets.erpnext.views import (
    DRAFT,
    ORDER,
    ORDER_LINES,
    RECEIPT,
    RECEIPT_LINES,
    SUBMITTED,
)
from okayed.bot.buying.model.goods import Goods
from okayed.bot.buying.model.operations import closing, receiving, submitting
from okayed.bot.buying.model.records import (
    OrderNumber,
    ReceiptNumber,
)
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.proposals import Intent


async def accept_submission(desk: Desk, named: OrderNumber) -> Change:
    head = await find_document(desk, ORDER, named.order, costs="net_total total")
    lines = await desk.rows(ORDER_LINES, GOODS, where(order=head.number), costs="rate")
    total = Money(head.net_total, head.currency) if desk.priced else None
    goods = [stored_goods(o, rate=Money(o.rate, head.currency) if total else None) for o in lines]
    preview = submitting.submission_preview(heading_of(desk, head), goods, total, WORDS)
    if total and head.total != head.net_total:
        with_tax = Money(head.total, head.currency)
        preview = replace(preview, notes=(f"With tax it comes to {with_tax}.",))
    return await _submit(desk, ORDER, head, preview)


async def accept_posting(desk: Desk, named: ReceiptNumber) -> Change:
    head = await find_document(desk, RECEIPT, named.receipt)
    lines = await desk.rows(RECEIPT_LINES, f"{GOODS} order", where(receipt=head.number))
    arrivals = [(stored_goods(line), line.warehouse) for line in lines]
    orders = (line.order for line in lines if line.order)
    preview = receiving.posting_preview(heading_of(desk, head), arrivals, orders)
    return await _submit(desk, RECEIPT, head, preview)


async def _submit(desk: Desk, doctype: str, head: Row, preview: Preview) -> Change:
    """Submit a draft, or take the next step of the workflow that governs it and say so."""
    workflow = await workflows.governing(desk.session, doctype)
    move = await workflows.transition(desk.session, workflow, head, SUBMITTED) if workflow else None
    if move:
        taken = f"{head.number} is {move.state.lower()}, by the workflow step {move.action}"
        result = f": {preview.afterwards}" if move.arrives else ". It is not yet submitted."
        preview = replace(preview, afterwards=taken + result)
    return _taking(Step("submit", doctype, head, move), preview)


async def accept_closing(desk: Desk, named: OrderNumber) -> Change:
    head = await find_document(desk, ORDER, named.order)
    missing = await _still_to_come(desk, head)
    drafts = await desk.rows(RECEIPT_LINES, "receipt", where(order=head.number, stage=DRAFT))
    numbers = sorted({line.receipt for line in drafts})
    preview = closing.closing_preview(heading_of(desk, head), missing, numbers, WORDS)
    return _taking(Step("close", ORDER, head), preview)


async def accept_reopening(desk: Desk, named: OrderNumber) -> Change:
    head = await find_document(desk, ORDER, named.order)
    missing = await _still_to_come(desk, head)
    preview = closing.reopening_preview(heading_of(desk, head), missing, WORDS)
    return _taking(Step("reopen", ORDER, head), preview)


def _taking(step: Step, preview: Preview) -> Change:
    return Change(replace(preview, facts=step.facts), steps=[step])


async def _reopen_or_close(desk: Desk, doctype: str, head: Row) -> Intent | None:
    """Answer `undo` of an order that is closed, or that has partly arrived."""
    if doctype != ORDER or head.stage != SUBMITTED:
        return None
    target = desk.session.site.name
    if head.status == "Closed":
        return closing.reopen_instead(target, heading_of(desk, head))
    posted = where(order=head.number, stage=SUBMITTED)
    arrived = await desk.rows(RECEIPT_LINES, "receipt quantity", posted)
    if not arrived or not (missing := await _still_to_come(desk, head)):
        return None
    return closing.close_instead(
        target,
        heading_of(desk, head),
        sorted({line.receipt for line in arrived}),
        arrived=sum((Decimal(line.quantity or 0) for line in arrived), Decimal(0)),
        missing=sum((goods.pieces for goods in missing), Decimal(0)),
    )


async def _still_to_come(desk: Desk, order: Row) -> list[Goods]:
    lines = await desk.rows(ORDER_LINES, f"{GOODS} units_received", where(order=order.number))
    return [
        stored_goods(line, units=line.units - line.units_received)
        for line in lines
        if line.units_received < line.units
    ]


OFFERINGS = [
    Offering(submitting.SUBMIT, accept_submission, ORDER, scripted=True),
    Offering(receiving.POST, accept_posting, RECEIPT, scripted=True),
    Offering(closing.CLOSE, accept_closing, ORDER, scripted=True),
    Offering(closing.REOPEN, accept_reopening, ORDER, scripted=True, instead=_reopen_or_close),
]
