"""What one turn has read, revealed, spent and proposed. The model can cite it but not write it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from okayed.bot.agent.tools import AcceptedIntent
from okayed.bot.domain import limits
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.turns import Answer, Intents, Question, Turn, TurnFailed, Usage
from okayed.bot.domain.wording import clipped

_INCOMPLETE = "Another part of this request was not proposed. Check that nothing is missing."


@dataclass
class TurnLog:
    evidence: list[Evidence] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    accepted: list[AcceptedIntent] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    refused_a_proposal: bool = False

    def reveal(self, sources: Iterable[Source]) -> None:
        """Record that the model has seen something from these sources."""
        for source in sources:
            if source not in self.sources:
                self.sources.append(source)

    def spend(self, usage: Usage) -> None:
        self.usage = Usage(
            self.usage.calls + usage.calls,
            self.usage.input_tokens + usage.input_tokens,
            self.usage.output_tokens + usage.output_tokens,
        )

    def holds(self, new: AcceptedIntent) -> bool:
        """Whether the same change was already accepted in this turn.

        Arguments are compared as the target accepted them, so two spellings of one change count
        once.
        """
        return any(_identity(old) == _identity(new) for old in self.accepted)

    def accept(self, new: AcceptedIntent) -> None:
        # A card has one successor. When it is split in two, the second part stands alone.
        if any(old.intent.replaces == new.intent.replaces for old in self.accepted):
            new = replace(new, intent=replace(new.intent, replaces=""))
        self.accepted.append(new)

    def close(self, ending: Answer | Question | TurnFailed | None) -> Turn:
        """Return the finished turn. No ending means that every proposal passed.

        With an ending, any proposals that did pass are still the outcome, but are flagged.
        """
        intents = Intents(tuple(self._grounded(one.intent, ending) for one in self.accepted))
        if isinstance(ending, Answer):
            ending = replace(ending, after_refusal=self.refused_a_proposal)
        outcome = intents if self.accepted or ending is None else ending
        return Turn(outcome, tuple(self.evidence), tuple(self.sources), self.usage)

    def _grounded(self, intent: Intent, ending: Answer | Question | TurnFailed | None) -> Intent:
        """Return an intent with the turn's evidence, sources and closing words in its grounds."""
        rationale = intent.grounds.rationale
        if isinstance(ending, Answer | Question):
            rationale = f"{rationale}\n{ending.text}".strip()
        grounds = replace(
            intent.grounds,
            rationale=clipped(rationale, limits.RATIONALE_CHARACTERS),
            evidence=tuple(self.evidence),
            sources=tuple(self.sources),
            flags=() if ending is None else (_INCOMPLETE,),
        )
        return replace(intent, grounds=grounds)


def _identity(accepted: AcceptedIntent) -> tuple[object, ...]:
    return accepted.intent.target, accepted.intent.operation, accepted.preview.arguments
