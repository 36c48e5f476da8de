"""Each login's API key or OAuth tokens: kept encrypted, renewed by any process, and revoked."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from okayed.adapters.targets.erp.http import JsonClient
from okayed.adapters.targets.erp.keys import exchange
from okayed.adapters.targets.erpnext.calls import Complaint, answer_in
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.ports.memory import Memory

OAUTH = "/api/method/frappe.integrations.oauth2"


@dataclass(frozen=True, slots=True)
class Credential:
    secret: str = field(repr=False)
    """KEY:SECRET, or an access token."""
    refresh: str = field(default="", repr=False)
    """Empty for an API key."""

    @property
    def authorization(self) -> str:
        return f"{'Bearer' if self.refresh else 'token'} {self.secret}"

    @property
    def stored(self) -> str:
        return json.dumps(asdict(self))


def api_key(typed: str) -> Credential | None:
    """None unless it has the form KEY:SECRET."""
    key, _, secret = typed.strip().partition(":")
    sound = key.isalnum() and secret.isalnum() and typed.isascii() and len(typed) < 200
    return Credential(f"{key}:{secret}") if sound else None


def _opened(stored: str | None) -> Credential | None:
    return Credential(**json.loads(stored)) if stored else None


class Credentials:
    def __init__(
        self, http: JsonClient, vault: Memory, *, keys: Mapping[str, Credential], client: str
    ) -> None:
        self._http, self._vault, self._client = http, vault, client
        self.keys = keys
        """Those that the settings name."""
        self._renewing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def of(self, login: str) -> Credential | None:
        return self.keys.get(login) or await self._kept(login)

    async def replace(self, login: str, credential: Credential | None) -> None:
        new = credential.stored if credential else None
        await self.revoke(_opened(await exchange(self._vault, f"login/{login}", new)))

    async def grant(self, **form: str) -> Credential:
        tokens = await self._post("get_token", form)
        return Credential(tokens["access_token"], tokens["refresh_token"])

    async def renewed(self, login: str, expired: Credential) -> Credential | None:
        """Frappe lets a refresh token be used twice, so a race costs only a spare pair."""
        async with self._renewing[login]:
            if expired.refresh and await self._kept(login) == expired:
                with suppress(Complaint):
                    new = await self.grant(
                        grant_type="refresh_token", refresh_token=expired.refresh
                    )
                    await self.revoke(expired if await self._swap(login, expired, new) else new)
            current = await self.of(login)
        return None if current == expired else current

    async def revoke(self, credential: Credential | None) -> None:
        """okayed has already dropped its copy, which is what matters if ERPNext is away."""
        if credential and credential.refresh:
            with suppress(Complaint, TargetUnreachable):
                await self._post("revoke_token", {"token": credential.secret})

    async def _kept(self, login: str) -> Credential | None:
        return _opened(await self._vault.get(f"login/{login}"))

    async def _swap(self, login: str, old: Credential, new: Credential) -> bool:
        return await self._vault.swap(f"login/{login}", old=old.stored, new=new.stored)

    async def _post(self, method: str, form: dict[str, str]) -> dict[str, Any]:
        sent = form | {"client_id": self._client}
        return answer_in(await self._http.request("POST", f"{OAUTH}.{method}", form=sent))
