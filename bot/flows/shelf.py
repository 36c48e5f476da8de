"""Assessing a target's stock as one account, with what the store knows about supply."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from pydantic import TypeAdapter

from okayed.bot.database.transactions import Tx
from okayed.bot.domain import reorder
from okayed.bot.domain.buying import PURCHASE_ORDER, OrderBook, StockSnapshot
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.holds import CUT_BY_AN_EDIT
from okayed.bot.gate.rights import call_target
from okayed.bot.ports.read import Buying
from okayed.store import audit, case_queries, key_values, proposals, shelves


@cache
def _calibrations() -> TypeAdapter[reorder.Calibration]:
    return TypeAdapter(reorder.Calibration)


@dataclass(frozen=True)
class Inventory:
    bot: Bot
    account: Account
    buying: Buying

    @classmethod
    def of(cls, bot: Bot, account: Account) -> Inventory | None:
        buying = bot.targets[account.target].reader(account.login).buying
        return cls(bot, account, buying) if buying else None

    async def position(
        self, *, as_of: date | None = None, days: int = 1, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        gate = self.bot.gate
        reading = self.buying.position(as_of=as_of or gate.today(), days=days, skus=skus)
        return await call_target(gate, self.account.target, reading)

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        return await call_target(
            self.bot.gate, self.account.target, self.buying.open_orders(number)
        )

    async def assess(
        self,
        *,
        as_of: date | None = None,
        skus: Collection[str] | None = None,
        fill_rate: float | None = None,
        without: str = "",
        objections: reorder.Objections | None = None,
    ) -> reorder.Assessment | Refusal:
        """A sweep gives its `fill_rate` and calibrates afresh. Others use the last sweep's.

        `without` is a proposal that is being replaced, and so is no longer supply.
        """
        target, day = self.account.target, as_of or self.bot.gate.today()
        # The store first: a proposal applied between the two reads then counts twice, not never.
        recall, stored = await self.bot.store.read(lambda tx: self._remembered(tx, day, without))
        position = await self.position(as_of=day, days=reorder.HISTORY_DAYS, skus=skus)
        if isinstance(position, Refusal):
            return position

        def judge() -> reorder.Assessment:
            known = replace(recall(position), objections=objections or reorder.Objections())
            if not fill_rate and (stored or skus is not None):
                calibration = _calibrations().validate_json(stored or "{}")
            else:
                wanted = fill_rate or self.bot.settings.fill_rate_in(target)
                calibration = reorder.calibrate(position, known, fill_rate=wanted)
            return reorder.assess(position, known, calibration)

        return await asyncio.to_thread(judge)

    def remember(self, tx: Tx, assessment: reorder.Assessment) -> None:
        target, table = self.account.target, assessment.table
        key_values.put(
            tx, f"calibration/{target}", _calibrations().dump_json(table.calibration).decode()
        )
        # Stock is always read as it is now, which says nothing about another day.
        if table.position.as_of == self.bot.gate.today():
            shelves.record_sold_out(tx, target, table.position.as_of, assessment.sold_out)

    def orders_in_hand(self, tx: Tx) -> dict[str, dict[str, float]]:
        name = f"{self.account.target}.{PURCHASE_ORDER}"
        return case_queries.quantities_in_hand(tx, name, self.bot.gate.clock())

    def _remembered(
        self, tx: Tx, day: date, without: str
    ) -> tuple[Callable[[StockSnapshot], reorder.StoredSupply], str | None]:
        target, in_hand = self.account.target, self.orders_in_hand(tx)
        sold_out = shelves.sold_out(tx, target, since=day - timedelta(days=reorder.HISTORY_DAYS))
        holds = shelves.held(tx, target, self.bot.gate.today())

        def recall(position: StockSnapshot) -> reorder.StoredSupply:
            proposed: Counter[str] = Counter()
            for proposal_id, quantities in in_hand.items():
                if proposal_id != without:
                    proposed.update(quantities)
            return reorder.StoredSupply(
                proposed, sold_out([item.sku for item in position.items]), holds
            )

        return recall, key_values.get(tx, f"calibration/{target}")


def inventories_of(bot: Bot, person: Person) -> list[Inventory]:
    return [inventory for account in person.accounts if (inventory := Inventory.of(bot, account))]


def hold_what_was_cut(bot: Bot, tx: Tx, edited: Proposal) -> None:
    """Hold what an edit cut from a sweep's order, so that the next sweep leaves the rest alone."""
    if edited.origin.kind != "sweep":
        return
    target, today = edited.target, bot.gate.today()
    first = proposals.get(tx, edited.revisions[0].of).proposal
    asked, kept = ({x.key: x.quantity or 0 for x in p.preview.lines} for p in (first, edited))
    cut = {sku for sku, quantity in asked.items() if kept.get(sku, 0) < quantity}
    shelves.lift_holds(tx, target, asked.keys() - cut, reason=CUT_BY_AN_EDIT)
    until = today + timedelta(days=bot.settings.expire_days)
    shelves.hold(
        tx, target, cut - shelves.held(tx, target, today).keys(), reason=CUT_BY_AN_EDIT, until=until
    )


async def holds_after_lifting(bot: Bot, skus: Collection[str]) -> list[tuple[str, str, str]]:
    """Target, SKU and reason."""

    def lift(tx: Tx) -> list[tuple[str, str, str]]:
        for sku in skus:
            if not sum(shelves.lift_holds(tx, target, [sku]) for target in bot.targets):
                raise OkayedError(f"{sku} is not on hold. `okayed holds` lists those that are.")
            audit.append(tx, "hold lifted", bot.gate.clock(), actor="operator", data={"sku": sku})
        today = bot.gate.today()
        return [(t, *hold) for t in bot.targets for hold in shelves.held(tx, t, today).items()]

    return await bot.store.write(lift)
