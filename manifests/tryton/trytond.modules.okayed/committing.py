"""Previewing, rehearsing and committing an operation, all with the same acceptor."""

import base64
import hashlib
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from trytond.pool import Pool
from trytond.transaction import Transaction, without_check_access

from trytond.modules.okayed import invoicing, ordering, receiving, undoing
from trytond.modules.okayed.accepted import Accepted
from trytond.modules.okayed.desk import Desk, Record, Refused
from trytond.modules.okayed.models import REHEARSING
from trytond.modules.okayed.reading import following


class _Operation(NamedTuple):
    accept: Callable[..., Accepted]
    model: str
    right: str
    """Asked first. The write itself then meets every field, button and record rule."""


_OPERATIONS = {
    "purchase_order": _Operation(ordering.accept_order, "purchase.purchase", "create"),
    "submit_order": _Operation(ordering.accept_submission, "purchase.purchase", "write"),
    "message_supplier": _Operation(ordering.accept_message, "purchase.purchase", "create"),
    "goods_receipt": _Operation(receiving.accept_receipt, "stock.shipment.in", "create"),
    "supplier_invoice": _Operation(invoicing.accept_invoice, "account.invoice", "create"),
    "cancel_order": _Operation(undoing.accept_order_cancellation, "purchase.purchase", "write"),
    "cancel_receipt": _Operation(undoing.accept_receipt_cancellation, "stock.shipment.in", "write"),
    "cancel_invoice": _Operation(undoing.accept_invoice_cancellation, "account.invoice", "write"),
}


def preview(desk: Desk, operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"figures": _OPERATIONS[operation].accept(desk, **arguments).figures}


def _accept_to_write(
    desk: Desk, company: int, operation: str, arguments: dict[str, Any]
) -> Accepted:
    accept, model, right = _OPERATIONS[operation]
    if desk.company.id != company:
        raise Refused(
            f"That is not for {desk.company.rec_name}, your current company.", "forbidden"
        )
    Pool().get("ir.model.access").check(model, right)
    accepted = accept(desk, **arguments)
    if not accepted.figures.get("priced", True):
        raise Refused("That takes a Tryton account that may read purchase prices.", "forbidden")
    return accepted


def rehearse(desk: Desk, company: int, operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Only a real write meets every rule. The route rolls back whatever leaves no receipt."""
    accepted = _accept_to_write(desk, company, operation, arguments)
    if accepted.write:
        with Transaction().set_context({REHEARSING: True}):
            accepted.write()
    return {}


def commit(
    desk: Desk,
    proposal: str,
    seal: str,
    company: int,
    operation: str,
    arguments: dict[str, Any],
    agreed: dict[str, Any] | None,
) -> dict[str, Any]:
    """Write only if the figures are the ones agreed to. Otherwise answer with them as they are."""
    pool = Pool()
    pool.get("okayed.turn").take()
    Receipt = pool.get("okayed.receipt")
    # Before any check, so that a right revoked since cannot hide a finished write.
    with without_check_access():
        earlier = Receipt.search([("proposal", "=", proposal)])
    if earlier and earlier[0].seal != seal:
        raise Refused("Tryton holds a receipt for a different proposal of that id.", "forbidden")
    if earlier:
        return {"receipt": _shown(earlier[0])}
    desk.check_user()
    accepted = _accept_to_write(desk, company, operation, arguments)
    if accepted.write is None:
        raise Refused("That is only ever marked, and nothing is written.")
    digest = hashlib.sha256(json.dumps(accepted.figures, default=str).encode()).hexdigest()
    if agreed is None or agreed["digest"] != digest:
        return {"figures": accepted.figures, "digest": digest}
    made = accepted.write()
    values = {"proposal": proposal, "seal": seal, "record": agreed["record"]}
    with without_check_access():
        (receipt,) = Receipt.create(
            [values | {"number": made["number"], "document": json.dumps(made)}]
        )
    # Last, because a rollback would leave the files behind.
    _attach(made, agreed["files"])
    return {"receipt": _shown(receipt)}


def _attach(made: dict[str, Any], files: list[dict[str, str]]) -> None:
    resource = f"{made['model']},{made['id']}"
    for file in files:
        content = base64.b64decode(file["content"])
        Pool().get("ir.attachment").create(
            [{"resource": resource, "name": file["name"], "data": content}]
        )


def receipts(desk: Desk, after: int, size: int) -> dict[str, Any]:
    """A person's own, or all of them for an auditor."""
    pool = Pool()
    auditor = pool.get("ir.model.access").check("okayed.receipt", raise_exception=False)
    own = [] if auditor else [("create_uid", "=", desk.user.id)]
    with without_check_access():
        found = pool.get("okayed.receipt").search(
            [("id", ">", after), own], order=[("id", "ASC")], limit=size
        )
    return {"receipts": [_shown(receipt) for receipt in found], "next": following(found, size)}


def _shown(receipt: Record) -> dict[str, Any]:
    document = json.loads(receipt.document)
    return {"proposal": receipt.proposal, "document": document, "record": receipt.record}
