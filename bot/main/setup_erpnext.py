"""Preparing an ERPNext site for okayed."""

from pathlib import Path

from okayed.adapters.targets.erpnext.opening import set_up
from okayed.bot.main.site import Site
from okayed.bot.main.targets import only_target, target_context


async def set_up_erpnext(config: Path, target: str | None, administrator_key: str) -> list[str]:
    site = Site.load(config)
    name = only_target(site, kind="erpnext", name=target)
    return await set_up(target_context(site, name), administrator_key)
