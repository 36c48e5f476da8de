"""What goes into one turn of the agent, and what comes out."""

from dataclasses import dataclass, field
from datetime import date

from okayed.bot.domain.cards import Chart
from okayed.bot.domain.chat_schedules import Repetition
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.results import TitledResult


@dataclass(frozen=True, slots=True)
class Exchange:
    """An earlier turn of the same person in the same thread."""

    question: str
    reply: str
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True, slots=True)
class ContextItem:
    """Data that may help: the card being replied to, or a recent rejection note."""

    label: str
    text: str
    sources: tuple[Source, ...] = ()
    proposal_id: str = ""
    """The id of a proposal that an intent may replace, if this item shows one."""


@dataclass(frozen=True, slots=True)
class Request:
    """What a person asked, with the history and context that the model is given."""

    text: str
    today: date
    history: tuple[Exchange, ...] = ()
    background: tuple[ContextItem, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    charts: tuple[Chart, ...] = ()
    after_refusal: bool = False
    """A proposal was tried and refused, which the text may not admit."""
    result: TitledResult | None = None
    """The read that the model chose to show. It is drawn as a table unless there is a chart."""
    repeat: Repetition | None = None
    """The schedule on which the person asked to have the result."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str


@dataclass(frozen=True, slots=True)
class Intents:
    """The changes that a turn proposes.

    Each has passed its target's preview, and carries the turn's evidence and sources.
    """

    intents: tuple[Intent, ...]


@dataclass(frozen=True, slots=True)
class TurnFailed:
    """The turn ended with nothing to show. Code wrote the text, and it holds no business data."""

    text: str


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    """This includes cached tokens, so that a spending cap errs on the safe side."""
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Turn:
    """How a turn ended, with what it read and what it cost."""

    outcome: Answer | Question | Intents | TurnFailed
    evidence: tuple[Evidence, ...] = ()
    sources: tuple[Source, ...] = ()
    """The sources of all that the model saw: reads, tool errors, history and context."""
    usage: Usage = field(default_factory=Usage)
