"""What to order, how much and from whom, with the figures that show why.

Flows use these names as `reorder.assess`. They load at first use, since numpy is slow to import.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "HISTORY_DAYS",
    "ORDERS_COUNTED",
    "Assessment",
    "Calibration",
    "Objections",
    "Skipped",
    "StoredSupply",
    "assess",
    "calibrate",
    "cheaper_suppliers",
    "grounds_for",
    "hand_order",
    "imbalances",
    "late_orders",
    "low_stock",
    "order_intents",
    "ordered_meanwhile",
    "outlook",
]


@cache
def load() -> dict[str, Any]:
    """Import the package's modules and return its public names."""
    names = ("assessment", "cautions", "orders", "reports", "suppliers")
    modules = (import_module(f"{__name__}.{name}") for name in names)
    return {name: vars(m)[name] for m in modules for name in __all__ if name in vars(m)}


if TYPE_CHECKING:
    from okayed.bot.buying.reorder.assessment import (
        HISTORY_DAYS,
        Assessment,
        Calibration,
        Skipped,
        StoredSupply,
        assess,
        calibrate,
    )
    from okayed.bot.buying.reorder.cautions import cheaper_suppliers, ordered_meanwhile
    from okayed.bot.buying.reorder.orders import (
        ORDERS_COUNTED,
        grounds_for,
        hand_order,
        order_intents,
    )
    from okayed.bot.buying.reorder.reports import imbalances, late_orders, low_stock, outlook
    from okayed.bot.buying.reorder.suppliers import Objections
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(name)
        return load()[name]
