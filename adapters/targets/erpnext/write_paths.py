"""The two ways of writing a change with its receipt: the Server Script, and the stock API."""

import secrets
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.operations.change import Change, Draft, Step
from okayed.adapters.targets.erpnext.session import ErpnextSession, Record
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.refusals import TargetUnreachable

_SCRIPT, _SCRIPT_VERSION = "okayed_commit", 2
_INSERT_MANY = "frappe.client.insert_many"


class Route(Protocol):
    """One way of writing to ERPNext.

    Each method raises a Complaint of kind DUPLICATE when the proposal's key is taken.
    """

    async def try_key(self, proposal: str) -> None:
        """Wait for any attempt in progress, take the key, and give it back."""

    async def rehearse(self, change: Change) -> Decimal | None:
        """Try the change and roll it back. Return a new document's total with tax, if known."""

    async def write(self, change: Change, proposal: str, record: str) -> Record | None:
        """Write the change and its receipt. Return the result if the outcome was kept as well."""


def route_for(session: ErpnextSession) -> Route:
    return _Scripted(session) if session.site.options.server_script else _Stock(session)


def spare_key() -> str:
    """Return a key that no proposal has, for a write that will be rolled back."""
    return f"rehearsal-{secrets.token_hex(8)}"


async def _document(draft: Draft, proposal: str) -> Record:
    return await draft.values() | {"doctype": draft.doctype, "docstatus": 0, audit.MARK: proposal}


@dataclass(frozen=True)
class _Scripted:
    """Writes through okayed's Server Script, which makes a whole change in one request."""

    session: ErpnextSession

    async def try_key(self, proposal: str) -> None:
        await self._run([], proposal, dry_run=True)

    async def rehearse(self, change: Change) -> Decimal | None:
        key = spare_key()
        total = (await self._run(await self._steps(change, key), key, dry_run=True))["grand_total"]
        return None if total is None else Decimal(total)

    async def write(self, change: Change, proposal: str, record: str) -> Record | None:
        steps = await self._steps(change, proposal)
        answer = await self._run(steps, proposal, record=record, rests_on=change.rests_on)
        result: Record = answer["message"]
        return result

    async def _run(self, steps: list[Record], proposal: str, **how: Any) -> Record:
        return await self.session.call(
            _SCRIPT, version=_SCRIPT_VERSION, proposal=proposal, steps=steps, **how
        )

    async def _steps(self, change: Change, proposal: str) -> list[Record]:
        if draft := change.draft:
            creation = {"values": await _document(draft, proposal), "expected": draft.expected}
            return [{"action": "insert", "doctype": draft.doctype, **creation}]
        return [
            {
                "action": step.action,
                "doctype": step.doctype,
                "name": step.head.number,
                "modified": step.head.modified,
                "transition": step.transition and step.transition.action,
            }
            for step in change.steps
        ]


@dataclass(frozen=True)
class _Stock:
    """Writes through ERPNext's standard API. It can only create drafts and delete them."""

    session: ErpnextSession

    async def try_key(self, proposal: str) -> None:
        await self._insert_and_roll_back(proposal)

    async def rehearse(self, change: Change) -> None:
        if change.draft:
            key = spare_key()
            await self._insert_and_roll_back(key, await _document(change.draft, key))

    async def write(self, change: Change, proposal: str, record: str) -> None:
        receipt = audit.receipt_row(proposal, record)
        if change.draft:
            document = await _document(change.draft, proposal)
            await self.session.call(_INSERT_MANY, docs=[receipt, document])
        else:
            (step,) = change.steps
            await self.session.call(_INSERT_MANY, docs=[receipt])
            await self._delete(step, proposal)

    async def _delete(self, step: Step, proposal: str) -> None:
        """Delete a draft and keep the outcome.

        Only the attempt that wrote the receipt gets here, since the number may be reused.
        """
        head = step.head
        try:
            await self.session.call("frappe.client.delete", doctype=step.doctype, name=head.number)
        except (Complaint, NeverSent) as no:
            # ERPNext can fail after it has committed.
            crashed = isinstance(no, Complaint) and no.status >= 500
            if not crashed or await audit.exists(
                self.session, step.doctype, name=head.number, creation=head.created
            ):
                await audit.keep_outcome(self.session, proposal, None)
                raise
        deleted = {"doctype": step.doctype, "name": head.number, "creation": head.created}
        try:
            await audit.keep_outcome(self.session, proposal, deleted | {"state": audit.DELETED})
        except (Declined, Complaint) as no:
            raise TargetUnreachable("The draft is deleted, but its outcome is not kept.") from no

    async def _insert_and_roll_back(self, proposal: str, *documents: Record) -> None:
        """Insert a receipt and these documents, then make ERPNext roll them all back.

        The batch holds a document that is born cancelled, which ERPNext refuses. Were that to
        change, the repeated receipt's key would still fail.
        """
        receipt = audit.receipt_row(proposal, "{}")
        impossible = {"doctype": "ToDo", "description": "okayed dry run", "docstatus": 2}
        try:
            await self.session.call(_INSERT_MANY, docs=[receipt, *documents, impossible, receipt])
        except Complaint as complaint:
            if complaint.kind != "DocstatusTransitionError":
                raise
