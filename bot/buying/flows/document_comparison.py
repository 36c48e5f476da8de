"""The grounds of a proposal that was made from a document, worked out afresh for each version."""

import asyncio
from dataclasses import dataclass, replace
from datetime import timedelta

from okayed.bot.buying.matching import duplicates
from okayed.bot.buying.matching.captured import Captured, digest_behind
from okayed.bot.buying.matching.grounds import MatchingData, grounds_for, withheld
from okayed.bot.buying.matching.names import ItemFinder
from okayed.bot.buying.model.port import buying_reads
from okayed.bot.buying.model.records import (
    GOODS_RECEIPT,
    SUPPLIER_INVOICE,
    CatalogueNames,
    SupplierDocuments,
)
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account
from okayed.bot.domain.proposals import Case, Proposal, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import call_target
from okayed.store import case_queries
from okayed.store.buying import learned_names

# Covers a write that lands between reading a target's invoices and filing, resends included.
_JUST_WRITTEN = timedelta(hours=2)


@dataclass(frozen=True)
class Lookup:
    """Reads what matching needs from a target and the store, as one account."""

    gate: Gate
    account: Account

    async def catalogue(self) -> CatalogueNames | Refusal:
        target = self.gate.targets[self.account.target]
        if (buying := buying_reads(target, self.account.login)) is None:
            return Refusal(f"There are no suppliers in {target.label}.")
        return await call_target(self.gate, target.name, buying.directory())

    async def confirmed(self, supplier: str) -> dict[str, str]:
        """Return the matches that approvers have confirmed for this supplier's documents."""
        return await self.gate.store.read(
            lambda tx: learned_names.confirmed(tx, target=self.account.target, supplier=supplier)
        )

    async def matching_data(
        self, catalogue: CatalogueNames, supplier: str
    ) -> MatchingData | Refusal:
        buying = buying_reads(self.gate.targets[self.account.target], self.account.login)
        assert buying, "it gave the catalogue"
        documents = await call_target(self.gate, self.account.target, buying.dealings(supplier))
        if not isinstance(documents, SupplierDocuments):
            return documents
        items = await asyncio.to_thread(ItemFinder, catalogue.items, await self.confirmed(supplier))
        return MatchingData(catalogue, documents, items)


def others_for_supplier(gate: Gate, tx: Tx, proposal: Proposal) -> list[Case]:
    """Return the other cases for the same supplier that the target may not show yet."""
    now, replaced = gate.clock(), {revision.of for revision in proposal.revisions}
    found = case_queries.open_or_recent(
        tx, operation=proposal.full_name, party=proposal.preview.party, since=now - _JUST_WRITTEN
    )
    return [
        case
        for case in found
        if case.proposal.id not in replaced
        and (case.status.state is not State.PENDING or case.is_open(now))
    ]


def twin_flags(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """Flag a bill or delivery that resembles an undecided one, whichever way either came.

    An unpriced bill is flagged once it is reviewed, since the flag may rest on its total.
    """
    if proposal.operation not in (SUPPLIER_INVOICE, GOODS_RECEIPT) or proposal.preview.unpriced:
        return ()
    return tuple(duplicates.undecided_twins(proposal, others_for_supplier(gate, tx, proposal)))


async def compared(
    proposal: Proposal, captured: Captured, data: MatchingData, *, settled: bool = False
) -> Proposal:
    """Return the proposal with grounds that compare it with its document and its orders."""
    grounds = await asyncio.to_thread(grounds_for, proposal, captured, data, settled=settled)
    return replace(proposal, grounds=grounds)


async def recompare_document(gate: Gate, old: Proposal, successor: Proposal) -> Proposal | Refusal:
    """Compare a revised proposal with its document again, reading as whoever revised it.

    A proposal with no document behind it is returned as it is. An edit that makes it a duplicate is
    refused.
    """
    if (captured := Captured.behind(successor.grounds)) is None:
        return successor
    revision = successor.revisions[-1]
    lookup = Lookup(gate, revision.by.account)
    if isinstance(catalogue := await lookup.catalogue(), Refusal):
        return catalogue
    if isinstance(data := await lookup.matching_data(catalogue, successor.preview.party), Refusal):
        return data
    # An unpriced card showed no blockers, so editing it settles none.
    settled = revision.cause == "edit" and not old.preview.unpriced
    fresh = withheld(await compared(successor, captured, data, settled=settled))
    others = await gate.store.read(lambda tx: others_for_supplier(gate, tx, fresh))
    if revision.cause == "edit" and duplicates.sent_before(fresh, others):
        return Refusal("That is the same as a document that was already sent.")
    return fresh


def learn(tx: Tx, proposal: Proposal) -> None:
    """Remember the matches that an approver has now vouched for."""
    memo, target = proposal.grounds.memo, proposal.target
    if digest_behind(proposal.grounds):
        learned_names.confirm(tx, memo["items"], target=target, supplier=proposal.preview.party)
        learned_names.confirm(
            tx, memo["suppliers"], target=target, supplier=learned_names.SUPPLIERS
        )
