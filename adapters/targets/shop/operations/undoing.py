"""Cancelling a document after whatever depends on it: all of it, or none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from okayed.adapters.targets.shop.desk import Declined, Desk
from okayed.adapters.targets.shop.documents import (
    CANCELLED,
    DELIVERIES,
    DRAFT,
    INVOICES,
    ORDERS,
    PAID,
    POSTED,
    SUBMITTED,
    Delivery,
    Invoice,
    Order,
    deliveries_of,
    invoices_of,
    lines_of,
    refresh_status,
)
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.operations.receiving import (
    arrivals_of,
    move_stock,
    sold_from,
)
from okayed.adapters.targets.shop.roles import ACCOUNTANT, BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.quantities import goods_in_words
from okayed.bot.buying.model.records import InvoiceNumber, OrderNumber, ReceiptNumber
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Fact, Line, Preview
from okayed.bot.domain.proposals import Document, Grounds, Intent
from okayed.bot.domain.wording import listed


@dataclass(frozen=True, slots=True)
class _Step:
    number: str
    status: str
    text: str
    obstacles: list[str]
    take: Callable[[], Document]


def _reopen_or_close(desk: Desk, number: str) -> Intent | None:
    intent = partial(Intent, desk.shop.name)
    order = Order(*ORDERS.find(desk.tx, number))
    arguments = {"order": order.number}
    if order.closed_on:
        summary = f"{order.number} was closed. This undoes the closing."
        return intent(records.REOPEN_ORDER, arguments, _grounds(desk, summary))
    posted = [d.number for d in reversed(deliveries_of(desk.tx, order)) if d.status == POSTED]
    if posted and order.status == SUBMITTED:
        return intent(
            records.CLOSE_ORDER, arguments, _grounds(desk, _partly(desk.tx, order, posted))
        )
    return None


def _grounds(desk: Desk, summary: str) -> Grounds:
    return Grounds(summary=summary, sources=desk.sources(DOCUMENTS))


def _partly(tx: Tx, order: Order, posted: list[str]) -> str:
    lines = lines_of(tx, order)
    ordered, received = sum(o.quantity for o in lines), sum(o.received for o in lines)
    return (
        f"{order.number} can't be undone, as {received:,} of its {ordered:,} pieces arrived on "
        f"{listed(posted)}. You can close the other {ordered - received:,}, or undo "
        f"{listed(posted)} first."
    )


def accept_order_cancellation(desk: Desk, named: OrderNumber) -> Accepted:
    tx = desk.tx
    order = Order(*ORDERS.find(tx, named.order))
    taken: Counter[tuple[str, str]] = Counter()
    text = f"Cancel purchase order {order.number}"
    steps = [
        *(_invoice_step(tx, invoice) for invoice in invoices_of(tx, order)),
        *(_delivery_step(tx, delivery, taken) for delivery in deliveries_of(tx, order)),
        _Step(order.number, order.status, text, [], partial(ORDERS.mark, tx, order, CANCELLED)),
    ]
    told = f"{order.supplier} is not told. If they have the order, cancel it with them too."
    notes = () if order.status == DRAFT else (told,)
    return _unwind(desk, steps, order.supplier, {"order": order.number}, notes)


def accept_receipt_cancellation(desk: Desk, named: ReceiptNumber) -> Accepted:
    delivery = Delivery(*DELIVERIES.find(desk.tx, named.receipt))
    order = Order(*ORDERS.get(desk.tx, delivery.order_id))
    steps = [_delivery_step(desk.tx, delivery, Counter())]
    notes = tuple(f"Invoice {bill.number} stays booked." for bill in invoices_of(desk.tx, order))
    return _unwind(desk, steps, order.supplier, {"receipt": delivery.number}, notes)


def accept_invoice_cancellation(desk: Desk, named: InvoiceNumber) -> Accepted:
    invoice = Invoice(*INVOICES.find(desk.tx, named.invoice))
    steps = [_invoice_step(desk.tx, invoice)]
    return _unwind(desk, steps, invoice.supplier, {"invoice": invoice.number}, ())


def _invoice_step(tx: Tx, invoice: Invoice) -> _Step:
    def take() -> Document:
        cancelled = INVOICES.mark(tx, invoice, CANCELLED)
        if invoice.order_id:
            refresh_status(tx, invoice.order_id)
        return cancelled

    text = f"Cancel supplier invoice {invoice.number} (their {invoice.supplier_number})"
    obstacles = [f"invoice {invoice.number} has been paid"] if invoice.status == PAID else []
    return _Step(invoice.number, invoice.status, text, obstacles, take)


def _delivery_step(tx: Tx, delivery: Delivery, taken: Counter[tuple[str, str]]) -> _Step:
    """`taken` counts the stock that earlier steps of the same undo remove."""
    text = f"Cancel goods receipt {delivery.number}"
    arrivals = arrivals_of(tx, delivery) if delivery.status == POSTED else []
    obstacles = []
    if arrivals:
        goods = goods_in_words(arrivals[0].name, arrivals[0].quantity, lines=len(arrivals))
        text += f", taking {goods} out of stock"
        sold = sold_from(tx, delivery, arrivals)
        for line in arrivals:
            brought = f"{delivery.number} brought {line.quantity:,} of {line.name}"
            left = line.on_hand - taken[line.sku, line.warehouse]
            taken[line.sku, line.warehouse] += line.quantity
            if line.sku in sold:
                obstacles.append(f"{brought}, of which the shop has since sold {sold[line.sku]:,}")
            elif left < line.quantity:
                obstacles.append(f"{brought}, but the shop has only {max(left, 0):,} on hand")

    def take() -> Document:
        move_stock(tx, delivery, arrivals, sign=-1)
        refresh_status(tx, delivery.order_id)
        return DELIVERIES.mark(tx, delivery, CANCELLED)

    return _Step(delivery.number, delivery.status, text, obstacles, take)


def _unwind(
    desk: Desk, steps: list[_Step], party: str, arguments: dict[str, str], notes: tuple[str, ...]
) -> Accepted:
    subject = steps[-1].number
    if obstacles := [obstacle for step in steps for obstacle in step.obstacles]:
        raise Declined(f"{subject} can't be undone: {listed(obstacles)}.")
    numbers = tuple(step.number for step in steps)
    dependants = f", with {listed(numbers[:-1], most=3)}" if len(steps) > 1 else ""
    stay = "are cancelled, in that order, and stay" if dependants else "is cancelled, and stays"
    preview = Preview(
        title=f"Cancel {subject} from {party}{dependants}",
        afterwards=f"{listed(numbers)} {stay} on record. Nothing is sent to the supplier.",
        arguments=arguments,
        sources=desk.sources(DOCUMENTS),
        lines=tuple(Line(step.number, step.text) for step in steps),
        party=party,
        facts=tuple(Fact(step.number, step.status) for step in steps),
        notes=notes,
        undoes=numbers,
    )

    def write() -> Document:
        for step in steps[:-1]:
            step.take()
        return steps[-1].take()

    return Accepted(preview, write)


OFFERINGS = (
    Offering(
        BUYING_OPERATIONS[records.CANCEL_ORDER],
        accept_order_cancellation,
        BUYER,
        cancels=ORDERS.prefix,
        instead=_reopen_or_close,
    ),
    Offering(
        BUYING_OPERATIONS[records.CANCEL_RECEIPT],
        accept_receipt_cancellation,
        BUYER,
        cancels=DELIVERIES.prefix,
    ),
    Offering(
        BUYING_OPERATIONS[records.CANCEL_INVOICE],
        accept_invoice_cancellation,
        ACCOUNTANT,
        cancels=INVOICES.prefix,
    ),
)
