"""A server as a target, and reading it as one account."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from okayed.adapters.targets.calls import RESULT_CHARACTERS, CallReader, evidence_of
from okayed.adapters.targets.mcp.access import Access, Visit
from okayed.adapters.targets.mcp.arguments import ToolArguments, fixed_for
from okayed.adapters.targets.mcp.health import diagnose
from okayed.adapters.targets.mcp.linking import TokenLinker
from okayed.adapters.targets.mcp.previews import plan_call, write_behind
from okayed.adapters.targets.mcp.tools import ToolReply, pieces
from okayed.bot.domain import limits
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Query, Schema

_PIECE_CHARACTERS = 200
"""The model is shown this much of any cell, so a long text loses its end and not its middle."""


class McpTarget:
    currency = None

    def __init__(self, access: Access) -> None:
        self._access = access
        self.name, self.label = access.name, access.label
        self.operations: Mapping[str, Operation] = access.catalogue.operations
        rules, vault = access.declaration.login, access.vault
        self.linker = TokenLinker(access, rules, vault) if rules and vault else None

    def reader(self, login: str) -> "McpReader":
        return McpReader(Account(self.name, login), self._access)

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self._access)


@dataclass(frozen=True)
class McpReader(CallReader):
    _access: Access

    async def schema(self) -> Schema | Refusal:
        async def describe(visit: Visit) -> Schema:
            found = (self._query(name, visit) for name in self._access.declaration.reads)
            queries = tuple(query for query in found if isinstance(query, Query))
            return Schema(queries=queries, rights=self._rights(visit))

        return await self._access.visit(self.account.login, describe)

    def _rights(self, visit: Visit) -> str:
        if self._access.declaration.login:
            return ", ".join(visit.identity.roles) or "with your own token"
        return (
            "listed approver" if self._access.may_approve(self.account.login) else "listed reader"
        )

    def _query(self, name: str, visit: Visit) -> Query | Refusal:
        access, listing = self._access, visit.session.tools
        if name not in access.declaration.reads or name not in listing:
            return Refusal(f"You can't read that in {access.label}.", Cause.FORBIDDEN, ())
        tool = access.catalogue.trusted(name, listing)
        return tool if isinstance(tool, Refusal) else access.catalogue.queries[name]

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        access = self._access

        async def call(visit: Visit) -> Evidence | Refusal:
            if isinstance(refusal := self._query(query, visit), Refusal):
                return refusal
            assert isinstance(arguments, ToolArguments)
            sent = arguments.root | fixed_for(visit.session.tools[query], access.declaration.fixed)
            reply = await visit.session.call(query, sent, seconds=limits.READ_SECONDS)
            source = Source(self.account, query=query, arguments=arguments.root)
            if reply.failed:
                return Refusal(f"{query} failed: {reply.complaint}", sources=(source,))
            return evidence_of(f"{query} in {access.label}", source, _rows(reply))

        return await access.visit(self.account.login, call)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        async def plan(visit: Visit) -> Preview | Refusal:
            call = plan_call(self._access, self.account, operation, arguments, visit.session.tools)
            return call if isinstance(call, Refusal) else call.preview

        return await self._access.visit(self.account.login, plan)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        access = self._access
        others = [source for source in sources if source.account != self.account]
        if access.unlisted(self.account.login) or any(
            not source.query or source.account.target != access.name for source in others
        ):
            return False
        if access.declaration.login is None or not others:
            return True
        # What one person's token read is theirs alone. A card is also for who could approve it.
        operations = access.catalogue.operations
        if any(source.query not in operations for source in others):
            return False

        async def could_approve(visit: Visit) -> bool:
            calls = (write_behind(access.declaration, operations[s.query]) for s in others)
            return all(access.may_call(visit, *call, own=False) for call in calls)

        return await access.visit(self.account.login, could_approve) is True


def _rows(reply: ToolReply) -> Iterator[Mapping[str, Any]]:
    """Records as they are. Anything else as its text, in pieces."""
    value = reply.value
    if isinstance(value, dict) and len(value) == 1:
        # A structured result had to be an object, so servers wrap a list or a text in one.
        (inner,) = value.values()
        value = inner if isinstance(inner, list) or value.keys() == {"result"} else value
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        yield from value
        return
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    yield from ({"text": piece} for piece in pieces(text[:RESULT_CHARACTERS], _PIECE_CHARACTERS))
