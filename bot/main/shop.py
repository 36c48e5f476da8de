"""What the `okayed shop` commands do."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

from okayed.adapters.targets.shop.opening import Shop, open_shop
from okayed.bot.main.site import Site
from okayed.bot.main.targets import only_target, target_context


def configured_shop(config: Path, target: str | None) -> AbstractAsyncContextManager[Shop]:
    site = Site.load(config)
    return open_shop(target_context(site, only_target(site, kind="shop", name=target)))
