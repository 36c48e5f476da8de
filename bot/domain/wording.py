"""Small turns of phrase shared by every card."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], *, joiner: str = "and", most: int = 8) -> str:
    """A, B and C."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}"


def number(value: Decimal | int) -> str:
    """1,200 or 2.5, with no exponent and no trailing zeros."""
    return f"{Decimal(value).normalize():,f}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def whole_number(typed: str) -> int | None:
    """48 or 1,200. Anything that two countries would read differently is not guessed at."""
    plain = re.fullmatch(r"-?([0-9]{1,18}|[1-9][0-9]{0,2}(,[0-9]{3}){1,5})", typed)
    return int(typed.replace(",", "")) if plain else None


def duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def storable(typed: str) -> str:
    """PostgreSQL takes no NUL, and UTF-8 no half of a surrogate pair."""
    return re.sub("[\0\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", typed)


def day(when: date, *, today: date) -> str:
    near = abs((when - today).days) < 180
    return f"{when.day} {when:%b}" if near else f"{when.day} {when:%b %Y}"
