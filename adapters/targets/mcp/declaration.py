"""A server's table in the settings, which alone decides what is a read and what is a write."""

import ipaddress
from collections.abc import Iterator
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, StrictBool, model_validator

from okayed.adapters.targets.calls import undo_name
from okayed.bot.settings import Section

_Name = Annotated[str, Field(min_length=1)]


def _reference(text: str) -> str:
    root, dot, rest = text.partition(".")
    if (root == "arguments" and rest) or (root == "result" and bool(dot) == bool(rest)):
        return text
    raise ValueError('write "arguments.NAME", "result.NAME" or "result"')


_Reference = Annotated[str, AfterValidator(_reference)]


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must start with https:// or http://")
    if parts.username or parts.password:
        raise ValueError("must hold no password; use token_env")
    return text


def _is_encrypted_or_local(url: str) -> bool:
    parts = urlsplit(url)
    if parts.scheme == "https" or parts.hostname == "localhost":
        return True
    try:
        return ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False


class Login(Section):
    """How the server itself says whose a token is."""

    tool: _Name
    name: _Name | None = None
    """Where the login is in that tool's result. Without it, the result is the login."""
    roles: _Name | None = None
    token_variable: _Name | None = None
    instructions: str = ""


class Undo(Section):
    tool: _Name
    arguments: dict[str, _Reference] = Field(default_factory=dict)
    fixed: dict[str, JsonValue] = Field(default_factory=dict)


class Write(Section):
    title: _Name | None = None
    afterwards: _Name | None = None
    needs: _Name | None = None
    anyone: StrictBool = False
    undo: Undo | None = None
    mark_only: StrictBool = False
    to_copy: _Name | None = None
    errors_may_write: StrictBool = False

    @model_validator(mode="after")
    def _can_be_taken_back(self) -> Self:
        if self.mark_only == (self.undo is not None):
            raise ValueError("give either undo, naming the reversing tool, or mark_only = true")
        if self.to_copy and not self.mark_only:
            raise ValueError("to_copy goes only with mark_only")
        return self


class McpSettings(Section):
    label: _Name | None = None
    command: Annotated[tuple[_Name, ...], Field(min_length=1)] | None = None
    env: tuple[_Name, ...] = ()
    url: Annotated[str, AfterValidator(_url)] | None = None
    token_env: _Name | None = None
    login: Login | None = None
    readers: tuple[_Name, ...] | None = None
    approvers: tuple[_Name, ...] | None = None
    reads: tuple[_Name, ...] = ()
    writes: dict[str, Write] = Field(default_factory=dict)
    fixed: dict[str, JsonValue] = Field(default_factory=dict)
    pins: dict[str, _Name] = Field(default_factory=dict)

    def tools(self) -> dict[str, str]:
        """Every tool that may ever be called, with the key that names it."""
        named = {self.login.tool: "login.tool"} if self.login else {}
        for name, write in self.writes.items():
            if write.undo:
                named[write.undo.tool] = f"writes.{name}.undo.tool"
        return named | dict.fromkeys(self.reads, "reads") | {n: f"writes.{n}" for n in self.writes}

    def names_approvers(self, write: Write) -> bool:
        """Most servers list every tool to everyone, so being offered one is not enough."""
        return bool(write.needs or write.anyone or self.approvers is not None)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Keys that contradict each other, as the key and what is wrong."""
        yield from self._transport_mistakes()
        yield from self._people_mistakes()
        yield from self._tool_mistakes()

    def _transport_mistakes(self) -> Iterator[tuple[str, str]]:
        variable = self.login and self.login.token_variable
        if (self.command is None) == (self.url is None):
            yield "command", "give either command or url"
        if self.command and self.token_env:
            yield "token_env", "goes only with url; name a command's variables in env"
        if self.command and self.login and not variable:
            yield "login.token_variable", "is required: the variable that takes a person's token"
        if self.url and (self.env or variable):
            yield "env" if self.env else "login.token_variable", "goes only with command"
        if self.url and (self.login or self.token_env) and not _is_encrypted_or_local(self.url):
            yield "url", "must be https, since tokens are sent to it"

    def _people_mistakes(self) -> Iterator[tuple[str, str]]:
        if self.login and self.token_env:
            yield "token_env", "can't go with login, where each person has their own token"
        if not self.login and self.readers is None:
            yield "readers", "is required, since without login the server knows no persons"
        if not self.login and self.writes and not self.approvers:
            yield "approvers", "is required, since without login the server knows no persons"
        for key, logins in (("readers", self.readers), ("approvers", self.approvers)):
            if not self.login and any(":" in login for login in logins or ()):
                yield key, "write plain logins, without the target's name"
        for name, write in self.writes.items():
            if write.needs and not (self.login and self.login.roles):
                yield f"writes.{name}.needs", "goes only with login.roles"
            if write.anyone and (write.needs or self.approvers is not None):
                yield f"writes.{name}.anyone", "can't go with needs or approvers"

    def _tool_mistakes(self) -> Iterator[tuple[str, str]]:
        if not self.reads and not self.writes:
            yield "reads", "list at least one tool here or in writes"
        undoing = {write.undo.tool for write in self.writes.values() if write.undo}
        unapproved = dict.fromkeys(self.reads, "reads")
        unapproved |= {self.login.tool: "login.tool"} if self.login else {}
        for name, key in unapproved.items():
            if name in self.writes or name in undoing:
                yield key, f"{name} is also a write, which must never run unapproved"
        for name in self.writes:
            if undo_name(name) in (*self.writes, *self.reads):
                yield f"writes.{name}", f"its reversal's name, {undo_name(name)}, is taken"
        for name in self.pins.keys() - self.tools().keys():
            yield f"pins.{name}", "is not a listed tool"
