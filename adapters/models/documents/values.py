"""Values from the plain strings of an e-invoice or a model's answer. None is absent or unfit."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal


def text(given: str) -> str | None:
    return " ".join(given.split()) or None


def number(given: str) -> Decimal | None:
    plain = re.fullmatch(r"\s*[-+]?(\d{1,12}(\.\d{0,12})?|\.\d{1,12})\s*", given)
    if not plain:
        return None
    value = Decimal(given)
    # A target keeps six places, and 0.00000000 would print as 0E-8.
    return round(value, 6) if len(given.strip().partition(".")[2]) > 6 else value


def day(given: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(given.strip()[:10])  # XML may add a time zone.
    return None


def currency(given: str) -> str | None:
    return code if re.fullmatch("[A-Z]{3}", code := given.strip()) else None
