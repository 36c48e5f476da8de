"""Backing up and moving the databases that okayed owns: its store and its shops."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables as shop_tables
from okayed.adapters.targets.shop.opening import open_shop, shop_address, shop_schema
from okayed.bot.database import backups, copying, files
from okayed.bot.database.opening import sqlite_path
from okayed.bot.database.transactions import Database
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.store.buying import tables as store_tables
from okayed.store.opening import SCHEMA, open_store


@dataclass(frozen=True)
class OwnedDatabase:
    """One of okayed's own databases, and where it is."""

    shop: str | None
    """The name of the shop's target, or None for the store."""
    url: str = field(repr=False)
    path: Path | None
    """The SQLite file, or None when the database is in PostgreSQL."""

    @property
    def name(self) -> str:
        return f"shop-{self.shop}" if self.shop else "store"

    @property
    def file(self) -> Path:
        """The file of a database that the caller knows to be in SQLite."""
        assert self.path
        return self.path

    @property
    def schema(self) -> str:
        return shop_schema(self.shop) if self.shop else SCHEMA

    @property
    def metadata(self) -> sa.MetaData:
        return shop_tables.metadata if self.shop else store_tables.METADATA

    @property
    def seeded(self) -> tuple[str, ...]:
        """The tables in which a new database already has rows."""
        return ("accounts", "settings") if self.shop else ("audit_head",)

    @property
    def telltale_table(self) -> str:
        """A table that every format of this kind of database has."""
        return "accounts" if self.shop else "audit_head"

    @property
    def step_after_move(self) -> str:
        """What the operator must do to use this database once it is in PostgreSQL."""
        if self.shop:
            return f'give [targets.{self.shop}] the key url_env = "DATABASE_URL", and no url'
        return "set DATABASE_URL to that database's URL"

    def at(self, path: Path) -> "OwnedDatabase":
        return replace(self, url=f"sqlite:///{path}", path=path)


def owned(site: Site) -> list[OwnedDatabase]:
    """Return a site's own databases: the store first, and then each shop."""
    urls: dict[str | None, str] = {None: site.environment.database_url}
    for name, target in site.settings.targets.items():
        if target.kind == "shop":
            urls[name] = shop_address(target_context(site, name))
    return [OwnedDatabase(shop, url, sqlite_path(url, site.folder)) for shop, url in urls.items()]


@asynccontextmanager
async def open_owned(site: Site, one: OwnedDatabase) -> AsyncIterator[Database]:
    """Open a database at its own `url`, whatever the settings say, and migrate it."""
    if one.shop is None:
        async with open_store(one.url, folder=site.folder, environ=site.environ) as store:
            yield store
        return
    context = target_context(site, one.shop)
    table = {key: value for key, value in context.table.items() if key != "url_env"}
    async with open_shop(replace(context, table=table | {"url": one.url})) as shop:
        yield shop.database


def backed_up(site: Site, folder: Path) -> dict[OwnedDatabase, Path]:
    """Return the databases that a backup covers, each with its file in that folder."""
    if copies := {one: folder / f"{one.name}.db" for one in owned(site) if one.path}:
        return copies
    raise OkayedError(
        "All of this site's data is in PostgreSQL. Back it up with pg_dump. After pg_restore, run "
        "`okayed restore --in-place`."
    )


def back_up(site: Site, folder: Path) -> list[Path]:
    """Copy the SQLite databases into a folder, and return the files written.

    The originals are not migrated, so this can be run before an upgrade.
    """
    copies = backed_up(site, folder)
    if any(copy.exists() for copy in copies.values()):
        raise OkayedError(f"{folder} already holds a backup. Name another folder.")
    for one in copies:
        files.refuse_unless_live(one.file)
    if missing := [str(one.file) for one in copies if not one.file.exists()]:
        raise OkayedError(f"There is no {listed(missing, joiner='or')} to back up.")
    folder.mkdir(parents=True, exist_ok=True)
    # With the store held nothing can be claimed, so a shop is never ahead of it by surprise.
    copying.snapshot({one.file: copy for one, copy in copies.items()}, holding=owned(site)[0].path)
    for one, copy in copies.items():
        if fault := backups.fault_in(copy, table=one.telltale_table):
            raise OkayedError(
                f"{one.file} is damaged: {fault}. This backup can't be restored, so keep your "
                "earlier ones."
            )
    backups.write_manifest(folder, copies.values(), taken_at=site.clock())
    return [*copies.values(), folder / backups.MANIFEST]


async def move_to_postgres(site: Site, url: str) -> dict[OwnedDatabase, int]:
    """Move the SQLite databases into PostgreSQL, and return how many rows each had.

    Once all are copied, the files refuse to open.
    """
    if not url.startswith("postgres"):
        raise OkayedError("Give a URL that starts with postgres://.")
    if not (moving := [one for one in owned(site) if one.path]):
        raise OkayedError("All of this site's data is already in PostgreSQL.")
    for one in moving:
        async with open_owned(site, one):
            pass  # That brings it up to today's format.
    async with AsyncExitStack() as stack:
        sources = {one: stack.enter_context(copying.sole_use(one.file)) for one in moving}
        homes = {}
        for one in moving:
            home = open_owned(site, replace(one, url=url, path=None))
            homes[one] = await stack.enter_async_context(home)
            unused = partial(copying.is_unused, metadata=one.metadata, seeded=one.seeded)
            if not await homes[one].read(unused):
                raise OkayedError(f"That database already holds a {one.name}. Name an empty one.")
        copied = {
            one: await homes[one].write_alone(
                partial(copying.copy_rows, source, metadata=one.metadata, seeded=one.seeded)
            )
            for one, source in sources.items()
        }
        for one, source in sources.items():
            files.mark_moved(source, url=url, step=one.step_after_move)
        return copied
