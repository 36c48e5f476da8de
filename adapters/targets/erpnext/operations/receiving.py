"""Accepting a goods receipt against an order."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, where
from okayed.adapters.targets.erpnext.names import find_document
from okayed.adapters.targets.erpnext.operations.change import (
    GOODS,
    WORDS,
    Change,
    Draft,
    Offering,
    heading_of,
    stored_goods,
)
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.views import DRAFT, ORDER, ORDER_LINES, RECEIPT, RECEIPT_LINES
from okayed.bot.buying.model.goods import pieces_by_sku
from okayed.bot.buying.model.operations import receiving
from okayed.bot.buying.model.records import GoodsReceipt
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain.operations import Fact
from okayed.bot.domain.wording import number

_MAPPERS = [
    f"erpnext.buying.doctype.purchase_order.{module}.make_purchase_receipt"
    for module in ("purchase_order", "mapper")
]
"""Newer versions have moved it."""


async def accept_receipt(desk: Desk, receipt: GoodsReceipt) -> Change:
    order, reference = await find_document(desk, ORDER, receipt.order), receipt.reference.strip()
    its = where(order=order.number)
    ordered = await desk.rows(ORDER_LINES, f"{GOODS} units_received", its)
    earlier = await desk.rows(RECEIPT_LINES, "receipt reference order_line units", [*its, LIVE])
    heading, awaited = heading_of(desk, order), _awaited(ordered, earlier)
    references = {line.receipt: line.reference or "" for line in earlier}
    pieces = receiving.arriving_pieces(receipt, heading, awaited, references)
    arriving = [(ordered[n], pieces[n] / ordered[n].pieces_per_unit) for n in sorted(pieces)]
    goods = [stored_goods(line, units=units) for line, units in arriving]
    facts = (Fact(f"The {sku} arriving", number(n)) for sku, n in pieces_by_sku(goods).items())
    preview = receiving.receipt_preview(heading, goods, reference, WORDS)
    units_by_line = {line.line: units for line, units in arriving}
    values = partial(_values, desk, order.number, units_by_line, reference)
    return Change(replace(preview, facts=tuple(facts)), Draft(RECEIPT, values))


def _awaited(ordered: list[Row], earlier: list[Row]) -> list[receiving.AwaitedLine]:
    drafted = {line.line: Decimal(0) for line in ordered}
    for other in earlier:
        if other.stage == DRAFT and other.order_line in drafted:
            drafted[other.order_line] += other.units
    return [
        receiving.AwaitedLine(
            line.sku,
            line.name,
            outstanding=(line.units - line.units_received) * line.pieces_per_unit,
            drafted=drafted[line.line] * line.pieces_per_unit,
            pack=None if _measure(line) else (line.pieces_per_unit, line.unit),
            unit=_measure(line),
        )
        for line in ordered
    ]


def _measure(line: Row) -> str:
    """Return the unit, such as kg, of a line that was ordered loose."""
    return unit_named(line.unit) if line.pieces_per_unit == 1 else ""


async def _values(desk: Desk, order: str, arriving: dict[str, Decimal], reference: str) -> Record:
    """ERPNext's own mapping keeps the order's rates, taxes and links."""
    try:
        mapped: Record = await desk.session.ask(_MAPPERS[0], source_name=order)
    except Complaint as complaint:
        if "make_purchase_receipt" not in complaint.words:
            raise
        mapped = await desk.session.ask(_MAPPERS[1], source_name=order)
    lines = [
        line | {"qty": units, "received_qty": units, "idx": None}
        for line in mapped["items"]
        if (units := arriving.get(line["purchase_order_item"], 0)) > 0
    ]
    return mapped | {"items": lines, "supplier_delivery_note": reference}


OFFERINGS = [Offering(receiving.RECEIVE, accept_receipt, RECEIPT)]
