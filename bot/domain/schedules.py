"""Times of the week, written with day names, in the operator's time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

if TYPE_CHECKING:
    from apscheduler.triggers.cron import CronTrigger

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"": "mon-sun", "daily": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}
_TIME = r"(\d\d?):(\d\d)"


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
    for span in _GROUPS.get(text, text).split(","):
        first, _, last = span.partition("-")
        start, end = _day(first.strip()), _day((last or first).strip())
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return frozenset(days)


@dataclass(frozen=True, slots=True)
class Schedule:
    """A time of day on certain days of the week."""

    days: frozenset[int]
    at: time

    @classmethod
    def parse(cls, text: str) -> "Schedule":
        if not (match := re.fullmatch(rf"(.*?)\s*{_TIME}", text.strip().lower())):
            raise ValueError('write days and a time, as in "mon-fri 07:00" or "daily 18:30"')
        return cls(weekdays_in(match[1]), time(int(match[2]), int(match[3])))

    def latest(self, now: datetime, zone: ZoneInfo) -> datetime:
        """Return the last time that this fell due.

        Each day has exactly one: a time that the clocks skip falls an hour later, and a time that
        they repeat falls on its first pass.
        """
        calendar, passed = _calendar(self), list[datetime]()
        reading = now.astimezone(zone).replace(tzinfo=UTC) - timedelta(days=8)
        while True:
            reading = calendar.get_next_fire_time(None, reading + timedelta(seconds=1))
            if (due := reading.replace(tzinfo=zone).astimezone(UTC)) > now:
                return max(passed)
            passed.append(due)


@cache
def _calendar(schedule: Schedule) -> "CronTrigger":
    """Return a trigger that gives what a clock on the wall reads at each run, labelled as UTC.

    Given the real zone, it would fire twice at a time that the clocks repeat.
    """
    from apscheduler.triggers.cron import CronTrigger

    days, at = ",".join(_DAYS[day][:3] for day in sorted(schedule.days)), schedule.at
    return CronTrigger(day_of_week=days, hour=at.hour, minute=at.minute, timezone=UTC)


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
