"""A team's system as a target, and reading it as one account."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from okayed.adapters.targets.calls import CallReader, evidence_of, may_not
from okayed.adapters.targets.python.api import Read, System
from okayed.adapters.targets.python.results import refusal_from, rows_from
from okayed.adapters.targets.python.running import Runner
from okayed.adapters.targets.python.steps import Asking, operations_of
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import counted
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Query, Schema

Answer = TypeVar("Answer")


class PythonTarget:
    linker = None

    def __init__(self, name: str, system: System) -> None:
        self.name, self.system = name, system
        self.label, self.currency = system.label, system.currency
        self.operations = operations_of(system)

    def reader(self, login: str) -> "PythonReader":
        return PythonReader(Account(self.name, login), self)

    async def consult(
        self, login: str, name: str, question: Callable[[Asking], Awaitable[Answer]]
    ) -> Answer | Refusal:
        with Runner(self.label) as runner:
            asking = Asking(self.system, Account(self.name, login), runner)
            return await runner.consult(f"{self.name}.{name}", question(asking))

    async def diagnose(self) -> list[Finding]:
        reads, changes = len(self.system.reads), len(self.system.changes)
        often = "exactly once" if self.system.receipts else "at most once"
        text = f"It has {counted(reads, 'read')} and {counted(changes, 'change')}, made {often}."
        return [Finding("ok", self.name, text)]


@dataclass(frozen=True)
class PythonReader(CallReader):
    _target: PythonTarget

    async def schema(self) -> Schema | Refusal:
        role = await self._target.consult(self.account.login, "role", Asking.role)
        if isinstance(role, Refusal):
            return role
        reads = self._target.system.reads.items()
        queries = tuple(Query(name, inspect.getdoc(kind) or "", kind) for name, kind in reads)
        return Schema(queries=queries, rights=role)

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        label = self._target.label
        if not isinstance(arguments, Read) or query not in self._target.system.reads:
            return Refusal(f"There is no read called '{query}' in {label}.", sources=())

        async def run(asking: Asking) -> Evidence | Refusal:
            if not await asking.passes(arguments.allowed):
                return Refusal(f"You can't read that in {label}.", Cause.FORBIDDEN, ())
            rows = await asking.runner.call(arguments.run, self.account.login)
            if isinstance(rows, Refusal):
                return refusal_from(rows)
            written = arguments.model_dump(mode="json", by_alias=True, round_trip=True)
            source = Source(self.account, query=query, arguments=written)
            title = f"{query.replace('_', ' ')} in {label}"
            # The rows may be a cursor, which blocks and belongs to that thread.
            return await asking.runner.call(evidence_of, title, source, rows_from(rows))

        return await self._target.consult(self.account.login, query, run)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        async def preview(asking: Asking) -> Preview | Refusal:
            if not await asking.may_see(arguments):
                return may_not(operation, self._target.label)
            return await asking.preview(operation, arguments)

        return await self._target.consult(self.account.login, operation.name, preview)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        async def sees_all(asking: Asking) -> bool:
            return all([await self._sees(asking, source) for source in sources])

        return await self._target.consult(self.account.login, "may_see", sees_all) is True

    async def _sees(self, asking: Asking, source: Source) -> bool:
        system, own = self._target.system, source.account == self.account
        if not source.query or source.account.target != self.account.target:
            return own
        if operation := self._target.operations.get(source.query):
            arguments = operation.parse(source.arguments)
            # After a change of fields, a card stays readable to its requester alone.
            return own if isinstance(arguments, Refusal) else await asking.may_see(arguments)
        if source.query in system.reads and (own or source.query in system.shared_reads):
            kind = system.reads[source.query]
            if kind.model_fields and not source.arguments:
                # It stands for the read with any arguments, which `allowed` cannot be asked about.
                return own
            read = kind.model_validate_json(to_json(source.arguments))
            return await asking.passes(read.allowed)
        return own
