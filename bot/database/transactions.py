"""A transaction is a plain function of a `Tx`, and whatever is waiting is committed together."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection, Executable, Table

Result = TypeVar("Result")
Row = Sequence[Any]


class Tx:
    """An open transaction, which runs statements built once with a `bindparam` for every value.

    A statement means the same in every kind of transaction. On SQLite it is fastest given only
    text, integers and bytes, and with `one_of` for a list. Run a statement that was built for one
    use through `connection`.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def rows(self, statement: Executable, /, **values: Any) -> Sequence[Row]:
        return self.connection.execute(statement, values).all()

    def run(self, statement: Executable, /, **values: Any) -> int:
        """Run a statement, and return the number of rows changed."""
        return self.connection.execute(statement, values).rowcount

    def run_many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, rows)

    def row(self, statement: Executable, /, **values: Any) -> Row | None:
        """Return the first row, or None if there is none."""
        found = self.rows(statement, **values)
        return found[0] if found else None

    def value(self, statement: Executable, /, **values: Any) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        found = self.rows(statement, **values)
        return found[0][0] if found else None


_Job = tuple[Callable[[Tx], Any], "asyncio.Future[Any]"]


class Database(ABC):
    """A database that runs each function given to it in a transaction.

    An exception from the function rolls it back. Failures raise the errors of `database.errors`.
    """

    dialect: Literal["sqlite", "postgresql"]

    def __init__(self) -> None:
        self._waiting: list[_Job] = []
        self._flusher: asyncio.Task[None] | None = None

    @abstractmethod
    async def read(self, unit: Callable[[Tx], Result]) -> Result:
        """Run a few indexed look-ups in one snapshot. On SQLite they run on the event loop."""

    @abstractmethod
    async def scan(self, unit: Callable[[Tx], Result], *, seconds: float | None = None) -> Result:
        """Run a long read in one snapshot.

        The database works off the event loop, but `unit` runs on it.
        """

    @abstractmethod
    async def write_alone(self, unit: Callable[[Tx], Result]) -> Result:
        """Run `unit` exactly once, in a durable transaction of its own. It may take long."""

    @abstractmethod
    async def write_copy(self, unit: Callable[[Tx], Result], tables: Sequence[Table]) -> Result:
        """Run `unit` on a snapshot's copy of these tables, and throw the copy away.

        It holds up no writer, and checks no foreign key. It is slow, so call it only in a worker.
        """

    async def write_group(self, units: Callable[[Tx], Result]) -> Result:
        """Commit a group of writes, running `units` on the event loop.

        Only `write` may call this, and it runs one group at a time.
        """
        return await self.write_alone(units)

    async def write(self, unit: Callable[[Tx], Result]) -> Result:
        """Run a brief write durably, in a group with any that are waiting.

        Writers take turns, across processes too. `unit` is run again if another in its group fails,
        so it must touch only the database.
        """
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((unit, future))
        if self._flusher is None:
            self._flusher = asyncio.create_task(self._flush())
        return await future

    async def close(self) -> None:
        if self._flusher:
            await self._flusher

    async def _flush(self) -> None:
        try:
            while self._waiting:
                jobs, self._waiting = self._waiting, []
                await self._commit(jobs)
        finally:
            self._flusher = None

    async def _commit(self, jobs: list[_Job]) -> None:
        """Commit jobs together, and settle their futures. If one raises, run each of them alone."""
        stage = "opening"

        def together(tx: Tx) -> list[Any]:
            nonlocal stage
            stage = "running"
            results = [unit(tx) for unit, _ in jobs]
            stage = "committing"
            return results

        try:
            results = await self.write_group(together)
        except Exception as error:
            # A failed commit may have landed, so only a group that never got that far is rerun.
            rerun = stage == "running" and len(jobs) > 1
            for job in jobs:
                if rerun:
                    await self._commit([job])
                elif not job[1].done():
                    job[1].set_exception(error)
            return
        for (_, future), result in zip(jobs, results, strict=True):
            if not future.done():
                future.set_result(result)
