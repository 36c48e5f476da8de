"""Pausing and resuming from the command line. It opens no target, since one may be at fault."""

from contextlib import AbstractAsyncContextManager

from okayed.bot.database.transactions import Database, Tx
from okayed.bot.domain.people import Account
from okayed.bot.gate import switches
from okayed.bot.main.site import Site
from okayed.store import identities
from okayed.store.opening import open_store


def _store(site: Site) -> AbstractAsyncContextManager[Database]:
    return open_store(site.environment.database_url, folder=site.folder, environ=site.environ)


async def pause(site: Site) -> None:
    async with _store(site) as store:
        await store.write(lambda tx: switches.pause(tx, by="operator", at=site.clock()))


async def resume(site: Site, *, links_checked: bool) -> list[tuple[str, Account]] | None:
    """Lift the pause. If a restore's links are unchecked, return them and stay paused."""

    def lift(tx: Tx) -> list[tuple[str, Account]] | None:
        resumed = switches.resume(tx, by="operator", at=site.clock(), links_checked=links_checked)
        return None if resumed else identities.everyone(tx)

    async with _store(site) as store:
        return await store.write(lift)
