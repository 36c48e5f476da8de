"""The neutral card: all that any platform is asked to show. Every string in it is plain text."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field


class Action(StrEnum):
    """What pressing a button or submitting a form asks for."""

    APPROVE = "approve"
    APPROVE_ALL = "approve_all"
    EDIT = "edit"
    REJECT = "reject"
    DETAILS = "details"
    REVIEW = "review"
    """Add prices to a request from someone who may not see them."""
    REVEAL = "reveal"
    """Send the clicker a private copy of a message that was held back behind a stub."""
    UNDO = "undo"
    SETTLE = "settle"
    """Record what happened to a write whose outcome is unknown."""
    LINK = "link"
    COMPOSE = "compose"
    SPREADSHEET = "spreadsheet"
    ANSWER_DETAILS = "answer_details"
    """Show what was read for an answer, and by which query."""
    REPEAT = "repeat"
    STOP = "stop"
    """Stop a schedule."""

    @property
    def opens_dialog(self) -> bool:
        """Whether a press changes nothing and, unless refused, opens a Dialog or a Form."""
        return self in _OPENERS


_OPENERS = {
    Action.EDIT,
    Action.REJECT,
    Action.DETAILS,
    Action.SETTLE,
    Action.LINK,
    Action.COMPOSE,
    Action.ANSWER_DETAILS,
    Action.REPEAT,
}

Tone = Literal["plain", "quiet", "good", "warning", "bad"]


@dataclass(frozen=True, slots=True)
class Confirm:
    """The second question, which the platform asks before it sends the click."""

    title: str
    text: str
    yes: str


@dataclass(frozen=True, slots=True)
class Button:
    action: Action
    label: str
    ref: str
    """An opaque reference of at most 200 characters, which comes back in the click."""
    style: Literal["plain", "primary", "danger"] = "plain"
    confirm: Confirm | None = None


@dataclass(frozen=True, slots=True)
class Emphasis:
    """The characters of a paragraph from `start` up to `end`, in bold or italics."""

    start: int
    end: int
    style: Literal["bold", "italic"]


@dataclass(frozen=True, slots=True)
class Text:
    """A paragraph, which may hold line breaks. The label goes in bold before it."""

    text: str
    label: str = ""
    tone: Tone = "plain"
    emphasis: tuple[Emphasis, ...] = ()
    """These are in order, and do not overlap."""
    kind: Literal["text"] = "text"

    def runs(self) -> list[tuple[str, str]]:
        """Split the text where its style changes. Return each run with its style, or with ""."""
        found, done = [], 0
        for span in self.emphasis:
            found += [(self.text[done : span.start], "")]
            found += [(self.text[span.start : span.end], span.style)]
            done = span.end
        return [run for run in (*found, (self.text[done:], "")) if run[0]]

    def cut(self, start: int, end: int) -> "Text":
        """Return part of the paragraph, with its emphasis. Only the first part keeps the label."""
        spans = tuple(
            Emphasis(max(span.start, start) - start, min(span.end, end) - start, span.style)
            for span in self.emphasis
            if span.start < end and span.end > start
        )
        return Text(self.text[start:end], "" if start else self.label, self.tone, spans)


@dataclass(frozen=True, slots=True)
class Heading:
    """The start of a row in a list. The parts up to the next heading belong to that row."""

    text: str
    kind: Literal["heading"] = "heading"


@dataclass(frozen=True, slots=True)
class Entry:
    """One bullet, with an optional quieter line of detail below it."""

    text: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Bullets:
    """Short lines, each with an optional quieter line below it."""

    entries: tuple[Entry, ...]
    kind: Literal["bullets"] = "bullets"


@dataclass(frozen=True, slots=True)
class Grid:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    align: tuple[Literal["left", "right"], ...] = ()
    """Each column's alignment. With it the grid is the platform's own table, however wide it is.

    Without it, a grid that is too wide for a phone becomes a list.
    """
    kind: Literal["grid"] = "grid"


@dataclass(frozen=True, slots=True)
class Quote:
    """Text to be copied exactly."""

    text: str
    kind: Literal["quote"] = "quote"


@dataclass(frozen=True, slots=True)
class Link:
    """A link whose address comes from code or settings, never from a model or business data."""

    label: str
    url: str
    kind: Literal["link"] = "link"


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    style: Literal["bars", "line", "dashed"] = "line"
    texts: tuple[str, ...] = ()
    """Each value as it is written on its bar, such as "£12.50". With none, bars carry no figure."""


@dataclass(frozen=True, slots=True)
class Chart:
    """A chart in which each series has one value for each label."""

    title: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    horizontal: bool = False
    """Whether the bars run across, each under its label. Every series is then drawn as bars."""
    kind: Literal["chart"] = "chart"


@dataclass(frozen=True, slots=True)
class Picture:
    """A JPEG that okayed encoded itself. It is shown only in dialogs, so no message stores it."""

    title: str
    jpeg: bytes
    kind: Literal["picture"] = "picture"


@dataclass(frozen=True, slots=True)
class Buttons:
    buttons: tuple[Button, ...]
    kind: Literal["buttons"] = "buttons"


Part = Annotated[
    Text | Heading | Bullets | Grid | Quote | Link | Chart | Picture | Buttons,
    Field(discriminator="kind"),
]

MOST_PARTS = 45
MOST_CHARACTERS = 8_000
"""Flows page their cards to stay within these, which every platform can show whole."""


@dataclass(frozen=True, slots=True)
class Card:
    """A title and parts, which each platform draws in its own way."""

    title: str = ""
    """The title is empty for a plain reply."""
    parts: tuple[Part, ...] = ()

    @classmethod
    def saying(cls, text: str) -> "Card":
        """Return a card that holds only this text."""
        return cls(parts=(Text(text),))

    @property
    def headline(self) -> str:
        """The text for a notification, which reveals nothing that the card does not."""
        return self.title or next((p.text for p in self.parts if isinstance(p, Text)), "okayed")


@dataclass(frozen=True, slots=True)
class Input:
    name: str
    label: str
    kind: Literal["line", "paragraph", "date", "choice"] = "line"
    value: str = ""
    """The starting value, of at most 3,000 characters.

    A date is in ISO form, and a choice is one of `choices`.
    """
    choices: tuple[str, ...] = ()
    required: bool = False
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Notice:
    """A few private sentences for whoever clicked, such as a refusal."""

    text: str


@dataclass(frozen=True, slots=True)
class Dialog:
    """A card shown only to whoever clicked. Its own buttons work, and replace it."""

    title: str
    """The title may have at most 24 characters."""
    card: Card


@dataclass(frozen=True, slots=True)
class Form:
    """Private inputs. Submitting sends a click with the same action and ref, and the values."""

    action: Action
    ref: str
    title: str
    """The title and the `submit` label may each have at most 24 characters."""
    submit: str
    inputs: tuple[Input, ...]
    intro: Card = field(default_factory=Card)
    error: str = ""
    """Why a submission was sent back. The inputs still hold what was typed."""


Response = Notice | Dialog | Form | None
"""The private answer to a click. With None, the updated card is the answer."""
