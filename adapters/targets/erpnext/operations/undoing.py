"""Undoing a document after whatever depends on it. Drafts are deleted, and the rest cancelled.

ERPNext's own list of linked documents leaves out drafts, payments and stock that has been used.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from okayed.adapters.targets.erpnext import workflows
from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, Unreadable, where
from okayed.adapters.targets.erpnext.names import HEAD, find_document
from okayed.adapters.targets.erpnext.operations.change import (
    WORDS,
    Change,
    Offering,
    Step,
    heading_of,
)
from okayed.adapters.targets.erpnext.views import (
    CANCELLED,
    DRAFT,
    HEADS,
    INVOICE,
    INVOICE_LINES,
    INVOICES,
    KINDS,
    ORDER,
    ORDERS,
    RECEIPT,
    RECEIPT_LINES,
    STOCK,
    SUBMITTED,
)
from okayed.bot.buying.model.operations import cancelling
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.wording import number

_ARGUMENT = {ORDER: "order", RECEIPT: "receipt", INVOICE: "invoice"}
"""Also the column by which lines name such a document."""
_CANCELLATIONS = {
    ORDER: cancelling.CANCEL_ORDER,
    RECEIPT: cancelling.CANCEL_RECEIPT,
    INVOICE: cancelling.CANCEL_INVOICE,
}
_LINES = {INVOICE: INVOICE_LINES, RECEIPT: RECEIPT_LINES}
_DEPENDANTS = {ORDER: (INVOICE, RECEIPT), RECEIPT: (INVOICE,), INVOICE: ()}


async def plan_undo(
    desk: Desk, name: str, made: Document | None, offerings: Iterable[Offering]
) -> Intent:
    """Propose undoing a document. Its acceptor runs now, so that any obstacle is named at once."""
    handle = made.handle if made else {}
    doctype = handle.get("doctype") or await _doctype_of(desk, name)
    head = await find_document(desk, doctype, name)
    if handle and head.created != handle["creation"]:
        desk.decline(f"The {name} that okayed made was deleted; another document has its number.")
    for offering in offerings:
        if offering.instead and (intent := await offering.instead(desk, doctype, head)):
            return intent
    change = await _cancellation(doctype, desk, head.number)
    return Intent(desk.session.site.name, _CANCELLATIONS[doctype].name, change.preview.arguments)


async def _doctype_of(desk: Desk, name: str) -> str:
    for doctype, view in HEADS.items():
        if await desk.apart().rows_if_allowed(view, "number", where(number=name)):
            return doctype
    return desk.decline(f"ERPNext shows you no order, goods receipt or supplier invoice '{name}'.")


async def accept_cancellation(doctype: str, desk: Desk, named: BaseModel) -> Change:
    return await _cancellation(doctype, desk, getattr(named, _ARGUMENT[doctype]))


async def _cancellation(doctype: str, desk: Desk, name: str) -> Change:
    head = await find_document(desk, doctype, name)
    if head.stage != DRAFT and not desk.options.server_script:
        desk.decline(
            f"{head.number} has been submitted. Cancel it in ERPNext: without its Server Script, "
            "okayed undoes only drafts."
        )
    documents = [*await _dependants(desk, doctype, head), (doctype, head)]
    obstacles = await _obstacles(desk, [pair for pair in documents if pair[1].stage != DRAFT])
    heading = heading_of(desk, head)
    cancelling.check_no_obstacles(heading, obstacles)
    steps = await _steps(desk, documents)
    removals = [_removal(step) for step in steps]
    preview = cancelling.cancellation_preview(_CANCELLATIONS[doctype], heading, removals, WORDS)
    return Change(preview, steps=steps)


async def _dependants(desk: Desk, doctype: str, head: Row) -> list[tuple[str, Row]]:
    """Invoices, then receipts, newest first. The Server Script stops at any that are hidden."""
    found, link = [], _ARGUMENT[doctype]
    for kind in _DEPENDANTS[doctype] if head.stage == SUBMITTED else ():
        view, own = _LINES[kind], _ARGUMENT[kind]
        linked = await desk.rows_if_allowed(view, own, [*where(**{link: head.number}), LIVE])
        numbers = sorted({getattr(line, own) for line in linked})
        for line in await desk.rows(view, f"{own} {link}", where(**{own: numbers})):
            if getattr(line, link) not in (None, head.number):
                shared = f"{getattr(line, own)} also covers {getattr(line, link)}"
                cancelling.check_no_obstacles(heading_of(desk, head), [shared])
        heads = await desk.rows(HEADS[kind], HEAD, where(number=numbers))
        found += [(kind, dependant) for dependant in reversed(heads)]
    return found


async def _obstacles(desk: Desk, submitted: Sequence[tuple[str, Row]]) -> list[str]:
    """Cancelling what has been paid succeeds in ERPNext, and leaves the payment adrift."""
    numbers = {kind: [head.number for its, head in submitted if its == kind] for kind in HEADS}
    owed = "number outstanding total rounded_total company_total"
    invoices = await desk.rows(INVOICES, owed, where(number=numbers[INVOICE]))
    orders = await desk.rows(ORDERS, "number advance_paid", where(number=numbers[ORDER]))
    obstacles = [
        f"invoice {row.number} has been paid or credited"
        for row in invoices
        if row.outstanding not in (row.rounded_total or row.total, row.company_total)
    ]
    obstacles += [f"an advance has been paid on {row.number}" for row in orders if row.advance_paid]
    # ERPNext's own dry run also finds this, in its own words.
    with suppress(Unreadable):
        obstacles += await _used_stock(desk, numbers[RECEIPT])
    return obstacles


async def _used_stock(desk: Desk, receipts: list[str]) -> list[str]:
    lines = await desk.rows(RECEIPT_LINES, "sku warehouse quantity", where(receipt=receipts))
    brought: Counter[tuple[str, str]] = Counter()
    for line in lines:
        brought[line.sku, line.warehouse] += line.quantity
    skus = sorted({line.sku for line in lines})
    return [
        f"{number(came)} of {row.sku} came into {row.warehouse}, which has only "
        f"{number(row.on_hand)} left"
        for row in await desk.rows(STOCK, "sku warehouse on_hand", where(sku=skus))
        if (came := brought[row.sku, row.warehouse]) > max(row.on_hand, 0)
    ]


async def _steps(desk: Desk, documents: Sequence[tuple[str, Row]]) -> list[Step]:
    session, submitted = desk.session, {kind for kind, head in documents if head.stage != DRAFT}
    governing = {kind: await workflows.governing(session, kind) for kind in submitted}

    async def step(kind: str, head: Row) -> Step:
        if head.stage == DRAFT:
            return Step("delete", kind, head)
        workflow = governing[kind]
        move = await workflows.transition(session, workflow, head, CANCELLED) if workflow else None
        return Step("cancel", kind, head, move)

    return [await step(kind, head) for kind, head in documents]


def _removal(step: Step) -> cancelling.Removal:
    deletes = step.action == "delete"
    return cancelling.Removal(step.head.number, KINDS[step.doctype], step.facts, deletes)


OFFERINGS = [
    Offering(operation, partial(accept_cancellation, doctype), doctype)
    for doctype, operation in _CANCELLATIONS.items()
]
