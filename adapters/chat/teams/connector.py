"""Calls to the Bot Connector service, with its failures as the chat port's errors."""

import json
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from pydantic import ValidationError
from yarl import URL

from okayed.adapters.chat.teams.activities import Named, Payload, TeamsChannel, TeamsMember
from okayed.adapters.chat.teams.trust import Trust
from okayed.adapters.chat.wire import retry_after
from okayed.bot.ports.chat import CardRefused, ChatRefused, ChatUnavailable, MessageGone

Json = dict[str, Any]
_Answer = TypeVar("_Answer", bound=Payload)

# 401 lasts until the operator mends the registration; 409 and 412 are races inside Teams.
_PASSING = (401, 408, 409, 412, 429)
_DELETED = b"ActivityNotFoundInConversation"


class Roster(Payload):
    members: list[TeamsMember]
    continuation_token: str | None = None


class _Taken(Payload):
    id: str | None = None


class _Channels(Payload):
    conversations: list[TeamsChannel]


def encode(body: Json) -> str:
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"))


class Connector:
    """Each method takes a service URL, which must have come from an authenticated activity."""

    def __init__(self, trust: Trust, session: aiohttp.ClientSession) -> None:
        self._trust = trust
        self._session = session

    async def send(self, service: str, conversation: str, activity: Json) -> str:
        """The message's id. It is empty when Teams takes the message with a bare 202."""
        url = _url(service, "conversations", conversation, "activities")
        return _read(_Taken, await self._call("POST", url, activity) or b"{}").id or ""

    async def replace(self, service: str, conversation: str, message: str, activity: Json) -> None:
        if not message:
            raise MessageGone("Teams gave that message no id, so it cannot be changed.")
        url = _url(service, "conversations", conversation, "activities", message)
        await self._call("PUT", url, {**activity, "id": message})

    async def open_chat(self, service: str, *, bot: str, tenant: str, member: str) -> str:
        body = {
            "isGroup": False,
            "bot": {"id": bot},
            "members": [{"id": member}],
            "tenantId": tenant,
            "channelData": {"tenant": {"id": tenant}},
        }
        return _read(Named, await self._call("POST", _url(service, "conversations"), body)).id

    async def member(self, service: str, conversation: str, member: str) -> TeamsMember:
        url = _url(service, "conversations", conversation, "members", member)
        return _read(TeamsMember, await self._call("GET", url))

    async def roster(self, service: str, conversation: str, page: str | None) -> Roster:
        url = _url(service, "conversations", conversation, "pagedmembers").with_query(pageSize=500)
        url = url.update_query(continuationToken=page) if page else url
        return _read(Roster, await self._call("GET", url))

    async def channels(self, service: str, team: str) -> list[TeamsChannel]:
        url = _url(service, "teams", team, "conversations")
        return _read(_Channels, await self._call("GET", url)).conversations

    async def _call(self, method: str, url: URL, body: Json | None = None) -> bytes:
        headers = {**await self._trust.headers(), "Content-Type": "application/json"}
        data = encode(body).encode(errors="replace") if body else None
        try:
            async with self._session.request(
                method, url, data=data, headers=headers, allow_redirects=False
            ) as response:
                raise_if_passing(response)
                content = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ChatUnavailable(f"Teams did not answer ({type(error).__name__}).") from error
        if response.status < 300:
            return content
        # Any other 404 may be the app's removal, which someone can put right.
        if method == "PUT" and response.status == 404 and _DELETED in content:
            raise MessageGone("That message was deleted.")
        if body and "attachments" in body and response.status in (400, 413):
            raise CardRefused(f"Teams refused the card ({response.status}).")
        raise ChatRefused(f"Teams answered {response.status}: is the app installed there?")


def raise_if_passing(response: aiohttp.ClientResponse) -> None:
    if response.status in _PASSING or response.status >= 500:
        reason = f"Teams answered {response.status}."
        raise ChatUnavailable(reason, retry_after=retry_after(response.headers))


def _url(service: str, *steps: str) -> URL:
    path = "/".join(quote(step, safe="") for step in steps)
    return URL(f"{service.rstrip('/')}/v3/{path}", encoded=True)


def _read(shape: type[_Answer], content: bytes) -> _Answer:
    try:
        return shape.model_validate_json(content)
    except ValidationError:
        raise ChatUnavailable("Teams gave an answer that could not be read.") from None
