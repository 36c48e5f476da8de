"""What a shop's database remembers of itself: its currency, and its series of numbers."""

import secrets

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.database.statements import upsert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError

_GET = sa.select(tables.settings.c.value).where(tables.settings.c.name == sa.bindparam("name"))
_PUT = upsert_into(tables.settings)
_AMOUNTS = (
    tables.prices.c.unit_cost,
    tables.purchases.c.unit_cost,
    tables.sales.c.unit_price,
    tables.orders.c.total,
    tables.invoices.c.total,
)


def currency(tx: Tx) -> str | None:
    stored: str | None = tx.value(_GET, name="currency")
    return stored


def set_currency(tx: Tx, *, shop: str, wanted: str) -> None:
    """Record the currency. It can change only while the shop holds no amounts."""
    stored = currency(tx)
    if stored not in (None, wanted) and _holds_amounts(tx):
        raise OkayedError(
            f"targets.{shop}.currency is {wanted}, but the shop's amounts are in {stored}. Nothing "
            f'was changed. Set currency = "{stored}", or give the target a new url for an empty '
            f"shop in {wanted}."
        )
    tx.run(_PUT, name="currency", value=wanted)


def _holds_amounts(tx: Tx) -> bool:
    return any(
        tx.connection.scalar(sa.select(sa.exists().where(column.is_not(None))))
        for column in _AMOUNTS
    )


def series(tx: Tx) -> str:
    """The digits that begin each new document's number. There are none until a restore."""
    return tx.value(_GET, name="series") or ""


def begin_series(tx: Tx) -> str:
    """Start a new series, and return it.

    It is random, because a backup cannot know how often it has been restored, or where.
    """
    digits = str(100_000 + secrets.randbelow(900_000))
    tx.run(_PUT, name="series", value=digits)
    return digits
