"""A delivery in Tryton, recorded as a draft supplier shipment."""

from dataclasses import replace

from okayed.adapters.targets.tryton.operations.offering import WORDS, Offering, Report
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.operations import receiving
from okayed.bot.domain.operations import Preview


def _receipt(report: Report) -> Preview:
    figures = report.figures
    order = Heading(figures["order"], figures["supplier"], report.sources)
    return receiving.receipt_preview(order, report.goods, figures["reference"], WORDS)


_RECEIVE = replace(
    receiving.RECEIVE,
    title="create supplier shipments",
    description="Record a delivery against a confirmed purchase, as a draft supplier shipment.",
)
OFFERINGS = (Offering(_RECEIVE, _receipt, makes={"stock.shipment.in": "goods receipt"}),)
