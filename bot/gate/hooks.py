"""The points at which a feature takes part in the gate's steps. No hook can approve anything."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Input
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Refusal

if TYPE_CHECKING:
    from okayed.bot.gate.gate import Gate


@dataclass(frozen=True, slots=True)
class RejectOptions:
    """What the Reject form offers besides its note."""

    reasons: tuple[str, ...]
    inputs: tuple[Input, ...] = ()


class Hooks:
    """A feature's part in the gate's steps. Each hook does nothing until a feature overrides it.

    Hooks are called only for the feature's own targets. One that takes a `Tx` runs inside the
    step's own transaction, and must touch only the store.
    """

    def flags(self, gate: "Gate", tx: Tx, proposal: Proposal) -> tuple[str, ...]:
        """Return reasons to look twice at a proposal that is being filed."""
        return ()

    def changes(self, gate: "Gate", tx: Tx, proposal: Proposal) -> tuple[str, ...]:
        """Return what the store has learnt since the card was made. Any makes it out of date."""
        return ()

    async def revised(self, gate: "Gate", old: Proposal, successor: Proposal) -> Proposal | Refusal:
        """Work out the grounds of an edited or reviewed proposal again, before it is filed."""
        return successor

    def edited(self, gate: "Gate", tx: Tx, successor: Proposal) -> None:
        """Remember what follows from an edit that has just been filed."""

    def applied(self, gate: "Gate", tx: Tx, proposal: Proposal) -> None:
        """Remember what follows from a write that has just been recorded."""

    def reject_options(self, proposal: Proposal) -> RejectOptions | None:
        """Return this proposal's own quick reasons, or None for the usual ones."""
        return None

    def rejection_effect(
        self, gate: "Gate", proposal: Proposal, reason: str, values: Mapping[str, str]
    ) -> Callable[[Tx], None] | Refusal | None:
        """Return what to store with a rejection, given the values of its form.

        An effect binds other people, so a rejection that has one needs the right to approve.
        """
        return None
