"""The units that goods are measured in, and converting between those of one kind."""

from decimal import Decimal
from typing import NamedTuple

from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.domain.plans import QUANTITY_PLACES


class _Unit(NamedTuple):
    measures: str
    size: str
    """In kilograms, litres or metres."""
    spellings: str


_UNITS = {
    "kg": _Unit("weight", "1", "kgs kilo kilos kilogram kilograms"),
    "g": _Unit("weight", "0.001", "gram grams"),
    "tonne": _Unit("weight", "1000", "tonnes"),
    "lb": _Unit("weight", "0.45359237", "lbs pound pounds"),
    "oz": _Unit("weight", "0.028349523125", "ounce ounces"),
    "l": _Unit("volume", "1", "ltr litre litres liter liters"),
    "cl": _Unit("volume", "0.01", ""),
    "ml": _Unit("volume", "0.001", "millilitre millilitres milliliter milliliters"),
    "m": _Unit("length", "1", "metre metres meter meters"),
    "cm": _Unit("length", "0.01", ""),
    "ft": _Unit("length", "0.3048", "foot feet"),
    "yd": _Unit("length", "0.9144", "yard yards"),
}
_NAMED = {word: name for name, unit in _UNITS.items() for word in (name, *unit.spellings.split())}

UNIT_WORDS = "|".join(sorted(_NAMED, key=len, reverse=True))
"""A regular expression for any spelling of any unit."""


class WrongUnit(ValueError):
    """A quantity can't be had in an item's unit. The message follows the item's name."""


def unit_named(word: str) -> str:
    """Return the unit that a word names, such as kg for Kilos, or "" if it names none."""
    return _NAMED.get(word.strip(" .").casefold(), "")


def converted(quantity: Decimal, unit: str, *, to: str) -> Decimal:
    """Return a quantity in an item's unit, or raise WrongUnit. An empty unit is the piece."""
    if unit == to:
        return quantity
    if not unit or not to or _UNITS[unit].measures != _UNITS[to].measures:
        kept = f"measured in {to}" if to else "counted in pieces"
        raise WrongUnit(f"is {kept}, not in {unit or 'pieces'}.")
    result = as_quantity(quantity * Decimal(_UNITS[unit].size) / Decimal(_UNITS[to].size))
    if quantity and not result:
        least = with_unit(Decimal(1).scaleb(-QUANTITY_PLACES), to)
        raise WrongUnit(f"is measured in {to}, and the least is {least}.")
    return result
