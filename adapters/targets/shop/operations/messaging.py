"""Accepting a message to a supplier, which okayed never sends."""

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.names import find_supplier
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import NAMES
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model import records
from okayed.bot.buying.model.operations import BUYING_OPERATIONS
from okayed.bot.buying.model.previews import message_preview
from okayed.bot.buying.model.records import SupplierMessage


def accept_message(desk: Desk, message: SupplierMessage) -> Accepted:
    supplier = find_supplier(desk.tx, message.supplier)
    preview = message_preview(supplier=supplier, text=message.text, sources=desk.sources(NAMES))
    return Accepted(preview, write=None)


OFFERINGS = (Offering(BUYING_OPERATIONS[records.MESSAGE_SUPPLIER], accept_message, BUYER),)
