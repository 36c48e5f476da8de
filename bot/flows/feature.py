"""A feature: all that one subject of business adds to the approvals core, as one value."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from okayed.bot.agent.tools import NamedQuery
from okayed.bot.cards.case_view import CaseView
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card, Picture, Response
from okayed.bot.domain.messages import Content
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.proposals import Case, Intent, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction
from okayed.bot.gate.hooks import Hooks
from okayed.bot.ports.chat import Attachment, Click
from okayed.bot.ports.read import Schema, Target
from okayed.bot.settings import Section, Settings, Sweep

DOCUMENT = r"(?=\S*\d)(\S++)"
"""Matches a document's number in a command: one word with a digit in it."""


@dataclass(frozen=True, slots=True)
class Command:
    """Something that people can type, which needs no model."""

    pattern: str
    """A regular expression. Its groups are passed to `run`, after the interaction."""
    run: Callable[..., Awaitable[None]]
    usage: str = ""
    """How `help` writes it. A command with none is not listed."""
    summary: str = ""
    needs_link: bool = True
    verbatim: bool = False
    """Keep punctuation at the end of the message, which is otherwise dropped."""
    example: str = ""
    offered: Callable[[Bot, Person], bool] = lambda bot, person: True
    """For anyone else it is absent from `help`, and its words go to the agent."""


@dataclass(frozen=True)
class SweepResult:
    """What one run of a sweep found. The core files its proposals and posts its digest."""

    digest: list[Content]
    checked: int = 0
    proposals: list[Proposal] = field(default_factory=list)
    remember: Callable[[Tx], None] | None = None
    """Runs in the transaction that files the proposals."""
    heading: Card | None = None
    """The digest's words, before it is cut into pages."""
    overtaken: Callable[[Tx], bool] | None = field(default=None, kw_only=True)
    """Says whether another run has changed what this one rests on, so that it must start again."""


@dataclass(frozen=True, slots=True)
class SweepKind:
    """One value of `kind` under [sweeps]."""

    run: Callable[[Bot, str, Sweep, date], Awaitable[SweepResult | Refusal]]
    """Runs the sweep, given its name, its settings and the day to run for."""
    options: type[Section] = Section
    """The keys that this kind takes besides those of every sweep."""
    usual: bool = False
    """Whether `sweep` with no name means a sweep of this kind."""
    check: Callable[[Bot, Settings, Sweep, Mapping[str, Schema]], Awaitable[str]] | None = None
    """Given the tables that are known at the start, returns "KEY: what is wrong", or nothing."""


@dataclass(frozen=True, slots=True)
class FileHandler:
    """What a feature does with the files that people send."""

    invitation: Callable[[Bot, Person], str]
    """Returns a sentence for `help`."""
    offered: Callable[[Bot, Person], bool]
    take: Callable[[Interaction, Sequence[Attachment]], Awaitable[None]]
    pictures: Callable[[Interaction, CaseView], Awaitable[list[Picture]]]
    """Returns the pages of a proposal's files that this person may see in Details."""


@dataclass(frozen=True)
class Feature:
    """What one feature adds. `main` builds it, and the core knows it by nothing else."""

    targets: Collection[str]
    """The names of the targets that it serves. It is offered to people with an account in one."""
    commands: Sequence[Command] = ()
    sweeps: Mapping[str, SweepKind] = field(default_factory=dict)
    reports: Mapping[str, Sequence[Report]] = field(default_factory=dict)
    """Its ready reports, by the name of the target that they read."""
    files: FileHandler | None = None
    forms: Mapping[str, Callable[[Interaction, Click], Awaitable[Response]]] = field(
        default_factory=dict
    )
    """Answers each COMPOSE button whose ref is one of these keys, a colon, and anything more."""
    next_step: Callable[[Target, Case], str] | None = None
    """Returns what a decided card suggests doing next, or nothing."""
    hooks: Hooks = field(default_factory=Hooks)

    guidance: str = ""
    """Sentences for the agent's prompt."""
    queries: Callable[[Bot, Account], Sequence[NamedQuery]] | None = None
    """Returns the reads that it adds to the agent's tools."""
    main_operations: Collection[str] = ()
    """The operations that always have a tool of their own, however many others there are."""
    priced_operations: Collection[str] = ()
    """The operations whose arguments hold prices, which not every reader of a card may see."""
    explain: Callable[[Bot, Account, Intent], Awaitable[Intent]] | None = None
    """Adds the figures that code can work out to an intent that a model wrote."""
    check_swept: Callable[[Bot, Sweep, list[Proposal]], Awaitable[list[Proposal]]] | None = None
    """Adds flags to what a scheduled question is about to propose."""

    warm_up: Callable[[], object] | None = None
    """Runs on a thread once the server is ready, so that a slow import holds up no click."""
    forget: Callable[[Tx, datetime], None] | None = None
    """Deletes whatever it has stored that is out of date at this time."""
