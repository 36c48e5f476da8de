"""What `okayed shop import` does."""

from pathlib import Path

from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.loading import import_file
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.importing.sheets import Progress
from okayed.bot.main.shop import configured_shop

__all__ = ["Choices", "import_into_shop"]


async def import_into_shop(
    config: Path, target: str | None, kind: str, path: Path, choices: Choices, progress: Progress
) -> ImportReport:
    async with configured_shop(config, target) as shop:
        return await import_file(shop, kind, path, choices, progress)
