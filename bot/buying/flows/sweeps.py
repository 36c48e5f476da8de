"""Buying's kinds of sweep: ordering what is low, and listing late deliveries."""

import asyncio
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from okayed.bot.buying import reorder
from okayed.bot.buying.flows import digests, rejected_orders
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.buying.flows.sweep_settings import LOW_STOCK, LowStockOptions
from okayed.bot.domain.messages import listings
from okayed.bot.domain.people import Actor
from okayed.bot.domain.proposals import Origin
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import SweepKind, SweepResult
from okayed.bot.flows.interaction import notes
from okayed.bot.gate import intake
from okayed.bot.settings import Sweep


@dataclass(frozen=True)
class LowStockResult(SweepResult):
    """A low-stock sweep's result, with what it could not order."""

    skipped: "list[reorder.Skipped]" = field(default_factory=list)
    sales_end: date | None = None
    """The last day of the sales records, if that is too long ago to forecast from."""


def _inventory(bot: Bot, sweep: Sweep) -> Inventory | Refusal:
    return Inventory.of(bot.gate, sweep.run_as) or Refusal(f"{sweep.run_as.target} keeps no stock.")


async def _low_stock(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    """Prepare an order for each supplier of what is low, and the digest that lists them."""
    if isinstance(inventory := _inventory(bot, sweep), Refusal):
        return inventory
    objections = rejected_orders.objections(
        await rejected_orders.rejections_in_force(bot, sweep.run_as.target)
    )
    fill_rate = sweep.options(LowStockOptions).fill_rate
    assessment = await inventory.assess(as_of=day, fill_rate=fill_rate, objections=objections)
    if isinstance(assessment, Refusal):
        return assessment
    snapshot = assessment.table.snapshot
    if not snapshot.priced:
        return Refusal("That account can't see costs. Set run_as to one that can.")
    origin = Origin("sweep", name, Actor(sweep.run_as))
    proposals, skipped = [], list(assessment.skipped)
    for intent in await asyncio.to_thread(reorder.order_intents, assessment, sweep.run_as.target):
        proposal = await intake.prepare(bot.gate, intent, origin)
        if not isinstance(proposal, Refusal):
            proposals.append(proposal)
        elif proposal.cause is Cause.INVALID:
            skipped += [
                reorder.Skipped(line["sku"], proposal.reason) for line in intent.arguments["items"]
            ]
        else:
            return proposal
    proposals = await rejected_orders.flag_repeats(bot, sweep, proposals)
    frame = digests.low_stock(
        day,
        checked=assessment.checked,
        proposals=proposals,
        waiting=len(await bot.store.read(inventory.orders_in_hand)),
        skipped=[(entry.sku, entry.reason) for entry in skipped],
        late=await asyncio.to_thread(reorder.late_orders, snapshot),
        imbalances=await asyncio.to_thread(reorder.imbalances, assessment),
        remarks=assessment.notes,
    )
    sources = (*snapshot.stock_sources, *snapshot.cost_sources)
    digest = listings(frame, [p.id for p in proposals], sources=sources, approve_all=True)
    remember = partial(inventory.remember, assessment=assessment)
    sales_end = snapshot.last_sale if assessment.outdated else None
    return LowStockResult(
        [*digest], assessment.checked, proposals, remember, frame, skipped, sales_end
    )


async def _overdue(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    """List the open orders that should have arrived by now."""
    if isinstance(inventory := _inventory(bot, sweep), Refusal):
        return inventory
    if isinstance(snapshot := await inventory.snapshot(as_of=day), Refusal):
        return snapshot
    checked = sum(not order.closed for order in snapshot.open_orders)
    late = await asyncio.to_thread(reorder.late_orders, snapshot)
    card = digests.overdue(day, checked=checked, late=late)
    return SweepResult(notes(card.title, card.parts, snapshot.stock_sources), checked)


SWEEPS = {
    LOW_STOCK: SweepKind(_low_stock, LowStockOptions, usual=True),
    "overdue": SweepKind(_overdue),
}
