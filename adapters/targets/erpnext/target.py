"""ERPNext as a target, and reading it as one account."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

from pydantic import BaseModel

from okayed.adapters.targets.erpnext import buying, names, queries, visibility
from okayed.adapters.targets.erpnext.calls import LABEL
from okayed.adapters.targets.erpnext.desk import Desk
from okayed.adapters.targets.erpnext.health import diagnose
from okayed.adapters.targets.erpnext.linking import ErpnextLinker
from okayed.adapters.targets.erpnext.operations.change import Offering
from okayed.adapters.targets.erpnext.operations.undoing import plan_undo
from okayed.adapters.targets.erpnext.session import ErpnextSite, Result
from okayed.adapters.targets.erpnext.views import VIEWS
from okayed.adapters.targets.no_queries import NoQueries
from okayed.bot.buying.model.port import Buying
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema, TakePage

Given = ParamSpec("Given")


@dataclass(frozen=True)
class ErpnextReader(NoQueries):
    """ERPNext has no read-only token, so what keeps this from writing is the calls it makes."""

    _site: ErpnextSite
    _offerings: Mapping[str, Offering]
    account: Account

    async def _at_desk(self, work: Callable[[Desk], Awaitable[Result]]) -> Result | Refusal:
        return await self._site.run_as(self.account.login, lambda session: work(Desk(session)))

    async def schema(self) -> Schema | Refusal:
        return await self._at_desk(lambda desk: queries.schema(desk.session))

    async def read(self, plan: Plan) -> Evidence | Refusal:
        return await self._at_desk(lambda desk: queries.read(desk.session, plan))

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        return await self._at_desk(lambda desk: queries.read(desk.session, plan, take))

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        accept = self._offerings[operation.name].accept
        change = await self._at_desk(lambda desk: accept(desk, arguments))
        return change if isinstance(change, Refusal) else change.preview

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        offerings = self._offerings.values()
        return await self._at_desk(lambda desk: plan_undo(desk, number, made, offerings))

    async def may_see(self, sources: Sequence[Source]) -> bool:
        return await self._at_desk(lambda desk: visibility.may_see(desk.session, sources)) is True


class ErpnextTarget:
    label = LABEL

    def __init__(
        self, site: ErpnextSite, offerings: Mapping[str, Offering], linker: ErpnextLinker
    ) -> None:
        self._site = site
        self.name = site.name
        self.currency = site.options.currency
        self._offerings = offerings
        self.operations = {name: offering.operation for name, offering in offerings.items()}
        self.linker = linker

    def reader(self, login: str) -> ErpnextReader:
        return ErpnextReader(self._site, self._offerings, Account(self.name, login))

    async def every_table(self) -> Sequence[Table]:
        return [view.table(view.fields) for view in VIEWS.values()]

    def buying(self, login: str) -> Buying:
        def bound(
            read: Callable[Concatenate[Desk, Given], Awaitable[Result]],
        ) -> Callable[Given, Awaitable[Result | Refusal]]:
            return lambda *a, **k: self._site.run_as(login, lambda s: read(Desk(s), *a, **k))

        return Buying(
            find_items=bound(names.find_items),
            position=bound(buying.position),
            open_orders=bound(buying.order_book),
            directory=bound(buying.directory),
            dealings=bound(buying.dealings),
        )

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._site)
