"""The reads that lie behind previews, complaints and positions, for deciding who may see them."""

from functools import lru_cache

from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Plan, Source


class Reads:
    def __init__(self, **columns: str) -> None:
        """Each table's columns, with spaces between them."""
        self.plans = [Plan(table=table, columns=names.split()) for table, names in columns.items()]


@lru_cache(maxsize=1024)
def sources(reads: Reads, account: Account) -> tuple[Source, ...]:
    return tuple(Source(account, plan) for plan in reads.plans)


_TERMS = "supplier sku pack_size min_order lead_time_days"
_ORDERS = "number date supplier status needed_by"
_LINES = "order sku quantity received"
_INVOICES = "number date supplier supplier_number order status"
_RECEIPTS = "number order status reference sku quantity"
_STOCK = "sku name on_hand reserved warehouse"
_SALES = "date sku quantity"

NAMES = Reads(items="sku name", suppliers="name")
OFFERS = Reads(items="sku name", prices=_TERMS, order_lines="order sku")
PRICED_OFFERS = Reads(items="sku name", prices=f"{_TERMS} unit_cost", order_lines="order sku")
DOCUMENTS = Reads(
    items=_STOCK,
    sales=_SALES,
    orders=_ORDERS,
    order_lines=_LINES,
    goods_receipts=_RECEIPTS,
    supplier_invoices=_INVOICES,
)
PRICED_DOCUMENTS = Reads(
    items="sku name",
    orders=f"{_ORDERS} total",
    order_lines=f"{_LINES} unit_cost",
    supplier_invoices=f"{_INVOICES} tax total",
)
STOCK = Reads(items=_STOCK, sales=_SALES, prices=_TERMS, orders=_ORDERS, order_lines=_LINES)
COSTS = Reads(
    prices="supplier sku unit_cost",
    purchases="supplier sku unit_cost",
    order_lines="order sku unit_cost",
)
