"""One open shop: its settings, and its transactions as a target answers them."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from okayed.adapters.targets.shop import migrations, settings, tables
from okayed.adapters.targets.shop.amounts import from_stored
from okayed.adapters.targets.sql.answers import answer
from okayed.bot.database.opening import migrate
from okayed.bot.database.transactions import Database, Result, Tx
from okayed.bot.domain import limits
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.money import Money
from okayed.bot.domain.refusals import Refusal
from okayed.bot.processes.pool import WorkerPool

# Under the gate's limit for a commit, which reads a file twice where a preview reads it once.
_WORKER_SECONDS = 170
_WORKER_BYTES = 3 * 1024**3
# A card is usually approved within this time, and its worker then starts at once.
_IDLE_SECONDS = 300
# The tables left out hold whole files or records, and a preview never writes to them.
_COPIED = [
    table
    for table in tables.metadata.tables.values()
    if table not in (tables.originals, tables.receipts, tables.import_undos)
]


@dataclass(frozen=True, repr=False)
class Address:
    """All that it takes to connect to a shop's database."""

    url: str
    setting: str
    """The name of the setting that gave the URL."""
    folder: Path
    environ: Mapping[str, str]
    """The variables that bear on connecting, and no others."""


def _workers() -> WorkerPool:
    """Room for a preview and a commit. A commit holds the write lock, so it needs full priority."""
    return WorkerPool(
        f"{__package__}.worker",
        at_once=2,
        seconds=_WORKER_SECONDS,
        memory=_WORKER_BYTES,
        idle_seconds=_IDLE_SECONDS,
        niceness=0,
    )


@dataclass
class Shop:
    name: str
    address: Address
    database: Database
    currency: str
    clock: Clock
    timezone: ZoneInfo
    migrated: bool = False
    workers: WorkerPool = field(default_factory=_workers)
    previewing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Previews take turns, so that they always leave a worker for an approval."""

    def today(self) -> date:
        return self.clock().astimezone(self.timezone).date()

    def money(self, stored: int) -> Money:
        return Money(from_stored(stored), self.currency)

    async def migrate(self) -> None:
        """Bring the database up to today's format, and check that its currency is this one."""
        await migrate(self.database, migrations, name="shop's database", today=self.today())
        if await self.database.read(settings.currency) != self.currency:
            await self.database.write_alone(
                partial(settings.set_currency, shop=self.name, wanted=self.currency)
            )
        self.migrated = True

    async def read(self, unit: Callable[[Tx], Result]) -> Result | Refusal:
        return await self._answer(self.database.read, unit)

    async def scan(self, unit: Callable[[Tx], Result]) -> Result | Refusal:
        return await self._answer(partial(self.database.scan, seconds=limits.READ_SECONDS), unit)

    async def write(self, unit: Callable[[Tx], Result], *, bulky: bool = False) -> Result | Refusal:
        return await self._answer(self.database.write_alone if bulky else self.database.write, unit)

    async def write_copy(self, unit: Callable[[Tx], Result]) -> Result | Refusal:
        return await self._answer(partial(self.database.write_copy, tables=_COPIED), unit)

    async def _answer(
        self,
        transact: Callable[[Callable[[Tx], Result]], Awaitable[Result]],
        unit: Callable[[Tx], Result],
    ) -> Result | Refusal:
        # A database that was down at the start is brought up to date when it first answers.
        if not self.migrated and (refusal := await answer(self.migrate())):
            return refusal
        return await answer(transact(unit))
