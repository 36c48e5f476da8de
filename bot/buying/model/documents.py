"""What a target reports about itself and about a document, for the shared rules and cards."""

from dataclasses import dataclass
from typing import NoReturn

from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Source


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The words in which one target differs from the others."""

    system: str
    """As a sentence names it: the shop."""
    order: str = "purchase order"
    receipt: str = "goods receipt"
    how_to_post: str = "post it"
    nothing_sent: str = "Nothing is sent to the supplier."


@dataclass(frozen=True, slots=True)
class Heading:
    """The top of a document that a target holds."""

    number: str
    supplier: str
    sources: tuple[Source, ...]
    """The reads behind a card or a refusal about it, which decide who else may see that."""
    draft: bool = False
    halted: str = ""
    """For an order on which no goods can be received, the reason: "closed" or "on hold"."""

    def decline(self, reason: str) -> NoReturn:
        raise Declined(reason, sources=self.sources)
