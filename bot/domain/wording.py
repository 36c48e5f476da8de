"""Wording for the counts, lists, numbers and dates on cards, and cleaning of typed text."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a count with its noun, such as "1 line" or "1,200 lines"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], *, joiner: str = "and", most: int = 8) -> str:
    """Join names as "A, B and C". Any past the first `most` are only counted."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}"


def number(value: Decimal | int) -> str:
    """Write a number as 1,200 or 2.5, with no exponent and no trailing zeros."""
    return f"{Decimal(value).normalize():,f}"


def clipped(text: str, most: int) -> str:
    """Shorten text to at most `most` characters, ending in an ellipsis if any was cut."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def whole_number(typed: str) -> int | None:
    """Read a whole number typed as 48 or 1,200.

    Return None for anything else, since two countries might read it differently.
    """
    plain = re.fullmatch(r"-?([0-9]{1,18}|[1-9][0-9]{0,2}(,[0-9]{3}){1,5})", typed)
    return int(typed.replace(",", "")) if plain else None


def typed_quantity(typed: str) -> Decimal | None:
    """Read a quantity typed as 48, 1,200 or 12.6.

    Return None for 12,6 and 1.000, since two countries would read them differently.
    """
    if (whole := whole_number(typed)) is not None:
        return Decimal(whole)
    plain = re.fullmatch(r"-?(?![1-9][0-9]{0,2}\.000$)[0-9]{0,9}\.[0-9]{1,6}", typed)
    return Decimal(typed) if plain else None


def duration(seconds: float) -> str:
    """Write a length of time in the largest unit of which it holds at least two."""
    for unit, size in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def storable(typed: str) -> str:
    """Replace the characters that cannot be stored.

    PostgreSQL takes no NUL, and UTF-8 takes no half of a surrogate pair.
    """
    return re.sub("[\0\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", typed)


def day(when: date, *, today: date) -> str:
    """Write a date as "4 Jan", with the year if it is half a year or more from today."""
    near = abs((when - today).days) < 180
    return f"{when.day} {when:%b}" if near else f"{when.day} {when:%b %Y}"
