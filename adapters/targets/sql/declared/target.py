"""A declared database as a target, and reading it as one person."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec

from pydantic import BaseModel

from okayed.adapters.targets.no_queries import NoQueries
from okayed.adapters.targets.sql import reading, streaming
from okayed.adapters.targets.sql.declared.buying import Stockroom
from okayed.adapters.targets.sql.declared.deciding import Acceptor
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.health import diagnose
from okayed.adapters.targets.sql.declared.offers import UNDO, DocumentNumber
from okayed.adapters.targets.sql.declared.sources import may_see, read_sources
from okayed.adapters.targets.sql.declared.sure_filters import with_sure_filters
from okayed.bot.buying.model.port import Buying
from okayed.bot.database.transactions import Result, Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema, TakePage

Given = ParamSpec("Given")


def _with_row_sources(desk: Desk, found: Evidence | Refusal) -> Evidence | Refusal:
    if isinstance(found, Refusal):
        return found
    behind = (s for o in found.sources if o.plan for s in read_sources(desk, o.plan))
    return replace(found, sources=tuple(behind))


@dataclass(frozen=True)
class SqlReader(NoQueries):
    """Its transactions are read-only in the database itself."""

    _acceptor: Acceptor
    account: Account

    async def _read(self, work: Callable[[Desk], Result]) -> Result | Refusal:
        system = self._acceptor.system
        return await system.read(lambda tx: work(system.desk(tx, self.account.login)))

    async def schema(self) -> Schema | Refusal:
        return await self._read(lambda d: Schema(d.catalogue.tables, rights=d.rights.summary))

    async def read(self, plan: Plan) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            found = reading.read(desk.tx, plan, catalogue=desk.catalogue, account=self.account)
            return _with_row_sources(desk, found)

        return await self._read(work)

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        def work(desk: Desk) -> Evidence | Refusal:
            # SQLite adds decimals as floats, and may group text in any letter case.
            adds, sure = desk.dialect != "sqlite", with_sure_filters(desk, plan)
            found = streaming.stream(
                desk.tx, sure, take, catalogue=desk.catalogue, account=self.account, adds=adds
            )
            return _with_row_sources(desk, found)

        return await self._read(work)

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


class SqlTarget:
    linker = None
    """A role has no secret that okayed could test, so the operator links people."""

    def __init__(self, acceptor: Acceptor) -> None:
        self._acceptor, system = acceptor, acceptor.system
        self.name, self.label, self.operations = system.name, system.label, system.operations
        self.currency = system.options.currency

    def reader(self, login: str) -> SqlReader:
        return SqlReader(self._acceptor, Account(self.name, login))

    async def every_table(self) -> Sequence[Table] | None:
        if not hasattr(system := self._acceptor.system, "checked"):
            return None  # The database was down at the start.
        layout = system.checked.layout
        allowed = ((table, name) for table, names in layout.allowed.items() for name in names)
        return layout.catalogue(frozenset(allowed)).tables

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._acceptor.system)


class SqlBuyingTarget(SqlTarget):
    """A declared database whose settings also give the queries of buying."""

    def buying(self, login: str) -> Buying:
        system = self._acceptor.system

        def bound(
            read: Callable[Concatenate[Stockroom, Desk, Given], Result],
        ) -> Callable[Given, Awaitable[Result | Refusal]]:
            def unit(tx: Tx, /, *args: Given.args, **kwargs: Given.kwargs) -> Result:
                desk, stockroom = system.desk(tx, login), system.checked.stockroom
                assert stockroom is not None
                return read(stockroom, desk, *args, **kwargs)

            return lambda *a, **k: system.read(lambda tx: unit(tx, *a, **k))

        return Buying(
            find_items=bound(Stockroom.find_items),
            position=bound(Stockroom.position),
            open_orders=bound(Stockroom.order_book),
            directory=bound(Stockroom.directory),
            dealings=bound(Stockroom.dealings),
        )
