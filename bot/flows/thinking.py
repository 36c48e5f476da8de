"""Running a turn of the agent for some accounts, within the day's spending cap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import BaseModel, Field

from okayed.bot.agent.turn import run_turn
from okayed.bot.domain import limits
from okayed.bot.domain.buying import PURCHASE_ORDER
from okayed.bot.domain.cards import Part, Text
from okayed.bot.domain.details import rests_on
from okayed.bot.domain.operations import Arguments, Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reorder import orders, reports
from okayed.bot.domain.turns import Answer, Intents, Question, Request, Trouble, Turn, Usage
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.shelf import Shelf
from okayed.bot.ports.read import Buying, Query, Reader, Schema
from okayed.store import memory

SPEND = "model spend"
NO_MODEL = "No model is set up, so I understand only typed commands. Send me “help” to see them."
SPENT = "Today's spending limit for the model is used up. Typed commands still work; see “help”."


async def may_spend(bot: Bot) -> bool:
    spent = await bot.store.read(lambda tx: memory.total_on(tx, SPEND, bot.gate.today()))
    return spent < bot.settings.model.daily_spend


async def record_spend(bot: Bot, usage: Usage) -> None:
    prices = bot.settings.model
    cost = (
        usage.input_tokens * prices.input_price + usage.output_tokens * prices.output_price
    ) / Decimal(1_000_000)
    if cost:
        await bot.store.write(lambda tx: memory.add_to_total(tx, SPEND, bot.gate.today(), cost))


def readers_for(bot: Bot, accounts: Sequence[Account]) -> dict[str, Reader]:
    readers: dict[str, Reader] = {}
    for account in accounts:
        reader, shelf = bot.targets[account.target].reader(account.login), Shelf.of(bot, account)
        readers[account.target] = _StockReader(reader, shelf) if shelf else reader
    return readers


async def think(bot: Bot, accounts: Sequence[Account], request: Request) -> Turn:
    if bot.model is None:
        return Turn(Trouble(NO_MODEL))
    if not await may_spend(bot):
        return Turn(Trouble(SPENT))
    catalogue = {account.target: bot.targets[account.target].operations for account in accounts}
    turn = await run_turn(bot.model, readers_for(bot, accounts), catalogue, request)
    await record_spend(bot, turn.usage)
    if isinstance(turn.outcome, Intents):
        intents = [await with_figures(bot, accounts, intent) for intent in turn.outcome.intents]
        return replace(turn, outcome=Intents(tuple(intents)))
    return turn


def parts_of(outcome: Answer | Question, evidence: Sequence[Evidence]) -> list[Part]:
    if isinstance(outcome, Question):
        return [Text(outcome.text)]
    basis = (
        rests_on(evidence) if evidence else Text("I read none of your data for this.", tone="quiet")
    )
    return [Text(outcome.text), *outcome.charts, basis]


async def with_figures(bot: Bot, accounts: Sequence[Account], intent: Intent) -> Intent:
    """Whatever the model says, an order's card shows the rate and cover that code worked out."""
    account = next(account for account in accounts if account.target == intent.target)
    shelf = Shelf.of(bot, account) if intent.operation == PURCHASE_ORDER else None
    if shelf is None:
        return intent
    quantities = {line["sku"]: line["quantity"] for line in intent.arguments["items"]}
    assessment = await shelf.assess(skus=list(quantities))
    if isinstance(assessment, Refusal):
        return intent
    own, figures = (
        intent.grounds,
        orders.grounds_for(assessment, quantities, intent.arguments["supplier"]),
    )
    evidence = (*own.evidence, *figures.evidence)
    grounds = replace(figures, rationale=own.rationale, evidence=evidence, sources=own.sources)
    return replace(intent, grounds=grounds)


class _LowStock(Arguments):
    limit: int = Field(default=20, ge=1, le=limits.ROWS_PER_READ)


class _Stock(Arguments):
    item: str = Field(
        min_length=1,
        max_length=limits.NAME_CHARACTERS,
        description="A SKU, or words from the name.",
    )


_QUERIES = (
    Query("low_stock", "The items that need reordering, most urgent first.", _LowStock),
    Query("stock", "Find an item, with its sales rate, cover, suppliers and pack sizes.", _Stock),
)


@dataclass(frozen=True)
class _StockReader:
    """A reader that also answers with the reorder policy, as the sweeps do."""

    reader: Reader
    shelf: Shelf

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
        assessment = await self.shelf.assess()
        return (
            assessment
            if isinstance(assessment, Refusal)
            else reports.low_stock(assessment, most=arguments.limit)
        )

    async def _stock(self, text: str) -> Evidence | Refusal:
        items = await self.shelf.buying.find_items(text)
        if isinstance(items, Refusal):
            return items
        assessment = await self.shelf.assess(skus=[item.sku for item in items])
        if isinstance(assessment, Refusal):
            return assessment
        position = assessment.survey.position
        terms: dict[str, list[str]] = {}
        for o in position.offers:
            terms.setdefault(o.sku, []).append(
                f"{o.supplier} (packs of {o.pack_size or 'unknown size'})"
            )
        rows = tuple(
            (i.sku, i.name, reports.outlook(assessment, i.sku)[0], "; ".join(terms.get(i.sku, ())))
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
