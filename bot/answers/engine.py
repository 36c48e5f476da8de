"""Running one SELECT for some accounts. Its text goes to a worker process, and never to a target.

The worker asks for ordinary plans, and each target answers them as the account. So the worker
holds only what those accounts may read, and those reads are the result's sources.
"""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from okayed.bot.domain import limits
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Cell, Evidence, Plan, Source
from okayed.bot.domain.refusals import Cause, Code, Refusal, TargetUnreachable
from okayed.bot.domain.results import ResultColumn, SelectResult, Value
from okayed.bot.ports.read import Schema, TableReader, TakePage
from okayed.bot.processes.pool import Worker, WorkerDied, WorkerPool

log = logging.getLogger(__name__)

_AT_ONCE = 2
_IDLE_SECONDS = 5 * 60
_TRIALS_KEPT = 2_000
_PARSERS: dict[str, Callable[[str], Value]] = {
    "decimal": Decimal,
    "quantity": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}
_NARROW_IT = "Filter its tables, or check that each join has a condition."
_CRASHED = (
    "The process that runs queries stopped unexpectedly. Try again, and tell an operator if it "
    "happens again."
)


class SelectEngine:
    def __init__(
        self, *, seconds: float = limits.SELECT_SECONDS, memory: int = limits.SELECT_BYTES
    ) -> None:
        self._seconds, self._memory = seconds, memory
        self._workers = WorkerPool(
            f"{__package__}.worker",
            at_once=_AT_ONCE,
            seconds=seconds,
            memory=memory,
            idle_seconds=_IDLE_SECONDS,
        )
        self._trials: dict[tuple[str, bytes], tuple[ResultColumn, ...] | Refusal] = {}

    async def run(
        self, query: str, readers: Sequence[TableReader], *, now: datetime, most_rows: int
    ) -> SelectResult | Refusal:
        """Run a SELECT over the tables of these readers, or refuse it with what to mend.

        `now` is the present in the business's time zone, which it must carry as a ZoneInfo. A
        refusal always has its sources. This raises TargetUnreachable if a target that is being
        read gives no answer.
        """
        if len(query) > limits.SELECT_CHARACTERS:
            too_long = f"That query is over {limits.SELECT_CHARACTERS:,} characters. Shorten it."
            return Refusal(too_long, sources=())
        by_target = {reader.account.target: reader for reader in readers}
        found = dict(zip(by_target, await asyncio.gather(*map(schema_of, readers)), strict=True))
        refused = [one for one in found.values() if isinstance(one, Refusal)]
        job = {
            "query": query,
            "tables": {name: _tables(s) for name, s in found.items() if isinstance(s, Schema)},
            "whole": all(refusal.cause is not Cause.UNAVAILABLE for refusal in refused),
            "now": now.isoformat(),
            "zone": str(now.tzinfo),
            "most_rows": most_rows,
            "memory": self._memory,
        }
        reads: list[Evidence] = []
        try:
            reply = await self._exchange(job, by_target, reads)
        except Declined as declined:
            refusal = declined.refusal
            return replace(refusal, sources=(*_sources(reads), *(refusal.sources or ())))
        if "error" in reply:
            # A table may be unknown only because its target could not be asked.
            left_out = [] if reads else refused
            reason = " ".join([*(refusal.reason for refusal in left_out), reply["error"]])
            behind = (source for refusal in left_out for source in refusal.sources or ())
            code = Code.UNKNOWN_TABLE if reply["unknown_table"] else Code.OTHER
            return Refusal(reason, sources=(*_sources(reads), *behind), code=code)
        return await asyncio.to_thread(_result, query, reply, reads)

    async def try_out(
        self, query: str, schemas: Mapping[str, Schema], *, now: datetime
    ) -> tuple[ResultColumn, ...] | Refusal:
        """Run a SELECT over empty tables, and return its columns or what is wrong with it.

        It asks nothing of any target, and the same trial is made only once.
        """
        tables = json.dumps({name: _tables(schema) for name, schema in schemas.items()})
        key = query, hashlib.sha256(tables.encode()).digest()
        if key in self._trials:
            return self._trials[key]
        readers = [_NoRows(Account(name, ""), schema) for name, schema in schemas.items()]
        result = await self.run(query, readers, now=now, most_rows=1)
        outcome = result if isinstance(result, Refusal) else result.columns
        # Only a worker that was stopped leaves sources, and another may do better.
        if not result.sources and len(self._trials) < _TRIALS_KEPT:
            self._trials[key] = outcome
        return outcome

    async def close(self) -> None:
        await self._workers.close()

    async def _exchange(
        self, job: dict[str, Any], readers: Mapping[str, TableReader], reads: list[Evidence]
    ) -> dict[str, Any]:
        """Give the worker each read that it asks for, noting it in `reads`. Return its reply."""
        # It may be stopped in the middle of a read, whose sources are then unknown.
        private = tuple(Source(reader.account) for reader in readers.values())
        try:
            async with self._workers.worker() as worker:
                await worker.send(json.dumps(job).encode())
                rows = []
                while True:
                    match json.loads(await worker.receive()):
                        case {"plan": asked, "target": target}:
                            plan = Plan.model_validate(asked)
                            reads.append(await _stream(readers[target], plan, worker))
                        case {"page": page}:
                            rows += page
                        case reply:
                            return dict(reply, rows=rows)
        except TimeoutError:
            stopped = f"That query took more than {self._seconds:g} seconds, so it was stopped."
        except WorkerDied as death:
            if not death.ran_out_of_memory:
                log.warning("a query's worker stopped", extra={"error": str(death)})
                raise Declined(_CRASHED, Cause.UNAVAILABLE, private) from None
            stopped = "That query needed too much memory, so it was stopped."
        raise Declined(f"{stopped} {_NARROW_IT}", sources=private)


@dataclass(frozen=True)
class _NoRows:
    """Reads a schema's tables as if they were empty."""

    account: Account
    _schema: Schema

    async def schema(self) -> Schema:
        return self._schema

    async def stream(self, plan: Plan, take: TakePage) -> Evidence:
        return Evidence("", ())


async def schema_of(reader: TableReader) -> Schema | Refusal:
    try:
        async with asyncio.timeout(limits.READ_SECONDS):
            found = await reader.schema()
    except (TargetUnreachable, TimeoutError):
        return Refusal(f"{reader.account.target} gave no answer.", Cause.UNAVAILABLE, ())
    return _with_sources(found, reader) if isinstance(found, Refusal) else found


def _with_sources(refusal: Refusal, reader: TableReader) -> Refusal:
    """Make a refusal private to the account, if what it reveals is unknown."""
    unknown = refusal.sources is None
    return replace(refusal, sources=(Source(reader.account),)) if unknown else refusal


def _tables(schema: Schema) -> dict[str, list[tuple[str, str, str]]]:
    """Return the name, kind and currency of each table's columns."""
    return {
        table.name: [
            (c.name, c.kind, schema.currencies.get(f"{table.name}.{c.name}", ""))
            for c in table.columns
        ]
        for table in schema.tables
        if table.columns
    }


async def _stream(reader: TableReader, plan: Plan, worker: Worker) -> Evidence:
    """Send a plan's pages to the worker, and then an empty message."""

    async def take(page: Sequence[Sequence[Cell]]) -> None:
        await worker.send(json.dumps(page, separators=(",", ":")).encode())

    read = await reader.stream(plan, take)
    if isinstance(read, Refusal):
        raise Declined(read.reason, read.cause, _with_sources(read, reader).sources)
    await worker.send(b"")
    return read


def _sources(reads: Sequence[Evidence]) -> tuple[Source, ...]:
    every = [source for read in reads for source in read.sources]
    return tuple(source for place, source in enumerate(every) if source not in every[:place])


def _result(query: str, reply: dict[str, Any], reads: Sequence[Evidence]) -> SelectResult:
    columns = tuple(ResultColumn(*column) for column in reply["columns"])
    parsers = [_PARSERS.get(column.kind) for column in columns]
    rows = tuple(
        tuple(
            parse(cell) if parse and cell is not None else cell
            for parse, cell in zip(parsers, row, strict=True)
        )
        for row in reply["rows"]
    )
    title = "; ".join(dict.fromkeys(read.title for read in reads[: reply["reads"]]))
    remarks = tuple(reply["remarks"])
    return SelectResult(query, columns, rows, _sources(reads), title, reply["truncated"], remarks)
