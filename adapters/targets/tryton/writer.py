"""Writing to Tryton as the approver. The companion keeps the receipt in the same transaction."""

import asyncio
import base64
import hashlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import date

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.tryton.operations.offered import KINDS, OPERATIONS, preview_of
from okayed.adapters.targets.tryton.server import Answer, TrytonServer, or_refusal
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale, staleness

_ROUNDS = 4
"""One to learn the figures and one to write, with two to spare for figures that move harmlessly."""


@dataclass(frozen=True)
class TrytonWriter:
    _server: TrytonServer
    _today: Callable[[], date]
    keeps_receipts = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        """Bad content is not this account's fault, and must not stop it rejecting or editing."""
        rehearsed = await self.rehearse(login, operation, preview)
        if not isinstance(rehearsed, Refusal) or rehearsed.cause is Cause.INVALID:
            return None
        if rehearsed.cause is Cause.UNAVAILABLE:
            return rehearsed
        return Refusal(
            f"Your account may not make this change. {rehearsed.reason}", Cause.FORBIDDEN
        )

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        session = self._server.session(login)
        answer = await or_refusal(session.write("rehearse", **_change(operation, preview)))
        return answer if isinstance(answer, Refusal) else preview

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        try:
            return await or_refusal(self._commit(approved_change))
        except NeverSent as unsent:
            return unsent.refusal

    async def _commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        """Tolerances are judged here. Tryton writes only while the judged figures still stand."""
        proposal, agreed = approved_change.proposal, None
        if (operation := OPERATIONS.get(proposal.operation)) is None:
            return Refusal(f"{proposal.full_name} is no longer offered.", Cause.UNAVAILABLE, ())
        for _ in range(_ROUNDS):
            session = self._server.session(approved_change.approver.login)
            answer = await session.write(
                "commit",
                proposal=proposal.id,
                seal=hashlib.sha256(proposal.json.encode()).hexdigest(),
                agreed=agreed,
                **_change(operation, proposal.preview),
            )
            if "receipt" in answer:
                return self._receipt(answer["receipt"])
            sources = session.reads.sources()
            current = preview_of(operation.name, answer["figures"], sources, today=self._today())
            if stale := staleness(operation, proposal, current):
                return stale
            files = await asyncio.to_thread(_files, approved_change)
            agreed = {"digest": answer["digest"], "record": approved_change.record, "files": files}
        return Refusal("Tryton's figures keep changing. Try again shortly.", Cause.UNAVAILABLE, ())

    async def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        """With no login, those that the operator's keys may read: all, if one is an auditor's."""
        for reader in [login] if login else self._server.keys.given:
            try:
                async for page in self._server.session(reader).pages("receipts"):
                    for kept in page["receipts"]:
                        yield self._receipt(kept)
            except Declined:
                continue  # An account that has lost its key or been deactivated may read none.

    def _receipt(self, kept: Answer) -> Receipt:
        made, server = kept["document"], self._server
        page = f"{server.url}/#{server.database}/model/{made['model']}/{made['id']}"
        url = "" if made["state"] == "deleted" else page
        document = Document(made["number"], KINDS[made["model"]], made["state"], url)
        return Receipt(kept["proposal"], document, kept["record"])


def _change(operation: Operation, preview: Preview) -> Answer:
    """It is made in the company that it was previewed in, whichever the approver has open."""
    company = preview.sources[0].arguments["company"]
    return {"company": company, "operation": operation.name, "arguments": preview.arguments}


def _files(approved_change: ApprovedChange) -> list[dict[str, str]]:
    return [
        {"name": file.name, "content": base64.b64encode(file.content).decode()}
        for file in approved_change.originals
    ]
