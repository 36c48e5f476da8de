"""A new purchase in Tryton, its step to a quotation, and a message to a supplier."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from okayed.adapters.targets.tryton.operations.offering import WORDS, Offering, Report
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.operations import messaging, ordering, submitting
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.domain.operations import Fact, Preview

_NO_WAREHOUSE = (
    "Tryton has no default warehouse for you. Choose one on the draft before quoting it."
)


def _order(report: Report) -> Preview:
    figures = report.figures
    lines = [
        ordering.OrderedGoods(
            goods, as_quantity(line["asked"]), line.get("min_order"), line["lead_time_days"]
        )
        for goods, line in zip(report.goods, figures["lines"], strict=True)
    ]
    needed_by = date.fromisoformat(figures["needed_by"]) if figures["needed_by"] else None
    total = report.money(figures["total"])
    return ordering.order_preview(
        ordering.NewOrder(figures["supplier"], lines, needed_by, total, report.sources),
        WORDS,
        today=report.today,
        facts=(_warehouse(report), *_order_facts(report)),
        notes=(*([] if figures["warehouse"] else [_NO_WAREHOUSE]), *_tax_notes(report)),
    )


def _order_facts(report: Report) -> Iterator[Fact]:
    for line in report.figures["lines"] if report.figures["priced"] else ():
        sku, serial = line["sku"], line["latest_order"] or 0
        latest = f"TP-{serial}" if serial else "none"
        yield Fact(f"The latest order for {sku}", latest, ordering.LATEST_ORDER, Decimal(serial))
        yield Fact(f"The unit cost of {sku}", str(report.money(line["unit_cost"])))


def _warehouse(report: Report) -> Fact:
    return Fact("The warehouse", report.figures["warehouse"] or "not chosen")


def _tax_notes(report: Report) -> tuple[str, ...]:
    tax = report.money(report.figures["tax"])
    return (f"The total includes {tax} of tax.",) if tax and tax.amount else ()


def _quotation(report: Report) -> Preview:
    """Word a submission, which in Tryton makes a quotation and not yet a placed order."""
    order, supplier = report.figures["order"], report.figures["supplier"]
    heading = Heading(order, supplier, report.sources, draft=True)
    total = report.money(report.figures["total"])
    preview = submitting.submission_preview(heading, report.goods, total, WORDS)
    # A draft can be edited in Tryton while its card waits.
    lines = (Fact(f"Line {n}", line.text) for n, line in enumerate(preview.lines, 1))
    return replace(
        preview,
        title=f"Submit {order} from {supplier} as a quotation" + (f" for {total}" if total else ""),
        afterwards=f"{order} is a quotation in Tryton, where a buyer can confirm it. "
        + WORDS.nothing_sent,
        facts=(Fact("The supplier", supplier), _warehouse(report), *lines),
        notes=_tax_notes(report),
    )


def _message(report: Report) -> Preview:
    return messaging.message_preview(**report.figures, sources=report.sources)


_ORDER = replace(
    ordering.ORDER,
    title="create purchases",
    description="Order or buy goods from one supplier, as a draft. Tryton sets the prices and"
    " taxes, and quantities are rounded up to the product's purchase unit.",
)
_QUOTE = replace(
    submitting.SUBMIT,
    title="quote purchases",
    description="Turn a draft purchase into a quotation. A person confirms it in Tryton.",
    approve_label="Approve and quote",
)
OFFERINGS = (
    Offering(_ORDER, _order, makes={"purchase.purchase": "purchase order"}),
    Offering(_QUOTE, _quotation),
    Offering(messaging.MESSAGE, _message),
)
