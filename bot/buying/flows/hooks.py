"""What buying does when the gate files, revises, rejects or records one of its proposals."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from okayed.bot.buying.flows import document_comparison, item_holds, reject_reasons
from okayed.bot.buying.flows.order_explanation import explained_again
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.hooks import Hooks, RejectOptions


class BuyingHooks(Hooks):
    def flags(self, gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
        twins = document_comparison.twin_flags(gate, tx, proposal)
        return (*twins, *item_holds.flags(gate, tx, proposal))

    def changes(self, gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
        return item_holds.unmentioned(gate, tx, proposal)

    async def revised(self, gate: Gate, old: Proposal, successor: Proposal) -> Proposal | Refusal:
        successor = replace(successor, grounds=await explained_again(gate, old, successor))
        return await document_comparison.recompare_document(gate, old, successor)

    def edited(self, gate: Gate, tx: Tx, successor: Proposal) -> None:
        item_holds.hold_what_was_cut(gate, tx, successor)

    def applied(self, gate: Gate, tx: Tx, proposal: Proposal) -> None:
        item_holds.end_for(tx, proposal)
        document_comparison.learn(tx, proposal)

    def reject_options(self, proposal: Proposal) -> RejectOptions | None:
        return reject_reasons.options_for(proposal)

    def rejection_effect(
        self, gate: Gate, proposal: Proposal, reason: str, values: Mapping[str, str]
    ) -> Callable[[Tx], None] | Refusal | None:
        return reject_reasons.hold_for(gate, proposal, reason, values)
