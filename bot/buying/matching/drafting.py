"""Turning a document into an operation's arguments, or into a question for its sender."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from okayed.bot.buying.invoices.content import PrintedLine, amount_of
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.names import ItemFinder, nearest_suppliers
from okayed.bot.buying.matching.orders import find_order, lines_by_sku, order_named, outstanding
from okayed.bot.buying.model.records import (
    MOST_ORDERS_ON_A_BILL,
    CatalogueNames,
    OpenOrder,
    SupplierDocuments,
)
from okayed.bot.domain.cards import Input
from okayed.bot.domain.misfits import Misfit
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed

UNEXPLAINED = "Unexplained difference"
"""The line that stands for what a document's own lines and tax leave of its total."""

_INPUTS = {
    "supplier": Input("supplier", "Supplier", required=True, hint="As your system names it."),
    "number": Input("number", "Invoice number", required=True),
    "date": Input("date", "Invoice date", "date", required=True),
    "total": Input("total", "Total", required=True, hint="With tax, as in 1234.56."),
    "order": Input("order", "Purchase order", required=True),
}
_DEMANDS = {
    "date": Misfit((), "type", "date"),
    "total": Misfit((), "example", "1234.56, with no commas or currency sign"),
}


@dataclass(frozen=True, slots=True)
class MissingDetail:
    """A question that only the sender can answer, with the inputs of its form."""

    text: str
    inputs: tuple[Input, ...]


def answered(captured: Captured, values: Mapping[str, str]) -> Captured:
    """Return the document with the sender's answers from the form."""
    answers = {name: text.strip() for name, text in values.items() if name in _INPUTS}
    return replace(captured, answers=answers)


def _question(captured: Captured, sentences: Mapping[str, str]) -> MissingDetail:
    """Build a question from a sentence for each missing field.

    Earlier answers stay in the form, since each submission starts again from the reading.
    """
    names = [name for name in _INPUTS if name in sentences or name in captured.answers]
    inputs = tuple(replace(_INPUTS[name], value=captured.stated(name)) for name in names)
    return MissingDetail(" ".join(sentences.values()), inputs)


def again(captured: Captured, refusal: Refusal) -> MissingDetail:
    """Ask again with the same inputs, showing what was typed and why it was refused."""
    return replace(_question(captured, {}), text=refusal.reason)


def heading_question(
    captured: Captured, supplier: str | None, catalogue: CatalogueNames
) -> MissingDetail | None:
    """Return a question about a missing or invalid supplier, number, date or total, if any."""
    missing = {}
    if not (printed := captured.stated("supplier")):
        missing["supplier"] = "I couldn't read who it is from."
    elif supplier is None:
        near = listed(nearest_suppliers(printed, catalogue.suppliers), joiner="or")
        ask = f"Is it {near}?" if near else "Which is it? A new supplier must be added first."
        missing["supplier"] = f"I know no supplier called “{printed}”. {ask}"
    for name in () if captured.is_delivery else ("number", "date", "total"):
        if not captured.stated(name):
            missing[name] = f"I couldn't read its {name}."
        elif name in captured.answers and not _is_valid(name, captured.answers[name]):
            missing[name] = f"{_INPUTS[name].label} {_DEMANDS[name].demand()}."
    return _question(captured, missing) if missing else None


def _is_valid(name: str, typed: str) -> bool:
    if name == "total":
        return bool(re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,2})?", typed))
    try:
        return name != "date" or bool(date.fromisoformat(typed))
    except ValueError:
        return False


def arguments_for(
    captured: Captured, supplier: str, documents: SupplierDocuments, items: ItemFinder
) -> dict[str, Any] | MissingDetail | Refusal:
    """Return the arguments of an invoice or goods receipt, or ask which order a delivery is for."""
    if not captured.is_delivery:
        return _invoice(captured, supplier, documents, items)
    if order := find_order(captured, documents.open_orders, items):
        return _receipt(captured, order, items)
    awaited = [each.number for each in documents.open_orders if outstanding(each, captured)]
    if not awaited:
        return Refusal(f"No order from {supplier} is waiting for goods.")
    return _question(captured, {"order": f"Which order is it for: {listed(awaited, joiner='or')}?"})


def billed_lines(captured: Captured) -> tuple[PrintedLine, ...]:
    """Return lines before tax that make up the total, the document's own first and in order.

    Whatever they and the tax do not explain becomes a last line, `UNEXPLAINED`.
    """
    content = replace(captured.reading, total=Decimal(captured.stated("total")))
    if (lines := content.net_lines()) is not None:
        return lines
    extras = (PrintedLine(extra.label, amount=extra.amount) for extra in content.adjustments)
    lines = (*content.lines, *extras)
    rest = (content.total or 0) - (content.tax or 0) - amount_of(lines)
    if rest or not lines:
        lines = (*lines, PrintedLine(UNEXPLAINED, amount=rest))
    return tuple(
        replace(line, quantity=line.quantity or Decimal(1), amount=line.amount or Decimal(0))
        for line in lines
    )


def _invoice(
    captured: Captured, supplier: str, documents: SupplierDocuments, items: ItemFinder
) -> dict[str, Any]:
    """Return a bill's arguments. If it names no known order, the target's acceptor finds one."""
    reading, orders = captured.reading, documents.orders
    named = list(filter(None, (order_named(printed, orders) for printed in reading.orders)))
    numbers = list(dict.fromkeys(order.number for order in named))[:MOST_ORDERS_ON_A_BILL]
    likeliest = named or list(filter(None, [find_order(captured, documents.open_orders, items)]))
    ordered, ever_ordered = (
        {line.sku for order in among for line in order.lines} for among in (likeliest, orders)
    )

    def sku_of(line: PrintedLine) -> str | None:
        return items.find(line, ordered) or items.find(line, ever_ordered)

    lines = [
        {
            "description": line.description or "No description",
            "quantity": f"{line.quantity:f}",
            "amount": f"{line.amount:f}",
            "sku": sku_of(line) if place < len(reading.lines) else None,
        }
        for place, line in enumerate(billed_lines(captured))
    ]
    return {
        "supplier": supplier,
        "number": captured.stated("number"),
        "issued_on": captured.stated("date"),
        "lines": lines,
        "tax": str(captured.reading.tax or 0),
        "total": captured.stated("total"),
        "currency": captured.reading.currency,
        "order": ", ".join(numbers) or None,
        **_terms(captured),
    }


def _terms(captured: Captured) -> dict[str, str]:
    """Return the due date and deposit that were read, if they suit the bill's date and total."""
    reading, terms = captured.reading, {}
    if reading.due_on and reading.due_on >= date.fromisoformat(captured.stated("date")):
        terms["due_on"] = reading.due_on.isoformat()
    if reading.paid and 0 < reading.paid <= Decimal(captured.stated("total")):
        terms["paid"] = str(reading.paid)
    return terms


def _receipt(captured: Captured, order: OpenOrder, items: ItemFinder) -> dict[str, Any] | Refusal:
    """Return a goods receipt's arguments.

    If the target would refuse more than is due, that is left out, and the comparison names it.
    """
    ordered, due = lines_by_sku(order), outstanding(order, captured)
    taken: dict[str, Decimal] = {}
    for line in captured.reading.lines:
        if (sku := items.find(line, ordered)) in ordered and line.quantity and line.quantity > 0:
            taken[sku] = taken.get(sku, 0) + line.quantity
    if not order.takes_excess:
        taken = {sku: min(quantity, due.get(sku, Decimal(0))) for sku, quantity in taken.items()}
    if not any(taken.values()):
        return Refusal(f"None of its lines matches anything that is still due on {order.number}.")
    return {
        "order": order.number,
        "items": [{"sku": sku, "quantity": as_number(n)} for sku, n in taken.items() if n],
        "reference": captured.stated("number"),
    }
