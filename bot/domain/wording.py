"""Small turns of phrase shared by every card."""

from collections.abc import Sequence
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
