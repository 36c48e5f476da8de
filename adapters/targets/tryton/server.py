"""Calling the companion with one account's key."""

from collections.abc import AsyncIterator, Awaitable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, TypeVar

from okayed.adapters.targets.erp.complaints import plain_complaint
from okayed.adapters.targets.erp.http import JsonClient, NeverSent
from okayed.adapters.targets.erp.keys import exchange
from okayed.adapters.targets.tryton.sources import TrytonReads
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.memory import Memory

Answer = dict[str, Any]
Result = TypeVar("Result")

NO_COMPANION = "Tryton has no such database, or okayed's module is not activated in it."


@dataclass(frozen=True)
class Keys:
    vault: Memory
    given: Mapping[str, str] = field(repr=False)
    """By the operator, in the environment."""

    async def of(self, login: str) -> str | None:
        return self.given.get(login) or await self.vault.get(f"key/{login}")

    async def exchange(self, login: str, key: str | None) -> str | None:
        """Return the kept key that this one replaces."""
        return await exchange(self.vault, f"key/{login}", key)


@dataclass(frozen=True)
class TrytonServer:
    name: str
    url: str
    database: str
    http: JsonClient
    keys: Keys
    page_size: int

    def session(self, login: str, *, key: str | None = None) -> "TrytonSession":
        return TrytonSession(self, Account(self.name, login), key)

    async def revoke(self, key: str) -> None:
        reply = await self.http.request("POST", "/r/okayed/revoke", body={"key": key})
        if reply.status != 200:
            raise NeverSent(NO_COMPANION)


class TrytonSession:
    """A few calls as one account, and what they read between them."""

    def __init__(self, server: TrytonServer, account: Account, key: str | None) -> None:
        self.server = server
        self.account = account
        self.reads = TrytonReads(account)
        self._key = key

    async def read(self, call: str, /, **arguments: Any) -> Answer:
        """Tryton opens a read-only transaction for these."""
        return await self._call(f"read/{call}", arguments)

    async def write(self, call: str, /, **arguments: Any) -> Answer:
        return await self._call(f"write/{call}", arguments)

    async def pages(self, call: str, /, **arguments: Any) -> AsyncIterator[Answer]:
        after: int | None = 0
        while after is not None:
            page = await self.read(call, **arguments, after=after, size=self.server.page_size)
            yield page
            after = page["next"]

    async def _call(self, path: str, arguments: Answer) -> Answer:
        login = self.account.login
        self._key = self._key or await self.server.keys.of(login)
        if self._key is None:
            raise _turned_away(
                f"I hold no Tryton key for {login}. Its owner sends me `link`, or an operator "
                "names one under key_env."
            )
        reply = await self.server.http.request(
            "POST",
            f"/r/okayed/{path}",
            headers={"Authorization": f"Bearer {self._key}"},
            body={"login": login, **arguments},
        )
        if reply.status == 401:
            raise _turned_away(f"Tryton does not accept the key for {login}. Send me `link`.")
        if reply.status in (404, 405):
            raise NeverSent(NO_COMPANION)
        if reply.status == 413:
            raise _turned_away("That is larger than Tryton's server accepts.")
        if reply.status != 200 or not isinstance(reply.body, dict) or "reads" not in reply.body:
            raise TargetUnreachable(f"Tryton failed (HTTP {reply.status}).")
        answer: Answer = reply.body
        self.reads.add(answer["reads"])
        if refusal := answer.get("refusal"):
            # Tryton's words can hold anything that this account may read, so they stay private.
            reason = plain_complaint(escape(refusal["reason"]))
            raise Declined(reason, Cause(refusal["cause"]))
        return answer


def _turned_away(reason: str) -> Declined:
    return Declined(reason, Cause.UNAVAILABLE, sources=())


async def or_refusal(work: Awaitable[Result]) -> Result | Refusal:
    try:
        return await work
    except Declined as declined:
        return declined.refusal
