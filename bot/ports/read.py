"""Reading a target as one account. Nothing here can change anything.

Every method checks the account's rights at the time of the call, uncached, and raises
TargetUnreachable when the target gives no answer.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from pydantic import BaseModel

from okayed.bot.domain.buying import (
    CatalogueNames,
    Item,
    OrderBook,
    StockSnapshot,
    SupplierDocuments,
)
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
        """Reads that would give this account every row and column open to it."""
        plans = (Plan(table=t.name, columns=[c.name for c in t.columns]) for t in self.tables)
        whole_tables = [Source(account, plan) for plan in plans]
        return whole_tables + [Source(account, query=query.name) for query in self.queries]


class Buying(Protocol):
    """The reads on which reordering and invoice capture are written, once."""

    async def find_items(self, text: str) -> list[Item] | Refusal:
        """The item with this SKU or whole name, or else up to 20 whose names hold every word."""

    async def position(
        self, *, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        """Stock and supply now, with the sales of the `days` days that end on `as_of`."""

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        """All of them, or just the one with this number in any letter case."""

    async def directory(self) -> CatalogueNames | Refusal: ...

    async def dealings(self, supplier: str) -> SupplierDocuments | Refusal: ...


class Reader(Protocol):
    @property
    def account(self) -> Account: ...

    @property
    def buying(self) -> Buying | None: ...

    async def schema(self) -> Schema | Refusal:
        """Refused when the account does not exist or is disabled."""

    async def read(self, plan: Plan) -> Evidence | Refusal: ...

    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal: ...

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        """Run the commit's own acceptor, without needing the right to write."""

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        """Propose reversing a document and its dependants, or name what prevents that.

        `made` is the newest write that okayed recorded under this number, if any.
        """

    async def may_see(self, sources: Sequence[Source]) -> bool:
        """Whether this account may read every row and column that these reads gave theirs."""


class Target(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str:
        """As a sentence names it: the shop."""

    @property
    def currency(self) -> str | None:
        """The currency of rules that name none."""

    @property
    def operations(self) -> Mapping[str, Operation]: ...

    @property
    def linker(self) -> Linker | None: ...

    def reader(self, login: str) -> Reader: ...

    async def diagnose(self) -> list[Finding]: ...
