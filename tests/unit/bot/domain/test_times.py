"""Times as people give them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from okayed.bot.domain.chat_schedules import timing_of
from okayed.bot.domain.schedules import Interval, Schedule

BERLIN = ZoneInfo("Europe/Berlin")


def runs(timing, start, count):
    now, found = datetime.fromisoformat(start).replace(tzinfo=UTC), []
    for _ in range(count):
        latest, now = timing.around(before := now, BERLIN)
        assert latest <= before < now
        found.append(f"{now.astimezone(BERLIN):%d %b %H:%M}")
    return found


@pytest.mark.parametrize(
    ("written", "said", "days"),
    [
        ("last day 09:00", "on the last day of each month at 09:00", "31 Jan, 29 Feb, 31 Mar"),
        ("30th 09:00", "on day 30 of each month at 09:00", "30 Jan, 29 Feb, 30 Mar"),
        ("1st of the month at 9:00", "on day 1 of each month at 09:00", "01 Feb, 01 Mar, 01 Apr"),
        ("mon,sun 09:00", "every Monday and Sunday at 09:00", "16 Jan, 17 Jan, 23 Jan"),
    ],
)
def test_days_of_the_week_and_of_the_month(written, said, days):
    schedule = Schedule.parse(written)

    assert str(schedule) == said
    assert runs(schedule, "2028-01-15", 3) == [f"{day} 09:00" for day in days.split(", ")]


def test_an_interval_keeps_its_length_through_a_clock_change():
    hourly = Interval.parse("1h")

    assert str(hourly) == "every hour"
    assert runs(hourly, "2027-10-30T23:30", 3) == ["31 Oct 02:00", "31 Oct 02:00", "31 Oct 03:00"]
    assert runs(Interval.parse("6h"), "2027-01-06T10:00", 2) == ["06 Jan 12:00", "06 Jan 18:00"]


@pytest.mark.parametrize("written", ["1 09:00", "32nd 09:00", "day 0 09:00", "last"])
def test_a_time_that_is_unclear_is_refused(written):
    with pytest.raises(ValueError, match="day"):
        Schedule.parse(written)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("hourly", "every hour"),
        ("every 15 minutes", "every 15 minutes"),
        ("every 48 hours", "every 2 days"),
        ("Mondays and Thursdays 9:00", "every Monday and Thursday at 09:00"),
        ("every weekend at 7:30", "every Saturday and Sunday at 07:30"),
        ("weekdays 7:30", "every Monday, Tuesday, Wednesday, Thursday and Friday at 07:30"),
        ("every day 7:30", "every day at 07:30"),
        ("on the 1st at 9:00", "on day 1 of each month at 09:00"),
        ("31st 9:00", "on the last day of each month at 09:00"),
    ],
)
def test_chat_takes_a_time_in_ordinary_words_and_as_its_own_cards_write_it(said, meant):
    assert str(timing_of(said)) == meant
    assert timing_of(meant) == timing_of(said)
