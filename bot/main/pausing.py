"""Pausing and resuming from the command line. It opens no target, since one may be at fault."""

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account
from okayed.bot.gate import switches
from okayed.bot.main.backup import open_owned, owned
from okayed.bot.main.site import Site
from okayed.store import identities


async def pause(site: Site) -> str:
    """Pause all changes, and return where the paused store is.

    The operator needs to see that, since a shell without DATABASE_URL may name another store.
    """
    store = owned(site)[0]
    async with open_owned(site, store) as database:
        await database.write(lambda tx: switches.pause(tx, by="operator", at=site.clock()))
    return str(store.path or "PostgreSQL")


async def resume(site: Site, *, links_checked: bool) -> list[tuple[str, Account]] | None:
    """Lift the pause. If a restore's links are unchecked, return them and stay paused."""

    def lift(tx: Tx) -> list[tuple[str, Account]] | None:
        resumed = switches.resume(tx, by="operator", at=site.clock(), links_checked=links_checked)
        return None if resumed else identities.everyone(tx)

    async with open_owned(site, owned(site)[0]) as store:
        return await store.write(lift)
