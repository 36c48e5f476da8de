"""Reading a target as one account. Nothing here can change anything.

Every method checks the account's rights at the time of the call, uncached, and raises
TargetUnreachable when the target gives no answer.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from pydantic import BaseModel

from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Cell, Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.health import Finding
from okayed.bot.ports.link import Linker

PAGE_ROWS = 2_000
"""The rows in a page of a streamed read: few enough that making one holds up no click."""
TakePage = Callable[[Sequence[Sequence[Cell]]], Awaitable[None]]
"""Receives some rows of a streamed read, as one sequence of cells for each column."""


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
    currencies: Mapping[str, str] = field(default_factory=dict)
    """By table.column, the currency of each column whose amounts are all in one."""

    def everything(self, account: Account) -> list[Source]:
        """Return the reads that would give this account every row and column open to it."""
        plans = (Plan(table=t.name, columns=[c.name for c in t.columns]) for t in self.tables)
        whole_tables = [Source(account, plan) for plan in plans]
        return whole_tables + [Source(account, query=query.name) for query in self.queries]


class TableReader(Protocol):
    """One account's view of some tables. It is all that a SELECT needs."""

    @property
    def account(self) -> Account: ...

    async def schema(self) -> Schema | Refusal:
        """Return what the account may read, or refuse if it does not exist or is disabled."""

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        """Give `take` all of a plan's rows, in any order, and return the read's title and sources.

        The plan's limit does not apply: a reader that cannot give every row must refuse.

        The plan has no joins. If it has aggregates, they are sums and then one count, and a group
        may come in several parts, even a part for each row. Rows must be in different parts if a
        summed cell is empty in only one of them. A reader may ignore `period`.
        """


class Reader(TableReader, Protocol):
    """One account's view of a target."""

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


@runtime_checkable
class KnownTables(Protocol):
    """What a target has besides `Target`, if it can name its tables without an account."""

    async def every_table(self) -> Sequence[Table] | None:
        """Return all that any account could read, or None if the system gives no answer."""
