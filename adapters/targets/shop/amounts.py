"""Exact money in integer columns, since SQLite would keep a decimal as a float."""

from decimal import ROUND_HALF_UP, Decimal

from okayed.adapters.targets.sql.values import unscaled

PLACES = 6
LARGEST = Decimal(10) ** 12
"""Amounts stay below this, so that they fit a 64-bit column."""


def to_stored(amount: Decimal) -> int:
    return int(amount.scaleb(PLACES).to_integral_value(ROUND_HALF_UP))


def from_stored(stored: int) -> Decimal:
    return unscaled(stored, PLACES)
