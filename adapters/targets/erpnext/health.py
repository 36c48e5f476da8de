"""What `okayed doctor` says about a site, seen through the accounts that the settings name."""

from collections.abc import AsyncIterator

from okayed.adapters.targets.erpnext import audit
from okayed.adapters.targets.erpnext.calls import Complaint, call
from okayed.adapters.targets.erpnext.session import ErpnextSession, ErpnextSite
from okayed.adapters.targets.erpnext.write_paths import route_for, spare_key
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.ports.health import Finding

_SETUP = "Run `okayed setup erpnext`."
_DRAFTS_ONLY = (
    "Without the Server Script, okayed creates and deletes drafts only. The stock API can't audit "
    "submitting, closing or cancelling in the same transaction, so those are not offered."
)


async def diagnose(site: ErpnextSite) -> list[Finding]:
    name, findings = site.name, []
    try:
        await call(site.http, "frappe.ping", "", {})
        sessions = []
        for login in site.credentials.keys:
            try:
                sessions.append(await site.session(login))
            except Declined as declined:
                cure = f"Put a current key of theirs in {site.options.key_env[login]}."
                findings.append(Finding("error", name, declined.refusal.reason, cure))
        if sessions:
            findings += [finding async for finding in _look_inside(sessions[0])]
        else:
            text = "It answers, but there is no account with which to look inside."
            findings.append(Finding("warning", name, text, f"Name one in targets.{name}.key_env."))
    except (TargetUnreachable, Complaint, Declined) as error:
        findings.append(Finding("error", name, str(error), f"Check targets.{name}.url."))
    if not site.options.server_script:
        cure = f"If the bench allows it, set server_script = true. {_SETUP}"
        findings.append(Finding("warning", name, _DRAFTS_ONLY, cure))
    return findings


async def _look_inside(session: ErpnextSession) -> AsyncIterator[Finding]:
    name, options = session.site.name, session.site.options
    version = (await session.versions())["erpnext"]
    if version.startswith("15."):
        yield Finding("ok", name, f"ERPNext {version} answers.")
    else:
        text = f"This is ERPNext {version}, and okayed has been run only against version 15."
        yield Finding("warning", name, text, "Try it on a copy of the site first.")
    its = [["name", "=", options.company], ["default_currency", "=", options.currency]]
    try:
        known = await session.page("Company", ["name"], its, most=1)
    except Complaint:
        known = []
    if not known:
        text = f"{session.account.login} sees no {options.company} that uses {options.currency}."
        yield Finding("error", name, text, "Correct company and currency, or let it read Company.")
    if finding := await _installed(session):
        yield finding


async def _installed(session: ErpnextSession) -> Finding | None:
    name = session.site.name
    try:
        await session.may("read", audit.RECEIPTS)
        await route_for(session).try_key(spare_key())
    except Complaint as complaint:
        # A reading account is rightly refused, but only by something that is installed.
        if complaint.kind != "PermissionError":
            return Finding("error", name, f"okayed can't write here: {complaint.words}", _SETUP)
    return None
