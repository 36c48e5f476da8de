"""A report, alert or check that someone put on a schedule from chat."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from okayed.bot.domain.operations import Arguments, Effect, Operation
from okayed.bot.domain.people import Account
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Plan, Source
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.results import Drawing
from okayed.bot.domain.schedules import Interval, Schedule, Timing

MOST_PER_PERSON = 20
LEAST_MINUTES_APART = 15
_SPAN_IN_WORDS = r"(?P<count>[0-9]+) ?(?P<unit>minute|hour|day)s?"
TOO_MANY = Refusal(
    f"One person may have {MOST_PER_PERSON} schedules. Say “schedules”, and stop one first.",
    sources=(),
)


def timing_of(text: str) -> Timing:
    """Read days and a time, or an interval. Raise ValueError for anything else, or too often."""
    text = re.sub(r"^(every |on (the )?)", "", text.strip().lower())
    if span := re.fullmatch(_SPAN_IN_WORDS, "1 hour" if text in ("hour", "hourly") else text):
        text = span["count"] + span["unit"][0]
    if ":" in text or not text[:1].isdigit():
        return Schedule.parse(text)
    if (interval := Interval.parse(text)).span < timedelta(minutes=LEAST_MINUTES_APART):
        raise ValueError(f"runs must be at least {LEAST_MINUTES_APART} minutes apart")
    return interval


class Repetition(Arguments):
    """How someone wants a table repeated. The fields mean what those of `Definition` do."""

    when: str
    to: str = "here"
    """The word "here" or "me", or the name of a channel in the settings."""
    only_new: bool = False
    propose: str = ""
    key: str = ""


class Stopping(Arguments):
    name: str


class Definition(Arguments):
    """All that is approved about a schedule. None of it changes afterwards."""

    title: Annotated[str, Field(min_length=1, max_length=140)]
    when: Annotated[str, Field(min_length=1, max_length=100)]
    """Days and a time, such as "mon 09:00", or an interval, such as "every 1h"."""
    place: Place
    owner: str
    """The chat id of the person whose rights it reads with."""
    owner_name: str
    accounts: tuple[Account, ...]
    """Those of the owner's accounts that it uses."""
    asked_in: str = ""
    """The chat id of the channel where it was asked for. It is empty for a direct chat."""
    reports: tuple[Report, ...] = ()
    """Its queries. A saved report is copied here, so that a later change to it changes nothing."""
    plan: Plan | None = None
    """A read of one table of its only account, in place of any query."""
    units: dict[str, str] = Field(default={})
    chart: Drawing | None = None
    only_new: bool = False
    propose: str = ""
    """For a check, the TARGET.OPERATION that each row becomes."""
    key: str = ""
    """For a check, the column that says when two rows are the same case."""

    @property
    def noun(self) -> str:
        return "check" if self.propose else "alert" if self.only_new else "report"

    @property
    def needs_operator(self) -> bool:
        """Whether it proposes changes, or posts anywhere but to its owner or where they asked."""
        own = (Place(person=self.owner), Place(self.asked_in))
        return bool(self.propose) or self.place not in own


@dataclass(frozen=True, slots=True)
class ChatSchedule:
    """An approved schedule."""

    name: str
    definition: Definition
    sources: tuple[Source, ...]
    """What it read on the day it was approved. Its owner must stay able to read all of that."""


SCHEDULE = Operation(
    name="schedule",
    version=1,
    title="make schedules",
    description="Run a query on a schedule.",
    arguments=Definition,
    effect=Effect.POSTED,
    reversal="unschedule",
    sealed=True,
)
UNSCHEDULE = Operation(
    name="unschedule",
    version=1,
    title="stop schedules",
    description="Stop a schedule.",
    arguments=Stopping,
    effect=Effect.POSTED,
    reversal=None,
    reverses=True,
)
OPERATIONS = {operation.name: operation for operation in (SCHEDULE, UNSCHEDULE)}
