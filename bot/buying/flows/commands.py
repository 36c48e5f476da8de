"""The table of buying's typed commands."""

from collections.abc import Callable
from functools import partial

from okayed.bot.buying.flows import (
    document_commands,
    hold_commands,
    open_order_commands,
    stock_change_commands,
    stock_commands,
)
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.flows.order_commands import make_it, order
from okayed.bot.buying.model import records
from okayed.bot.buying.model.declarations import OperationCommand, declared_commands
from okayed.bot.buying.model.operations import counting, returning
from okayed.bot.buying.model.units import UNIT_WORDS
from okayed.bot.domain.people import Person
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import DOCUMENT, Command

_QUANTITY = r"(-?[\d.,]++)"
_GOODS = rf"{_QUANTITY}((?:{UNIT_WORDS})? .+?)"
_REASON = r"(?:: (.+))?"


def offering(*operations: str) -> Callable[[Bot, Person], bool]:
    """Return a test of whether a person's targets offer any of these operations."""
    return lambda bot, person: any(targets_offering(bot, person, name) for name in operations)


def _command_for(declared: OperationCommand) -> Command:
    return Command(
        declared.pattern.replace("{document}", DOCUMENT),
        partial(document_commands.propose_typed, declared.operation),
        declared.usage,
        declared.summary,
        verbatim=declared.verbatim,
        offered=offering(declared.operation.name),
    )


COMMANDS = (
    Command(r"low[ -]stock", stock_commands.low_stock, "low stock", "What is running out"),
    Command(
        r"stock (.+)", stock_commands.stock_of, "stock ITEM", "One item, by SKU or part of its name"
    ),
    Command(
        rf"order {_QUANTITY} (.+)",
        order,
        "order QUANTITY ITEM [from SUPPLIER]",
        "Propose a purchase order",
        example="order 48 oat milk",
    ),
    Command(rf"order {_QUANTITY}((?:{UNIT_WORDS}) .+)", partial(order, measured=True)),
    # An agent makes better sense of "reorder 3 of whatever is low".
    Command(rf"reorder {_QUANTITY} (.+)", order, offered=lambda bot, _: bot.model is None),
    Command(
        rf"make (?:it|that) {_QUANTITY}(?: ?(\w+))?",
        make_it,
        "make it QUANTITY [cases]",
        "In a card's thread, mention me to change its quantity",
    ),
    Command(
        r"(?:open )?orders",
        open_order_commands.list_orders,
        "orders [ORDER]",
        "What is on order and what each needs next, or one order's lines",
    ),
    Command(rf"orders {DOCUMENT}", open_order_commands.show_order),
    Command(
        rf"(?:submit|post) {DOCUMENT}",
        document_commands.submit,
        "submit DOCUMENT",
        "Propose placing a draft order, or posting a goods receipt",
        offered=offering(records.SUBMIT_ORDER, records.POST_RECEIPT),
    ),
    Command(
        rf"receive {DOCUMENT}(?: {_QUANTITY}(?: ?({UNIT_WORDS})(?: of)?)?(?: (\S+))?)?",
        open_order_commands.receive,
        "receive ORDER [QUANTITY [SKU]]",
        "Propose a goods receipt",
        example="receive PO-0001 40",
        offered=offering(records.GOODS_RECEIPT),
    ),
    Command(
        rf"invoice {DOCUMENT}(?: (\S+))?",
        open_order_commands.invoice,
        "invoice ORDER NUMBER",
        "Propose the supplier's invoice for what arrived",
        example="invoice PO-0001 INV-1042",
        offered=offering(records.SUPPLIER_INVOICE),
    ),
    Command(
        rf"return {DOCUMENT} {_GOODS}{_REASON}",
        stock_change_commands.send_back,
        "return ORDER QUANTITY ITEM[: REASON]",
        "Propose sending goods back to the supplier",
        example="return PO-0001 6 oat milk: leaking",
        offered=offering(returning.RETURN.name),
    ),
    Command(
        rf"count {_GOODS}",
        stock_change_commands.count,
        "count QUANTITY ITEM [in WAREHOUSE]",
        "Propose setting the stock to what you counted",
        example="count 12 oat milk",
        offered=offering(counting.COUNT.name),
    ),
    Command(
        rf"write[ -]off {_GOODS}{_REASON}",
        stock_change_commands.write_off,
        "write off QUANTITY ITEM[: REASON]",
        "Propose taking spoilt or lost goods out of stock",
        example="write off 3 oat milk: out of date",
        offered=offering(counting.WRITE_OFF.name),
    ),
    Command(
        r"holds",
        hold_commands.list_holds,
        "holds [lift ITEM]",
        "The items that sweeps leave alone, or end one's hold",
    ),
    Command(r"(?:holds? lift|lift (?:the )?hold(?: on)?) (.+)", hold_commands.lift_hold),
    *map(_command_for, declared_commands()),
)
