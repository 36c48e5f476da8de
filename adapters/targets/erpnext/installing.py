"""Installing the records in manifests/erpnext. Running it again changes only what differs."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from okayed.adapters.targets.erp.http import JsonClient
from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint, call
from okayed.adapters.targets.erpnext.credentials import Credential
from okayed.adapters.targets.erpnext.options import ErpnextOptions, callback_path
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.views import KINDS
from okayed.bot.domain.errors import OkayedError

_OVERSEERS = ("System Manager", "Auditor")


async def install(
    http: JsonClient, key: Credential, target: str, options: ErpnextOptions
) -> list[str]:
    """Return a sentence for each record, and for anything that is left to do."""

    async def ask(method: str, **arguments: Any) -> Any:
        return (await call(http, method, key.authorization, arguments)).get("message")

    async def put(known_by: Record, record: Record) -> tuple[str, str]:
        doctype = record["doctype"]
        found = await ask("frappe.client.get_list", doctype=doctype, filters=known_by)
        if not found:
            return "Created", (await ask("frappe.client.insert", doc=record))["name"]
        stored = await ask("frappe.client.get", doctype=doctype, name=found[0]["name"])
        if _holds(stored, record):
            return "Kept", stored["name"]
        await ask("frappe.client.save", doc=stored | record)
        return "Updated", stored["name"]

    report = []
    if options.server_script and not await ask(
        "frappe.core.doctype.server_script.server_script.enabled"
    ):
        raise OkayedError(
            "This bench has Server Scripts off, or the key's account is no Script Manager. Run "
            "`bench set-config -g server_script_enabled 1`, or set server_script = false."
        )
    for known_by, record in _records(target, options):
        try:
            verb, name = await put(known_by, record)
        except Complaint as complaint:
            raise OkayedError(
                f"ERPNext refused the {record['doctype']}: {complaint.words} "
                "Use the API key of a System Manager, and run this again."
            ) from None
        report.append(f"{verb} {record['doctype']} {name}.")
        if record["doctype"] == "OAuth Client" and options.oauth_client != name:
            report.append(f'Add oauth_client = "{name}" to [targets.{target}].')
    return [*report, f"Give the role {audit.ROLE} to everyone who will approve."]


def _records(target: str, options: ErpnextOptions) -> Iterator[tuple[Record, Record]]:
    """Each record, after the fields by which an earlier copy is found."""
    folder = files("okayed.manifests.erpnext")
    manifest = json.loads((folder / "records.json").read_text("utf-8"))
    yield {"name": audit.ROLE}, manifest["role"]
    if options.server_script:
        script = manifest["script"] | {"script": (folder / "server_script.txt").read_text("utf-8")}
        yield {"name": script["name"]}, script
    # With the script, nobody can write an audit row except together with a change.
    own = _rights(audit.ROLE, if_owner=1, create=int(not options.server_script))
    permissions = [own, *(_rights(role, report=1, export=1) for role in _OVERSEERS)]
    for row in (manifest["receipt"], manifest["outcome"]):
        yield {"name": row["name"]}, manifest["audit_type"] | row | {"permissions": permissions}
    for doctype in KINDS:
        yield {"dt": doctype, "fieldname": audit.MARK}, manifest["mark"] | {"dt": doctype}
    if options.public_url:
        # First, so that the client never exists without it.
        yield {"name": manifest["grant_owner"]["name"]}, manifest["grant_owner"]
        address = options.public_url + callback_path(target)
        addresses = {"redirect_uris": address, "default_redirect_uri": address}
        yield {"default_redirect_uri": address}, manifest["oauth_client"] | addresses


def _rights(role: str, **granted: int) -> Record:
    # Frappe grants each of these unless it is told not to.
    withheld = ("write", "create", "delete", "share", "email", "print", "report", "export")
    return {"role": role, "read": 1, **dict.fromkeys(withheld, 0), **granted}


def _holds(stored: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return all(_holds(stored.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(stored or ()) == len(wanted) and all(map(_holds, stored, wanted))
    return bool(stored == wanted)
