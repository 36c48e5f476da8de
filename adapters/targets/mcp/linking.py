"""Linking by a token. The login is the one that the server names, never one that was typed."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from okayed.adapters.targets.mcp.access import Access, Identity, token_key
from okayed.adapters.targets.mcp.declaration import Login
from okayed.adapters.targets.mcp.server import Denied
from okayed.bot.domain.cards import Card, Input
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.link import Challenge
from okayed.bot.ports.memory import Memory

_TOKEN = re.compile(r"[!-~]{1,3000}")
"""What both a header and a variable can hold."""


@dataclass(frozen=True)
class TokenLinker:
    _access: Access
    _rules: Login
    _vault: Memory

    async def challenge(self, chat_id: str) -> Challenge:
        text = (
            f"Paste your own token for {self._access.label}. It is kept encrypted, and is used "
            f"only for what you ask or approve. {self._rules.instructions}"
        )
        return Challenge(Card.saying(text.strip()), (Input("token", "Token", required=True),))

    async def prove(self, chat_id: str, values: Mapping[str, str]) -> str | Refusal:
        if "token" not in values:
            return Refusal(
                "Send me `link` alone, and use the form. If that was a token, revoke it: "
                "a message is no place for one."
            )
        token = values["token"].strip()
        if not _TOKEN.fullmatch(token):
            return Refusal("That is not a token. Paste it whole, with nothing around it.")
        login = await self._owner(token)
        if isinstance(login, Refusal):
            self._access.server.hang_up(token)
            return login
        if (old := await self._vault.get(token_key(login))) and old != token:
            self._access.server.hang_up(old)
        await self._vault.put(token_key(login), token)
        return login

    async def _owner(self, token: str) -> str | Refusal:
        access, identity = self._access, await self._identify(token)
        if isinstance(identity, Refusal):
            return identity
        # A server that ignores the token would let anyone claim the login that it runs as.
        with suppress(TargetUnreachable):
            stranger = await self._identify(None)
            access.server.hang_up(None)
            if isinstance(stranger, Identity) and stranger.login == identity.login:
                return Refusal(
                    f"That proves nothing, since {access.label} names the same login with no "
                    f"token. An operator must check targets.{access.name}.login."
                )
        return access.unlisted(identity.login) or identity.login

    async def _identify(self, token: str | None) -> Identity | Refusal:
        access = self._access
        try:
            async with access.session(token) as session:
                return await access.identify(session, self._rules)
        except Denied:
            return Refusal(f"That token was not accepted by {access.label}.", Cause.FORBIDDEN, ())

    async def forget(self, login: str) -> None:
        """MCP has no way to revoke a token, so it stays valid in the server."""
        if token := await self._vault.get(token_key(login)):
            await self._vault.swap(token_key(login), old=token, new=None)
            self._access.server.hang_up(token)
