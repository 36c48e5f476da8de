"""The sentences that explain a line: its sales, its cover and its supplier."""

import math
from collections.abc import Iterator
from decimal import Decimal

from okayed.bot.buying.model.quantities import as_quantity, pieces, with_unit
from okayed.bot.buying.model.records import Offer
from okayed.bot.buying.reorder.forecast import USUAL_DAYS
from okayed.bot.buying.reorder.item_stock import ItemStock
from okayed.bot.buying.reorder.suppliers import SupplierQuote, lead_days
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import counted, day, listed

_BARS = "▁▂▃▄▅▆▇"
"""A sparkline's bars. The full block is left out: steady sales would look like a redaction."""
_NOTABLE = 2
"""A forecast this many times above or below the plain rate is worth a mention."""


def daily(rate: float) -> str:
    """Format a daily rate so that a small one does not show as 0.0."""
    return f"{rate:,.1f}" if rate >= 0.095 or not rate else f"{rate:.1g}"


def sparkline(item_stock: ItemStock) -> str:
    """Draw recent sales with a bar a week, or a bar a day if there is less than a fortnight."""
    days = item_stock.recent.tolist()
    step = 7 if len(days) >= 14 else 1
    bars = [sum(days[start : start + step]) for start in range(len(days) % step, len(days), step)]
    top = max(bars) or 1
    drawn = "".join(_BARS[math.ceil(bar / top * (len(_BARS) - 1))] for bar in bars)
    # Level bars show nothing, and look like words that were blacked out.
    return drawn if len(set(drawn)) > 1 else ""


def situation(item_stock: ItemStock, offer: Offer | None, level: float) -> str:
    """Describe an item's sales, supply, cover and reorder level.

    For example: "Sells 2.1 a day ▂▃▅▃▆▇; 14 on hand − 2 reserved + 0 on order = 12, which is 6 days
    of cover".
    """
    sentence = f"{_sales(item_stock)}; {arithmetic(item_stock)}{_cover(item_stock)}"
    if offer:
        assumed = " (assumed: none is on record)" if offer.lead_time_days is None else ""
        sentence += f", and delivery takes {counted(lead_days(offer), 'day')}{assumed}"
    asides = (*_awaited(item_stock), item_stock.imbalance)
    return f"{sentence}.{_level(item_stock, level)}" + "".join(f" {a}." for a in asides if a)


def _awaited(item_stock: ItemStock) -> Iterator[str]:
    """Say when the next delivery lands, and which orders are only drafts."""
    if placed := [d for d in item_stock.deliveries if not d.draft]:
        first, today = min(placed, key=lambda d: d.due_on), item_stock.as_of
        tense = "was" if first.due_on < today else "is"
        what = f"{first.order}, for {pieces(first.quantity, item_stock.item.unit)},"
        yield f"{what} {tense} due {day(first.due_on, today=today)}"
    if drafts := sorted({d.order for d in item_stock.deliveries if d.draft}):
        state = "is only a draft" if len(drafts) == 1 else "are only drafts"
        yield f"{listed(drafts, most=3)} {state}, and nothing comes until an order is placed"


def _level(item_stock: ItemStock, level: float) -> str:
    """State the reorder level, and why it may look high or low beside the plain rate."""
    if not item_stock.forecast:
        return " Too few recent sales to reorder on." if item_stock.sold else ""
    if item_stock.dormant:
        return " It has not sold for six weeks, so it is reordered only when none is left."
    aside = ""
    if item_stock.forecast > item_stock.rate * _NOTABLE:
        aside = ", as it has sold faster"
    elif item_stock.rate > max(item_stock.forecast * _NOTABLE, 1):
        aside = ", as it usually sells less"
    unit = item_stock.item.unit
    shown = float(f"{level:.2g}") if unit and level < 10 else math.ceil(level)
    return f" Reorder level {with_unit(shown, unit)}{aside}."


def arithmetic(item_stock: ItemStock) -> str:
    """Spell out the sum that gives an item's supply."""
    places = [
        f"{pieces(stock.on_hand)} in {stock.warehouse or 'no named warehouse'}"
        for stock in item_stock.stock
    ]
    where = f" ({listed(places, most=5)})" if len(places) > 1 else ""
    if len(places) == 1 and item_stock.stock[0].warehouse:
        where = f" in {item_stock.stock[0].warehouse}"
    unplaced = {"in drafts": item_stock.drafted, "proposed": item_stock.proposed}
    others = "".join(f" + {pieces(amount)} {what}" for what, amount in unplaced.items() if amount)
    unit = item_stock.item.unit
    return (
        f"{pieces(item_stock.on_hand, unit)} on hand{where}"
        f" − {pieces(item_stock.reserved)} reserved"
        f" + {pieces(item_stock.on_order)} on order{others} = {pieces(item_stock.supply, unit)}"
    )


def _sales(item_stock: ItemStock) -> str:
    if not item_stock.sold:
        return "No recent sales"
    period = f" over {counted(item_stock.days, 'day')}" if item_stock.days != USUAL_DAYS else ""
    empty = item_stock.sold_out_days
    aside = f" (not counting {counted(empty, 'sold-out day')})" if empty else ""
    rate = f"{daily(item_stock.rate)} {item_stock.item.unit}".rstrip()
    return f"Sells {rate} a day{period}{aside} {sparkline(item_stock)}".rstrip()


def _cover(item_stock: ItemStock) -> str:
    """Say how long the shelf lasts. That is the sum's own cover only if nothing is awaited."""
    if not item_stock.sold:
        return ""
    awaiting = item_stock.supply != item_stock.free
    if item_stock.free <= 0 and awaiting:
        return ". The shelf is empty" if item_stock.on_hand <= 0 else ". All on hand is reserved"
    if item_stock.free <= 0:
        return ", so it has run out"
    subject = ". The shelf has" if awaiting else ", which is"
    if item_stock.rate and item_stock.cover > item_stock.free / item_stock.rate:
        subject = ". The shelf, with what is due in time, has"
    if item_stock.runs_out is None:
        return f"{subject} years of cover"
    until = day(item_stock.runs_out, today=item_stock.as_of)
    days = counted(whole, "day") if (whole := round(item_stock.cover)) else "under a day"
    return f"{subject} {days} of cover (runs out {until})"


def choice(quote: SupplierQuote, rival: SupplierQuote | None, currency: str | None) -> str:
    """Say why this supplier was chosen, and what the next best would cost.

    With no `currency`, prices are left out.
    """
    if rival is None:
        return "No other supplier to compare."
    other = f"{rival.offer.supplier}, {_terms(rival, currency)}"
    blind = "" if currency else " Prices were not compared."
    if rival.burden < quote.burden:
        return f"Worth comparing: {other}.{blind}"
    tie = "Equal terms" if currency else "Equal on packs and delivery"
    return f"{_advantage(quote, rival) or tie}; next best is {other}.{blind}"


def _advantage(quote: SupplierQuote, rival: SupplierQuote) -> str:
    """Name the quote's greatest advantage over its rival, or return "" if it has none."""
    # With smaller packs the rival's total can be the lower one, which would read as a mistake.
    cheapest = "Best price a piece" if _total(rival) < _total(quote) else "Best price"
    gains = {
        cheapest: rival.price - quote.price,
        "Past prices were lower or steadier": rival.price_risk - quote.price_risk,
        "Packs and minimum fit best": rival.surplus - quote.surplus,
        "Delivers sooner": rival.waiting - quote.waiting,
    }
    best = max(gains, key=gains.__getitem__)
    if gains[best] > 0:
        return best
    return "Delivers sooner" if lead_days(quote.offer) < lead_days(rival.offer) else ""


def _terms(quote: SupplierQuote, currency: str | None) -> str:
    days = counted(lead_days(quote.offer), "day")
    if currency is None:
        return f"{quote.quantity:,} in {days}"
    return f"{Money(_total(quote), currency).rounded()} for {quote.quantity:,} in {days}"


def _total(quote: SupplierQuote) -> Decimal:
    return (quote.offer.unit_cost or Decimal(0)) * as_quantity(quote.quantity)
