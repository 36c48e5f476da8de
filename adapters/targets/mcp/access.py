"""Reaching a server as one account, and what that account may do there."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from okayed.adapters.targets.mcp.arguments import fixed_for
from okayed.adapters.targets.mcp.catalogue import Listing, ToolCatalogue
from okayed.adapters.targets.mcp.declaration import Login, McpSettings, Write
from okayed.adapters.targets.mcp.server import Denied, McpServer, McpSession
from okayed.bot.domain import limits
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.memory import Memory
from okayed.bot.ports.pins import Pins

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Identity:
    """Whose a token is, as the server says now."""

    login: str
    roles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Visit:
    session: McpSession
    identity: Identity


def token_key(login: str) -> str:
    return f"token/{login}"


@dataclass(frozen=True)
class Access:
    name: str
    label: str
    declaration: McpSettings
    catalogue: ToolCatalogue
    pins: Pins
    server: McpServer
    vault: Memory | None
    """Holds people's tokens. None for a server that knows no persons."""
    shared_token: str | None

    async def check_pins(self, listing: Listing) -> None:
        """Show the store what the server offers, and take from it the definitions to trust."""
        written = self.declaration.pins
        offered = {
            name: tool.definition
            for name in self.declaration.tools()
            if (tool := listing.get(name)) and written.get(name, tool.pin) == tool.pin
        }
        self.catalogue.adopt(await self.pins.observe(offered, in_settings=written))

    @asynccontextmanager
    async def session(self, token: str | None) -> AsyncIterator[McpSession]:
        async with self.server.session(token) as session:
            await self.check_pins(session.tools)
            yield session

    async def visit(
        self, login: str, work: Callable[[Visit], Awaitable[Answer]]
    ) -> Answer | Refusal:
        """Do some work with this account's own token, once the server has said that it still is."""
        if refusal := self.unlisted(login):
            return refusal
        token = await self.vault.get(token_key(login)) if self.vault else self.shared_token
        if self.vault and not token:
            reason = f"I hold no token of {login} for {self.label}. Send me `link` to give one."
            return Refusal(reason, Cause.FORBIDDEN, ())
        try:
            async with self.session(token) as session:
                rules = self.declaration.login
                identity = await self.identify(session, rules) if rules else Identity(login)
                if isinstance(identity, Refusal):
                    return identity
                if identity.login != login:
                    return self._bad_token(Cause.FORBIDDEN)
                return await work(Visit(session, identity))
        except Denied as denied:
            if denied.token_is_bad:
                return self._bad_token(Cause.UNAVAILABLE)
            return Refusal(f"That was forbidden by {self.label}.", Cause.FORBIDDEN, ())

    async def identify(self, session: McpSession, rules: Login) -> Identity | Refusal:
        tool = self.catalogue.trusted(rules.tool, session.tools)
        if isinstance(tool, Refusal):
            return tool
        arguments = fixed_for(tool, self.declaration.fixed)
        reply = await session.call(tool.name, arguments, seconds=limits.READ_SECONDS)
        if reply.failed:
            return self._bad_token(Cause.UNAVAILABLE)
        try:
            login, roles = reply.at(rules.name), reply.at(rules.roles) if rules.roles else []
        except LookupError:
            login = roles = None
        roles = [roles] if isinstance(roles, str) else roles
        if _is_login(login) and isinstance(roles, list):
            return Identity(str(login), tuple(map(str, roles)))
        reason = (
            f"I can't tell whose token that is. An operator must check targets.{self.name}.login."
        )
        return Refusal(reason, Cause.UNAVAILABLE, ())

    def _bad_token(self, cause: Cause) -> Refusal:
        cure = "Send me `link` to give a new one." if self.vault else "An operator must renew it."
        return Refusal(f"The token was not accepted by {self.label}. {cure}", cause, ())

    def unlisted(self, login: str) -> Refusal | None:
        readers, approvers = self.declaration.readers, self.declaration.approvers or ()
        if readers is None or login in readers or login in approvers:
            return None
        reason = f"{login} is not among the readers or approvers of {self.label}."
        return Refusal(reason, Cause.FORBIDDEN, ())

    def may_approve(self, login: str) -> bool:
        """As far as the settings say."""
        return self.declaration.approvers is None or login in self.declaration.approvers

    def may_call(self, visit: Visit, write: Write, tool: str, *, own: bool) -> bool:
        """MCP has no permission check, so this is all that can be known before the call itself.

        `own` says that this person asked for it.
        """
        if not (own or self.declaration.names_approvers(write)):
            return False
        identity = visit.identity
        has_role = write.needs is None or write.needs in identity.roles
        offered = self.vault is None or tool in visit.session.tools
        return self.may_approve(identity.login) and has_role and offered


def _is_login(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int):
        return False
    text = str(value)
    return 0 < len(text) <= limits.NAME_CHARACTERS and text.isprintable() and " " not in text
