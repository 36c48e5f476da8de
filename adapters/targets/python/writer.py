"""Calling a team's commit as the approver: at most once, or exactly once with its receipts."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import asdict

from pydantic import BaseModel, TypeAdapter

from okayed.adapters.targets.calls import handle_for, number_for
from okayed.adapters.targets.python.api import Approved, Change, Done, Receipts
from okayed.adapters.targets.python.results import done_from
from okayed.adapters.targets.python.running import Runner
from okayed.adapters.targets.python.steps import Asking, Undoing
from okayed.adapters.targets.python.target import PythonTarget
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.proposals import Document, Proposal
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale, staleness

_RECEIPT = TypeAdapter(Receipt)
Outcome = Receipt | Stale | Refusal


class _RollBack(Exception):
    def __init__(self, outcome: Stale | Refusal) -> None:
        self.outcome = outcome


class PythonWriter:
    def __init__(self, target: PythonTarget) -> None:
        self._target, self._receipts = target, target.system.receipts
        self._attempts: set[asyncio.Task[Outcome]] = set()
        self.keeps_receipts = self._receipts is not None

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        arguments = operation.parse(preview.arguments)
        if isinstance(arguments, Refusal):
            return arguments
        return await self._target.consult(
            login, operation.name, lambda asking: asking.missing_right(operation, arguments)
        )

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        return preview

    async def commit(self, approved_change: ApprovedChange) -> Outcome:
        # A thread cannot be stopped, so an attempt runs to its end even if the gate stops waiting.
        attempt = asyncio.create_task(self._attempt(approved_change))
        self._attempts.add(attempt)
        attempt.add_done_callback(self._attempts.discard)
        return await asyncio.shield(attempt)

    async def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        if self._receipts is None:
            return
        try:
            with Runner(self._target.label) as runner:
                kept = await runner.call(self._receipts.every)
                found = await runner.call(lambda: list(map(_RECEIPT.validate_json, kept)))
        except Exception as error:
            raise TargetUnreachable(type(error).__name__) from error
        for receipt in found:
            yield receipt

    async def _attempt(self, approved_change: ApprovedChange) -> Outcome:
        with Runner(self._target.label) as runner:
            asking = Asking(self._target.system, approved_change.approver, runner)
            if self._receipts is None:
                return await self._write(asking, approved_change, None)
            try:
                return await self._write_once(asking, approved_change, self._receipts)
            except _RollBack as rolled_back:
                return rolled_back.outcome

    async def _write_once(
        self, asking: Asking, approved_change: ApprovedChange, receipts: Receipts
    ) -> Receipt:
        """Every answer is given while holding the key, so no earlier attempt can still land."""
        runner, key = asking.runner, approved_change.proposal.id
        async with runner.inside(await runner.call(receipts.transaction, key)) as transaction:
            if kept := await runner.call(receipts.find, transaction, key):
                return _RECEIPT.validate_json(kept)
            outcome = await self._write(asking, approved_change, transaction)
            if not isinstance(outcome, Receipt):
                raise _RollBack(outcome)
            await runner.call(receipts.keep, transaction, key, _RECEIPT.dump_json(outcome).decode())
            return outcome

    async def _write(
        self, asking: Asking, approved_change: ApprovedChange, transaction: object
    ) -> Outcome:
        proposal, runner = approved_change.proposal, asking.runner
        arguments = await runner.consult(proposal.full_name, self._accept(asking, proposal))
        if isinstance(arguments, Stale | Refusal):
            return arguments
        approved = Approved(
            approved_change.approver.login, proposal.id, approved_change.record, transaction
        )
        if isinstance(arguments, Change):
            done = await runner.call(arguments.commit, approved)
        else:
            assert isinstance(arguments, Undoing)
            done = await runner.call(arguments.change.undo, approved, arguments.done)
        if isinstance(done := done_from(done), Refusal):
            return done
        return Receipt(proposal.id, _document(proposal, done), approved_change.record)

    async def _accept(self, asking: Asking, proposal: Proposal) -> BaseModel | Stale | Refusal:
        operation = self._target.operations.get(proposal.operation)
        if operation is None or operation.effect is Effect.MARK_ONLY:
            return Refusal(f"{proposal.full_name} is no longer carried out.", sources=())
        arguments = operation.parse(proposal.preview.arguments)
        if isinstance(arguments, Refusal):
            return arguments
        refusal = await asking.missing_right(operation, arguments)
        current = refusal or await asking.preview(operation, arguments)
        if isinstance(current, Refusal):
            return current
        return staleness(operation, proposal, current) or arguments


def _document(proposal: Proposal, done: Done) -> Document:
    if undone := proposal.preview.undoes:
        return Document(undone[0], "change", done.note or "undone", done.url)
    number = number_for(proposal)
    undoing = {"number": number, "change": proposal.preview.arguments, "done": asdict(done)}
    return Document(number, "change", done.note, done.url, handle_for(proposal.operation, undoing))
