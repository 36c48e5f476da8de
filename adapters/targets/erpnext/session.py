"""One site, and a conversation with it as one account."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from okayed.adapters.targets.erp.http import JsonClient, NeverSent
from okayed.adapters.targets.erpnext.calls import Complaint, call
from okayed.adapters.targets.erpnext.credentials import Credential, Credentials
from okayed.adapters.targets.erpnext.options import ErpnextOptions
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Refusal

Result = TypeVar("Result")
Record = dict[str, Any]

PAGE = 10_000


@dataclass
class ErpnextSite:
    name: str
    options: ErpnextOptions
    http: JsonClient
    credentials: Credentials
    today: Callable[[], date]
    versions: dict[str, str] | None = None
    """By app, once someone has asked."""

    async def session(self, login: str) -> "ErpnextSession":
        """Declined unless the account can sign in now."""
        credential = await self.credentials.of(login)
        if credential is None:
            reason = f"I hold no ERPNext sign-in for {login}. Send me `link` to add one."
            raise Declined(reason, Cause.FORBIDDEN)
        session = ErpnextSession(self, Account(self.name, login), credential)
        await session.confirm()
        return session

    async def run_as(
        self, login: str, work: Callable[["ErpnextSession"], Awaitable[Result]]
    ) -> Result | Refusal:
        try:
            return await work(await self.session(login))
        except (Declined, Complaint) as no:
            return no.refusal


@dataclass
class ErpnextSession:
    site: ErpnextSite
    account: Account
    _credential: Credential

    async def confirm(self) -> None:
        login = self.account.login
        if self._credential.refresh:
            # Frappe 15 goes on honouring a disabled person's tokens.
            found = await self.page("User", ["enabled"], [["name", "=", login]], most=1)
            if not (found and found[0].get("enabled")):
                raise Declined(f"The ERPNext account {login} is disabled.", Cause.FORBIDDEN)
        elif await self.ask("frappe.auth.get_logged_user") != login:
            raise Declined(f"The API key given for {login} is someone else's.", Cause.FORBIDDEN)

    async def call(self, method: str, /, **arguments: Any) -> Record:
        """A 401 comes before Frappe looks at a request, so even a write may be sent again."""
        credentials, login = self.site.credentials, self.account.login
        for _ in range(2):
            used = self._credential
            try:
                return await call(self.site.http, method, used.authorization, arguments)
            except Complaint as complaint:
                if complaint.status != 401:
                    raise
            if not (renewed := await credentials.renewed(login, used)):
                break
            self._credential = renewed
        raise Declined(
            f"ERPNext no longer accepts the sign-in of {login}: the account is disabled, or its "
            "access was withdrawn. Send me `link` to sign in again.",
            Cause.FORBIDDEN,
        )

    async def ask(self, method: str, /, **arguments: Any) -> Any:
        return (await self.call(method, **arguments)).get("message")

    async def roles(self) -> set[str]:
        method = "frappe.core.doctype.user.user.get_roles"
        return set(await self.ask(method, uid=self.account.login))

    async def may(self, right: str, doctype: str, name: str = "") -> bool:
        """With no name, only roles are asked, and not the rows that the account is held to."""
        answer = await self.ask(
            "frappe.client.has_permission", doctype=doctype, docname=name, perm_type=right
        )
        return bool(answer["has_permission"])

    async def page(
        self,
        doctype: str,
        fields: Sequence[object],
        filters: Sequence[Sequence[object]],
        *,
        most: int,
        start: int = 0,
        order_by: str = "",
        group_by: str | None = None,
    ) -> list[Record]:
        """Fields that the account may not read are absent from the records."""
        found = await self.ask(
            "frappe.client.get_list",
            doctype=doctype,
            fields=fields,
            filters=filters,
            order_by=order_by or f"`tab{doctype}`.name",
            group_by=group_by,
            limit_start=start,
            limit_page_length=most,
        )
        return list(found or ())

    async def pages(
        self,
        doctype: str,
        fields: Sequence[object],
        filters: Sequence[Sequence[object]],
        *,
        size: int = PAGE,
        **how: Any,
    ) -> AsyncIterator[list[Record]]:
        start, full = 0, True
        while full:
            page = await self.page(doctype, fields, filters, most=size, start=start, **how)
            start, full = start + size, len(page) == size
            yield page

    async def versions(self) -> dict[str, str]:
        if self.site.versions is None:
            apps = await self.ask("frappe.utils.change_log.get_versions")
            if not {"frappe", "erpnext"} <= apps.keys():
                raise NeverSent("That site does not have ERPNext installed.")
            self.site.versions = {name: app["version"] for name, app in apps.items()}
        return self.site.versions


async def together(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """All are waited for, so that none is left running behind the first failure."""
    results = []
    for answer in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(answer, BaseException):
            raise answer
        results.append(answer)
    return results
