"""What a written number means under each decimal mark."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_symbol, is_currency

MARKS = ("point", "comma")

# The point of "Rs.50" belongs to the sign.
_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,'’ ]*\d)?)([eE][+-]?\d{1,2})?(\D*)")
_GROUPED = r"(\d*|[1-9]\d{0,2}(?:[G'’ ]\d{2,3})*[G'’ ]\d{3})(?:[M](\d+))?"
_FORMS = {
    "point": re.compile(_GROUPED.replace("G", ",").replace("M", ".")),
    "comma": re.compile(_GROUPED.replace("G", ".").replace("M", ",")),
}
_SIGNS = {"": "", "+": "", "-": "-", "−": "-", "–": "-", "()": "-"}
_NO_PENCE = re.compile(r"(?<=\d)[.,][-–]$")


def read_number(text: str) -> tuple[dict[str, Decimal], str]:
    """Its value under each mark that can read it, and the unit written beside it."""
    # NFKC makes plain digits and spaces of full-width and no-break ones.
    parts = _PARTS.fullmatch(_NO_PENCE.sub("", unicodedata.normalize("NFKC", text)))
    if not parts:
        return {}, ""
    before, digits, exponent, after = parts.groups("")
    sign = _SIGNS.get("".join(re.findall(r"[-+−–()]", before + after)))
    if sign is None:
        return {}, ""
    readings = {}
    for mark, form in _FORMS.items():
        if found := form.fullmatch(digits):
            whole = re.sub(r"\D", "", found[1])
            readings[mark] = Decimal(f"{sign}0{whole}.{found[2] or ''}{exponent}")
    return readings, re.sub(r"[-+−–()]", "", before + after).strip(" .'")


def mark_of_counts(cells: Collection[str], *, separator: str) -> str | None:
    """Return the decimal mark of a column of counts, if 1,200 can only be twelve hundred.

    That is so beside a bare 14, when it is written with the file's own separator. Trailing zeros
    prove nothing, since a till writes a weight as 1.250.
    """
    digits = [cell.strip("-−() ") for cell in cells]
    if not any(cell.isdigit() for cell in digits):
        return None
    grouped = any(re.fullmatch(r"\d+(,\d{3})+", cell) for cell in digits)
    return "point" if grouped and separator == "," else None


def names_currency(unit: str) -> bool:
    return is_currency(unit) or any(unicodedata.category(letter) == "Sc" for letter in unit)


@cache
def signs_of(currency: str) -> frozenset[str]:
    """Its code and its signs, abroad and at home, in lower case: cad, ca$ and $."""
    signs = {currency, get_currency_symbol(currency, "en"), get_currency_symbol(currency, "en_CA")}
    for territory in get_global("all_currencies").get(currency, ()):
        try:
            signs.add(get_currency_symbol(currency, Locale.parse(f"und_{territory}")))
        except (UnknownLocaleError, ValueError):
            continue
    return frozenset(unicodedata.normalize("NFKC", sign).strip(".").casefold() for sign in signs)
