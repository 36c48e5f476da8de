"""Small named values: switches, daily totals, and what adapters keep."""

from datetime import date, timedelta
from decimal import Decimal

import sqlalchemy as sa

from okayed.bot.database.statements import upsert_into
from okayed.bot.database.transactions import Database, Tx
from okayed.store.tables import memory

_WITH_KEY = memory.c.key == sa.bindparam("key")
_GET = sa.select(memory.c.value).where(_WITH_KEY)
_PUT = upsert_into(memory)
_DROP = memory.delete().where(_WITH_KEY)


def get(tx: Tx, key: str) -> str | None:
    value: str | None = tx.value(_GET, key=key)
    return value


def put(tx: Tx, key: str, value: str | None) -> None:
    """Store a value. None deletes the key."""
    if value is None:
        tx.run(_DROP, key=key)
    else:
        tx.run(_PUT, key=key, value=value)


def total_on(tx: Tx, key: str, day: date) -> Decimal:
    """Return a day's running total, which starts again from zero each day."""
    counted_on, _, total = (get(tx, key) or "").partition(" ")
    # Another process may have passed midnight first. Any later day came from a wrong clock.
    current = counted_on in (str(day), str(day + timedelta(days=1)))
    return Decimal(total) if current else Decimal(0)


def add_to_total(tx: Tx, key: str, day: date, amount: Decimal) -> None:
    put(tx, key, f"{day} {total_on(tx, key, day) + amount}")


class StoredMemory:
    """The `Memory` port, kept in the store under a prefix for one adapter."""

    def __init__(self, store: Database, owner: str) -> None:
        self._store = store
        self._prefix = f"{owner}/"

    async def get(self, key: str) -> str | None:
        return await self._store.read(lambda tx: get(tx, self._prefix + key))

    async def put(self, key: str, value: str) -> None:
        await self._store.write(lambda tx: put(tx, self._prefix + key, value))

    async def swap(self, key: str, *, old: str | None, new: str | None) -> bool:
        def exchange(tx: Tx) -> bool:
            if unchanged := get(tx, self._prefix + key) == old:
                put(tx, self._prefix + key, new)
            return unchanged

        return await self._store.write(exchange)
