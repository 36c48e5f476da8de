"""Accepting a goods receipt against an order."""

from collections import Counter
from decimal import Decimal
from functools import partial

from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.desk import LIVE, Desk, Row, where
from okayed.adapters.targets.erpnext.operations.change import (
    GOODS,
    Change,
    Draft,
    Offering,
    stored_line,
)
from okayed.adapters.targets.erpnext.operations.progress import awaiting_goods, goods_in
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.views import DRAFT, ORDER_LINES, RECEIPT, RECEIPT_LINES
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.records import GOODS_RECEIPT, GoodsReceipt
from okayed.bot.domain.operations import Fact, Preview
from okayed.bot.domain.wording import number

_MAPPERS = [
    f"erpnext.buying.doctype.purchase_order.{module}.make_purchase_receipt"
    for module in ("purchase_order", "mapper")
]
"""Newer versions have moved it."""


async def accept_receipt(desk: Desk, receipt: GoodsReceipt) -> Change:
    order, reference = await awaiting_goods(desk, receipt.order), receipt.reference.strip()
    its = where(order=order.number)
    ordered = await desk.rows(ORDER_LINES, f"{GOODS} units_received", its)
    earlier = await desk.rows(RECEIPT_LINES, "receipt reference order_line units", [*its, LIVE])
    # Drafts count, so that no two receipts can claim the same goods.
    due = {line.line: line.units - line.units_received for line in ordered}
    for other in earlier:
        if reference and (other.reference or "").casefold() == reference.casefold():
            desk.decline(f"Delivery note {reference} is already recorded as {other.receipt}.")
        if other.stage == DRAFT and other.order_line in due:
            due[other.order_line] -= other.units
    arriving = _shared_out(desk, receipt, order.number, ordered, due) if receipt.items else due
    lines = [stored_line(o, units=arriving[o.line]) for o in ordered if arriving.get(o.line, 0) > 0]
    if not lines:
        desk.decline(f"Nothing more is due on {order.number}, counting draft goods receipts.")
    pieces: dict[str, Decimal] = {}
    for line in lines:
        pieces[line.key] = pieces.get(line.key, Decimal(0)) + (line.quantity or 0)
    items = [{"sku": sku, "quantity": int(count)} for sku, count in pieces.items()]
    preview = Preview(
        title=f"Receive {goods_in(lines)} from {order.supplier} on {order.number}",
        afterwards="a draft goods receipt exists in ERPNext. Stock rises only when it is posted.",
        arguments={
            "order": order.number,
            "items": [] if any(count % 1 for count in pieces.values()) else items,
            "reference": reference,
        },
        sources=desk.sources,
        lines=tuple(lines),
        party=order.supplier,
        facts=tuple(Fact(f"The {sku} arriving", number(count)) for sku, count in pieces.items()),
    )
    return Change(
        preview, Draft(RECEIPT, partial(_values, desk, order.number, arriving, reference))
    )


def _shared_out(
    desk: Desk, receipt: GoodsReceipt, order: str, ordered: list[Row], due: dict[str, Decimal]
) -> dict[str, Decimal]:
    """Units by order line. An item that is on several lines fills them in turn."""
    asked: Counter[str] = Counter()
    on_order = {line.sku.casefold(): line for line in ordered}
    for given in receipt.items:
        if given.sku.casefold() not in on_order:
            desk.decline(f"'{given.sku}' is not on {order}.")
        asked[given.sku.casefold()] += given.quantity
    left, arriving = {key: Decimal(count) for key, count in asked.items()}, {}
    for line in ordered:
        key, pack = line.sku.casefold(), line.pieces_per_unit
        if (taken := min(left.get(key, Decimal(0)), due[line.line] * pack)) > 0:
            left[key] -= taken
            arriving[line.line] = taken / pack
            if taken % pack and taken != due[line.line] * pack:
                desk.decline(
                    f"{line.name} was ordered by the {line.unit} of {number(pack)}, so "
                    f"{number(taken)} can't be received; {number((taken // pack + 1) * pack)} can."
                )
    for key, over in left.items():
        if over:
            desk.decline(
                f"{order} has {number(asked[key] - over)} of {on_order[key].name} still due, "
                f"counting draft goods receipts, so {asked[key]:,} can't be received."
            )
    return arriving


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


OFFERINGS = [Offering(BUYING_OPERATIONS[GOODS_RECEIPT], accept_receipt, RECEIPT)]
