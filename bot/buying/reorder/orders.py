"""Purchase-order intents, each with the grounds that let a person judge it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from okayed.bot.buying.model.quantities import MOST_PIECES
from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.buying.reorder import reasons, suppliers
from okayed.bot.buying.reorder.assessment import Assessment, Purchase, planning_levels
from okayed.bot.buying.reorder.charts import stock_chart
from okayed.bot.buying.reorder.forecast_table import ForecastTable
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.domain import limits, wording
from okayed.bot.domain.cards import Chart
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed

ORDERS_COUNTED = "orders_counted"
"""The memo's key for the numbers of the open orders that the figures count as supply."""
_CHARTS = 3
_COLUMNS = (
    *("sku", "name", "sold", "days", "sold_out_days", "per_day", "forecast_per_day"),
    *("on_hand", "reserved", "on_order", "in_drafts", "proposed", "days_of_cover", "runs_out"),
    *("lead_time_days", "reorder_level", "quantity"),
)
_COST_COLUMNS = ("unit_cost", "paid_mean", "paid_deviation", "next_best", "next_best_unit_cost")


def order_intents(assessment: Assessment, target: str) -> list[Intent]:
    """Return an order for each supplier, split if it is too long for one proposal.

    Orders and their lines come most urgent first.
    """
    most = limits.LINES_PER_PROPOSAL
    orders = []
    for supplier, purchases in assessment.purchases.items():
        lines = sorted(purchases, key=_urgency)
        orders += [(supplier, lines[start : start + most]) for start in range(0, len(lines), most)]
    orders.sort(key=lambda order: _urgency(order[1][0]))
    return [
        _intent(
            target,
            supplier,
            {line.item_stock.item.sku: line.quantity for line in lines},
            _grounds(assessment.table, lines),
        )
        for supplier, lines in orders
    ]


def hand_order(
    assessment: Assessment, target: str, *, sku: str, quantity: float, supplier: str | None
) -> Intent | Refusal:
    """Return the intent for an order that a person typed, from the best supplier unless named.

    The target's acceptor rounds it to packs, and judges an unknown supplier.
    """
    table = assessment.table
    snapshot = table.snapshot
    if sku not in table.row_of:
        return Refusal(f"There is no item {sku}.", sources=snapshot.stock_sources)
    if not 0 < quantity <= MOST_PIECES:
        return Refusal(f"Order more than 0 and at most {MOST_PIECES:,}.", sources=())
    item_stock = table.item_stock(table.row_of[sku])
    if supplier is not None:
        names = (offer.supplier for offer in item_stock.offers)
        chosen = next((name for name in names if name.casefold() == supplier.casefold()), supplier)
    elif ranked := suppliers.quotes(item_stock, quantity, priced=snapshot.priced):
        chosen = ranked[0].offer.supplier
    else:
        reason = suppliers.why_unusable(item_stock.offers, priced=snapshot.priced)
        return Refusal(f"{item_stock.item.name} can't be ordered: {reason}.", sources=table.sources)
    quantities = {sku: quantity}
    return _intent(target, chosen, quantities, grounds_for(assessment, quantities, chosen))


def grounds_for(assessment: Assessment, quantities: Mapping[str, float], supplier: str) -> Grounds:
    """Return the grounds that a sweep would give, for an order that a person or the agent chose."""
    table = assessment.table
    rows = [table.row_of[sku] for sku, n in quantities.items() if sku in table.row_of and n > 0]
    item_stocks = [table.item_stock(row) for row in rows]
    levels = planning_levels(table, np.array(rows, dtype=np.int64), item_stocks).tolist()
    lines = [
        _chosen(table, item_stock, level, quantities[item_stock.item.sku], supplier)
        for item_stock, level in zip(item_stocks, levels, strict=True)
    ]
    return _grounds(table, sorted(lines, key=_urgency)) if lines else Grounds()


def _chosen(
    table: ForecastTable, item_stock: ItemStock, level: float, quantity: float, supplier: str
) -> Purchase:
    """Describe a line whose quantity and supplier someone has already chosen."""
    ranked = suppliers.quotes(item_stock, quantity, priced=table.snapshot.priced)
    quote = next((q for q in ranked if q.offer.supplier.casefold() == supplier.casefold()), None)
    rival = next((q for q in ranked if q is not quote), None)
    return Purchase(item_stock, quote.quantity if quote else quantity, level, quote, rival)


def _urgency(line: Purchase) -> tuple[float, float, str]:
    return line.item_stock.urgency(line.lead_days)


def _intent(
    target: str, supplier: str, quantities: Mapping[str, float], grounds: Grounds
) -> Intent:
    items = [{"sku": sku, "quantity": quantity} for sku, quantity in quantities.items()]
    return Intent(target, PURCHASE_ORDER, {"supplier": supplier, "items": items}, grounds)


def _grounds(table: ForecastTable, lines: Sequence[Purchase]) -> Grounds:
    snapshot = table.snapshot
    evidence = Evidence(
        f"Stock, sales and supply on {snapshot.as_of.isoformat()}",
        table.sources,
        _COLUMNS + (_COST_COLUMNS if snapshot.priced else ()),
        tuple(_figures(line) + (_costs(line) if snapshot.priced else ()) for line in lines),
    )
    currency = snapshot.currency if snapshot.priced else None
    counted = {delivery.order for line in lines for delivery in line.item_stock.deliveries}
    memo: dict[str, Any] = {ORDERS_COUNTED: sorted(counted)} if counted else {}
    if snapshot.priced:
        memo["calibration"] = asdict(table.calibration)
    return Grounds(
        summary=_summary(lines) + _suppliers_passed_over(lines),
        reasons={line.item_stock.item.sku: _reason(line, currency) for line in lines},
        evidence=(evidence,),
        charts=tuple(_chart(table, line) for line in lines[:_CHARTS]),
        memo=memo,
    )


def _chart(table: ForecastTable, line: Purchase) -> Chart:
    return stock_chart(
        line.item_stock,
        lead_days=line.lead_days,
        days_behind=table.records.days_behind,
        order=line.quantity,
    )


def _summary(lines: Sequence[Purchase]) -> str:
    """Say in one sentence how urgent the order is."""
    low = sum(line.item_stock.supply < line.level or line.item_stock.supply < 0 for line in lines)
    out = sum(line.item_stock.cover == 0 for line in lines)
    late = sum(0 < line.item_stock.cover < line.lead_days for line in lines)
    if len(lines) == 1:
        name = lines[0].item_stock.item.name
        if (out or late) and not low:
            state = "has run out" if out else "is running out"
            where = "in another proposal" if lines[0].item_stock.proposed else "in an order"
            return f"{name} {state}, but enough is already {where}."
        if out or late:
            return f"{name} {'has run out' if out else 'will run out before a delivery can come'}."
        if lines[0].item_stock.proposed and not low:
            return f"{name} is already in another proposal, which would be enough."
        return f"{name} is {'below' if low else 'not below'} its reorder level."
    worries = [f"{out:,} {'has' if out == 1 else 'have'} run out"] if out else []
    worries += [f"{late:,} will run out before a delivery can come"] if late else []
    if low < len(lines):
        spare = len(lines) - low
        worries.append(f"{spare:,} {'is' if spare == 1 else 'are'} not below the reorder level")
    if worries:
        return f"Of {len(lines):,} items, {listed(worries)}."
    first = min(filter(None, (line.item_stock.runs_out for line in lines)), default=None)
    today = lines[0].item_stock.as_of
    when = f"; the first runs out {wording.day(first, today=today)}" if first else ""
    return f"{len(lines):,} items are low{when}."


def _suppliers_passed_over(lines: Sequence[Purchase]) -> str:
    """Name the suppliers whose rejected orders this one replaces.

    It goes in the summary, which is all that a digest shows of a long order.
    """
    names = listed(sorted({line.passed_over for line in lines if line.passed_over}), most=2)
    return f" This replaces a rejected order from {names}." if names else ""


def _reason(line: Purchase, currency: str | None) -> str:
    if line.quote is None:
        return reasons.situation(line.item_stock, None, line.level)
    situation = reasons.situation(line.item_stock, line.quote.offer, line.level)
    if line.passed_over:
        return f"{situation}\nNot from {line.passed_over}, as that was rejected."
    return f"{situation}\n{reasons.choice(line.quote, line.rival, currency)}"


def _figures(line: Purchase) -> tuple[Cell, ...]:
    """Return a line's cells for `_COLUMNS`."""
    s = line.item_stock
    runs_out = s.runs_out
    return (
        *(s.item.sku, s.item.name, round(s.sold, 2), s.days, s.sold_out_days),
        *(round(s.rate, 3), round(s.forecast, 3), s.on_hand, s.reserved),
        *(s.on_order, s.drafted, s.proposed),
        round(s.cover) if runs_out else None,
        runs_out.isoformat() if runs_out else None,
        *(line.lead_days, math.ceil(line.level), line.quantity),
    )


def _costs(line: Purchase) -> tuple[Cell, ...]:
    """Return a line's cells for `_COST_COLUMNS`."""
    if line.quote is None:
        return (None,) * len(_COST_COLUMNS)
    offer, rival = line.quote.offer, line.rival.offer if line.rival else None
    paid = (None if x is None else round(x, 4) for x in (offer.paid_mean, offer.paid_deviation))
    other = (rival.supplier, str(rival.unit_cost)) if rival else (None, None)
    return (str(offer.unit_cost), *paid, *other)
