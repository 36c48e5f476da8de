"""Putting the sales rate, cover and supplier comparison on an order, whoever chose its lines."""

from collections.abc import Mapping
from dataclasses import replace

from okayed.bot.buying import reorder
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.buying.model.records import PURCHASE_ORDER, PurchaseOrder
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.proposals import Grounds, Intent, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.gate import Gate

_CAUTIONS = "cautions"
"""The memo's record of which flags were worked out here, so that the next version drops them."""
_UNCHECKED = "I couldn't check the stock or what is on order. Check that this is still needed."


async def explain_order(bot: Bot, account: Account, intent: Intent) -> Intent:
    """Add the figures to a new order. Any other intent, or one that can't be assessed, is kept."""
    operation = bot.gate.operation(intent.target, intent.operation)
    if not operation or operation.name != PURCHASE_ORDER:
        return intent
    inventory, order = Inventory.of(bot.gate, account), operation.parse(intent.arguments)
    if inventory is None or not isinstance(order, PurchaseOrder):
        return intent
    assessment = await inventory.assess(skus=[line.sku for line in order.items])
    if isinstance(assessment, Refusal):
        return intent
    typed = {line.sku.casefold(): as_number(line.quantity) for line in order.items}
    quantities = {sku: typed.get(sku.casefold(), 0) for sku in assessment.table.row_of}
    return replace(intent, grounds=_merged(intent.grounds, assessment, quantities, order.supplier))


async def explained_again(gate: Gate, old: Proposal, successor: Proposal) -> Grounds:
    """Work out an edited or reviewed order's figures afresh, as whoever revised it.

    Its new preview takes in any order made since the first card, so Approve will not find it out
    of date. Such orders are flagged here instead.
    """
    own, preview = successor.grounds, successor.preview
    reviser = successor.revisions[-1].by.account
    if successor.operation != PURCHASE_ORDER or not (inventory := Inventory.of(gate, reviser)):
        return own
    quantities = {line.key: as_number(line.quantity) for line in preview.lines if line.quantity}
    assessment = await inventory.assess(skus=list(quantities), without=old.id)
    # A reviewer's earlier figures would hide the card from a requester who edits it afterwards.
    chosen_on = successor.choice_sources
    evidence = (read for read in own.evidence if all(s in chosen_on for s in read.sources))
    own = replace(own, evidence=tuple(evidence))
    counted = own.memo.get(reorder.ORDERS_COUNTED, [])
    if isinstance(assessment, Refusal):
        fresh, cautions = replace(own, summary="", reasons={}, charts=()), [_UNCHECKED]
    else:
        fresh = _merged(own, assessment, quantities, preview.party)
        cautions = list(reorder.ordered_meanwhile(assessment, counted=counted))
        if old.preview.unpriced and assessment.table.snapshot.priced:
            cautions += reorder.cheaper_suppliers(assessment, quantities, preview.party)
    kept = [flag for flag in own.flags if flag not in own.memo.get(_CAUTIONS, ())]
    memo = fresh.memo | {reorder.ORDERS_COUNTED: counted, _CAUTIONS: cautions}
    return replace(fresh, flags=(*cautions, *kept), memo=memo)


def _merged(
    own: Grounds, assessment: "reorder.Assessment", quantities: Mapping[str, float], supplier: str
) -> Grounds:
    """Put the reorder policy's figures into an order's own grounds."""
    figures = reorder.grounds_for(assessment, quantities, supplier)
    return replace(
        own,
        summary=figures.summary,
        reasons=figures.reasons,
        charts=figures.charts,
        evidence=(*own.evidence, *figures.evidence),
        memo=own.memo | figures.memo,
    )
