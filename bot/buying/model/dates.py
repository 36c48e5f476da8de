"""Month names and two-digit years, which an imported file and an invoice must read alike."""

from collections.abc import Mapping
from functools import cache

from babel.dates import get_month_names

LANGUAGES = ("en", "en_GB", "de", "de_AT", "es", "fr", "it", "nl", "pt")
FIRST_YEAR = 1970


def full_year(digits: str) -> int:
    """Return the year that these digits mean. Two digits mean one from 1970 to 2069."""
    year = int(digits)
    return FIRST_YEAR + (year - FIRST_YEAR) % 100 if len(digits) == 2 else year


@cache
def month_numbers() -> Mapping[str, int]:
    """Return each month's number by its whole or short name, in lower case and with no dot."""
    return {
        name.casefold().strip("."): number
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
