"""Preparing an ERPNext site for okayed."""

from pathlib import Path

from okayed.adapters.targets.erpnext.opening import set_up
from okayed.bot.main.site import Site
from okayed.bot.main.targets import chosen_target


async def set_up_erpnext(config: Path, target: str | None, administrator_key: str) -> list[str]:
    context = chosen_target(Site.load(config), kind="erpnext", name=target)
    return await set_up(context, administrator_key)
