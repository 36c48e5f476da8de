"""Quantities of goods: the most that one line may hold, and how cards word them."""

from decimal import Decimal

from okayed.bot.domain.wording import number

MOST_PIECES = 100_000_000
"""The limit for one line. It is far above real use, and a larger quantity is refused at once."""


def goods_in_words(name: str, quantity: int | Decimal, *, lines: int) -> str:
    """Describe a document's goods for its title: "48 oat milk" for one line, or "3 items"."""
    if lines > 1:
        return f"{lines:,} items"
    return f"{number(quantity)} {name.lower() if name == name.capitalize() else name}"


def pieces(quantity: float) -> str:
    """Write a quantity with at most two decimal places, no trailing zeros and a true minus sign."""
    # Adding zero turns -0.0 into 0.0.
    return f"{quantity + 0.0:,.2f}".rstrip("0").rstrip(".").replace("-", "−")
