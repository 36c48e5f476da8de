"""Answers about stock that anyone who may read stock can see: none of them rests on a cost."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from okayed.bot.buying.model.quantities import pieces
from okayed.bot.buying.model.records import Offer, OpenOrder, StockSnapshot
from okayed.bot.buying.reorder import reasons, suppliers
from okayed.bot.buying.reorder.assessment import Assessment
from okayed.bot.buying.reorder.charts import stock_chart
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.domain import wording
from okayed.bot.domain.cards import Chart
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.wording import counted

_COLUMNS = (
    *("sku", "name", "on_hand", "reserved", "on_order", "proposed"),
    *("per_day", "days_of_cover", "reorder_level"),
)


def low_stock(assessment: Assessment, *, most: int) -> Evidence:
    """List the items that are below their reorder level even for their quickest supplier.

    Undecided proposals do not count as supply here.
    """
    table = assessment.table
    rows = table.below_level(table.supply - table.proposed, min)
    item_stocks = [replace(table.item_stock(row), proposed=0.0) for row in rows.tolist()]
    leads = [suppliers.lead_days(suppliers.quickest(s.offers)) for s in item_stocks]
    levels = table.levels(rows, leads)
    ranked = sorted(range(len(rows)), key=lambda n: item_stocks[n].urgency(leads[n]))
    return Evidence(
        f"{counted(len(rows), 'item')} low on stock, of {assessment.checked:,} checked",
        table.snapshot.stock_sources,
        _COLUMNS,
        tuple(_row(item_stocks[n], table.proposed.item(rows[n]), levels[n]) for n in ranked[:most]),
        truncated=len(rows) > most,
    )


def _row(s: ItemStock, proposed: float, level: float) -> tuple[Cell, ...]:
    amounts = (
        int(x) if x.is_integer() else x for x in (s.on_hand, s.reserved, s.on_order, proposed)
    )
    cover = round(s.cover) if s.runs_out else None
    return (s.item.sku, s.item.name, *amounts, round(s.rate, 2), cover, math.ceil(level))


def outlook(assessment: Assessment, sku: str) -> tuple[str, Chart | None]:
    """Describe one item's sales and cover, with a chart if it sells."""
    table = assessment.table
    if (row := table.row_of.get(sku)) is None:
        return f"There is no item {sku}.", None
    item_stock = replace(table.item_stock(row), proposed=0.0)
    offer = suppliers.quickest(item_stock.offers)
    lead_days = suppliers.lead_days(offer)
    text = reasons.situation(item_stock, offer, table.levels(np.array([row]), [lead_days]).item())
    if proposed := table.proposed.item(row):
        text += f" An order for {pieces(proposed)} awaits a decision."
    if not item_stock.sold:
        return text, None
    return text, stock_chart(item_stock, lead_days=lead_days, days_behind=table.records.days_behind)


def late_orders(snapshot: StockSnapshot) -> list[str]:
    """Describe each order that counts as supply and should have come by now, oldest first."""
    offers = {(offer.supplier, offer.sku): offer for offer in snapshot.offers}
    orders = sorted(snapshot.open_orders, key=lambda order: (order.ordered_on, order.number))
    return [late for order in orders if (late := _lateness(order, offers, snapshot.as_of))]


def _lateness(order: OpenOrder, offers: Mapping[tuple[str, str], Offer], today: date) -> str:
    """Say how the order is late, or return "" if it is not."""
    due = [line for line in order.lines if line.quantity > line.received]
    if order.closed or not due:
        return ""
    lead_days = max(suppliers.lead_days(offers.get((order.supplier, line.sku))) for line in due)
    age = (today - order.ordered_on).days
    name = f"{order.number} from {order.supplier}"
    what = f"of {due[0].name}" if len(due) == 1 else f"pieces of {counted(len(due), 'item')}"
    missing = f"{pieces(sum(line.quantity - line.received for line in due))} {what}"
    overdue = order.due_on is not None and order.due_on < today
    if order.draft:
        if age <= lead_days and not overdue:
            return ""
        return (
            f"{name} is still a draft after {counted(age, 'day')}, and counts as {missing} "
            "on order: submit or cancel it."
        )
    if order.due_on and overdue:
        late = counted((today - order.due_on).days, "day")
        when = wording.day(order.due_on, today=today)
        return f"{name} is {late} overdue (due {when}), with {missing} still to come."
    if order.due_on is None and age > lead_days:
        return (
            f"{name} was ordered {counted(age, 'day')} ago and delivery should take "
            f"{lead_days}, with {missing} still to come."
        )
    return ""
