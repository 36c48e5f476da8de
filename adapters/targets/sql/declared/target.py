"""A declared database as a target, and reading it as one person."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from pydantic import BaseModel

from okayed.adapters.targets.sql import reading
from okayed.adapters.targets.sql.declared.buying import Stockroom
from okayed.adapters.targets.sql.declared.deciding import Acceptor
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.health import diagnose
from okayed.adapters.targets.sql.declared.offers import UNDO, DocumentNumber
from okayed.adapters.targets.sql.declared.rights import Declined
from okayed.adapters.targets.sql.declared.sources import may_see, read_sources
from okayed.bot.buying.model.records import (
    CatalogueNames,
    Item,
    OrderBook,
    StockSnapshot,
    SupplierDocuments,
)
from okayed.bot.database.transactions import Result, Tx
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema


@dataclass(frozen=True)
class SqlReader:
    """Its transactions are read-only in the database itself."""

    _acceptor: Acceptor
    account: Account

    @property
    def buying(self) -> "SqlReader | None":
        return self if self._acceptor.system.options.buying else None

    async def _read(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        system = self._acceptor.system
        return await system.read(lambda tx: work(system.desk(tx, self.account.login)))

    async def schema(self) -> Schema | Refusal:
        return await self._read(lambda d: Schema(d.catalogue.tables, rights=d.rights.summary))

    async def read(self, plan: Plan) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            found = reading.read(desk.tx, plan, catalogue=desk.catalogue, account=self.account)
            if isinstance(found, Refusal):
                return found
            behind = (s for o in found.sources if o.plan for s in read_sources(desk, o.plan))
            return replace(found, sources=tuple(behind))

        return await self._read(work)

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        return Refusal(f"There is no query called '{query}'.", sources=())

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        return await self._acceptor.system.read(
            lambda tx: self._preview(tx, operation, arguments), operation=operation.name
        )

    def _preview(self, tx: Tx, operation: Operation, arguments: BaseModel) -> Preview:
        login = self.account.login
        return self._acceptor.accept(tx, login, operation, arguments, writing=False).preview

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        system = self._acceptor.system

        def unit(tx: Tx) -> Intent:
            earlier = self._acceptor.ledger.earlier(tx, number)
            name = earlier.proposal.operation
            if name.startswith(UNDO):
                raise Declined(f"{earlier.number} is itself an undo. Ask for the change again.")
            if (reversal := system.operations.get(UNDO + name)) is None:
                raise Declined(f"{earlier.number} can't be undone: its operation is now gone.")
            preview = self._preview(tx, reversal, DocumentNumber(document=earlier.number))
            return Intent(system.name, reversal.name, preview.arguments)

        return await system.read(unit)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        return await self._read(lambda desk: all(may_see(desk, s) for s in sources)) is True

    async def _in_stockroom(self, work: Callable[[Stockroom, Desk], Result]) -> Result | Refusal:
        def with_queries(desk: Desk) -> Result:
            stockroom = self._acceptor.system.checked.stockroom
            assert stockroom is not None
            return work(stockroom, desk)

        return await self._read(with_queries)

    async def find_items(self, text: str) -> list[Item] | Refusal:
        return await self._in_stockroom(lambda room, desk: room.find_items(desk, text))

    async def position(
        self, *, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        return await self._in_stockroom(lambda room, desk: room.position(desk, as_of, days, skus))

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        return await self._in_stockroom(lambda room, desk: room.order_book(desk, number))

    async def directory(self) -> CatalogueNames | Refusal:
        return await self._in_stockroom(Stockroom.directory)

    async def dealings(self, supplier: str) -> SupplierDocuments | Refusal:
        return await self._in_stockroom(lambda room, desk: room.dealings(desk, supplier))


class SqlTarget:
    linker = None
    """A role has no secret that okayed could test, so the operator links people."""

    def __init__(self, acceptor: Acceptor) -> None:
        self._acceptor, system = acceptor, acceptor.system
        self.name, self.label, self.operations = system.name, system.label, system.operations
        self.currency = system.options.currency

    def reader(self, login: str) -> SqlReader:
        return SqlReader(self._acceptor, Account(self.name, login))

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._acceptor.system)
