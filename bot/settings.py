"""okayed.toml, validated. Secrets are never in it: they come from the environment."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    StrictBool,
    StrictInt,
    ValidationError,
    model_validator,
)

from okayed.bot.domain.errors import OkayedError, describe
from okayed.bot.domain.money import known_currency
from okayed.bot.domain.people import Account, Actor, canonical
from okayed.bot.domain.places import Place
from okayed.bot.domain.schedules import Interval, Schedule, Timing, WorkingHours
from okayed.bot.domain.toml_text import MOST_CHARACTERS, parse_toml
from okayed.bot.domain.wording import clipped


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text in quotes")
    return value


def _host_name(value: str) -> str:
    if not re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:]+\]", value, re.ASCII):
        raise ValueError("write a name such as okayed.example.com, with no scheme, port or path")
    return value


def _report_name(value: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", value):
        raise ValueError("a report's name is at most 40 lower-case letters, digits and hyphens")
    return value


def _fit_a_prompt(value: dict[str, str]) -> dict[str, str]:
    if sum(map(len, (*value, *value.values()))) > 4000:
        raise ValueError("must have at most 4,000 characters in all")
    return value


def _ordinary_size(value: Decimal) -> Decimal:
    if abs(value.adjusted()) > 30:
        raise ValueError("must have at most 30 digits before or after the point")
    return value


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


AccountName = Annotated[Account, PlainValidator(lambda value: Account.parse(_text(value)))]
Accounts = Annotated[tuple[AccountName, ...], BeforeValidator(_one_or_many)]
Amount = Annotated[Decimal, Field(ge=0, allow_inf_nan=False), AfterValidator(_ordinary_size)]
Currency = Annotated[str, AfterValidator(known_currency)]
Count = Annotated[StrictInt, Field(ge=1, le=10**9)]
Hours = Annotated[float, Field(gt=0, le=2000)]


class Section(BaseModel):
    """A table of settings, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class TargetSettings(BaseModel):
    """The rest of a target's keys are checked by its kind."""

    model_config = ConfigDict(extra="allow", frozen=True)
    kind: str


class Channel(Section):
    """A chat channel, and the accounts whose rights decide what may be shown in it."""

    id: Annotated[str, AfterValidator(canonical)]
    """The channel's chat id. It is checked in `main`, which knows the platforms."""
    audience: Accounts
    """One account for each target whose data may be shown here."""
    allow_guests: bool = False
    """Without this, a channel that has a guest in it gets only stubs."""


Options = TypeVar("Options", bound=Section)


class Sweep(BaseModel):
    """The keys of every sweep. Any others belong to its kind, which checks them at the start."""

    model_config = ConfigDict(extra="allow", frozen=True)
    kind: str
    run_as: AccountName
    at: Annotated[Schedule, PlainValidator(lambda value: Schedule.parse(_text(value)))] | None = (
        None
    )
    every: (
        Annotated[Interval, PlainValidator(lambda value: Interval.parse(_text(value)))] | None
    ) = None
    post_to: str | None = None

    @property
    def timing(self) -> Timing | None:
        return self.at or self.every

    @property
    def accounts(self) -> tuple[Account, ...]:
        """The accounts whose rights it reads with."""
        return (self.run_as,)

    @property
    def requester(self) -> Actor:
        """Whom its proposals count as coming from."""
        return Actor(self.run_as)

    def place(self, settings: "Settings") -> Place | None:
        """Return where its digest goes, if anywhere."""
        channel = settings.channels.get(self.post_to or "")
        return Place(channel.id) if channel else None

    def options(self, model: type[Options]) -> Options:
        """Check the keys that belong to this sweep's kind against that kind's model."""
        return model.model_validate(self.model_extra)

    @model_validator(mode="after")
    def _has_a_channel(self) -> Self:
        if self.at and self.every:
            raise ValueError("give at or every, and not both")
        if self.timing and not self.post_to:
            raise ValueError("post_to is required with at or every, or nobody would see the result")
        return self


class ReportSettings(Section):
    title: Annotated[str, Field(min_length=1, max_length=100)]
    query: str = ""
    reports: tuple[str, ...] = Field(default=(), max_length=20)
    """In place of a query, the reports to run together, as the sheets of one workbook."""
    note: Annotated[str, Field(max_length=1000)] = ""
    totals: Annotated[tuple[str, ...], BeforeValidator(_one_or_many)] = ()

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.query) == bool(self.reports):
            raise ValueError("give either query or reports")
        if self.reports and (self.note or self.totals):
            raise ValueError("note and totals go with a query")
        return self


class RuleSettings(Section):
    operation: str
    above: Amount | None = None
    currency: Currency | None = None
    approvals: Count = 1
    approvers: Accounts = ()
    self_approval: StrictBool = True

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.approvers and self.approvals > len(set(self.approvers)):
            raise ValueError(f"approvals is {self.approvals}, but approvers names fewer people")
        if not self.model_fields_set & {"approvals", "approvers", "self_approval"}:
            raise ValueError("say what it requires: approvals, approvers or self_approval")
        if self.currency and self.above is None:
            raise ValueError("currency means nothing without above")
        return self


class Promotion(Section):
    """A standing approval, which lets routine proposals through as `owner`, within limits."""

    operation: str
    owner: AccountName
    max_amount: Amount
    daily_amount: Amount
    expires: date
    min_decisions: Annotated[StrictInt, Field(ge=0, le=10**9)] = 200
    min_unedited: float = Field(default=0.98, ge=0, le=1)
    agent: StrictBool = False

    @model_validator(mode="after")
    def _caps_agree(self) -> Self:
        if self.max_amount > self.daily_amount:
            raise ValueError("max_amount is more than daily_amount")
        return self


class Reminders(Section):
    working_hours: Annotated[
        WorkingHours, PlainValidator(lambda value: WorkingHours.parse(_text(value)))
    ] = WorkingHours.parse("mon-fri 09:00-17:00")
    every_hours: Hours = 8
    escalate_after_hours: Hours = 16
    escalate_to: Accounts = ()


class ModelSettings(Section):
    daily_spend: Amount = Decimal(20)
    """The daily cap in dollars. The prices below are dollars for a million tokens."""
    input_price: Amount = Decimal(2)
    output_price: Amount = Decimal(10)


class OutsideAgents(Section):
    hosts: Annotated[
        tuple[Annotated[str, AfterValidator(_host_name)], ...], BeforeValidator(_one_or_many)
    ] = ()
    """The names under which /mcp is reached, besides loopback."""
    requests_per_minute: Count = 120
    open_proposals: Count = 20
    """This limit and the one above apply to each token separately."""


class Settings(Section):
    business_name: Annotated[str, Field(max_length=200)] = ""
    timezone: ZoneInfo = ZoneInfo("UTC")
    operators: Accounts = ()
    shadow: StrictBool = False
    expire_days: Annotated[StrictInt, Field(ge=1, le=365)] = 7
    conversation_days: Annotated[StrictInt, Field(ge=1, le=365)] = 7
    messages_per_minute: Count = 30
    targets: dict[Annotated[str, Field(pattern="^[a-z][a-z0-9_-]{0,29}$")], TargetSettings] = Field(
        min_length=1
    )
    channels: dict[str, Channel] = {}
    sweeps: dict[str, Sweep] = {}
    reports: dict[Annotated[str, AfterValidator(_report_name)], ReportSettings] = Field(
        default={}, max_length=100
    )
    definitions: Annotated[dict[str, str], AfterValidator(_fit_a_prompt)] = {}
    """What the business means by a word, such as margin. The model is told these."""
    rules: tuple[RuleSettings, ...] = Field(default=(), max_length=1000)
    rates: dict[
        Annotated[str, Field(pattern="^[A-Z]{3}/[A-Z]{3}$")], Annotated[Amount, Field(gt=0)]
    ] = {}
    promotions: tuple[Promotion, ...] = ()
    reminders: Reminders = Reminders()
    model: ModelSettings = ModelSettings()
    outside_agents: OutsideAgents = OutsideAgents()
    _written: dict[str, Any] = PrivateAttr(default_factory=dict)

    @classmethod
    def from_table(cls, table: dict[str, Any]) -> Self:
        """Validate parsed TOML, and keep it as it was written."""
        settings = cls.model_validate(table)
        settings._written = table
        return settings

    @property
    def written(self) -> dict[str, Any]:
        """The keys and values as the file has them, without defaults."""
        return self._written

    def named_accounts(self) -> list[tuple[str, Account]]:
        """Return every account that the settings name, each with the key that names it."""
        return [
            *(("operators", account) for account in self.operators),
            *(("reminders.escalate_to", account) for account in self.reminders.escalate_to),
            *((f"channels.{n}.audience", a) for n, c in self.channels.items() for a in c.audience),
            *((f"sweeps.{name}.run_as", sweep.run_as) for name, sweep in self.sweeps.items()),
            *((f"rules[{n}].approvers", a) for n, r in enumerate(self.rules) for a in r.approvers),
            *((f"promotions[{n}].owner", p.owner) for n, p in enumerate(self.promotions)),
        ]

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for key, account in self.named_accounts():
            if account.target not in self.targets:
                raise ValueError(f"{key}: there is no target named '{account.target}'")
        for name, sweep in self.sweeps.items():
            if sweep.post_to and sweep.post_to not in self.channels:
                raise ValueError(f"sweeps.{name}.post_to: there is no [channels.{sweep.post_to}]")
        seen: dict[str, str] = {}
        for name, channel in self.channels.items():
            if seen.setdefault(channel.id, name) != name:
                raise ValueError(f"channels.{name}.id: it is also channels.{seen[channel.id]}.id")
            if len({account.target for account in channel.audience}) < len(channel.audience):
                raise ValueError(f"channels.{name}.audience: name one account for each target")
        for pair in self.rates:
            if f"{pair[4:]}/{pair[:3]}" in self.rates:
                raise ValueError(f"rates.{pair}: give a rate in one direction only")
        return self


def load_settings(path: Path) -> Settings:
    """Read and validate a settings file. Any fault raises an OkayedError that names the file."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return Settings.from_table(parse_toml(file.read(MOST_CHARACTERS + 1)))
    except FileNotFoundError:
        raise OkayedError(
            f"There is no {path}. Run `okayed init` to write one, or pass --config FILE."
        ) from None
    except ValidationError as error:
        raise OkayedError(f"{path}: {clipped(describe(error), 1000)}") from None
    except UnicodeDecodeError:
        raise OkayedError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise OkayedError(f"{path}: {clipped(str(error), 1000)}") from None


STORE_FILE = "okayed.db"
"""The store, in the settings' folder, unless DATABASE_URL names another."""


class Environment(BaseModel):
    """The variables that the core reads. Each adapter reads its own."""

    model_config = ConfigDict(alias_generator=str.upper, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=3000, ge=0, le=65535)
    database_url: str = Field(default=f"sqlite:///{STORE_FILE}", repr=False)
    okayed_lease_seconds: float = Field(default=30, gt=0, le=3600)
    okayed_secret_key: str = Field(default="", repr=False)
    okayed_metrics_token: str = Field(default="", repr=False)


def load_environment(environ: dict[str, str]) -> Environment:
    """Validate the environment's variables, treating an empty one as not set."""
    try:
        return Environment.model_validate({name: value for name, value in environ.items() if value})
    except ValidationError as error:
        raise OkayedError(f"In the environment, {describe(error)}") from None
