"""Reading a target as one account. Nothing here can change anything.

Every method checks the account's rights at the time of the call, uncached, and raises
TargetUnreachable when the target gives no answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from pydantic import BaseModel

from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.link import Linker


@dataclass(frozen=True, slots=True)
class Query:
    """A named read that no plan could express."""

    name: str
    description: str
    arguments: type[BaseModel]


@dataclass(frozen=True, slots=True)
class Schema:
    """What one account may read. Hidden tables and columns are absent."""

    tables: tuple[Table, ...] = ()
    queries: tuple[Query, ...] = ()
    rights: str = ""
    """The account's roles in a few words, for `whoami`."""

    def everything(self, account: Account) -> list[Source]:
        """Return the reads that would give this account every row and column open to it."""
        plans = (Plan(table=t.name, columns=[c.name for c in t.columns]) for t in self.tables)
        whole_tables = [Source(account, plan) for plan in plans]
        return whole_tables + [Source(account, query=query.name) for query in self.queries]


class Reader(Protocol):
    """One account's view of a target."""

    @property
    def account(self) -> Account: ...

    async def schema(self) -> Schema | Refusal:
        """Return what the account may read, or refuse if it does not exist or is disabled."""

    async def read(self, plan: Plan) -> Evidence | Refusal: ...

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        """Run one of the schema's named queries."""

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        """Return what a change would do, without needing the right to write.

        It runs the same checks that a commit runs.
        """

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        """Propose reversing a document and its dependants, or name what prevents that.

        `made` is the newest write that okayed recorded under this number, if any.
        """

    async def may_see(self, sources: Sequence[Source]) -> bool:
        """Whether this account may read every row and column that these reads gave theirs."""


class Target(Protocol):
    """The read-only half of a business system. Its `Writer` is the other half."""

    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str:
        """The name as a sentence has it, such as "the shop"."""

    @property
    def currency(self) -> str | None:
        """The currency of rules that name none."""

    @property
    def operations(self) -> Mapping[str, Operation]: ...

    @property
    def linker(self) -> Linker | None: ...

    def reader(self, login: str) -> Reader: ...

    async def diagnose(self) -> list[Finding]:
        """Check the target's setup, for `okayed doctor`."""
