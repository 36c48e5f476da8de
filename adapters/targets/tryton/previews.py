"""Wording the companion's figures as a preview."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from okayed.adapters.targets.tryton.operations import LATEST_ORDER, OPERATIONS, UNDOING
from okayed.bot.buying.model import records
from okayed.bot.buying.model.previews import (
    bill_preview,
    lateness_notes,
    message_preview,
    rounding_notes,
)
from okayed.bot.buying.model.quantities import goods_in_words
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Line, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import listed, number

Figures = Mapping[str, Any]

_UNSENT = "Nothing is sent to the supplier."


def preview_of(
    operation: str, figures: Figures, sources: tuple[Source, ...], *, today: date
) -> Preview:
    wordings: dict[str, Callable[[Figures], Preview]] = {
        records.PURCHASE_ORDER: partial(_order, today=today),
        records.SUBMIT_ORDER: _submission,
        records.GOODS_RECEIPT: _receipt,
        records.SUPPLIER_INVOICE: _invoice,
        records.MESSAGE_SUPPLIER: lambda figures: message_preview(**figures),
    }
    word = _cancellation if OPERATIONS[operation].reverses else wordings[operation]
    return replace(word(figures), sources=sources)


def _money(amount: str | None, currency: str) -> Money | None:
    return None if amount is None else Money(Decimal(amount), currency)


def _goods(lines: list[Figures]) -> str:
    return goods_in_words(lines[0]["name"], int(lines[0]["pieces"]), lines=len(lines))


def _items(lines: list[Figures]) -> list[dict[str, Any]]:
    return [{"sku": line["sku"], "quantity": int(line["pieces"])} for line in lines]


def _line(line: Figures, currency: str = "") -> Line:
    """48 × Oat milk (OAT), as 4 × Box at £30.00 = £120.00"""
    pieces, cost = Decimal(line["pieces"]), None
    text = f"{number(pieces)} × {line['name']}" + (f" ({line['sku']})" if line["sku"] else "")
    if "unit" in line:
        text += f", as {number(Decimal(line['quantity']))} × {line['unit']}"
    if "price" in line:
        price, cost = Decimal(line["price"]).normalize(), Decimal(line["unit_cost"])
        text += f" at {Money(price, currency)} = {_money(line['amount'], currency)}"
    return Line(
        line["sku"] or line["name"], text, pieces, cost, line.get("pack_size"), line["name"]
    )


def _purchase(figures: Figures, title: str, afterwards: str, arguments: Figures) -> Preview:
    """What ordering and quoting have in common."""
    currency = figures["currency"]
    total, tax = _money(figures["total"], currency), _money(figures["tax"], currency)
    return Preview(
        title=title + (f" for {total}" if total else ""),
        afterwards=f"{afterwards} {_UNSENT}",
        arguments=dict(arguments),
        sources=(),
        lines=tuple(_line(line, currency) for line in figures["lines"]),
        party=figures["supplier"],
        amount=total,
        facts=(Fact("The warehouse", figures["warehouse"] or "not chosen"),),
        notes=(f"The total includes {tax} of tax.",) if tax and tax.amount else (),
        unpriced=not figures["priced"],
    )


def _order(figures: Figures, *, today: date) -> Preview:
    lines, supplier = figures["lines"], figures["supplier"]
    preview = _purchase(
        figures,
        f"Order {_goods(lines)} from {supplier}",
        "a draft purchase exists in Tryton.",
        {"supplier": supplier, "items": _items(lines), "needed_by": figures["needed_by"]},
    )
    return replace(
        preview,
        facts=(*preview.facts, *_order_facts(figures)),
        notes=(*_order_notes(figures, today), *preview.notes),
    )


def _order_facts(figures: Figures) -> Iterator[Fact]:
    for line in figures["lines"] if figures["priced"] else ():
        sku, serial = line["sku"], line["latest_order"] or 0
        latest = f"TP-{serial}" if serial else "none"
        yield Fact(f"The latest order for {sku}", latest, LATEST_ORDER, Decimal(serial))
        yield Fact(f"The unit cost of {sku}", str(_money(line["unit_cost"], figures["currency"])))


def _order_notes(figures: Figures, today: date) -> Iterator[str]:
    for line in figures["lines"]:
        asked, pieces, pack = line["asked"], int(line["pieces"]), line["pack_size"]
        yield from rounding_notes(line["name"], asked=asked, ordered=pieces, pack_size=pack)
    if not figures["warehouse"]:
        yield "Tryton has no default warehouse for you. Choose one on the draft before quoting it."
    if needed_by := figures["needed_by"]:
        takes = max(line["lead_time_days"] or 0 for line in figures["lines"])
        yield from lateness_notes(date.fromisoformat(needed_by), today=today, lead_days=takes)


def _submission(figures: Figures) -> Preview:
    order = figures["order"]
    preview = _purchase(
        figures,
        f"Submit {order} from {figures['supplier']} as a quotation",
        f"{order} is a quotation in Tryton, where a buyer can confirm it.",
        {"order": order},
    )
    # A draft can be edited in Tryton while its card waits.
    lines = (Fact(f"Line {n}", line.text) for n, line in enumerate(preview.lines, 1))
    return replace(preview, facts=(Fact("The supplier", preview.party), *preview.facts, *lines))


def _receipt(figures: Figures) -> Preview:
    lines, order = figures["lines"], figures["order"]
    return Preview(
        title=f"Receive {_goods(lines)} from {figures['supplier']} on {order}",
        afterwards="a draft supplier shipment exists in Tryton. "
        "Next, receive it there: stock rises only then.",
        arguments={"order": order, "items": _items(lines), "reference": figures["reference"]},
        sources=(),
        lines=tuple(map(_line, lines)),
        party=figures["supplier"],
    )


def _invoice(figures: Figures) -> Preview:
    bill = records.SupplierInvoice.model_validate(figures["arguments"], strict=False)
    currency, draft = bill.currency if figures["priced"] else None, figures.get("draft")
    holder = f"Tryton's own draft {draft}" if draft else "a new draft in Tryton"
    preview = bill_preview(bill, holder=holder, currency=currency)
    facts = [Fact("Tryton's own draft", draft or "none")]
    if draft and currency:
        facts.append(Fact(f"The total of {draft}", str(_money(figures["draft_total"], currency))))
    notes = _invoice_notes(figures, bill, preview.amount) if preview.amount else ()
    return replace(preview, facts=tuple(facts), notes=tuple(notes))


def _invoice_notes(figures: Figures, bill: records.SupplierInvoice, total: Money) -> Iterator[str]:
    expected = _money(figures["draft_total"], total.currency)
    if expected and expected != total:
        yield f"Tryton expected {expected}. The lines of {figures['draft']} are changed to match."
    if figures["unconfirmed"]:
        yield f"{bill.order} is not confirmed yet."
    if others := figures["other_drafts"]:
        yield f"Tryton also awaits a bill in {listed(others)}. If this is it, name its order."
    if figures["untaxed"]:
        yield "The invoice shows no tax, so the taxes that Tryton would add are left off."


def _cancellation(figures: Figures) -> Preview:
    named, supplier = figures["number"], figures["supplier"]
    _, argument = UNDOING[named[:3]]
    verb, fate = "Cancel", "is cancelled, and stays on record"
    if figures.get("deletes"):
        verb, fate = "Delete", "is deleted with its attachments, and its order awaits a bill again"
    elif argument == "receipt":
        fate = "is cancelled, and its order awaits those goods again"
    theirs = f" (their {figures['reference']})" if figures.get("reference") else ""
    told = f"{supplier} is not told. If they have the order, cancel it with them too."
    return Preview(
        title=f"{verb} {named} from {supplier}",
        afterwards=f"{named} {fate}. {_UNSENT}",
        arguments={argument: named},
        sources=(),
        lines=(Line(named, f"{verb} {figures['state']} {named}{theirs}"),),
        party=supplier,
        facts=(Fact(named, f"{figures['state']}{theirs}"),),
        notes=(told,) if figures["state"] == "quotation" else (),
        undoes=(named,),
    )
