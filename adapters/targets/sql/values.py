"""Values on their way into a query and out of it."""

from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from math import isfinite
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.catalogue import SqlField, Term, bad_plan
from okayed.bot.domain.plans import QUANTITY_PLACES, Cell, as_number

_EXPECTED = {
    "text": "text",
    "integer": "a whole number",
    "quantity": "a number",
    "decimal": "a number",
    "date": "a date, written as 2026-11-30",
    "datetime": "a time, written as 2026-11-30T09:00",
    "boolean": "true or false",
}


@lru_cache(maxsize=8192)
def unscaled(stored: int, places: int) -> Decimal:
    """With two decimal places, or as many more as it needs."""
    amount = Decimal(stored).scaleb(-places)
    coarse = round(amount, 2)
    return coarse if coarse == amount else amount.normalize()


def bound(term: Term, value: Cell | list[Cell]) -> Any:
    """A filter's value as its column stores it."""
    try:
        return _convert(term, value)
    except (ValueError, InvalidOperation):
        raise bad_plan(f"Compare {term.name} with {_EXPECTED[term.field.kind]}.") from None


def _convert(term: Term, value: Cell | list[Cell]) -> Any:
    kind = term.field.kind
    if value is None or isinstance(value, list) or isinstance(value, bool) != (kind == "boolean"):
        raise ValueError
    if kind == "boolean":
        return value
    text = str(value)
    if kind == "text":
        if "\0" in text:
            raise ValueError
        return text
    if kind in ("date", "datetime"):
        moment = (date if kind == "date" else datetime).fromisoformat(text)
        return moment.isoformat() if isinstance(term.column.type, sa.String) else moment
    return _number(term, Decimal(text))


def _number(term: Term, number: Decimal) -> float | Decimal:
    places = term.field.places
    if not number.is_finite():
        raise ValueError
    if number.adjusted() + places >= 18:
        raise bad_plan(f"That number is too large to compare with {term.name}.")
    if term.field.kind == "quantity":
        if Decimal(str(as_number(number))) != number:
            raise bad_plan(f"{term.name} has at most {QUANTITY_PLACES} decimal places.")
        return as_number(number)
    if term.field.kind == "decimal" and not places:
        return number
    whole = number.scaleb(places)
    if whole == int(whole):
        return int(whole)
    if places:
        raise bad_plan(f"{term.name} has at most {places} decimal places.")
    raise ValueError


def cell(field: SqlField, stored: Any) -> Cell:
    # SQLite keeps text in a column of any type.
    if stored is None or isinstance(stored, str):
        return stored
    if type(stored) is int and field.kind in ("integer", "quantity"):
        return stored
    if isinstance(stored, float) and not field.places:
        # Past 15 digits a float holds only the noise of binary arithmetic.
        stored = Decimal(f"{stored:.15g}")
    if isinstance(stored, bytes) or (isinstance(stored, (Decimal, float)) and not isfinite(stored)):
        return str(stored)
    if field.kind == "integer" and stored == int(stored):
        return int(stored)
    if field.kind == "quantity":
        return as_number(stored)
    if field.kind == "boolean":
        return bool(stored)
    if field.kind == "decimal":
        exact = unscaled(round(stored), field.places) if field.places else Decimal(str(stored))
        return f"{exact:f}"
    return stored.isoformat() if isinstance(stored, date) else str(stored)
