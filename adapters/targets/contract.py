"""The promises that every target keeps, as tests. They need pytest and pytest-asyncio.

Subclass `TargetContract` with a name that starts with Test, and give it a fixture called
`harness` that yields your subclass of `Harness`.
"""

import asyncio
import uuid
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import pytest

from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.files import Original
from okayed.bot.domain.operations import Effect, Preview
from okayed.bot.domain.people import Account, Actor
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Approval, Grounds, Origin, Proposal
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.write import ApprovedChange, OpenTarget, Receipt, Stale


@dataclass(frozen=True)
class Sample:
    """One change that the target would accept now."""

    arguments: Mapping[str, Any]
    invalid: Mapping[str, Any] | None = None
    """Arguments of the right shape that the target must decline."""
    spoil: Callable[[], Awaitable[object]] | None = None
    """Changes a fact that the preview pins."""
    undone: object = None
    """The snapshot after undo, if that is not the one from just before the change."""


class Harness(ABC):
    allowed: str
    """A login that may do everything."""
    denied: str
    """A login that may change nothing."""
    blind: str | None = None
    """A login that may not see some sample's preview, if the target hides anything."""
    pins_facts = True
    """False for a target whose previews rest on nothing that can change."""
    originals: Sequence[Original] = ()
    """The files that samples name by digest, for an operation that reads one."""

    def __init__(self, opened: OpenTarget) -> None:
        self.target = opened.target
        self.writer = opened.writer

    @abstractmethod
    async def sample(self, operation: str) -> Sample | None:
        """A new one each time, first making whatever documents it builds on."""

    @abstractmethod
    def revoked(self) -> AbstractAsyncContextManager[object]:
        """Takes away the right of `allowed` to write, and gives it back on leaving."""

    @abstractmethod
    async def snapshot(self) -> object:
        """The business's state, to compare with ==. It leaves out receipts and cancelled work."""

    async def preview(
        self, operation: str, arguments: Mapping[str, Any], login: str | None = None
    ) -> Preview | Refusal:
        offered = self.target.operations[operation]
        parsed = offered.parse(arguments, originals=self.originals)
        if isinstance(parsed, Refusal):
            return parsed
        return await self.target.reader(login or self.allowed).preview(offered, parsed)

    async def approved_change(
        self, operation: str, arguments: Mapping[str, Any], approver: str | None = None
    ) -> ApprovedChange:
        """As the gate would make it, at the request of `allowed`."""
        offered, now = self.target.operations[operation], utc_now()
        preview = await self.preview(operation, arguments)
        if isinstance(preview, Preview):
            preview = await self.writer.rehearse(self.allowed, offered, preview)
        assert isinstance(preview, Preview), f"{operation}: {preview}"
        proposal = Proposal(
            id=uuid.uuid4().hex,
            target=self.target.name,
            operation=operation,
            version=offered.version,
            effect=offered.effect,
            preview=preview,
            grounds=Grounds(),
            origin=Origin("command", f"Try {operation}", Actor(self.account(self.allowed))),
            created_at=now,
            expires_at=now + timedelta(days=1),
        )
        approval = Approval(Actor(self.account(approver or self.allowed)), now)
        originals = [file for file in self.originals if file.digest == arguments.get("digest")]
        # The gate commits what it read back from the store.
        return ApprovedChange(Proposal.from_json(proposal.json), (approval,), originals)

    async def carry_out(self, operation: str, arguments: Mapping[str, Any]) -> Receipt:
        receipt = await self.writer.commit(await self.approved_change(operation, arguments))
        assert isinstance(receipt, Receipt), f"{operation}: {receipt}"
        return receipt

    def account(self, login: str) -> Account:
        return Account(self.target.name, login)


async def _samples(harness: Harness, *, marks: bool = False) -> AsyncIterator[tuple[str, Sample]]:
    for name, operation in harness.target.operations.items():
        if not operation.reverses and (marks or operation.effect != Effect.MARK_ONLY):
            sample = await harness.sample(name)
            assert sample, f"{name} has no sample"
            yield name, sample


async def _assert_forbidden(harness: Harness, approved_change: ApprovedChange) -> None:
    proposal, before = approved_change.proposal, await harness.snapshot()
    operation = harness.target.operations[proposal.operation]
    answers: list[object] = [
        await harness.writer.check(approved_change.approver.login, operation, proposal.preview)
    ]
    if operation.effect != Effect.MARK_ONLY:
        answers.append(await harness.writer.commit(approved_change))
    for answer in answers:
        assert isinstance(answer, Refusal), f"{operation.name} was not refused: {answer}"
        assert answer.cause == Cause.FORBIDDEN, f"{operation.name}: {answer}"
    assert await harness.snapshot() == before, f"a refused {operation.name} wrote"


async def _receipts_for(harness: Harness, approved_change: ApprovedChange) -> list[Receipt]:
    kept = harness.writer.receipts(harness.allowed, approved_change.proposal.id)
    return [receipt async for receipt in kept if receipt.proposal_id == approved_change.proposal.id]


@pytest.mark.asyncio
class TargetContract:
    async def test_only_marks_and_reversals_have_no_reversal(self, harness: Harness) -> None:
        for name, operation in harness.target.operations.items():
            exempt = operation.reverses or operation.effect == Effect.MARK_ONLY
            assert exempt or operation.reversal in harness.target.operations, (
                f"{name} has no reversal"
            )

    async def test_previews_and_checks_write_nothing(self, harness: Harness) -> None:
        async for name, sample in _samples(harness, marks=True):
            before = await harness.snapshot()
            preview = (await harness.approved_change(name, sample.arguments)).proposal.preview
            operation = harness.target.operations[name]
            refusal = await harness.writer.check(harness.allowed, operation, preview)
            assert refusal is None, f"{name}: {refusal}"
            assert preview.title and preview.afterwards, f"{name} does not say what it does"
            assert await harness.snapshot() == before, f"previewing {name} wrote"

    async def test_a_login_without_the_right_is_refused(self, harness: Harness) -> None:
        async for name, sample in _samples(harness, marks=True):
            approved_change = await harness.approved_change(name, sample.arguments, harness.denied)
            await _assert_forbidden(harness, approved_change)

    async def test_a_right_revoked_after_the_preview_is_refused(self, harness: Harness) -> None:
        async for name, sample in _samples(harness, marks=True):
            approved_change = await harness.approved_change(name, sample.arguments)
            async with harness.revoked():
                await _assert_forbidden(harness, approved_change)

    async def test_all_the_commits_that_may_come_at_once_write_once(self, harness: Harness) -> None:
        # The gate's claim sends one commit at most to a target that keeps no receipts.
        times = 20 if harness.writer.keeps_receipts else 1
        async for name, sample in _samples(harness):
            approved_change = await harness.approved_change(name, sample.arguments)
            before = await harness.snapshot()
            answers = await asyncio.gather(
                *(harness.writer.commit(approved_change) for _ in range(times))
            )
            kept = [answer for answer in answers if isinstance(answer, Receipt)]
            if harness.writer.keeps_receipts:
                kept = await _receipts_for(harness, approved_change)
            assert len(kept) == 1 and answers == kept * times, f"{name}: {answers}"
            assert kept[0].record == approved_change.record, f"{name} altered its audit record"
            # A second write would still be there after the first is undone.
            await harness.writer.commit(await self._undo(harness, name, kept[0]))
            expected = before if sample.undone is None else sample.undone
            assert await harness.snapshot() == expected, f"{name} wrote more than once"

    async def test_a_resend_gets_the_receipt_whatever_has_changed(self, harness: Harness) -> None:
        async for name, sample in _samples(harness):
            approved_change = await harness.approved_change(name, sample.arguments)
            lost = await harness.writer.commit(approved_change)
            assert isinstance(lost, Receipt), f"{name}: {lost}"
            if not harness.writer.keeps_receipts:
                # Nothing is resent to such a target, so it must not seem to remember.
                assert not await _receipts_for(harness, approved_change), f"{name} kept a receipt"
                continue
            every = [receipt async for receipt in harness.writer.receipts(harness.allowed)]
            assert lost in every, f"{name} is not among the receipts"
            after = await harness.snapshot()
            assert await harness.writer.commit(approved_change) == lost, (
                f"{name} was not recognised"
            )
            async with harness.revoked():
                assert await harness.writer.commit(approved_change) == lost, (
                    f"{name} hid its receipt"
                )
            assert await harness.snapshot() == after, f"resending {name} wrote"

    async def test_a_changed_fact_or_operation_stops_the_write(self, harness: Harness) -> None:
        spoilt = False
        async for name, sample in _samples(harness):
            approved_change = await harness.approved_change(name, sample.arguments)
            older = replace(approved_change.proposal, version=approved_change.proposal.version - 1)
            await self._assert_stale(harness, replace(approved_change, proposal=older))
            if sample.spoil:
                await sample.spoil()
                await self._assert_stale(harness, approved_change)
                spoilt = True
        assert spoilt or not harness.pins_facts, "no sample changes a pinned fact"

    async def test_bad_arguments_are_refused(self, harness: Harness) -> None:
        async for name, sample in _samples(harness, marks=True):
            before = await harness.snapshot()
            for arguments in ({**sample.arguments, "no_such_argument": 1}, sample.invalid):
                if arguments is not None:
                    answer = await harness.preview(name, arguments)
                    if isinstance(answer, Preview):
                        operation = harness.target.operations[name]
                        answer = await harness.writer.rehearse(harness.allowed, operation, answer)
                    assert isinstance(answer, Refusal), f"{name} accepted {arguments}"
                    assert answer.cause == Cause.INVALID, f"{name}: {answer}"
            assert await harness.snapshot() == before, f"a refused {name} wrote"

    async def test_a_preview_is_seen_only_by_who_may_read_it(self, harness: Harness) -> None:
        reader, hidden = harness.target.reader, False
        async for name, sample in _samples(harness, marks=True):
            sources = (
                await harness.approved_change(name, sample.arguments)
            ).proposal.preview.sources
            assert await reader(harness.allowed).may_see(sources), f"{name} hides from its author"
            if harness.blind and not await reader(harness.blind).may_see(sources):
                hidden = True
        assert hidden or not harness.blind, f"{harness.blind} may see every preview"
        private = [Source(harness.account(harness.allowed))]
        assert await reader(harness.allowed).may_see(private)
        assert not await reader(harness.denied).may_see(private)

    async def test_every_change_is_undone_by_its_reversal(self, harness: Harness) -> None:
        async for name, sample in _samples(harness):
            before = await harness.snapshot()
            receipt = await harness.carry_out(name, sample.arguments)
            after = await harness.snapshot()
            assert after != before, f"{name} changed nothing that the snapshot shows"
            undo = await self._undo(harness, name, receipt)
            assert await harness.snapshot() == after, f"planning to undo {name} wrote"
            async with harness.revoked():
                await _assert_forbidden(harness, undo)
            outcome = await harness.writer.commit(undo)
            assert isinstance(outcome, Receipt), f"undoing {name}: {outcome}"
            expected = before if sample.undone is None else sample.undone
            assert await harness.snapshot() == expected, f"undoing {name} left something behind"

    async def _undo(self, harness: Harness, name: str, receipt: Receipt) -> ApprovedChange:
        made = receipt.document
        intent = await harness.target.reader(harness.allowed).plan_undo(made.number, made)
        assert not isinstance(intent, Refusal), f"undoing {name}: {intent}"
        declared = harness.target.operations[name].reversal
        assert intent.operation == declared, f"{name} is undone by {intent.operation}"
        approved_change = await harness.approved_change(intent.operation, intent.arguments)
        assert made.number in approved_change.proposal.preview.undoes, (
            f"{declared} names no document"
        )
        return approved_change

    async def _assert_stale(self, harness: Harness, approved_change: ApprovedChange) -> None:
        name, before = approved_change.proposal.operation, await harness.snapshot()
        answer = await harness.writer.commit(approved_change)
        assert isinstance(answer, Stale) and answer.changes, f"{name} was not stale: {answer}"
        assert await harness.snapshot() == before, f"a stale {name} wrote"
