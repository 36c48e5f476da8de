"""The writer of okayed's own target, which starts and stops the schedules made in chat."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.chat_schedules import MOST_PER_PERSON, TOO_MANY, Definition, Stopping
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import call_target
from okayed.bot.ports.write import ApprovedChange, Receipt
from okayed.store import schedules


@dataclass(frozen=True)
class ScheduleWriter:
    """It writes to the store, where a schedule and its receipt share one transaction."""

    gate: Gate
    _check: Callable[[str, Operation, Preview], Awaitable[Refusal | None]]
    keeps_receipts: bool = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        return await self._check(login, operation, preview)

    async def rehearse(self, login: str, operation: Operation, preview: Preview) -> Preview:
        return preview

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Refusal:
        gate, proposal = self.gate, approved_change.proposal
        if receipt := await gate.store.read(lambda tx: _receipt(tx, proposal.id)):
            return receipt
        checked = await call_target(gate, proposal.target, self._check_again(approved_change))

        def write(tx: Tx) -> Receipt | Refusal:
            if receipt := _receipt(tx, proposal.id):
                return receipt
            if isinstance(checked, Refusal):
                return checked
            return self._write(tx, approved_change, *checked)

        return await gate.store.write(write)

    async def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        for receipt in await self.gate.store.scan(partial(_receipts, proposal_id=sought)):
            yield receipt

    async def _check_again(self, change: ApprovedChange) -> tuple[BaseModel, Preview] | Refusal:
        """Check the approver's right, and preview the change as things stand now."""
        proposal, login = change.proposal, change.approver.login
        target = self.gate.targets[proposal.target]
        operation = target.operations[proposal.operation]
        if isinstance(arguments := operation.parse(proposal.preview.arguments), Refusal):
            return arguments
        if refusal := await self.check(login, operation, proposal.preview):
            return refusal
        current = await target.reader(login).preview(operation, arguments)
        return current if isinstance(current, Refusal) else (arguments, current)

    def _write(
        self, tx: Tx, change: ApprovedChange, arguments: BaseModel, current: Preview
    ) -> Receipt | Refusal:
        if isinstance(arguments, Definition):
            if schedules.count_owned(tx, arguments.owner) >= MOST_PER_PERSON:
                return TOO_MANY
            name, state = schedules.add(tx, arguments, current.sources).name, ""
        else:
            assert isinstance(arguments, Stopping)
            name, state, by = arguments.name, "stopped", change.approver.login
            if not schedules.stop(tx, name, by=by, why="It was undone.", at=self.gate.clock()):
                return Refusal(f"{name} has already stopped.", code=Code.ALREADY_UNDONE)
        key, record = change.proposal.id, change.record
        schedules.keep_receipt(tx, proposal=key, name=name, state=state, record=record)
        return Receipt(key, Document(name, "schedule", state), record)


def _receipts(tx: Tx, proposal_id: str) -> list[Receipt]:
    return [
        Receipt(key, Document(name, "schedule", state), record)
        for key, name, state, record in schedules.receipts(tx, proposal_id)
    ]


def _receipt(tx: Tx, proposal_id: str) -> Receipt | None:
    return next(iter(_receipts(tx, proposal_id)), None)
