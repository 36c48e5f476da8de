"""What the agent is told about buying, and the reorder policy as queries that it can ask."""

import asyncio
from functools import partial

from pydantic import Field

from okayed.bot.agent.tools import NamedQuery
from okayed.bot.buying import reorder
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.domain import limits
from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.read import Query

GUIDANCE = (
    "When ordering, use SKUs and names that the person gave or you read. The system sets prices "
    "and totals and rounds up to packs. Quantities are in an item's unit, or else pieces. "
    "If the item, quantity or supplier "
    "is unclear, ask. Send one order for each supplier."
)


class _LowStock(Arguments):
    limit: int = Field(default=20, ge=1, le=limits.ROWS_PER_READ)


class _Stock(Arguments):
    item: str = Field(
        min_length=1,
        max_length=limits.NAME_CHARACTERS,
        description="Words from its name, with spaces between them, or its SKU.",
    )


_STOCK = Query(
    "stock",
    "Answer a question about one item: how much we have, how long it will last, who sells it"
    " and in what packs. For its cost, query prices.",
    _Stock,
)
_LOW_STOCK = Query(
    "low_stock", "List the items that are running out, most urgent first.", _LowStock
)


def queries_for(bot: Bot, account: Account) -> list[NamedQuery]:
    """Return the stock queries that the agent may ask as this account, if its target buys."""
    if (inventory := Inventory.of(bot.gate, account)) is None:
        return []
    return [
        NamedQuery(_STOCK, partial(_stock, inventory)),
        NamedQuery(_LOW_STOCK, partial(_low_stock, inventory)),
    ]


async def _low_stock(inventory: Inventory, arguments: _LowStock) -> Evidence | Refusal:
    assessment = await inventory.assess(with_costs=False)
    if isinstance(assessment, Refusal):
        return assessment
    return await asyncio.to_thread(reorder.low_stock, assessment, most=arguments.limit)


async def _stock(inventory: Inventory, arguments: _Stock) -> Evidence | Refusal:
    text = arguments.item
    items = await inventory.buying.find_items(text)
    if not items and "_" in text:
        # Models write names as they write identifiers.
        items = await inventory.buying.find_items(text.replace("_", " "))
    if isinstance(items, Refusal):
        return items
    assessment = await inventory.assess(skus=[item.sku for item in items], with_costs=False)
    if isinstance(assessment, Refusal):
        return assessment
    snapshot = assessment.table.snapshot
    terms: dict[str, list[str]] = {}
    for offer in snapshot.offers:
        size = offer.pack_size or "unknown size"
        terms.setdefault(offer.sku, []).append(f"{offer.supplier} (packs of {size})")
    rows = tuple(
        (i.sku, i.name, reorder.outlook(assessment, i.sku)[0], "; ".join(terms.get(i.sku, ())))
        for i in items
    )
    columns = ("sku", "name", "outlook", "suppliers")
    return Evidence(
        "Stock, sales and suppliers of matching items", snapshot.stock_sources, columns, rows
    )
