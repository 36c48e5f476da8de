"""The reorder policy, offered to the agent as named queries."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from okayed.bot.domain import limits, reorder
from okayed.bot.domain.operations import Arguments, Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.shelf import Inventory
from okayed.bot.ports.read import Buying, Query, Reader, Schema


class _LowStock(Arguments):
    limit: int = Field(default=20, ge=1, le=limits.ROWS_PER_READ)


class _Stock(Arguments):
    item: str = Field(
        min_length=1,
        max_length=limits.NAME_CHARACTERS,
        description="Words from its name, with spaces between them, or its SKU.",
    )


_QUERIES = (
    Query(
        "stock",
        "Answer a question about one item: how much we have, how long it will last, who sells it"
        " and in what packs. For its cost, query prices.",
        _Stock,
    ),
    Query("low_stock", "List the items that are running out, most urgent first.", _LowStock),
)


@dataclass(frozen=True)
class StockReader:
    """A reader that also answers with the reorder policy, as the sweeps do."""

    reader: Reader
    inventory: Inventory

    @property
    def account(self) -> Account:
        return self.reader.account

    @property
    def buying(self) -> Buying | None:
        return self.reader.buying

    async def schema(self) -> Schema | Refusal:
        schema = await self.reader.schema()
        if isinstance(schema, Refusal):
            return schema
        return replace(schema, queries=(*schema.queries, *_QUERIES))

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        if isinstance(arguments, _Stock):
            return await self._stock(arguments.item)
        if not isinstance(arguments, _LowStock):
            return await self.reader.ask(query, arguments)
        assessment = await self.inventory.assess()
        if isinstance(assessment, Refusal):
            return assessment
        return await asyncio.to_thread(reorder.low_stock, assessment, most=arguments.limit)

    async def _stock(self, text: str) -> Evidence | Refusal:
        items = await self.inventory.buying.find_items(text)
        if not items and "_" in text:
            # Models write names as they write identifiers.
            items = await self.inventory.buying.find_items(text.replace("_", " "))
        if isinstance(items, Refusal):
            return items
        assessment = await self.inventory.assess(skus=[item.sku for item in items])
        if isinstance(assessment, Refusal):
            return assessment
        position = assessment.table.position
        terms: dict[str, list[str]] = {}
        for o in position.offers:
            terms.setdefault(o.sku, []).append(
                f"{o.supplier} (packs of {o.pack_size or 'unknown size'})"
            )
        rows = tuple(
            (i.sku, i.name, reorder.outlook(assessment, i.sku)[0], "; ".join(terms.get(i.sku, ())))
            for i in items
        )
        columns = ("sku", "name", "outlook", "suppliers")
        return Evidence(
            "Stock, sales and suppliers of matching items", position.stock_sources, columns, rows
        )

    async def read(self, plan: Plan) -> Evidence | Refusal:
        return await self.reader.read(plan)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        return await self.reader.preview(operation, arguments)

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        return await self.reader.plan_undo(number, made)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        return await self.reader.may_see(sources)
