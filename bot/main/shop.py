"""What the `okayed shop` commands do.

They take the shop's own functions from here, since only the composition root may name an adapter.
"""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

from okayed.adapters.targets.shop.accounts import (
    CODE_HOURS,
    issue_code,
    list_accounts,
    remove_account,
    set_role,
)
from okayed.adapters.targets.shop.listing import list_invoices, list_orders, list_stock
from okayed.adapters.targets.shop.opening import Shop, open_shop
from okayed.adapters.targets.shop.operations.invoicing import mark_paid
from okayed.bot.main.site import Site
from okayed.bot.main.targets import chosen_target

__all__ = [
    "CODE_HOURS",
    "configured_shop",
    "issue_code",
    "list_accounts",
    "list_invoices",
    "list_orders",
    "list_stock",
    "mark_paid",
    "remove_account",
    "set_role",
]


def configured_shop(config: Path, target: str | None) -> AbstractAsyncContextManager[Shop]:
    return open_shop(chosen_target(Site.load(config), kind="shop", name=target))
