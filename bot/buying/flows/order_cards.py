"""Orders under way: where each stands, and the command that takes a document further."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from okayed.bot.buying.model import records
from okayed.bot.buying.model.goods import Goods
from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.buying.model.records import OpenOrder, OrderLine
from okayed.bot.domain.cards import Bullets, Entry, Part, Text
from okayed.bot.domain.money import Money
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.wording import counted, day, listed
from okayed.bot.ports.read import Target

MOST_LISTED = 30
_FOLLOWED_BY = {
    records.PURCHASE_ORDER: records.SUBMIT_ORDER,
    records.SUBMIT_ORDER: records.GOODS_RECEIPT,
    records.GOODS_RECEIPT: records.POST_RECEIPT,
}
_PROMPTS = {
    records.SUBMIT_ORDER: "“orders {0}” lists it for the supplier, and “submit {0}” places it.",
    records.GOODS_RECEIPT: "“receive {0}” when the goods arrive.",
    records.POST_RECEIPT: "“post {0}” adds the goods to stock.",
    records.SUPPLIER_INVOICE: "send me the invoice, or “invoice {0} NUMBER”.",
}


def next_step(target: Target, case: Case) -> str:
    """Say what to type after an approval, if the target offers the step that follows it."""
    status = case.status
    following = _FOLLOWED_BY.get(case.proposal.operation, "")
    if status.state is not State.APPLIED or status.undone_by or following not in target.operations:
        return ""
    assert status.document is not None
    # A quotation, or an order that awaits a workflow, has steps to take in the target first.
    placed = status.document.state.startswith(("submitted", "to receive"))
    if following == records.GOODS_RECEIPT and not placed:
        return ""
    return _PROMPTS[following].format(status.document.number)


def overview(orders: Sequence[OpenOrder], *, today: date) -> Iterator[Part]:
    """List the oldest open orders, each with its progress and next step."""
    oldest = sorted(orders, key=lambda order: (order.ordered_on, order.number))[:MOST_LISTED]
    yield Bullets(
        tuple(Entry(f"{o.number} from {o.supplier}", _progress(o, today)) for o in oldest)
    )
    cut = f"These are the oldest {len(oldest)}. " if len(oldest) < len(orders) else ""
    yield Text(f"{cut}“orders {oldest[0].number}” shows an order's lines.", tone="quiet")


def contents(order: OpenOrder, *, currency: str, today: date) -> Iterator[Part]:
    """Show an order with every line, since a person has to pass it on to the supplier."""
    yield Text(_progress(order, today))
    yield Bullets(tuple(Entry(_line(line, currency)) for line in order.lines))


def _progress(order: OpenOrder, today: date) -> str:
    items, since = counted(len(order.lines), "item"), day(order.ordered_on, today=today)
    if order.draft:
        return f"{items}, a draft since {since}. Next: “submit {order.number}”."
    if order.closed:
        step = _PROMPTS[records.SUPPLIER_INVOICE].format(order.number)
        return f"{items}, with no more to come. Next: {step}"
    missing: defaultdict[str, float] = defaultdict(float)
    for line in order.lines:
        if line.quantity > line.received:
            missing[line.unit] += line.quantity - line.received
    to_come = listed([with_unit(quantity, unit) for unit, quantity in missing.items()]) or "0"
    what = "To come" if any(missing) else "Pieces to come"
    due = f", due {day(order.due_on, today=today)}" if order.due_on else ""
    step = _PROMPTS[records.GOODS_RECEIPT].format(order.number)
    return f"{items}, placed {since}{due}. {what}: {to_come}. Next: {step}"


def _line(line: OrderLine, currency: str) -> str:
    cost = "" if line.unit_cost is None else f" at {Money(line.unit_cost, currency)}"
    received = f", {with_unit(line.received, line.unit)} received" if line.received else ""
    goods = Goods(line.sku, line.name, as_quantity(line.quantity), unit=line.unit)
    return f"{goods.line.text}{cost}{received}"
