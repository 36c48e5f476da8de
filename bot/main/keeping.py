"""Backing up, restoring and moving the databases that okayed owns: its store and its shops."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables as shop_tables
from okayed.adapters.targets.shop.opening import open_shop, shop_address
from okayed.bot.database import copying
from okayed.bot.database.opening import sqlite_path
from okayed.bot.database.transactions import Database
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.store import tables as store_tables
from okayed.store.opening import open_store


@dataclass(frozen=True)
class Owned:
    shop: str | None
    """None for the store."""
    path: Path | None
    """None when it is in PostgreSQL."""

    @property
    def name(self) -> str:
        return f"shop-{self.shop}" if self.shop else "store"


def owned(site: Site) -> list[Owned]:
    shops = [name for name, target in site.settings.targets.items() if target.kind == "shop"]
    store = Owned(None, sqlite_path(site.environment.database_url, site.folder))
    urls = {name: shop_address(target_context(site, name)) for name in shops}
    return [store, *(Owned(name, sqlite_path(url, site.folder)) for name, url in urls.items())]


def _files(site: Site, folder: Path) -> dict[Path, Path]:
    if files := {one.path: folder / f"{one.name}.db" for one in owned(site) if one.path}:
        return files
    raise OkayedError("All of this site's data is in PostgreSQL. Use pg_dump and pg_restore.")


def back_up(site: Site, folder: Path) -> list[Path]:
    files = _files(site, folder)
    if any(copy.exists() for copy in files.values()):
        raise OkayedError(f"{folder} already holds a backup. Name another folder.")
    if missing := [str(path) for path in files if not path.exists()]:
        raise OkayedError(f"There is no {listed(missing, joiner='or')} to back up.")
    folder.mkdir(parents=True, exist_ok=True)
    # With the store held nothing can be claimed, so a shop is never ahead of it by surprise.
    copying.snapshot(files, holding=owned(site)[0].path)
    return list(files.values())


def restore(site: Site, folder: Path) -> list[Path]:
    files = _files(site, folder)
    if missing := [copy.name for copy in files.values() if not copy.exists()]:
        raise OkayedError(f"{folder} is not a whole backup: it lacks {listed(missing)}.")
    present = [f for path in files for end in ("", "-wal") if Path(f := f"{path}{end}").exists()]
    if present:
        raise OkayedError(
            f"Restoring overwrites nothing. Stop okayed and move {listed(present)} away."
        )
    copying.snapshot({copy: path for path, copy in files.items()})
    return list(files)


async def move_to_postgres(site: Site, url: str) -> dict[Owned, int]:
    """Return the rows copied from each file. The files are left as they were."""
    if not url.startswith("postgres"):
        raise OkayedError("Give a URL that starts with postgres://.")
    if not (moving := [one for one in owned(site) if one.path]):
        raise OkayedError("All of this site's data is already in PostgreSQL.")
    async with open_bot(site):
        pass  # That brings each file up to today's format.
    async with AsyncExitStack() as stack:
        sources = [stack.enter_context(copying.sole_use(one.path)) for one in moving if one.path]
        homes = [await _new_home(site, one, url, stack) for one in moving]
        for one, (database, metadata, seeded) in zip(moving, homes, strict=True):
            if not await database.read(
                partial(copying.is_unused, metadata=metadata, seeded=seeded)
            ):
                raise OkayedError(f"That database already holds a {one.name}. Name an empty one.")
        return {
            one: await database.write_alone(
                partial(copying.copy_rows, source, metadata=metadata, seeded=seeded)
            )
            for one, source, (database, metadata, seeded) in zip(
                moving, sources, homes, strict=True
            )
        }


async def _new_home(
    site: Site, one: Owned, url: str, stack: AsyncExitStack
) -> tuple[Database, sa.MetaData, list[str]]:
    if one.shop is None:
        store = open_store(url, folder=site.folder, environ=site.environ)
        return await stack.enter_async_context(store), store_tables.METADATA, ["audit_head"]
    shop = await stack.enter_async_context(
        open_shop(replace(target_context(site, one.shop), table={"url": url}))
    )
    return shop.database, shop_tables.accounts.metadata, ["accounts"]
