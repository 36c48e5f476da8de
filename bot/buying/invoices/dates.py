"""Dates as they are printed, and the evidence for which number is the day."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

from okayed.bot.buying.invoices.vocabulary import fold
from okayed.bot.buying.model.dates import full_year, month_numbers

_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d(?![\d:]))"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|°)?"
_FORMS = [
    re.compile(rf"(?<!\d)(?<!\d[/.-]){form}")
    for form in (
        r"(?P<year>20\d\d)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?![\d/-])",
        rf"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<either>\d\d?)(?P=mark) ?{_YEAR}",
        rf"{_DAY}[ ./-]{{0,2}}(?:de )?(?P<name>[a-z]{{3,10}})[ .,/-]{{0,3}}(?:dei? )?{_YEAR}",
        rf"(?<![a-z])(?P<name>[a-z]{{3,10}})[ .]{{0,2}}{_DAY}[ ,]{{1,3}}(?P<year>20\d\d)",
    )
]


@dataclass(frozen=True, slots=True)
class PrintedDate:
    start: int
    day_first: date | None
    month_first: date | None
    """The same as `day_first` where the form leaves no doubt."""


def dates_in(text: str) -> list[PrintedDate]:
    folded = fold(text)
    found = (_understood(match) for form in _FORMS for match in form.finditer(folded))
    return sorted((d for d in found if d.day_first or d.month_first), key=lambda d: d.start)


def shown_day_first(text: str) -> bool | None:
    """What the dates that can be read only one way say about the rest."""
    shown = {bool(d.day_first) for d in dates_in(text) if not (d.day_first and d.month_first)}
    return shown.pop() if len(shown) == 1 else None


def _understood(match: re.Match[str]) -> PrintedDate:
    parts = match.groupdict()
    year, day = full_year(parts["year"]), int(parts["day"])
    month = _folded_months().get(parts["name"], 0) if "name" in parts else 0
    month = month or int(parts.get("month") or parts.get("either") or 0)
    usual = _date(year, month, day)
    # Nobody who puts the month first writes dots.
    if "either" in parts and not (usual and parts["mark"] == "."):
        return PrintedDate(match.start(), usual, _date(year, day, month))
    return PrintedDate(match.start(), usual, usual)


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None


@cache
def _folded_months() -> dict[str, int]:
    return {fold(name): number for name, number in month_numbers().items()}
