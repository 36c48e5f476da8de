"""One case, as one set of readers may see it."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from okayed.bot.cards.outcome import outcome_line
from okayed.bot.domain.cards import Text
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Case, Grounds, Revision
from okayed.bot.domain.rules import Requirement


@dataclass(frozen=True, slots=True)
class CaseView:
    """A case with only what its readers may see.

    Cards read a case only through this, so that what is hidden is decided in one place.
    """

    case: Case
    view: Visibility
    operation: Operation | None
    requirement: Requirement
    target: str
    """The target's name as a sentence has it, such as "the shop"."""
    zone: ZoneInfo
    now: datetime
    to_requester: bool = False
    hears_note: bool = False
    """Whether these readers can read all that the note's writer can, and so may see the note."""
    next_step: str = ""
    """What a feature suggests doing now that this is decided."""
    shadow: bool = False
    """Shadow mode is on, so approving writes nothing."""

    @property
    def is_open(self) -> bool:
        return self.case.is_open(self.now)

    @property
    def preview(self) -> Preview:
        proposal = self.case.proposal
        if self.view is Visibility.UNPRICED and proposal.unpriced:
            return proposal.unpriced
        return proposal.preview

    @property
    def afterwards(self) -> str:
        """What will be true once it is approved."""
        if self.shadow and self.case.proposal.effect is not Effect.MARK_ONLY:
            return "the decision is on record. Shadow mode is on, so nothing is written."
        return self.preview.afterwards

    @property
    def priced(self) -> bool:
        return not self.preview.unpriced

    @property
    def grounds(self) -> Grounds:
        return self.case.proposal.grounds if self.view is Visibility.FULL else Grounds()

    @property
    def sources(self) -> tuple[Source, ...]:
        """The sources of all that this view shows, which must go with it if it is passed on."""
        proposal, decision = self.case.proposal, self.case.status.decision
        sources = proposal.sources if self.view is Visibility.FULL else self.preview.sources
        if decision and decision.note and self.hears_note:
            return (*sources, Source.words_of(decision.by.account))
        if decision and decision.note and self.to_requester:
            requester = proposal.origin.requester.account
            return (*sources, Source.words_of(decision.by.account, to=requester))
        return sources

    @property
    def flags(self) -> tuple[str, ...]:
        """The reasons to look twice that these readers may see."""
        case, proposal = self.case, self.case.proposal
        if not self.priced:
            # Once a proposal has prices, its flags may rest on them.
            from_store = proposal.flags if proposal.preview.unpriced else ()
            return (*case.status_flags, *self.preview.flags, *from_store)
        if self.view is not Visibility.FULL and proposal.grounds.flags:
            hidden = "This was flagged, for a reason that you can't see."
            return (*case.status_flags, *self.preview.flags, hidden, *proposal.flags)
        return case.all_flags

    @property
    def revisions(self) -> tuple[Revision, ...]:
        """The revisions to tell these readers about.

        Changes of facts quote prices, so only those who see prices get them.
        """
        causes = ("edit", "stale") if self.priced else ("edit",)
        return tuple(r for r in self.case.proposal.revisions if r.cause in causes)

    @property
    def why(self) -> str:
        """The label for the grounds, which says so if the facts have changed since."""
        dated = self.revisions and self.revisions[-1].cause == "stale"
        return "Why, before that change" if dated else "Why"

    @property
    def outcome(self) -> Text:
        return outcome_line(self.case, self.zone, target=self.target, priced=self.priced)

    @property
    def note(self) -> str:
        """The decision's reason, and its note if these readers may see that.

        An approver writes the note for the requester, and may well quote a price in it.
        """
        decision = self.case.status.decision
        if decision is None:
            return ""
        words = decision.note if self.hears_note or self.to_requester else ""
        return ". ".join(filter(None, (decision.reason, words)))
