"""Proving an ERPNext login: by OAuth with PKCE, confirmed in chat, or by one's own API key."""

import base64
import hashlib
import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from urllib.parse import quote, urlencode

from aiohttp import web

from okayed.adapters.targets.erpnext.calls import Complaint, call
from okayed.adapters.targets.erpnext.credentials import OAUTH, Credential, api_key
from okayed.adapters.targets.erpnext.options import callback_path
from okayed.adapters.targets.erpnext.session import ErpnextSession, ErpnextSite
from okayed.bot.domain.cards import Card, Input, Link, Text
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.link import Challenge
from okayed.bot.ports.memory import Memory

_MINUTES = 15
_KEY_HINT = "As KEY:SECRET. An administrator makes one under API Access on your User page."
_PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_CONFIRM = """Your code is {code}

Type it into okayed's link form in chat.

Whoever types it can act as you in ERPNext. If you did not just ask to link your own account,
close this page and tell nobody the code.
"""


@dataclass(frozen=True, slots=True)
class _Attempt:
    """One chat identity's sign-in. No token exists until its code is typed in chat."""

    nonce: str
    verifier: str
    expires: float
    grant: str = ""
    code: str = ""


@dataclass(frozen=True)
class ErpnextLinker:
    _site: ErpnextSite
    _vault: Memory
    _clock: Clock

    async def challenge(self, chat_id: str) -> Challenge:
        if not self._site.options.oauth_client:
            instructions = Card.saying("Enter your own ERPNext API key. It is kept encrypted.")
            return Challenge(
                instructions, (Input("key", "API key", required=True, hint=_KEY_HINT),)
            )
        holder = _holder(chat_id)
        attempt = await self._attempt(holder) or _Attempt(
            secrets.token_urlsafe(24), secrets.token_urlsafe(48), expires=0
        )
        await self._keep(
            holder, replace(attempt, expires=self._clock().timestamp() + 60 * _MINUTES)
        )
        parts = (
            Text("Sign in to ERPNext, then type the code that the last page shows."),
            Link("Sign in to ERPNext", self._authorize_url(holder, attempt)),
        )
        inputs = (Input("code", "Code"), Input("key", "Or your API key", hint=_KEY_HINT))
        return Challenge(Card(parts=parts), inputs)

    async def callback(self, request: web.Request) -> web.Response:
        holder, _, nonce = request.query.get("state", "").partition(".")
        attempt = await self._attempt(holder) if re.fullmatch("[0-9a-f]{64}", holder) else None
        grant = request.query.get("code", "")
        if not attempt or not grant or not _same(nonce, attempt.nonce):
            text = "That sign-in was refused or is out of date. Type `link` in chat to start again."
            return web.Response(status=400, text=text, headers=_PRIVATE)
        if not _same(grant, attempt.grant):
            attempt = replace(attempt, grant=grant, code=secrets.token_hex(6).upper())
            await self._keep(holder, attempt)
        code = "-".join(re.findall("....", attempt.code))
        return web.Response(text=_CONFIRM.format(code=code), headers=_PRIVATE)

    async def prove(self, chat_id: str, values: Mapping[str, str]) -> str | Refusal:
        site, credential = self._site, None
        try:
            if values.get("key", "").strip():
                credential = api_key(values["key"])
            else:
                credential = await self._redeem(_holder(chat_id), values.get("code", ""))
            if credential:
                who = await call(
                    site.http, "frappe.auth.get_logged_user", credential.authorization, {}
                )
                login: str = who["message"]
                await ErpnextSession(site, Account(site.name, login), credential).confirm()
                await site.credentials.replace(login, credential)
                return login
        except (Complaint, Declined):
            await site.credentials.revoke(credential)
        reason = "That code or key is wrong, used or out of date, or its account is disabled."
        return Refusal(reason, Cause.FORBIDDEN, sources=())

    async def forget(self, login: str) -> None:
        await self._site.credentials.replace(login, None)

    async def _redeem(self, holder: str, typed: str) -> Credential | None:
        attempt, code = await self._attempt(holder), re.sub(r"[\s-]", "", typed).upper()
        if not attempt or not attempt.code or not _same(code, attempt.code):
            return None
        if not await self._vault.swap(f"link/{holder}", old=json.dumps(asdict(attempt)), new=None):
            return None
        return await self._site.credentials.grant(
            grant_type="authorization_code",
            code=attempt.grant,
            code_verifier=attempt.verifier,
            redirect_uri=self._redirect_uri,
        )

    @property
    def _redirect_uri(self) -> str:
        return f"{self._site.options.public_url}{callback_path(self._site.name)}"

    def _authorize_url(self, holder: str, attempt: _Attempt) -> str:
        digest = hashlib.sha256(attempt.verifier.encode()).digest()
        query = {
            "client_id": self._site.options.oauth_client,
            "response_type": "code",
            "scope": "all",
            "redirect_uri": self._redirect_uri,
            "state": f"{holder}.{attempt.nonce}",
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return f"{self._site.options.url}{OAUTH}.authorize?{urlencode(query, quote_via=quote)}"

    async def _attempt(self, holder: str) -> _Attempt | None:
        stored = await self._vault.get(f"link/{holder}")
        attempt = _Attempt(**json.loads(stored)) if stored else None
        return attempt if attempt and attempt.expires > self._clock().timestamp() else None

    async def _keep(self, holder: str, attempt: _Attempt) -> None:
        await self._vault.put(f"link/{holder}", json.dumps(asdict(attempt)))


def _holder(chat_id: str) -> str:
    return hashlib.sha256(chat_id.encode()).hexdigest()


def _same(given: str, kept: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), kept.encode())
