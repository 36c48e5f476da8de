"""Accepting a message to a supplier, which okayed never sends."""

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.names import find_supplier
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import NAMES
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations.messaging import MESSAGE, message_preview
from okayed.bot.buying.model.records import SupplierMessage


def accept_message(desk: Desk, message: SupplierMessage) -> Accepted:
    supplier = find_supplier(desk, message.supplier)
    preview = message_preview(supplier=supplier, text=message.text, sources=desk.sources(NAMES))
    return Accepted(preview, write=None)


OFFERINGS = (Offering(MESSAGE, accept_message, BUYER),)
