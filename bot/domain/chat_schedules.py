"""A report, alert or check that someone put on a schedule from chat."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.people import Account
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Plan, Source
from okayed.bot.domain.reports import Report

MOST_PER_PERSON = 20
LEAST_MINUTES_APART = 15


@dataclass(frozen=True, slots=True)
class Drawing:
    """Which columns of a result make its chart."""

    style: Literal["bars", "line"]
    labels: str
    values: tuple[str, ...]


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
