"""Quantities of goods: their type, their limits, and how cards word them.

An item with a unit, such as kg, may come in fractions. Any other is counted in whole pieces.
"""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer
from pydantic_core import PydanticKnownError

from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import QUANTITY_PLACES, Source, as_number
from okayed.bot.domain.wording import number

MOST_PIECES = 100_000_000
"""The limit for one line. It is far above real use, and a larger quantity is refused at once."""


def as_quantity(value: float | Decimal) -> Decimal:
    """Return a stored or computed number as an exact quantity. `as_number` is the way back."""
    return Decimal(str(as_number(value)))


def _given(value: object) -> Decimal:
    """Take any kind of number exactly as it was written, and refuse text."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise PydanticKnownError("float_type")
    return Decimal(str(value))


Quantity = Annotated[
    Decimal,
    Field(ge=-MOST_PIECES, le=MOST_PIECES, decimal_places=QUANTITY_PLACES),
    BeforeValidator(_given, json_schema_input_type=float),
    PlainSerializer(as_number, return_type=int | float, when_used="json"),
]
"""A quantity in an operation's arguments. In JSON it is a number, and an integer if whole."""


def check_whole(
    name: str, quantity: Decimal, *, unit: str, sources: tuple[Source, ...] | None
) -> None:
    """Refuse a fraction of an item that has no unit."""
    if quantity % 1 and not unit:
        reason = f"{name} is counted in whole pieces here, so {number(quantity)} can't be used."
        raise Declined(f"{reason} Give a whole number.", sources=sources)


def with_unit(quantity: float | Decimal, unit: str) -> str:
    """Write a quantity as "12.6 kg", or as "48" for an item that has no unit."""
    return f"{number(as_quantity(quantity))} {unit}".rstrip()


def goods_in_words(name: str, quantity: int | Decimal, *, lines: int, unit: str = "") -> str:
    """Describe a document's goods for its title: "48 oat milk" for one line, or "3 items"."""
    if lines > 1:
        return f"{lines:,} items"
    amount = f"{with_unit(quantity, unit)} of" if unit else number(quantity)
    return f"{amount} {name.lower() if name == name.capitalize() else name}"


def pieces(quantity: float, unit: str = "") -> str:
    """Write a quantity to three decimal places, with no trailing zeros and a true minus sign."""
    # Adding zero turns -0.0 into 0.0.
    figure = f"{quantity + 0.0:,.3f}".rstrip("0").rstrip(".").replace("-", "−")
    return f"{figure} {unit}".rstrip()
