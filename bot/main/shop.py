"""What the `okayed shop` commands do."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

from okayed.adapters.targets.shop.accounts import (
    CODE_HOURS,
    issue_code,
    list_accounts,
    remove_account,
    set_role,
)
from okayed.adapters.targets.shop.listing import list_orders
from okayed.adapters.targets.shop.opening import Shop, open_shop
from okayed.adapters.targets.shop.operations.invoicing import mark_paid
from okayed.bot.main.site import Site
from okayed.bot.main.targets import only_target, target_context

__all__ = [
    "CODE_HOURS",
    "configured_shop",
    "issue_code",
    "list_accounts",
    "list_orders",
    "mark_paid",
    "remove_account",
    "set_role",
]


def configured_shop(config: Path, target: str | None) -> AbstractAsyncContextManager[Shop]:
    site = Site.load(config)
    return open_shop(target_context(site, only_target(site, kind="shop", name=target)))
