"""Reading a quantity that a person typed, in the unit of the item that it is for."""

from decimal import Decimal

from okayed.bot.buying.model.units import WrongUnit, converted, unit_named
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import typed_quantity

PACKS = r"cases?|packs?|box(?:es)?|cartons?"
PIECES = r"x|×|pieces?|pcs|units?"


def read_quantity(typed: str) -> Decimal | Refusal:
    quantity = typed_quantity(typed)
    if quantity is None or quantity <= 0:
        return Refusal("A quantity is a number above 0, such as 48, 1,200 or 12.6.")
    return quantity


def in_item_unit(quantity: Decimal, word: str, *, name: str, unit: str) -> Decimal | Refusal:
    """Convert a quantity from the unit that `word` names, if it names one, to an item's `unit`."""
    try:
        return converted(quantity, unit_named(word) or unit, to=unit)
    except WrongUnit as wrong:
        return Refusal(f"{name} {wrong} Say it again in {unit or 'pieces'}.")


def as_asked(quantity: Decimal) -> float:
    """Return a quantity as an argument, unrounded, so that one that is too fine is refused."""
    return float(quantity) if quantity % 1 else int(quantity)
