"""The content of queued messages: what each is to show, before it is drawn for its readers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.results import TitledResult

ROWS_PER_LISTING = 10


class Visibility(StrEnum):
    """How much of something its readers may see."""

    FULL = "full"
    WITHOUT_GROUNDS = "bare"
    """Readers see the change, but not the grounds for it."""
    UNPRICED = "unpriced"
    """Readers see the change without its prices."""
    HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class Note:
    """A finished card that is not tied to a proposal, such as an answer."""

    card: Card
    sources: tuple[Source, ...] | None
    """The reads behind the card. None is only for words that code wrote and anyone may read."""
    results: tuple[TitledResult, ...] = ()
    """What its Spreadsheet and Repeat buttons act on. With none, it has neither."""
    reads: tuple[Evidence, ...] = ()
    """What its Details button describes, without the rows. With none, it has no such button."""
    title: str = ""
    """The name of its workbook, if that has several results."""
    kind: Literal["note"] = "note"

    @property
    def is_repeatable(self) -> bool:
        return bool(self.results) and all(result.is_repeatable for result in self.results)

    @classmethod
    def public(cls, text: str) -> "Note":
        return cls(Card.saying(text), None)


@dataclass(frozen=True, slots=True)
class Whisper:
    """Text that only one person, whose chat id is `to`, is shown."""

    text: str
    to: str
    kind: Literal["whisper"] = "whisper"


@dataclass(frozen=True, slots=True)
class ProposalCard:
    """The card of one proposal, which is drawn again whenever its case changes."""

    proposal_id: str
    lead: str = ""
    """An opening sentence that says why this person is being sent the card."""
    kind: Literal["proposal"] = "proposal"


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of a digest, a reminder or a person's pending list."""

    frame: Card
    """The title, and the parts that go above the rows."""
    proposal_ids: tuple[str, ...]
    sources: tuple[Source, ...] = ()
    approve_all: bool = False
    kind: Literal["listing"] = "listing"


Content = Annotated[Note | Whisper | ProposalCard | Listing, Field(discriminator="kind")]


def proposals_in(content: Content) -> tuple[str, ...]:
    """Return the ids of the proposals that a message shows."""
    if isinstance(content, ProposalCard):
        return (content.proposal_id,)
    return content.proposal_ids if isinstance(content, Listing) else ()


def listings(
    frame: Card,
    proposal_ids: list[str],
    *,
    sources: tuple[Source, ...] = (),
    approve_all: bool = False,
) -> list[Listing]:
    """Split proposals into as many pages as they need. Only the first has the frame's parts."""
    starts = range(0, len(proposal_ids) or 1, ROWS_PER_LISTING)
    if len(starts) > 1:
        more = Text(f"This is page 1 of {len(starts)}. Each is a message of its own.", tone="quiet")
        frame = Card(frame.title, (*frame.parts, more))
    return [
        Listing(
            Card(f"{frame.title} (page {page} of {len(starts)})") if start else frame,
            tuple(proposal_ids[start : start + ROWS_PER_LISTING]),
            sources,
            approve_all,
        )
        for page, start in enumerate(starts, 1)
    ]
