"""Tryton as a target, and what `okayed doctor` says about it."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from typing import Concatenate, ParamSpec

from okayed.adapters.targets.tryton import position
from okayed.adapters.targets.tryton.linking import KeyLinker
from okayed.adapters.targets.tryton.operations.offered import OPERATIONS
from okayed.adapters.targets.tryton.reader import TrytonReader
from okayed.adapters.targets.tryton.server import Result, TrytonServer, TrytonSession, or_refusal
from okayed.bot.buying.model.port import Buying
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.ports.health import Finding

Given = ParamSpec("Given")

_PROTOCOL = 1
_INSTALL = "Install manifests/tryton from this release of okayed, as docs/tryton.md says."


class TrytonTarget:
    label = "Tryton"
    operations: Mapping[str, Operation] = OPERATIONS

    def __init__(
        self, server: TrytonServer, clock: Clock, today: Callable[[], date], *, currency: str | None
    ) -> None:
        self._server = server
        self._today = today
        self.name = server.name
        self.currency = currency
        self.linker = KeyLinker(server, clock)

    def reader(self, login: str) -> TrytonReader:
        return TrytonReader(self._server, Account(self.name, login), self._today)

    def buying(self, login: str) -> Buying:
        def bound(
            read: Callable[Concatenate[TrytonSession, Given], Awaitable[Result]],
        ) -> Callable[Given, Awaitable[Result | Refusal]]:
            return lambda *a, **k: or_refusal(read(self._server.session(login), *a, **k))

        return Buying(
            find_items=bound(position.find_items),
            position=bound(position.position),
            open_orders=bound(position.order_book),
            directory=bound(position.directory),
            dealings=bound(position.dealings),
        )

    async def diagnose(self) -> list[Finding]:
        subject, findings = f"targets.{self.name}", []
        try:
            # The one route that needs no key. Given none, it deletes nothing.
            await self._server.revoke("")
            findings.append(Finding("ok", subject, "Tryton answers, and has okayed's module."))
            for login in self._server.keys.given:
                findings.append(await self._diagnose_key(f"{subject}.key_env.{login}", login))
        except TargetUnreachable as error:
            cure = f"Check url and database. {_INSTALL}"
            findings.append(Finding("error", subject, str(error), cure))
        return findings

    async def _diagnose_key(self, subject: str, login: str) -> Finding:
        profile = await or_refusal(self._server.session(login).read("profile"))
        if isinstance(profile, Refusal):
            cure = f"Give an active {login} with a company a validated key for okayed."
            return Finding("error", subject, profile.reason, cure)
        if profile["protocol"] != _PROTOCOL:
            return Finding("error", subject, "Tryton has another release's module.", _INSTALL)
        if self.currency not in (None, profile["currency"]):
            text = f"{profile['company']} keeps its books in {profile['currency']}."
            return Finding("warning", subject, text, f"Correct targets.{self.name}.currency.")
        return Finding("ok", subject, f"{login} can read {profile['company']}.")
