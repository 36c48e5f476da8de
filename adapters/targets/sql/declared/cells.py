"""Values on their way through an operation: bound into SQL, and spelt for people."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from okayed.bot.cards.outcome import when
from okayed.bot.domain.plans import ColumnKind

Stored = str | int | float | None
"""On PostgreSQL a value's own text, which casts back exactly. On SQLite the value itself."""

_POSTGRES_TYPES = {"decimal": "numeric", "datetime": "timestamptz"}


@dataclass(frozen=True, slots=True)
class Type:
    kind: ColumnKind
    sql: str
    """What PostgreSQL casts its text to. Empty on SQLite."""

    @classmethod
    def of(cls, kind: ColumnKind, dialect: str) -> "Type":
        return cls(kind, "" if dialect == "sqlite" else _POSTGRES_TYPES.get(kind, kind))

    def cast(self, sql: str) -> str:
        return f"CAST({sql} AS {self.sql})" if self.sql else sql

    def from_stored(self, sql: str) -> str:
        return self.cast(f"CAST({sql} AS text)") if self.sql else sql

    def result(self, expression: str) -> str:
        """Select an operator's expression as a column of this type would store it."""
        return self.to_stored(self.cast(f"({expression}\n)"))

    def to_stored(self, sql: str) -> str:
        return f"CAST({sql} AS text)" if self.sql else sql


@dataclass(frozen=True, slots=True)
class Value:
    stored: Stored
    type: Type
    words: str = ""
    """Shown in its place: a row's name for its key."""

    def spelt(self, zone: ZoneInfo) -> str:
        stored, kind = self.stored, self.type.kind
        if self.words or stored is None:
            return self.words
        if kind == "boolean":
            return "no" if stored in (0, "false") else "yes"
        if kind == "datetime":
            with suppress(ValueError, OverflowError):
                return when(_aware(datetime.fromisoformat(str(stored)), self.type, zone), zone)
        return f"{stored:.15g}" if isinstance(stored, float) else str(stored)


def _aware(moment: datetime, kept_as: Type, zone: ZoneInfo) -> datetime:
    """SQLite's own functions keep UTC. PostgreSQL's keep the session's zone, which is ours."""
    return moment if moment.tzinfo else moment.replace(tzinfo=zone if kept_as.sql else UTC)


def value_of(given: object, kept_as: Type, zone: ZoneInfo) -> Value:
    """From an argument. A time with no offset is in the site's zone."""
    stored: Any = given
    if isinstance(given, datetime):
        moment = given if given.tzinfo else given.replace(tzinfo=zone)
        utc = moment.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "seconds")
        stored = moment.isoformat() if kept_as.sql else utc
    elif isinstance(given, date):
        stored = given.isoformat()
    elif isinstance(given, bool):
        stored = str(given).lower() if kept_as.sql else int(given)
    elif isinstance(given, Decimal):
        return Value(f"{given:f}" if kept_as.sql else float(given), kept_as, f"{given:f}")
    return Value(str(stored) if kept_as.sql and given is not None else stored, kept_as)


class Moment(sa.TypeDecorator[datetime]):
    """A column of times, which plans filter by and show in the site's zone."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, kept_as: Type, zone: ZoneInfo) -> None:
        super().__init__()
        self.kept_as, self.zone = kept_as, zone

    def load_dialect_impl(self, dialect: sa.Dialect) -> sa.types.TypeEngine[Any]:
        return sa.DateTime("without" not in self.kept_as.sql) if self.kept_as.sql else sa.Text()

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> Any:
        if value is None or not self.kept_as.sql:
            return value_of(value, self.kept_as, self.zone).stored
        local = _aware(value, self.kept_as, self.zone).astimezone(self.zone)
        return local.replace(tzinfo=None) if "without" in self.kept_as.sql else local

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
        # PostgreSQL's infinity comes as the last or first year, which has no zone to move to.
        if moment.year in (MINYEAR, MAXYEAR):
            return moment
        return _aware(moment, self.kept_as, self.zone).astimezone(self.zone)
