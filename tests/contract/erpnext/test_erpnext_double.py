"""The double answers recorded requests as the real site did."""

import json

import pytest

from tests.support.erpnext import APPROVER, LOGINS, open_erp
from tests.support.erpnext_double import ORDER

RECORDED = {
    "01-auth-token": "whoami no_header generate_own_keys_refused roles",
    "03-permissions": "can_create_buyer can_create_clerk can_create_scoped can_cancel_buyer "
    "can_cancel_clerk can_cancel_scoped unknown_document read_forbidden "
    "read_outside_user_permission list_filtered_by_user_permission reportview_get_count",
    "04-stock-and-items": "bins_forbidden item_price_forbidden sales_velocity_forbidden",
    "05-purchase-order": "draft unknown_item below_min_order_qty uom_without_conversion forbidden "
    "outside_user_permission cancel_draft submit_forbidden submit_stale",
    "06-lists": "forbidden unknown_name unknown_method",
    "07-receipt-and-invoice": "invoice_forbidden invoice_conversion_factor_defaults_to_1",
    "10-audit-and-dry-run": "insert_with_audit replay_refused replay_by_other_person_refused "
    "invalid_document_rolls_back_audit forbidden_document_rolls_back_audit no_audit_row_left "
    "audit_row_not_editable audit_row_not_deletable dry_run_valid dry_run_invalid "
    "dry_run_forbidden dry_run_outside_user_permission",
    "12-workflow": "setup draft transitions review approve_wrong_role approve",
}
RENAMED = {
    "Chat Approval": "Okayed Receipt",
    "proposal_id": "proposal",
    "PUR-ORD-2027-00044": "PUR-ORD-2027-00002",
}
ROLES = {
    "buyer": "Purchase User",
    "scoped": "Purchase User",
    "manager": "Purchase Manager",
    "clerk": "Stock User",
}
COMPARED = {"status", "grand_total", "workflow_state", "action", "next_state"}
COMPARED |= {"has_permission", "items", "qty", "rate", "conversion_factor", "stock_qty"}


def as_call(request):
    """okayed uses the methods behind the recorded resource addresses."""
    kind, _, rest = request["path"].removeprefix("/api/").partition("/")
    given = request.get("json") or request.get("query") or {}
    if kind == "method":
        return rest, given
    doctype, _, name = rest.partition("/")
    named = {"doctype": doctype, "name": name}
    method, arguments = {
        "GET": ("get", named) if name else ("get_list", {"doctype": doctype}),
        "POST": ("insert", {"doc": {"doctype": doctype, **given}}),
        "PUT": ("save", {"doc": named | given}),
        "DELETE": ("delete", named),
    }[request["method"]]
    return f"frappe.client.{method}", arguments


def gist(value):
    if isinstance(value, dict):
        return {key: gist(value[key]) for key in COMPARED if value.get(key) is not None}
    if isinstance(value, list):
        return sorted((gist(one) for one in value if one != APPROVER), key=str)
    return "an order" if str(value).startswith("PUR-ORD") else value


def answer(status, body):
    return status, body.get("exc_type") or gist(body.get("message", body.get("data")))


async def as_recorded(erp):
    for name in ("Bolt Supply", "Northwind Parts"):
        await erp.insert("Supplier", supplier_name=name)
    units = [{"uom": "Box", "conversion_factor": 50}]
    await erp.add_item("BOLT-M8", "M8 bolt", uoms=units, min_order_qty=100)
    for who, role in ROLES.items():
        await erp.give_roles(LOGINS[who], [role, APPROVER])
    await erp.hold_to(LOGINS["scoped"], "Supplier", "Northwind Parts")
    line = {"item_code": "BOLT-M8", "qty": 10, "uom": "Box", "rate": 12.5}
    await erp.insert(ORDER, supplier="Bolt Supply", items=[line])


@pytest.mark.parametrize("file", RECORDED)
async def test_the_erpnext_double_answers_as_recorded(outside_data, file):
    text = (outside_data / "samples" / "erpnext" / f"{file}.json").read_text("utf-8")
    for theirs, ours in RENAMED.items():
        text = text.replace(theirs, ours)
    exchanges = {exchange["id"]: exchange for exchange in json.loads(text)["exchanges"]}

    async with open_erp(scripted=False) as erp:
        await as_recorded(erp)
        keys = {"admin": erp.admin_key} | {who: erp.keys[login] for who, login in LOGINS.items()}
        for name in RECORDED[file].split():
            request, response, who = (exchanges[name][k] for k in ("request", "response", "as"))
            method, arguments = as_call(request)
            headers = {"Authorization": f"token {keys[who]}"} if who in keys else {}
            address = f"{erp.url}/api/method/{method}"
            async with erp.http.post(address, json=arguments, headers=headers) as reply:
                got = answer(reply.status, await reply.json())
            assert got == answer(response["status"], response["body"]), name
