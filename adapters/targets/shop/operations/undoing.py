"""Cancelling a document after whatever depends on it: all of it, or none."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from okayed.adapters.targets.shop.bills import overbilling_without, reissued_since
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    DELIVERIES,
    INVOICES,
    ORDERS,
    PAID,
    POSTED,
    Delivery,
    Invoice,
    Order,
    Stored,
    deliveries_of,
    heading_of,
    invoices_of,
    lines_of,
    orders_of,
    refresh_status,
)
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.holdings import restored_by_undoing
from okayed.adapters.targets.shop.ledger.levels import entries_of
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.operations.receiving import (
    add_received,
    arrivals_of,
    sold_from,
)
from okayed.adapters.targets.shop.operations.returning import (
    RETURNS,
    Return,
    cancel_return,
    goods_on,
    returns_of,
)
from okayed.adapters.targets.shop.roles import ACCOUNTANT, BUYER, WAREHOUSE
from okayed.adapters.targets.shop.sources import DOCUMENTS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.goods import in_words
from okayed.bot.buying.model.operations import cancelling
from okayed.bot.buying.model.operations.cancelling import (
    CANCEL_INVOICE,
    CANCEL_ORDER,
    CANCEL_RECEIPT,
    Removal,
)
from okayed.bot.buying.model.operations.invoicing import with_overbilling
from okayed.bot.buying.model.quantities import with_unit
from okayed.bot.buying.model.records import InvoiceNumber, OrderNumber, ReceiptNumber
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Fact, Operation
from okayed.bot.domain.proposals import Document

_Taken = defaultdict[tuple[str, str], Decimal]
"""Quantities by SKU and warehouse."""


@dataclass(frozen=True, slots=True)
class _Step:
    removal: Removal
    obstacles: list[str]
    take: Callable[[], Document]


def accept_order_cancellation(desk: Desk, named: OrderNumber) -> Accepted:
    tx = desk.tx
    order = Order(*ORDERS.find(tx, named.order))
    taken: _Taken = defaultdict(Decimal)
    removal = Removal(order.number, ORDERS.kind, _facts(order))
    steps = [
        *(_invoice_step(tx, invoice) for invoice in invoices_of(tx, order)),
        *(_return_step(desk, sent, taken) for sent in returns_of(tx, order.id)),
        *(_delivery_step(desk, delivery, taken) for delivery in deliveries_of(tx, order)),
        _Step(removal, [], partial(ORDERS.mark, tx, order, CANCELLED)),
    ]
    notes = tuple(
        f"{invoice.number} is also for {other.number}, which will await a bill again."
        for invoice in invoices_of(tx, order)
        for other in orders_of(tx, invoice.id)
        if other.id != order.id and invoice.total >= 0
    )
    return _unwind(CANCEL_ORDER, heading_of(desk, order), steps, notes)


def accept_receipt_cancellation(desk: Desk, named: ReceiptNumber) -> Accepted:
    delivery = Delivery(*DELIVERIES.find(desk.tx, named.receipt))
    order = Order(*ORDERS.get(desk.tx, delivery.order_id))
    heading = Heading(delivery.number, order.supplier, desk.sources(DOCUMENTS))
    notes = tuple(f"Invoice {bill.number} stays booked." for bill in invoices_of(desk.tx, order))
    cancelling.check_no_obstacles(heading, _sent_back(desk.tx, order, delivery))
    return _unwind(
        CANCEL_RECEIPT, heading, [_delivery_step(desk, delivery, defaultdict(Decimal))], notes
    )


def _sent_back(tx: Tx, order: Order, delivery: Delivery) -> list[str]:
    """Name the returns that would be left with no delivery to have come from."""
    received = {line.sku: line.received for line in lines_of(tx, order)}
    arrivals = arrivals_of(tx, delivery) if delivery.status == POSTED else []
    short = {arrival.sku for arrival in arrivals if arrival.quantity > received[arrival.sku]}
    return [
        f"{sent.number} returned some of its goods, and must be undone first"
        for sent in returns_of(tx, order.id)
        if short & goods_on(tx, sent).keys()
    ]


def accept_invoice_cancellation(desk: Desk, named: InvoiceNumber) -> Accepted:
    invoice = Invoice(*INVOICES.find(desk.tx, named.invoice))
    heading = Heading(invoice.number, invoice.supplier, desk.sources(DOCUMENTS))
    twice = "would be billed twice, so the reissued bill must be undone first"
    cancelling.check_no_obstacles(
        heading, [f"{x} {twice}" for x in reissued_since(desk.tx, invoice)]
    )
    accepted = _unwind(CANCEL_INVOICE, heading, [_invoice_step(desk.tx, invoice)])
    preview = with_overbilling(accepted.preview, overbilling_without(desk.tx, invoice))
    return replace(accepted, preview=preview)


def _facts(document: Stored) -> tuple[Fact, ...]:
    return (Fact(document.number, document.status),)


def _invoice_step(tx: Tx, invoice: Invoice) -> _Step:
    def take() -> Document:
        cancelled = INVOICES.mark(tx, invoice, CANCELLED)
        for order in orders_of(tx, invoice.id):
            refresh_status(tx, order.id)
        return cancelled

    removal = Removal(
        invoice.number, INVOICES.kind, _facts(invoice), their_number=invoice.supplier_number
    )
    obstacles = [f"invoice {invoice.number} has been paid"] if invoice.status == PAID else []
    return _Step(removal, obstacles, take)


def _return_step(desk: Desk, sent: Return, taken: _Taken) -> _Step:
    for entry in entries_of(desk.tx, sent.number):
        taken[entry.sku, entry.warehouse] += entry.quantity
    restored = restored_by_undoing(desk, sent.number).values()
    back = [r.holding.goods(r.change) for r in restored if r.change]
    facts = (
        *_facts(sent),
        *(replace(r.fact, label=f"{r.fact.label} for {sent.number}") for r in restored),
    )
    removal = Removal(
        sent.number, RETURNS.kind, facts, stock_put_back=in_words(back) if back else ""
    )
    return _Step(removal, [], partial(cancel_return, desk.tx, sent))


def _delivery_step(desk: Desk, delivery: Delivery, taken: _Taken) -> _Step:
    """Plan a receipt's cancellation. `taken` counts the stock that earlier steps remove."""
    tx = desk.tx
    arrivals = arrivals_of(tx, delivery) if delivery.status == POSTED else []
    obstacles = []
    if arrivals:
        sold = sold_from(tx, delivery, arrivals)
        for line in arrivals:
            brought = (
                f"{delivery.number} brought {with_unit(line.quantity, line.unit)} of {line.name}"
            )
            left = line.on_hand - taken[line.sku, line.warehouse]
            taken[line.sku, line.warehouse] += line.quantity
            if line.sku in sold:
                gone = with_unit(sold[line.sku], line.unit)
                obstacles.append(f"{brought}, of which the shop has since sold {gone}")
            elif left < line.quantity:
                held = with_unit(max(left, Decimal(0)), line.unit)
                obstacles.append(f"{brought}, but the shop has only {held} on hand")

    def take() -> Document:
        writing.cancel(tx, delivery.number)
        add_received(tx, delivery.order_id, {a.sku: -a.quantity for a in arrivals})
        return DELIVERIES.mark(tx, delivery, CANCELLED)

    moved = {sku for sku, r in restored_by_undoing(desk, delivery.number).items() if r.change}
    leaving = [arrival.goods for arrival in arrivals if arrival.sku in moved]
    counted = [arrival for arrival in arrivals if arrival.sku not in moved]
    facts = (Fact(f"The stock of {a.sku}", f"counted since {delivery.number}") for a in counted)
    removal = Removal(
        delivery.number,
        DELIVERIES.kind,
        (*_facts(delivery), *facts),
        stock_taken=in_words(leaving) if leaving else "",
        counted_since=tuple(arrival.name for arrival in counted),
    )
    return _Step(removal, obstacles, take)


def _unwind(
    operation: Operation, document: Heading, steps: list[_Step], notes: tuple[str, ...] = ()
) -> Accepted:
    cancelling.check_no_obstacles(document, [found for step in steps for found in step.obstacles])
    removals = [step.removal for step in steps]
    preview = cancelling.cancellation_preview(operation, document, removals, WORDS, notes=notes)

    def write() -> Document:
        for step in steps[:-1]:
            step.take()
        return steps[-1].take()

    return Accepted(preview, write)


OFFERINGS = (
    Offering(CANCEL_ORDER, accept_order_cancellation, BUYER, cancels=ORDERS.prefix),
    Offering(
        CANCEL_RECEIPT,
        accept_receipt_cancellation,
        BUYER,
        cancels=DELIVERIES.prefix,
        also=WAREHOUSE,
    ),
    Offering(CANCEL_INVOICE, accept_invoice_cancellation, ACCOUNTANT, cancels=INVOICES.prefix),
)
