"""Making a shop safe to use after it has gone back in time."""

from okayed.adapters.targets.shop import settings, tables
from okayed.bot.database.transactions import Tx


def record_restore(tx: Tx) -> str:
    """Void the link codes, which may have been used since, and return a new series of numbers."""
    tx.connection.execute(tables.link_codes.delete())
    return settings.begin_series(tx)
