"""The Bot Connector service of one tenant with one team, as far as okayed calls it."""

import itertools
import uuid
from collections import defaultdict, deque
from dataclasses import dataclass

from aiohttp import web

from tests.support import teams_cards
from tests.support.teams_login import TENANT

TEAM = "19:team@thread.tacv2"
OTHER_TENANT = "0f0f0f0f-3333-4333-8333-0f0f0f0f0f0f"


@dataclass
class Sent:
    id: str
    conversation: str
    """With its thread, in a channel."""
    message: dict
    order: int


def account(who, **changes):
    return {
        "id": f"29:{who}",
        "name": who.capitalize(),
        "aadObjectId": str(uuid.uuid5(uuid.NAMESPACE_OID, who)),
        "userPrincipalName": f"{who}@shop.example",
        "tenantId": TENANT,
        "userRole": "user",
        **changes,
    }


class Connector:
    def __init__(self, access_token):
        self.people = {}
        self.channels = {}
        """Each channel's type, by id."""
        self.chats = set()
        self.visitors = defaultdict(list)
        """Those in a conversation besides the tenant's own people."""
        self.roster_page = 2  # Small, so that every roster has several pages.
        self.blocked = set()
        """People who have blocked the bot."""
        self.sent = {}
        self.gives_ids = True
        self.lost_replies = set()
        """The conversations whose next post with buttons is shown, and answered with an error."""
        self.look_ups = 0
        self.files = {}
        self.downloads = []
        """The Authorization header of each."""
        self.failures = deque()
        self.on_update = lambda message_id, content: None
        self.counter = itertools.count(1_800_000_000_000)
        self._bearer = f"Bearer {access_token}"
        self.app = web.Application(middlewares=[self._authorise], client_max_size=60 * 2**20)
        conversation = "/v3/conversations/{conversation}"
        self.app.add_routes(
            [
                web.post("/v3/conversations", self._open),
                web.post(conversation + "/activities", self._post),
                web.put(conversation + "/activities/{id}", self._update),
                web.get(conversation + "/members/{member}", self._member),
                web.get(conversation + "/pagedmembers", self._roster),
                web.get("/v3/teams/{team}/conversations", self._channels),
                web.get("/v3/attachments/{file}/views/original", self._file),
                web.get("/files/{file}", self._file),
                web.put("/files/{file}", self._upload),
            ]
        )

    @web.middleware
    async def _authorise(self, request, handler):
        if request.path.startswith("/v3/") and request.headers.get("Authorization") != self._bearer:
            raise web.HTTPUnauthorized
        return await handler(request)

    def _person(self, member):
        for who, person in self.people.items():
            if member in (person["id"], person["aadObjectId"]):
                return who
        raise web.HTTPNotFound

    def _room(self, request):
        room = request.match_info["conversation"].partition(";")[0]
        if room.removeprefix("a:") in self.blocked:
            raise web.HTTPForbidden
        if room not in {*self.channels, *self.chats, *(f"a:{who}" for who in self.people)}:
            raise web.HTTPNotFound
        return room

    async def _message(self, request):
        if self.failures:
            return None, web.Response(status=self.failures.popleft(), headers={"Retry-After": "0"})
        message = await request.json()
        if teams_cards.is_too_large(message):
            return None, web.Response(status=413)
        if faults := teams_cards.faults(message):
            return None, web.json_response(faults, status=400)
        return message, None

    async def _open(self, request):
        body = await request.json()
        if body["channelData"]["tenant"]["id"] != TENANT:
            raise web.HTTPBadRequest
        return web.json_response({"id": f"a:{self._person(body['members'][0]['id'])}"}, status=201)

    async def _post(self, request):
        room = self._room(request)
        message, refusal = await self._message(request)
        if message is None:
            return refusal
        if teams_cards.file_card(message) and not room.startswith("a:"):
            raise web.HTTPBadRequest
        number, conversation = next(self.counter), request.match_info["conversation"]
        if conversation in self.channels:
            conversation += f";messageid={number}"
        self.sent[str(number)] = Sent(str(number), conversation, message, number)
        if room in self.lost_replies and teams_cards.of_type(message, "Action.Execute"):
            self.lost_replies.remove(room)
            return web.Response(status=504)
        if not self.gives_ids:
            return web.Response(status=202)
        return web.json_response({"id": str(number)}, status=201)

    async def _update(self, request):
        sent = self.sent.get(request.match_info["id"])
        if not sent or sent.conversation != request.match_info["conversation"]:
            error = {"code": "ActivityNotFoundInConversation", "message": "Conversation not found."}
            return web.json_response({"error": error}, status=404)
        message, refusal = await self._message(request)
        if message is None:
            return refusal
        sent.message = message
        self.on_update(sent.id, message)
        if teams_cards.is_private(message):
            sent.order = next(self.counter)  # It is the latest thing that the person was shown.
        return web.json_response({"id": sent.id})

    async def _member(self, request):
        self.look_ups += 1
        self._room(request)
        return web.json_response(self.people[self._person(request.match_info["member"])])

    async def _roster(self, request):
        own = [person for person in self.people.values() if person["userRole"] == "user"]
        members = own + self.visitors[self._room(request)]
        start = int(request.query.get("continuationToken", 0))
        end = start + self.roster_page
        more = {"continuationToken": str(end)} if end < len(members) else {}
        return web.json_response({"members": members[start:end], **more})

    async def _channels(self, request):
        if request.match_info["team"] != TEAM:
            raise web.HTTPNotFound
        listed = [{"id": channel, "type": kind} for channel, kind in self.channels.items()]
        return web.json_response({"conversations": listed})

    async def _file(self, request):
        self.downloads.append(request.headers.get("Authorization"))
        found = self.files.get(request.match_info["file"])
        if found is None:
            raise web.HTTPNotFound
        if isinstance(found, str):
            raise web.HTTPFound(found)
        return web.Response(body=found)

    async def _upload(self, request):
        """OneDrive's upload session, which takes a byte range and no token."""
        content = await request.read()
        if "Authorization" in request.headers:
            raise web.HTTPUnauthorized
        if request.headers.get("Content-Range") != f"bytes 0-{len(content) - 1}/{len(content)}":
            raise web.HTTPRequestRangeNotSatisfiable
        self.files[request.match_info["file"]] = content
        return web.json_response({"size": len(content)}, status=201)
