"""Answers about stock: what is low, how one item stands, and which orders are late.

A reorder level follows the usual supplier, who is chosen by price. So an answer rests on costs
unless its assessment was made without them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from okayed.bot.buying.model.quantities import pieces
from okayed.bot.buying.model.records import Offer, OpenOrder, OrderLine, StockSnapshot
from okayed.bot.buying.reorder import reasons, suppliers
from okayed.bot.buying.reorder.assessment import Assessment, planning_levels
from okayed.bot.buying.reorder.charts import stock_chart
from okayed.bot.buying.reorder.forecast_table import awaited_lines, by_sku
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.domain import wording
from okayed.bot.domain.cards import Chart
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.wording import counted, listed

_COLUMNS = (
    *("sku", "name", "on_hand", "reserved", "on_order", "in_drafts", "proposed"),
    *("per_day", "days_of_cover", "reorder_level"),
)
_DRAFT_DAYS = 2
"""A draft order of this age is chased."""


def low_stock(assessment: Assessment, *, most: int) -> Evidence:
    """List the items that are below their reorder level, or that sell and have run out.

    Drafts and undecided proposals do not count as supply here.
    """
    table = assessment.table
    placed, empty = table.free + table.on_order, (table.free <= 0) & (table.plain_rate > 0)
    rows = np.union1d(table.below_level(placed), np.flatnonzero(empty))
    item_stocks = [table.item_stock(row) for row in rows.tolist()]
    levels = planning_levels(table, rows, item_stocks).tolist()
    low = [
        (one, level)
        for row, one, level in zip(rows.tolist(), item_stocks, levels, strict=True)
        if empty[row] or placed[row] < level
    ]
    low.sort(key=lambda e: e[0].urgency(suppliers.lead_days(suppliers.quickest(e[0].offers))))
    title = f"{counted(len(low), 'item')} low on stock, of {assessment.checked:,} checked"
    out = sum(one.free <= 0 for one, _ in low)
    return Evidence(
        f"{title}; {out:,} out of stock" if out else title,
        table.sources,
        _COLUMNS,
        tuple(_row(*entry) for entry in low[:most]),
        truncated=len(low) > most,
    )


def _row(s: ItemStock, level: float) -> tuple[Cell, ...]:
    amounts = (s.on_hand, s.reserved, s.on_order, s.drafted, s.proposed)
    plain = (int(amount) if amount.is_integer() else amount for amount in amounts)
    cover = round(s.cover) if s.runs_out else None
    return (s.item.sku, s.item.name, *plain, round(s.rate, 2), cover, math.ceil(level))


def outlook(assessment: Assessment, sku: str) -> tuple[str, Chart | None]:
    """Describe one item's sales and cover, with a chart if it sells.

    Its delivery time and reorder level are those that an order for it would show.
    """
    table = assessment.table
    if (row := table.row_of.get(sku)) is None:
        return f"There is no item {sku}.", None
    item_stock, rows = replace(table.item_stock(row), proposed=0.0), np.array([row])
    level, batch = planning_levels(table, rows, [item_stock]).item(), table.batches(rows).item()
    need = max(math.ceil(max(level - item_stock.supply, 0) + batch), 1)
    quotes = suppliers.quotes(item_stock, need, priced=table.snapshot.priced)
    offer = quotes[0].offer if quotes else suppliers.quickest(item_stock.offers)
    text = reasons.situation(item_stock, offer, level)
    if offer and len(item_stock.offers) > 1:
        text += f" The delivery time is that of {offer.supplier}."
    if proposed := table.proposed.item(row):
        text += f" An order for {pieces(proposed, item_stock.item.unit)} awaits a decision."
    if not item_stock.sold:
        return text, None
    lead_days = suppliers.lead_days(offer)
    return text, stock_chart(item_stock, lead_days=lead_days, days_behind=table.records.days_behind)


def imbalances(assessment: Assessment) -> list[str]:
    """Name the items that sell and are out in one warehouse while another has stock."""
    table = assessment.table
    out = {s.sku for s in table.snapshot.stock if s.warehouse and s.on_hand <= s.reserved}
    rows = (table.row_of[sku] for sku in out if sku in table.row_of)
    selling = (table.item_stock(row) for row in rows if table.plain_rate[row])
    fastest = sorted(selling, key=lambda one: (-one.rate, one.item.sku))
    return [f"{one.item.name}: {one.imbalance}." for one in fastest if one.imbalance]


def late_orders(snapshot: StockSnapshot) -> list[str]:
    """Describe each order that has overdue lines or is an ageing draft, oldest first."""
    offers = by_sku(snapshot.offers)
    orders = sorted(snapshot.open_orders, key=lambda order: (order.ordered_on, order.number))
    return [late for order in orders if (late := _lateness(order, offers, snapshot.as_of))]


def _lateness(order: OpenOrder, offers: Mapping[str, list[Offer]], today: date) -> str:
    """Say how the order is late, or return "" if it is not."""
    awaited = list(awaited_lines(order, offers))
    name, age = f"{order.number} from {order.supplier}", (today - order.ordered_on).days
    if order.draft and awaited and age >= _DRAFT_DAYS:
        return (
            f"{name} is still a draft after {counted(age, 'day')}, and stops "
            f"{_missing([line for line, _ in awaited])} being proposed again: submit or cancel it."
        )
    if order.draft or not (late := [(line, due) for line, due in awaited if due < today]):
        return ""
    first = min(due for _, due in late)
    overdue = f"{counted((today - first).days, 'day')} overdue"
    missing = _missing([line for line, _ in late])
    return f"{name} is {overdue} (due {wording.day(first, today=today)}), with {missing} to come."


def _missing(lines: Sequence[OrderLine]) -> str:
    """Name what these lines have still to deliver."""
    missing = [f"{pieces(x.quantity - x.received, x.unit)} of {x.name}" for x in lines]
    return listed(missing, most=2)
