"""The two rows that audit a change. Nobody may edit or delete either.

The receipt is written first, and its primary key is the proposal's id. The outcome names the
document, and outlives it.
"""

import base64
import json
from collections.abc import AsyncIterator
from urllib.parse import quote

from okayed.adapters.targets.erpnext.calls import DUPLICATE, Complaint
from okayed.adapters.targets.erpnext.session import ErpnextSession, Record
from okayed.adapters.targets.erpnext.views import KINDS
from okayed.bot.domain.proposals import Document
from okayed.bot.ports.write import ApprovedChange, Receipt

ROLE = "Okayed Approver"
RECEIPTS, OUTCOMES = "Okayed Receipt", "Okayed Outcome"
MARK = "okayed_proposal"
"""The field by which a document names the proposal that made it."""
DELETED = "Deleted"
_PAGE = 100


def receipt_row(proposal: str, record: str) -> Record:
    return {"doctype": RECEIPTS, "proposal": proposal, "record": record}


def document_in(session: ErpnextSession, result: Record) -> Document:
    """A deleted draft's number is given to the next document, so the time of creation is kept."""
    doctype, name, state = result["doctype"], result["name"], result["state"]
    page = f"/app/{doctype.lower().replace(' ', '-')}/{quote(name, safe='')}"
    url = "" if state == DELETED else session.site.options.url + page
    handle = {"doctype": doctype, "creation": result["creation"]}
    return Document(name, KINDS[doctype], state.lower(), url, handle)


async def kept(session: ErpnextSession, doctype: str, field: str, proposal: str) -> str | None:
    found = await session.page(doctype, [field], [["name", "=", proposal]], most=1)
    return str(found[0][field]) if found else None


async def keep_outcome(session: ErpnextSession, proposal: str, result: Record | None) -> None:
    """None says that the change was refused after its receipt had been written."""
    outcome = {"doctype": OUTCOMES, "proposal": proposal, "result": json.dumps(result)}
    try:
        await session.call("frappe.client.insert", doc=outcome)
    except Complaint as complaint:
        if complaint.kind != DUPLICATE:
            raise


async def made_by(session: ErpnextSession, doctype: str, proposal: str) -> Record | None:
    """The oldest, since amending a document copies its mark."""
    wanted = [[MARK, "=", proposal]]
    found = await session.page(doctype, ["name"], wanted, most=1, order_by="creation asc")
    if not found:
        return None
    document: Record = await session.ask(
        "frappe.client.get", doctype=doctype, name=found[0]["name"]
    )
    return document


async def exists(session: ErpnextSession, doctype: str, *, name: str, creation: str) -> bool:
    its = [["name", "=", name], ["creation", "=", creation]]
    return bool(await session.page(doctype, ["name"], its, most=1))


def result_of(document: Record) -> Record:
    state = document.get("workflow_state") or document["status"]
    return {key: document[key] for key in ("doctype", "name", "creation")} | {"state": state}


async def attach_originals(
    session: ErpnextSession, doctype: str, approved_change: ApprovedChange
) -> None:
    """Files can't join the transaction, so every attempt adds whichever are missing."""
    if not approved_change.originals or not (
        made := await made_by(session, doctype, approved_change.proposal.id)
    ):
        return
    its = [["attached_to_doctype", "=", doctype], ["attached_to_name", "=", made["name"]]]
    there = [row["file_name"] for row in await session.page("File", ["file_name"], its, most=_PAGE)]
    for file in approved_change.originals:
        tag = file.digest[:10]
        if not any(name.startswith(tag) for name in there):
            await session.call(
                "frappe.client.attach_file",
                doctype=doctype,
                docname=made["name"],
                filename=f"{tag}-{file.name.replace('/', '-')[-100:]}",
                filedata=base64.b64encode(file.content).decode(),
                decode_base64=1,
                is_private=1,
            )


async def receipts(session: ErpnextSession, sought: str) -> AsyncIterator[Receipt]:
    order = "creation asc, name asc"
    only: list[list[object]] = [["name", "=", sought]] if sought else []
    async for page in session.pages(RECEIPTS, ["name", "record"], only, size=_PAGE, order_by=order):
        its = [["name", "in", [row["name"] for row in page]]]
        found = await session.page(OUTCOMES, ["name", "result"], its, most=_PAGE)
        results = {row["name"]: json.loads(row["result"]) for row in found}
        for row in page:
            key = row["name"]
            if result := results[key] if key in results else await _unrecorded(session, key):
                yield Receipt(key, document_in(session, result), row["record"])


async def _unrecorded(session: ErpnextSession, proposal: str) -> Record | None:
    """A draft whose attempt ended before it could write the outcome."""
    for doctype in KINDS:
        if await session.may("read", doctype) and (
            made := await made_by(session, doctype, proposal)
        ):
            return result_of(made)
    return None
