"""Linking by an application key that only the login's owner can validate, and read.

Anyone may request a key in another's name, and its owner might validate it unawares. So the key is
never shown in chat, and the link is made only for someone who can also read it in Tryton.
"""

import hmac
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

from okayed.adapters.targets.erp.http import NeverSent
from okayed.adapters.targets.tryton.server import NO_COMPANION, TrytonServer, or_refusal
from okayed.bot.domain import limits
from okayed.bot.domain.cards import Card, Input
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.link import Challenge

_SHOWN = 4
"""Of a key's first characters: enough to tell its request from another."""
_TYPED = 20
"""The 16 that were not shown are about 60 random bits: past guessing."""
_VALID_FOR = timedelta(hours=1)


class _Request(NamedTuple):
    login: str
    key: str
    expires_at: float


@dataclass(frozen=True)
class KeyLinker:
    _server: TrytonServer
    _clock: Clock

    async def challenge(self, chat_id: str) -> Challenge:
        request = await self._request_of(chat_id)
        login = Input("login", "Your Tryton login", required=True)
        if request is None or self._lapsed(request):
            text = "I'll ask Tryton for a key in your name, which you then validate there."
            return Challenge(Card.saying(text), (login,))
        steps = (
            f"1. In Tryton, as {request.login}, open Preferences and then Applications.\n"
            f"2. Validate the okayed key that starts with {request.key[:_SHOWN]}. Delete any "
            "other request for okayed: somebody else made it.\n"
            f"3. Enter that key here. Its first {_TYPED} characters will do."
        )
        key = Input("key", "The key", hint="Not there? Leave this empty, and I'll ask again.")
        return Challenge(Card.saying(steps), (replace(login, value=request.login), key))

    async def prove(self, chat_id: str, values: Mapping[str, str]) -> str | Refusal:
        login, typed = values.get("login", "").strip(), values.get("key", "").strip().lower()
        request = await self._request_of(chat_id)
        if not 0 < len(login) <= limits.NAME_CHARACTERS:
            return _not_yet("Enter the login that you sign in to Tryton with.")
        if not typed or request is None or request.login != login or self._lapsed(request):
            await self._ask_for_key(chat_id, login, replacing=request)
            return _not_yet("Nearly there: validate the key in Tryton, and then enter it here.")
        if not hmac.compare_digest(typed[:_TYPED].encode(), request.key[:_TYPED].encode()):
            return _not_yet(f"That is not the key. Enter at least its first {_TYPED} characters.")
        profile = await or_refusal(self._server.session(login, key=request.key).read("profile"))
        if isinstance(profile, Refusal):
            unvalidated = profile.cause is Cause.UNAVAILABLE
            return _not_yet("Validate that key in Tryton first.") if unvalidated else profile
        replaced = await self._server.keys.exchange(login, request.key)
        await self._server.keys.vault.swap(f"request/{chat_id}", old=json.dumps(request), new=None)
        if replaced:
            with suppress(TargetUnreachable):  # Nobody holds it any more, so the link may stand.
                await self._server.revoke(replaced)
        return login

    async def forget(self, login: str) -> None:
        """The key is dropped first, so that it is gone even if Tryton cannot be told."""
        if key := await self._server.keys.exchange(login, None):
            await self._server.revoke(key)

    async def _request_of(self, chat_id: str) -> _Request | None:
        kept = await self._server.keys.vault.get(f"request/{chat_id}")
        return _Request(*json.loads(kept)) if kept else None

    def _lapsed(self, request: _Request) -> bool:
        return self._clock().timestamp() >= request.expires_at

    async def _ask_for_key(self, chat_id: str, login: str, *, replacing: _Request | None) -> None:
        # While one request waits, Tryton answers any other with a key that leads nowhere.
        if replacing:
            await self._server.revoke(replacing.key)
        wanted = {"user": login, "application": "okayed"}
        reply = await self._server.http.request("POST", "/r/user/application/", body=wanted)
        if reply.status != 200 or not isinstance(reply.body, str):
            raise NeverSent(NO_COMPANION)
        request = _Request(login, reply.body, (self._clock() + _VALID_FOR).timestamp())
        await self._server.keys.vault.put(f"request/{chat_id}", json.dumps(request))


def _not_yet(reason: str) -> Refusal:
    return Refusal(reason, sources=())
