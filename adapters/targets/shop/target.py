"""The shop as a target, and reading it as one account."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from pydantic import BaseModel

from okayed.adapters.targets.shop import dealings, names, position
from okayed.adapters.targets.shop.accounts import CodeLinker
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import Desk, at_desk
from okayed.adapters.targets.shop.health import diagnose
from okayed.adapters.targets.shop.operations.offered import OPERATIONS, accept, plan_undo
from okayed.adapters.targets.sql import reading
from okayed.bot.buying.model.records import (
    CatalogueNames,
    Item,
    OrderBook,
    StockSnapshot,
    SupplierDocuments,
)
from okayed.bot.database.transactions import Result
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema


@dataclass(frozen=True)
class ShopReader:
    """Its transactions are read-only in the database itself."""

    _shop: Shop
    account: Account

    @property
    def buying(self) -> "ShopReader":
        return self

    async def _look_up(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        return await self._shop.read(partial(at_desk, self._shop, self.account, work))

    async def _scan(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        return await self._shop.scan(partial(at_desk, self._shop, self.account, work))

    async def _build(self, fetch: Callable[[Desk], Callable[[], Result]]) -> Result | Refusal:
        """Fetch rows in one snapshot, and make objects of them off the event loop."""
        build = await self._scan(fetch)
        return build if isinstance(build, Refusal) else await asyncio.to_thread(build)

    async def schema(self) -> Schema | Refusal:
        role = await self._look_up(lambda desk: desk.role)
        if isinstance(role, Refusal):
            return role
        return Schema(role.catalogue.tables, rights=f"{role.name}: {role.summary}")

    async def read(self, plan: Plan) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            return reading.read(desk.tx, plan, catalogue=desk.role.catalogue, account=self.account)

        return await self._scan(work)

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        return Refusal(f"The shop has no query called '{query}'.", sources=())

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        accepted = await self._look_up(partial(accept, operation, arguments))
        return accepted if isinstance(accepted, Refusal) else accepted.preview

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        return await self._look_up(lambda desk: plan_undo(desk, number))

    async def may_see(self, sources: Sequence[Source]) -> bool:
        def passes(desk: Desk, source: Source) -> bool:
            if source.plan is None or source.account.target != self.account.target:
                return source.account == self.account
            return desk.role.catalogue.permits(source.plan)

        return await self._look_up(lambda desk: all(passes(desk, s) for s in sources)) is True

    async def find_items(self, text: str) -> list[Item] | Refusal:
        by_sku = await self._look_up(lambda desk: names.item_with_sku(desk.tx, text))
        return by_sku or await self._scan(lambda desk: names.items_named(desk.tx, text))

    async def position(
        self, *, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        return await self._build(lambda desk: position.fetch(desk, as_of, days, skus))

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        return await self._build(lambda desk: dealings.fetch_order_book(desk, number))

    async def directory(self) -> CatalogueNames | Refusal:
        return await self._build(dealings.fetch_directory)

    async def dealings(self, supplier: str) -> SupplierDocuments | Refusal:
        return await self._scan(lambda desk: dealings.dealings_with(desk, supplier))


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

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._shop)
