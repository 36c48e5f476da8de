"""What a written date means under each order of day, month and year."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_day_names

from okayed.bot.buying.model.dates import FIRST_YEAR, LANGUAGES, full_year, month_numbers

ORDERS = ("dmy", "mdy", "ymd")

_YEARS = range(FIRST_YEAR, 2100)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_TIME = re.compile(
    r"[ ,T]+(?:at )?(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)? ?"
    r"(?:(?P<half>[ap])\.?m\.?)? ?(?P<utc>Z|UTC|GMT)?(?P<offset>[+-]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_PART = re.compile(r"(\d+)(?:st|nd|rd|th|er)?|([^\W\d_]+)")


def read_date(text: str, zone: ZoneInfo) -> dict[str, date]:
    """Its day under each order that can read it. A time with an offset is moved to `zone`."""
    try:
        moments = dict.fromkeys(ORDERS, datetime.fromisoformat(text))
    except ValueError:
        moments = _moments(unicodedata.normalize("NFKC", text))
    return {
        order: (moment.astimezone(zone) if moment.tzinfo else moment).date()
        for order, moment in moments.items()
        if moment.year in _YEARS
    }


def _moments(text: str) -> dict[str, datetime]:
    clock = _TIME.search(text)
    try:
        at = _time(clock) if clock else time()
    except ValueError:
        return {}
    days = _days(text[: clock.start()] if clock else text)
    return {order: datetime.combine(day, at) for order, day in days.items()}


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    offset = clock["offset"] or ("Z" if clock["utc"] else "")
    return time.fromisoformat(f"{hour:02}:{clock['minute']}{offset}")


def _days(text: str) -> dict[str, date]:
    if serial := _SERIAL.fullmatch(text):
        return dict.fromkeys(ORDERS, _SPREADSHEET_EPOCH + timedelta(int(serial[1])))
    parts = [digits or word for digits, word in _PART.findall(text.casefold())]
    if len(parts) > 3:
        parts = [part for part in parts if part not in ("of", "de")]
    if len(parts) == 4 and parts[0] in _weekdays():
        del parts[0]
    if len(parts) != 3:
        return {}
    days = {}
    for order in ORDERS:
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        if len(year) not in (2, 4):
            continue
        with suppress(ValueError, KeyError, OverflowError):
            number = int(month) if month.isdigit() else month_numbers()[month]
            days[order] = date(full_year(year), number, int(day))
    # A month's name or a leading year speaks for itself, and says nothing of the other cells.
    if days and (len(parts[0]) == 4 or not "".join(parts).isdigit()):
        return dict.fromkeys(ORDERS, next(iter(days.values()))) | days
    return days


@cache
def _weekdays() -> set[str]:
    return {
        name.casefold().strip(".")
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for name in get_day_names(width, locale=language).values()
    }
