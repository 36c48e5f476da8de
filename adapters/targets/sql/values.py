"""Values on their way into a query and out of it."""

from decimal import Decimal
from functools import lru_cache


@lru_cache(maxsize=8192)
def unscaled(stored: int, places: int) -> Decimal:
    """With two decimal places, or as many more as it needs."""
    amount = Decimal(stored).scaleb(-places)
    coarse = round(amount, 2)
    return coarse if coarse == amount else amount.normalize()
