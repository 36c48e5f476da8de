"""The commands that start from what is on order: listing it, receiving it and billing it."""

from collections.abc import Iterator
from decimal import Decimal

from okayed.bot.buying.flows import order_cards
from okayed.bot.buying.flows.document_commands import propose_on
from okayed.bot.buying.flows.inventory import Inventory, inventories_of
from okayed.bot.buying.flows.stock_commands import NO_STOCK
from okayed.bot.buying.flows.typed_quantities import as_asked, in_item_unit, read_quantity
from okayed.bot.buying.matching.orders import pieces
from okayed.bot.buying.model import records
from okayed.bot.buying.model.goods import item_key
from okayed.bot.domain.cards import Text
from okayed.bot.domain.messages import Content
from okayed.bot.domain.money import Money
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, counted
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.propose import propose_or_say_why


async def receive(
    interaction: Interaction, number: str, typed: str | None, unit: str | None, sku: str | None
) -> None:
    """Propose a goods receipt for all that is due on an order, or for a quantity of one item."""
    if typed is None:
        return await propose_on(interaction, number, records.GOODS_RECEIPT, order=number)
    arrived = await _arrived(interaction, number, typed, unit=unit, sku=sku)
    if isinstance(arrived, Refusal):
        return await interaction.reply_privately(arrived.reason)
    items = [{"sku": arrived[0], "quantity": as_asked(arrived[1])}]
    return await propose_on(interaction, number, records.GOODS_RECEIPT, order=number, items=items)


async def _arrived(
    interaction: Interaction, number: str, typed: str, *, unit: str | None, sku: str | None
) -> tuple[str, Decimal] | Refusal:
    """Return the SKU that a typed delivery is of, and its quantity in that item's unit."""
    if isinstance(quantity := read_quantity(typed), Refusal):
        return quantity
    if sku and not unit:
        return sku, quantity
    if isinstance(found := await _open_order(interaction, number), Refusal):
        return found
    lines = {item_key(line.sku): line for line in found[2].lines}
    if unit and not sku and item_key(unit) in lines:
        return unit, quantity  # It is a SKU, such as L.
    if sku and item_key(sku) not in lines:
        return sku, quantity  # The target says that it is not on the order.
    if not sku and len(lines) != 1:
        amount = f"{typed} {unit}" if unit else typed
        return Refusal(f"Say which item: receive {number} {amount} SKU")
    line = lines[item_key(sku)] if sku else found[2].lines[0]
    quantity = in_item_unit(quantity, unit or "", name=line.name, unit=line.unit)
    return quantity if isinstance(quantity, Refusal) else (line.sku, quantity)


async def invoice(interaction: Interaction, number: str, their_number: str | None) -> None:
    """Propose an invoice for what has arrived and is not yet billed, at the ordered prices."""
    if their_number is None:
        return await interaction.reply_privately(
            f"Add the supplier's invoice number: invoice {number} NUMBER"
        )
    found = await _open_order(interaction, number)
    if isinstance(found, Refusal):
        return await interaction.reply_privately(found.reason)
    inventory, book, order = found
    if book.cost_sources is None:
        return await interaction.reply_privately("That takes an account that can see costs.")
    if not (lines := list(_unbilled(order, book.currency))):
        return await interaction.reply_privately(
            f"Nothing has arrived on {order.number} that is not yet billed. "
            "Goods count once their receipt is posted."
        )
    arguments = {
        "supplier": order.supplier,
        "number": their_number,
        "issued_on": interaction.bot.gate.today().isoformat(),
        "lines": lines,
        "total": str(sum(Decimal(line["amount"]) for line in lines)),
        "order": order.number,
    }
    summary = "Dated today, at the ordered prices and with no tax. Edit it to match their bill."
    grounds = Grounds(summary, sources=(*book.sources, *book.cost_sources))
    return await propose_or_say_why(
        interaction, Intent(inventory.account.target, records.SUPPLIER_INVOICE, arguments, grounds)
    )


def _unbilled(order: records.OpenOrder, currency: str) -> Iterator[dict[str, str]]:
    for line in order.lines:
        quantity = pieces(line.received - line.invoiced)
        if quantity > 0 and line.unit_cost is not None:
            amount = Money(quantity * line.unit_cost, currency).rounded().amount
            yield {
                "description": line.name,
                "quantity": f"{quantity:f}",
                "amount": str(amount),
                "sku": line.sku,
            }


async def list_orders(interaction: Interaction) -> None:
    replies: list[Content] = []
    for inventory in inventories_of(interaction.bot, interaction.person):
        book = await inventory.open_orders()
        if isinstance(book, Refusal):
            replies.append(interaction.privately(book.reason))
        elif orders := book.orders:
            parts = [*order_cards.overview(orders, today=interaction.bot.gate.today())]
            replies += notes(counted(len(orders), "open order"), parts, book.sources)
        else:
            replies += notes("", [Text("No order is open.")], book.sources)
    await interaction.reply(replies or [interaction.privately(NO_STOCK.reason)])


async def show_order(interaction: Interaction, number: str) -> None:
    found = await _open_order(interaction, number)
    if isinstance(found, Refusal):
        return await interaction.reply_privately(found.reason)
    _, book, order = found
    today = interaction.bot.gate.today()
    parts = list(order_cards.contents(order, currency=book.currency, today=today))
    sources = (*book.sources, *(book.cost_sources or ()))
    return await interaction.reply(notes(f"{order.number} from {order.supplier}", parts, sources))


async def _open_order(
    interaction: Interaction, number: str
) -> tuple[Inventory, records.OrderBook, records.OpenOrder] | Refusal:
    """Find an open order in the first of the person's targets that has it."""
    for inventory in inventories_of(interaction.bot, interaction.person):
        book = await inventory.open_orders(number)
        if isinstance(book, Refusal):
            return book
        if book.orders:
            return inventory, book, book.orders[0]
    return Refusal(f"There is no open order {clipped(number, 60)}. “orders” lists them.")
