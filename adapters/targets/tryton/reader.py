"""Reading Tryton as one account."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from okayed.adapters.targets.erp.plans import MOST_ROWS, TOO_MANY, CheckedPlan, Row, resolve
from okayed.adapters.targets.no_queries import NoQueries
from okayed.adapters.targets.tryton.operations.offered import UNDOING, completed, preview_of
from okayed.adapters.targets.tryton.operations.offering import Report
from okayed.adapters.targets.tryton.server import TrytonServer, TrytonSession, or_refusal
from okayed.bot.buying.model.operations.cancelling import naming
from okayed.bot.buying.model.quantities import check_whole
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Column, Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.ports.read import Schema, TakePage

_PARSERS: dict[str, Callable[[Any], Any]] = {"decimal": Decimal, "date": date.fromisoformat}


@dataclass(frozen=True)
class TrytonReader(NoQueries):
    _server: TrytonServer
    account: Account
    _today: Callable[[], date]

    def _session(self) -> TrytonSession:
        return self._server.session(self.account.login)

    async def schema(self) -> Schema | Refusal:
        profile = await or_refusal(self._session().read("profile"))
        if isinstance(profile, Refusal):
            return profile
        tables = tuple(
            Table(t["name"], tuple(Column(**c) for c in t["columns"]), (), t["description"])
            for t in profile["tables"]
        )
        groups = listed(profile["groups"]) or "no group"
        # Every other amount is in its own document's currency.
        currencies = {"prices.unit_cost": profile["currency"]}
        return Schema(tables, rights=f"{groups}, at {profile['company']}", currencies=currencies)

    async def read(self, plan: Plan) -> Evidence | Refusal:
        return await self._read(plan, None)

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        return await self._read(plan, take)

    async def _read(self, plan: Plan, take: TakePage | None) -> Evidence | Refusal:
        schema, session = await self.schema(), self._session()
        if isinstance(schema, Refusal):
            return schema
        if isinstance(reading := resolve(plan, schema.tables), Refusal):
            return reading
        # Counting rows names no column, but one must be read.
        first = next(table.columns[0] for table in schema.tables if table.name == plan.table)
        pages = _pages(session, reading, reading.columns or {first.name: first.kind})
        evidence = await or_refusal(reading.evidence(pages, self.account, take))
        if isinstance(evidence, Refusal):
            return evidence
        return replace(evidence, sources=session.reads.sources(plan=reading.plan))

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        # The companion counts in whole pieces.
        try:
            for item in getattr(arguments, "items", ()):
                check_whole(item.sku, item.quantity, unit="", sources=())
        except Declined as declined:
            return declined.refusal
        return await self._preview(operation.name, arguments.model_dump(mode="json"))

    async def _preview(self, operation: str, arguments: dict[str, Any]) -> Preview | Refusal:
        async def report_on(arguments: dict[str, Any]) -> Report:
            session = self._session()
            answer = await session.read("preview", operation=operation, arguments=arguments)
            return Report(answer["figures"], session.reads.sources(), self._today())

        async def preview() -> Preview:
            report = await report_on(arguments)
            if fuller := completed(operation, report):
                with suppress(Declined):  # What was asked for stands if Tryton refuses the rest.
                    report = await report_on(fuller)
            return preview_of(operation, report.figures, report.sources, today=report.today)

        return await or_refusal(preview())

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        """Propose undoing a document. It is previewed now, to name any obstacle at once."""
        if (undoing := UNDOING.get(number[:3].upper())) is None:
            return Refusal(
                f"Tryton has no document '{clipped(number, 60)}'. Give the number from its card, "
                "which looks like TP-1.",
                sources=(),
            )
        preview = await self._preview(undoing.name, naming(undoing, number))
        if isinstance(preview, Refusal):
            return preview
        return Intent(self.account.target, undoing.name, preview.arguments)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        others = [source for source in sources if source.account != self.account]
        if any(source.account.target != self.account.target for source in others):
            return False
        unmade = [source for source in others if "reach" not in source.arguments]
        reaches = await asyncio.gather(*map(self._reach_of, unmade))
        if not all(reaches):
            return False
        reads = [source.arguments for source in sources if "reach" in source.arguments]
        reads += [read for reach in reaches for read in reach]
        answer = await or_refusal(self._session().read("may_see", reads=reads))
        return not isinstance(answer, Refusal) and answer["visible"] is True

    async def _reach_of(self, unmade: Source) -> list[dict[str, Any]]:
        """For a read that was never made: the record rules under which its account would read."""
        if (plan := unmade.plan) is None:
            return []
        session = self._server.session(unmade.account.login)
        asked = {"table": plan.table, "columns": plan.columns, "filters": []}
        if isinstance(await or_refusal(session.read("rows", **asked, after=0, size=1)), Refusal):
            return []
        return [source.arguments | {"rows": None} for source in session.reads.sources()]


async def _pages(
    session: TrytonSession, reading: CheckedPlan, columns: Mapping[str, str]
) -> AsyncIterator[list[Row]]:
    parsers = [_PARSERS.get(kind) for kind in columns.values()]
    filters = [(wanted.column, wanted.op, wanted.values) for wanted in reading.conditions]
    pages = session.pages("rows", table=reading.plan.table, columns=list(columns), filters=filters)
    async for page in pages:
        if (page["in_all"] or 0) > MOST_ROWS:
            raise Declined(TOO_MANY.reason, TOO_MANY.cause, TOO_MANY.sources)
        yield [
            {
                name: parse(cell) if parse and cell is not None else cell
                for name, parse, cell in zip(columns, parsers, row, strict=True)
            }
            for row in page["rows"]
        ]
