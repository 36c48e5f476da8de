"""Checking that one account may read every field and row that some reads gave another."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from okayed.adapters.targets.erp.plans import columns_used
from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.desk import visible_columns
from okayed.adapters.targets.erpnext.session import ErpnextSession, together
from okayed.adapters.targets.erpnext.views import VIEWS
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Plan, Source

_SAMPLE = 500
"""Up to this many documents are compared by name. More are also counted."""

_Filters = list[list[object]]
_Limits = dict[tuple[str, str], set[str]]


@dataclass(frozen=True, slots=True)
class _Rows:
    """The rows of one DocType that an account read, with its filters as JSON."""

    author: str
    doctype: str
    filters: str


async def may_see(viewer: ErpnextSession, sources: Sequence[Source]) -> bool:
    """Whether the viewer may read every column and row behind these sources."""
    columns: dict[str, set[str]] = {}
    rows: set[_Rows] = set()
    for source in sources:
        plan, author = source.plan, source.account
        if plan is None or author.target != viewer.account.target:
            if author != viewer.account:
                return False
            continue
        for table in (plan.table, *plan.joins):
            if (view := VIEWS.get(table)) is None:
                return False
            columns.setdefault(table, set()).update(_columns(plan, table))
            wanted = plan.filters if table == plan.table else ()
            filters = view.filters(wanted, company=viewer.site.options.company)
            if author != viewer.account:
                rows.add(_Rows(author.login, view.doctype, json.dumps(filters)))
    visible = await together(visible_columns(viewer, VIEWS[table]) for table in columns)
    if not all(
        own and used <= set(own) for used, own in zip(columns.values(), visible, strict=True)
    ):
        return False
    for login in {read.author for read in rows}:
        if not await _sees_rows(viewer, login, [read for read in rows if read.author == login]):
            return False
    return True


def _columns(plan: Plan, table: str) -> Iterator[str]:
    for name in columns_used(plan):
        owner, _, column = name.rpartition(".")
        if (owner or plan.table) == table:
            yield column


async def _sees_rows(viewer: ErpnextSession, login: str, reads: Sequence[_Rows]) -> bool:
    """Whether the viewer may read the rows that these reads give the account `login`.

    A sample is compared by name. Larger reads are also counted, and the viewer's User Permissions
    must be no narrower than the author's.
    """
    try:
        author = await viewer.site.session(login)
        samples = await together(_names(author, r.doctype, json.loads(r.filters)) for r in reads)
    except (Declined, Complaint):
        # The author has left, so only someone who is held to no rows can be sure to pass.
        owners = await together(
            _sees_others(viewer, doctype) for doctype in {r.doctype for r in reads}
        )
        return all(owners) and not await _limits(viewer)
    pairs = list(zip(reads, samples, strict=True))
    if not all(await together(_sees(viewer, read.doctype, names) for read, names in pairs)):
        return False
    large = [read for read, names in pairs if len(names) == _SAMPLE]
    if not large:
        return True
    mine, theirs = await together([_limits(viewer), _limits(author)])
    if not all(key in theirs and theirs[key] <= allowed for key, allowed in mine.items()):
        return False
    return all(await together(_counts_as_many(viewer, author, read) for read in large))


async def _names(session: ErpnextSession, doctype: str, filters: _Filters) -> list[str]:
    name = f"`tab{doctype}`.name"
    found = await session.page(doctype, [name], filters, most=_SAMPLE, group_by=name)
    return [record["name"] for record in found]


async def _sees(viewer: ErpnextSession, doctype: str, names: list[str]) -> bool:
    seen = await _names(viewer, doctype, [["name", "in", names]]) if names else []
    return len(seen) == len(names)


async def _sees_others(viewer: ErpnextSession, doctype: str) -> bool:
    """Whether the account is free of the limit of reading only what it made itself."""
    others = await viewer.page(doctype, ["name"], [["owner", "!=", viewer.account.login]], most=1)
    return bool(others) or not await viewer.page(doctype, ["name"], [], most=1)


async def _counts_as_many(viewer: ErpnextSession, author: ErpnextSession, read: _Rows) -> bool:
    # Unlike frappe.client.get_count, this one obeys permissions.
    method, asked = "frappe.desk.reportview.get_count", {"doctype": read.doctype, "distinct": True}
    theirs: int = await author.ask(method, filters=read.filters, **asked)
    mine: int = await viewer.ask(method, filters=read.filters, **asked)
    return mine >= theirs


async def _limits(session: ErpnextSession) -> _Limits:
    """Return the account's User Permissions, less the two usual ones that hide nothing here."""
    method = "frappe.core.doctype.user_permission.user_permission.get_user_permissions"
    granted: dict[str, list[dict[str, Any]]] = await session.ask(method) or {}
    limits: _Limits = {}
    for doctype, permissions in granted.items():
        for permission in permissions:
            key = (doctype, permission.get("applicable_for") or "")
            limits.setdefault(key, set()).add(permission["doc"])
    company = session.site.options.company
    return {
        key: allowed
        for key, allowed in limits.items()
        if key[0] != "Employee" and not (key[0] == "Company" and company in allowed)
    }
