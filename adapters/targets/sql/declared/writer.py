"""Writing to a declared database as the approver."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel

from okayed.adapters.targets.sql.declared.deciding import Acceptor, Decided
from okayed.adapters.targets.sql.declared.rights import RowNotFound
from okayed.adapters.targets.sql.declared.traces import TRACES
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale


class _Rehearsed(Exception):
    """Rolls back a write that went well."""


@dataclass(frozen=True)
class SqlWriter:
    acceptor: Acceptor
    keeps_receipts = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        arguments = operation.parse(preview.arguments)

        return await self.acceptor.system.read(
            lambda tx: self.acceptor.check(tx, login, operation, arguments)
        )

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        arguments = operation.parse(preview.arguments)
        if isinstance(arguments, Refusal) or operation.effect is Effect.MARK_ONLY:
            return arguments if isinstance(arguments, Refusal) else preview

        def unit(tx: Tx) -> Preview:
            with _as_a_right():
                self.acceptor.accept(tx, login, operation, arguments, writing=True).write()
            if self.acceptor.system.schema:
                tx.connection.exec_driver_sql("SET CONSTRAINTS ALL IMMEDIATE")
            raise _Rehearsed

        try:
            return await self.acceptor.system.write(unit, operation=operation.name)
        except _Rehearsed:
            return preview

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        system, ledger = self.acceptor.system, self.acceptor.ledger
        operation = system.operations.get(approved_change.proposal.operation)
        serial = 0

        def unit(tx: Tx) -> Receipt | Stale | Refusal:
            nonlocal serial
            serial = ledger.next_serial(tx)
            accept = partial(self._accept, tx, approved_change.approver.login, serial)
            with _as_a_right():
                return ledger.receipts.commit_once(tx, approved_change, operation, accept)

        outcome = await system.write(unit, operation=approved_change.proposal.operation)
        # If the receipts could not be read, a refusal says nothing about an earlier attempt.
        if isinstance(outcome, Refusal) and not serial:
            return replace(outcome, cause=Cause.UNAVAILABLE)
        return outcome

    def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        return self.acceptor.ledger.receipts.all(self.acceptor.system.read, sought)

    def _accept(
        self, tx: Tx, login: str, serial: int, operation: Operation, arguments: BaseModel
    ) -> Accepted:
        decided = self.acceptor.accept(tx, login, operation, arguments, writing=True)
        marks = operation.effect is Effect.MARK_ONLY
        write = None if marks else partial(self._write, decided, serial)
        return Accepted(decided.preview, write, {"serial": serial, "undoes": decided.undoes})

    def _write(self, decided: Decided, serial: int) -> Document:
        traces = decided.write() or []
        made = (trace.address for trace in traces if trace.kind in ("inserted", "cancellable"))
        touched = list(dict.fromkeys(trace.address for trace in traces if trace.table))
        return Document(
            number=self.acceptor.ledger.number(serial),
            kind="reversal" if decided.undoes else "change",
            state=next(made, "") or listed(touched, most=1),
            handle={"traces": TRACES.dump_python(traces, mode="json", exclude_defaults=True)},
        )


@contextmanager
def _as_a_right() -> Iterator[None]:
    try:
        yield
    except RowNotFound as unseen:
        raise unseen.for_an_approver from None
