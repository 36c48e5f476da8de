"""When things recur, and working hours, in the operator's time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from okayed.bot.domain.wording import counted, listed

if TYPE_CHECKING:
    from apscheduler.triggers.cron import CronTrigger

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"": "mon-sun", "daily": "mon-sun", "day": "mon-sun"}
_GROUPS |= {"weekday": "mon-fri", "weekend": "sat-sun"}
_TIME = r"(\d\d?):(\d\d)"
# A bare number is not taken, since it might be meant as a day of the week.
_DAY_OF_MONTH = (
    r"(?:(?P<ordinal>[0-9]{1,2})(?:st|nd|rd|th)|day (?P<number>[0-9]{1,2})|last(?: day)?)"
    r"(?: of (?:the|each|every) month)?"
)
_LAST_DAY = 31
_UNITS = ("day", "hour", "minute", "second")
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}


def _day(name: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(name) >= 3 and day.startswith(name):
            return number
    raise ValueError(f"'{name}' is not a day; use names such as mon or mon-fri, never numbers")


def day_named(word: str, today: date) -> date | None:
    """Return the date that a word names, or None if it names none.

    The word may be an ISO date, today, tomorrow, or a weekday, which means the next one, today
    included.
    """
    word = word.lower()
    if word in ("today", "tomorrow"):
        return today + timedelta(days=word == "tomorrow")
    try:
        if word[:1].isdigit():
            return date.fromisoformat(word)
        return today + timedelta(days=(_day(word) - today.weekday()) % 7)
    except ValueError:
        return None


def weekdays_in(text: str) -> frozenset[int]:
    """Return the weekday numbers in text such as "mon-fri" or "sat,sun". Monday is 0."""
    days: set[int] = set()
    text = re.sub(r"(?<=day|end)s\b", "", text)
    for span in re.split(r",? and |,", _GROUPS.get(text, text)):
        first, _, last = span.partition("-")
        start, end = _day(first.strip()), _day((last or first).strip())
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return frozenset(days)


def parse_duration(text: str) -> timedelta:
    """Read a duration such as 90s, 15m, 2h or 3d."""
    if not (match := re.fullmatch(r"([0-9]{1,5}) ?([smhd])", text.strip().lower())):
        raise ValueError("write a duration such as 90s, 15m, 2h or 3d")
    return timedelta(seconds=int(match[1]) * _SECONDS[match[2]])


@dataclass(frozen=True, slots=True)
class Schedule:
    """A time of day, on certain days of the week or on one day of the month."""

    days: frozenset[int]
    at: time
    day_of_month: int = 0
    """If this is set, `days` is empty. A month that is too short runs on its last day."""

    @classmethod
    def parse(cls, text: str) -> "Schedule":
        if not (match := re.fullmatch(rf"(.*?)\s*(?:at )?{_TIME}", text.strip().lower())):
            raise ValueError('write days and a time, as in "mon-fri 07:00" or "last day 18:30"')
        at = time(int(match[2]), int(match[3]))
        if not (monthly := re.fullmatch(_DAY_OF_MONTH, match[1])):
            return cls(weekdays_in(match[1]), at)
        day = int(monthly["ordinal"] or monthly["number"] or _LAST_DAY)
        if not 1 <= day <= _LAST_DAY:
            raise ValueError("a day of the month is from 1 to 31, or last")
        return cls(frozenset(), at, day)

    def __str__(self) -> str:
        if self.day_of_month:
            day = "the last day" if self.day_of_month == _LAST_DAY else f"day {self.day_of_month}"
            return f"on {day} of each month at {self.at:%H:%M}"
        names = listed([_DAYS[day].capitalize() for day in sorted(self.days)])
        return f"every {'day' if len(self.days) == 7 else names} at {self.at:%H:%M}"

    def around(self, now: datetime, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """Return the last time that this fell due, and the next.

        Each of its days has exactly one: a time that the clocks skip falls an hour later, and a
        time that they repeat falls on its first pass.
        """
        calendar, passed = _calendar(self), list[datetime]()
        longest_gap = timedelta(days=32 if self.day_of_month else 8)
        reading = now.astimezone(zone).replace(tzinfo=UTC) - longest_gap
        while True:
            reading = calendar.get_next_fire_time(None, reading + timedelta(seconds=1))
            if 0 < self.day_of_month < reading.day:
                continue  # This month's last day is not needed in place of the day itself.
            if (due := reading.replace(tzinfo=zone).astimezone(UTC)) > now:
                return max(passed), due
            passed.append(due)


@cache
def _calendar(schedule: Schedule) -> "CronTrigger":
    """Return a trigger that gives what a clock on the wall reads at each run, labelled as UTC.

    Given the real zone, it would fire twice at a time that the clocks repeat.
    """
    from apscheduler.triggers.cron import CronTrigger

    weekdays = ",".join(_DAYS[day][:3] for day in sorted(schedule.days)) or "*"
    days = f"{schedule.day_of_month},last" if schedule.day_of_month else "*"
    at = schedule.at
    return CronTrigger(day=days, day_of_week=weekdays, hour=at.hour, minute=at.minute, timezone=UTC)


@dataclass(frozen=True, slots=True)
class Interval:
    """Times that are a fixed span apart, whatever the clocks on the wall do."""

    span: timedelta

    @classmethod
    def parse(cls, text: str) -> "Interval":
        if not timedelta(minutes=1) <= (span := parse_duration(text)) <= timedelta(days=366):
            raise ValueError("it must be from 1m to 366d")
        return cls(span)

    def __str__(self) -> str:
        seconds = int(self.span.total_seconds())
        unit = next(name for name in _UNITS if seconds % _SECONDS[name[0]] == 0)
        return f"every {counted(seconds // _SECONDS[unit[0]], unit).removeprefix('1 ')}"

    def around(self, now: datetime, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """Return the last time that this fell due, and the next.

        Every process counts from the same local midnight, so all agree on the times.
        """
        from apscheduler.triggers.interval import IntervalTrigger

        start = datetime(2001, 1, 1, tzinfo=zone).astimezone(UTC)
        seconds = int(self.span.total_seconds())
        trigger = IntervalTrigger(seconds=seconds, start_date=start, timezone=UTC)
        following = trigger.get_next_fire_time(None, now + timedelta(microseconds=1))
        return following - self.span, following


Timing = Schedule | Interval


@dataclass(frozen=True, slots=True)
class WorkingHours:
    days: frozenset[int]
    opens: time
    closes: time

    @classmethod
    def parse(cls, text: str) -> "WorkingHours":
        if not (match := re.fullmatch(rf"(.*?)\s*{_TIME}\s*-\s*{_TIME}", text.strip().lower())):
            raise ValueError('write days and hours, as in "mon-fri 09:00-17:00"')
        opens, closes = time(int(match[2]), int(match[3])), time(int(match[4]), int(match[5]))
        if closes <= opens:
            raise ValueError("the working day must end after it begins")
        return cls(weekdays_in(match[1]), opens, closes)

    def after(self, start: datetime, work: timedelta, zone: ZoneInfo) -> datetime:
        """Return when this much working time will have passed, which is always in working hours."""
        day = start.astimezone(zone).date()
        while True:
            if day.weekday() in self.days:
                begins = max(start, datetime.combine(day, self.opens, zone).astimezone(UTC))
                left = datetime.combine(day, self.closes, zone).astimezone(UTC) - begins
                if work < left:
                    return begins + work
                work -= max(left, timedelta(0))
            day += timedelta(days=1)
