"""The shop as a target, and reading it as one account."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Concatenate, ParamSpec

from pydantic import BaseModel

from okayed.adapters.targets.no_queries import NoQueries
from okayed.adapters.targets.shop import dealings, names, position
from okayed.adapters.targets.shop.accounts import CodeLinker
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import Desk, at_desk
from okayed.adapters.targets.shop.health import diagnose
from okayed.adapters.targets.shop.operations.offered import OPERATIONS, accept, is_heavy, plan_undo
from okayed.adapters.targets.shop.views import COSTS, VIEWS
from okayed.adapters.targets.shop.worker_calls import preview_in_worker
from okayed.adapters.targets.sql import reading, streaming
from okayed.adapters.targets.sql.catalogue import Catalogue
from okayed.bot.buying.model.port import Buying
from okayed.bot.buying.model.records import (
    Item,
)
from okayed.bot.database.transactions import Result, Tx
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema, TakePage

Given = ParamSpec("Given")
_MONEY = (*COSTS, "sales.unit_price", "sales.amount")


def _preview(
    account: Account, operation: Operation, arguments: BaseModel, shop: Shop, tx: Tx
) -> Preview | Refusal:
    accepted = at_desk(shop, account, partial(accept, operation, arguments), tx)
    return accepted if isinstance(accepted, Refusal) else accepted.preview


@dataclass(frozen=True)
class ShopReader(NoQueries):
    """Its transactions are read-only in the database itself, but for a heavy preview's trial."""

    _shop: Shop
    account: Account

    async def _look_up(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        return await self._shop.read(partial(at_desk, self._shop, self.account, work))

    async def _scan(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        return await self._shop.scan(partial(at_desk, self._shop, self.account, work))

    def _built(
        self, fetch: Callable[Concatenate[Desk, Given], Callable[[], Result]]
    ) -> Callable[Given, Awaitable[Result | Refusal]]:
        """Make a read that fetches rows in one snapshot, and builds objects off the event loop."""

        async def read(*args: Given.args, **kwargs: Given.kwargs) -> Result | Refusal:
            build = await self._scan(lambda desk: fetch(desk, *args, **kwargs))
            return build if isinstance(build, Refusal) else await asyncio.to_thread(build)

        return read

    async def schema(self) -> Schema | Refusal:
        role = await self._look_up(lambda desk: desk.role)
        if isinstance(role, Refusal):
            return role
        return Schema(
            role.catalogue.tables,
            rights=f"{role.name}: {role.summary}",
            currencies=dict.fromkeys(_MONEY, self._shop.currency),
        )

    async def read(self, plan: Plan) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            return reading.read(desk.tx, plan, catalogue=desk.role.catalogue, account=self.account)

        return await self._scan(work)

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            return streaming.stream(
                desk.tx, plan, take, catalogue=desk.role.catalogue, account=self.account, adds=True
            )

        return await self._scan(work)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        unit = partial(_preview, self.account, operation, arguments)
        if is_heavy(operation.name):
            return await preview_in_worker(self._shop, unit)
        return await self._shop.read(partial(unit, self._shop))

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        return await self._look_up(lambda desk: plan_undo(desk, number))

    async def may_see(self, sources: Sequence[Source]) -> bool:
        def passes(desk: Desk, source: Source) -> bool:
            if source.plan is None or source.account.target != self.account.target:
                return source.account == self.account
            return desk.role.catalogue.permits(source.plan)

        return await self._look_up(lambda desk: all(passes(desk, s) for s in sources)) is True

    async def _find_items(self, text: str) -> list[Item] | Refusal:
        by_sku = await self._look_up(lambda desk: names.item_with_sku(desk.tx, text))
        return by_sku or await self._scan(lambda desk: names.items_named(desk.tx, text))

    def buying(self) -> Buying:
        return Buying(
            find_items=self._find_items,
            position=self._built(position.fetch),
            open_orders=self._built(dealings.fetch_order_book),
            directory=self._built(dealings.fetch_directory),
            dealings=lambda name: self._scan(lambda desk: dealings.dealings_with(desk, name)),
        )


class ShopTarget:
    label = "the shop"
    operations: Mapping[str, Operation] = OPERATIONS

    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self.name = shop.name
        self.currency = shop.currency
        self.linker = CodeLinker(shop)

    def reader(self, login: str) -> ShopReader:
        return ShopReader(self._shop, Account(self.name, login))

    async def every_table(self) -> Sequence[Table]:
        return Catalogue(VIEWS).tables

    def buying(self, login: str) -> Buying:
        return self.reader(login).buying()

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._shop)
