"""Assessing a target's stock as one account, with what the store knows about supply."""

# Annotations are left unevaluated, since naming a class of `reorder` would load numpy at start-up.
from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from pydantic import TypeAdapter

from okayed.bot.buying import reorder
from okayed.bot.buying.flows.sweep_settings import fill_rate_in
from okayed.bot.buying.model.port import Buying, buying_reads
from okayed.bot.buying.model.records import PURCHASE_ORDER, OrderBook, StockSnapshot
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import call_target
from okayed.store import case_queries, key_values
from okayed.store.buying import holds


@cache
def _calibrations() -> TypeAdapter[reorder.Calibration]:
    return TypeAdapter(reorder.Calibration)


@dataclass(frozen=True)
class Inventory:
    """One account's reads of stock and orders in a target that buys."""

    gate: Gate
    account: Account
    buying: Buying

    @classmethod
    def of(cls, gate: Gate, account: Account) -> Inventory | None:
        """Return the account's inventory, or None if its target does not buy."""
        buying = buying_reads(gate.targets[account.target], account.login)
        return cls(gate, account, buying) if buying else None

    async def snapshot(
        self, *, as_of: date | None = None, days: int = 1, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        gate = self.gate
        reading = self.buying.position(as_of=as_of or gate.today(), days=days, skus=skus)
        return await call_target(gate, self.account.target, reading)

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        return await call_target(self.gate, self.account.target, self.buying.open_orders(number))

    async def assess(
        self,
        *,
        as_of: date | None = None,
        skus: Collection[str] | None = None,
        fill_rate: float | None = None,
        without: str = "",
        objections: reorder.Objections | None = None,
        with_costs: bool = True,
    ) -> reorder.Assessment | Refusal:
        """Read the stock of these items, or of all, and decide what needs ordering.

        A sweep gives its `fill_rate` and calibrates afresh. Others use the last sweep's result.
        `without` is a proposal that is being replaced, and so is no longer supply. Unless
        `with_costs`, the result is what an account that cannot see them would get.
        """
        target, day = self.account.target, as_of or self.gate.today()
        # The store first: a proposal applied between the two reads then counts twice, not never.
        recall, saved = await self.gate.store.read(lambda tx: self._remembered(tx, day, without))
        read = await self.snapshot(as_of=day, days=reorder.HISTORY_DAYS, skus=skus)
        if isinstance(read, Refusal):
            return read

        def judge() -> reorder.Assessment:
            snapshot = read if with_costs else _without_costs(read)
            stored = replace(recall(snapshot), objections=objections or reorder.Objections())
            if not fill_rate and (saved or skus is not None):
                calibration = _calibrations().validate_json(saved or "{}")
            else:
                wanted = fill_rate or fill_rate_in(self.gate.settings, target)
                calibration = reorder.calibrate(snapshot, stored, fill_rate=wanted)
            return reorder.assess(snapshot, stored, calibration)

        return await asyncio.to_thread(judge)

    def remember(self, tx: Tx, assessment: reorder.Assessment) -> None:
        """Store a sweep's calibration, and which items it found sold out."""
        target, table = self.account.target, assessment.table
        calibration = _calibrations().dump_json(table.calibration).decode()
        key_values.put(tx, f"calibration/{target}", calibration)
        # Stock is always read as it is now, which says nothing about another day.
        if table.snapshot.as_of == self.gate.today():
            holds.record_sold_out(tx, target, table.snapshot.as_of, assessment.sold_out)

    def orders_in_hand(self, tx: Tx) -> dict[str, dict[str, float]]:
        """Return the quantities in unsettled purchase orders, by proposal and SKU."""
        name = f"{self.account.target}.{PURCHASE_ORDER}"
        return case_queries.quantities_in_hand(tx, name, self.gate.clock())

    def _remembered(
        self, tx: Tx, day: date, without: str
    ) -> tuple[Callable[[StockSnapshot], reorder.StoredSupply], str | None]:
        """Read the store: a function that gives a snapshot's supply, and the last calibration."""
        target, in_hand = self.account.target, self.orders_in_hand(tx)
        sold_out = holds.sold_out(tx, target, since=day - timedelta(days=reorder.HISTORY_DAYS))
        held = holds.held(tx, target, self.gate.today())

        def recall(snapshot: StockSnapshot) -> reorder.StoredSupply:
            proposed: Counter[str] = Counter()
            for proposal_id, quantities in in_hand.items():
                if proposal_id != without:
                    proposed.update(quantities)
            return reorder.StoredSupply(
                proposed, sold_out([item.sku for item in snapshot.items]), held
            )

        return recall, key_values.get(tx, f"calibration/{target}")


def _without_costs(snapshot: StockSnapshot) -> StockSnapshot:
    offers = [
        replace(offer, unit_cost=None, paid_count=0, paid_mean=None, paid_deviation=None)
        for offer in snapshot.offers
    ]
    return replace(snapshot, offers=offers, priced=False, cost_sources=())


def inventories_of(bot: Bot, person: Person) -> list[Inventory]:
    inventories = (Inventory.of(bot.gate, account) for account in person.accounts)
    return [inventory for inventory in inventories if inventory]
