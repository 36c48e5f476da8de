"""What the outbox holds: not a rendered message, but what a message is to show."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.plans import Source

ROWS_PER_LISTING = 10


class Visibility(StrEnum):
    """How much of something its readers may see."""

    FULL = "full"
    WITHOUT_GROUNDS = "bare"
    """The change, without the grounds for it."""
    UNPRICED = "unpriced"
    HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class Note:
    card: Card
    sources: tuple[Source, ...] | None
    """None only for words that code wrote and that anyone at all may read."""
    kind: Literal["note"] = "note"

    @classmethod
    def public(cls, text: str) -> "Note":
        return cls(Card.saying(text), None)


@dataclass(frozen=True, slots=True)
class Whisper:
    text: str
    to: str
    kind: Literal["whisper"] = "whisper"


@dataclass(frozen=True, slots=True)
class ProposalCard:
    proposal_id: str
    lead: str = ""
    """Why this person is being sent it."""
    kind: Literal["proposal"] = "proposal"


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of a digest, a reminder or a person's pending list."""

    frame: Card
    """Its parts go above the rows."""
    proposal_ids: tuple[str, ...]
    sources: tuple[Source, ...] = ()
    approve_all: bool = False
    kind: Literal["listing"] = "listing"


Content = Annotated[Note | Whisper | ProposalCard | Listing, Field(discriminator="kind")]


def proposals_in(content: Content) -> tuple[str, ...]:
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
    """As many pages as the rows need. Only the first has the frame's parts."""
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
