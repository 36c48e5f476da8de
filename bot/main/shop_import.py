"""What `okayed shop import` does: load a file, and record that in the audit trail."""

from dataclasses import asdict
from pathlib import Path

from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.loading import import_file
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.importing.sheets import Progress
from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.site import Site
from okayed.bot.main.targets import chosen_target
from okayed.store import audit
from okayed.store.opening import open_store

__all__ = ["Choices", "import_into_shop"]

_AUDITED = (
    "number",
    "kind",
    "imported",
    "replaced",
    "skipped",
    "first_day",
    "last_day",
    "difference",
)


async def import_into_shop(
    config: Path, target: str | None, kind: str, path: Path, choices: Choices, progress: Progress
) -> ImportReport:
    """The store is opened first, so that nothing is imported while it cannot be audited."""
    site = Site.load(config)
    context, url = chosen_target(site, kind="shop", name=target), site.environment.database_url
    async with (
        open_store(url, folder=site.folder, environ=site.environ) as store,
        open_shop(context) as shop,
    ):
        report = await import_file(shop, kind, path, choices, progress)
        summary = report.summary()
        data = {
            "target": shop.name,
            "file": path.name,
            "options": {name: value for name, value in asdict(choices).items() if value},
            **{name: summary[name] for name in _AUDITED},
        }
        try:
            await store.write(
                lambda tx: audit.append(tx, "imported", site.clock(), actor="operator", data=data)
            )
        except DatabaseUnavailable as error:
            raise OkayedError(
                f"{path} was imported as {report.number}, but is not in the audit trail: {error}"
            ) from None
    return report
