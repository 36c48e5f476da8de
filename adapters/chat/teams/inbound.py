"""The messaging endpoint: believe a request or refuse it, then hand it to the bot."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from xml.sax.saxutils import unescape

from aiohttp import web
from pydantic import ValidationError

from okayed.adapters.chat.teams.activities import Activity, TeamsMember, chat_id
from okayed.adapters.chat.teams.answers import ANSWER_SECONDS, WORKING, Answers
from okayed.adapters.chat.teams.connector import Connector
from okayed.adapters.chat.teams.directory import TeamsDirectory
from okayed.adapters.chat.teams.files import attachments_of
from okayed.adapters.chat.teams.presses import Press
from okayed.adapters.chat.teams.text import inert
from okayed.adapters.chat.teams.trust import Trust
from okayed.adapters.chat.teams.uploads import CONSENT_INVOKE, accepted
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable, Message, Receiver

log = logging.getLogger(__name__)

NOTHING_DONE = "Nothing was done."
_ENTITIES = {"&nbsp;": " ", "&quot;": '"', "&#39;": "'"}
_QUOTED = re.compile(r"<quoted [^<>]*/>")  # Stands for the message that a chat's Reply quotes.
_MOST_MENTIONS = 10


@dataclass
class Endpoint:
    trust: Trust
    connector: Connector
    directory: TeamsDirectory
    answers: Answers
    open: bool = True

    async def handle(self, receiver: Receiver, request: web.Request) -> web.Response:
        deadline = asyncio.get_running_loop().time() + ANSWER_SECONDS
        try:
            activity = await self._believe(request)
            await self.directory.learn(activity)
            if activity.type == "invoke":
                return await self._invoke(receiver, activity, deadline)
            if _is_for_the_bot(activity):
                await receiver.message(await self._message(activity, deadline))
        except web.HTTPException:
            raise
        except Exception:  # Nothing was stored, so Teams must send it again.
            log.exception("Could not take an activity from Teams")
            raise web.HTTPServiceUnavailable from None
        return web.Response()

    async def _believe(self, request: web.Request) -> Activity:
        if not self.open:
            raise web.HTTPServiceUnavailable
        try:
            activity = Activity.model_validate_json(await request.read())
        except ValidationError:
            # A token vouches for a service URL, so without an activity it proves nothing.
            raise web.HTTPUnauthorized from None
        if not await self.trust.admits(request, activity.service_url):
            raise web.HTTPUnauthorized
        if not activity.tenant or self.trust.tenant not in (None, activity.tenant):
            log.warning("Refused an activity from the tenant %r", activity.tenant)
            raise web.HTTPForbidden
        if not activity.id and activity.type in ("message", "invoke"):
            raise web.HTTPBadRequest
        return activity

    async def _invoke(
        self, receiver: Receiver, activity: Activity, deadline: float
    ) -> web.Response:
        if activity.name == CONSENT_INVOKE:
            if click := accepted(activity):
                pending = await receiver.click(click)
                # This invoke's answer has no words, so a refusal must go as a message.
                self.answers.start(
                    pending, person=click.sender, in_own_chat=True, dialog=None
                ).cancel()
            return web.Response()
        if activity.name != "adaptiveCard/action":
            raise web.HTTPNotImplemented
        if not (press := Press.read(activity.value)):
            return _invoke_answer(NOTHING_DONE)
        dialog = None
        # The button's own word is not enough: a card that others see is never replaced.
        if press.action.data.dialog and activity.is_personal and activity.pressed:
            dialog = activity.pressed.handle
        words = self.answers.start(
            await receiver.click(press.click(activity)),
            person=activity.sender_id,
            in_own_chat=activity.is_personal,
            dialog=dialog,
        )
        try:
            await asyncio.wait([words], timeout=deadline - asyncio.get_running_loop().time())
        finally:
            late = words.cancel()
        return _invoke_answer(WORKING if late else words.result())

    async def _message(self, activity: Activity, deadline: float) -> Message:
        text = _QUOTED.sub("", activity.text or "")
        for number, (markup, member) in enumerate(_mentions(activity).items()):
            if member.id == activity.recipient.id:
                name = ""
            elif number < _MOST_MENTIONS:
                name = await self._identify(activity, member, deadline)
            else:
                name = member.name or ""
            text = text.replace(markup, name)
        place = activity.place
        return Message(
            key=activity.key,
            sender=activity.sender_id,
            place=place,
            text=unescape(text, _ENTITIES).strip(),
            in_reply=place.thread not in ("", activity.id),
            attachments=attachments_of(activity),
        )

    async def _identify(self, activity: Activity, mentioned: TeamsMember, deadline: float) -> str:
        """A mention seldom carries the object id. A tag or a channel has none, and stays a name."""
        object_id = mentioned.object_id
        if not object_id:
            with suppress(ChatRefused, ChatUnavailable, TimeoutError):
                async with asyncio.timeout_at(deadline):
                    service, room = activity.service_url, activity.room
                    object_id = (await self.connector.member(service, room, mentioned.id)).object_id
        return chat_id(activity.tenant, object_id) if object_id else mentioned.name or ""


def _is_for_the_bot(activity: Activity) -> bool:
    if activity.type != "message" or activity.sender.is_bot or activity.value is not None:
        return False
    named = any(member.id == activity.recipient.id for member in _mentions(activity).values())
    return named or activity.is_personal


def _mentions(activity: Activity) -> dict[str, TeamsMember]:
    return {
        entity.text: entity.mentioned
        for entity in activity.entities or ()
        if entity.type == "mention" and entity.text and entity.mentioned
    }


def _invoke_answer(text: str) -> web.Response:
    """Only the person who pressed sees it."""
    kind = "application/vnd.microsoft.activity.message"
    return web.json_response({"statusCode": 200, "type": kind, "value": inert(text)})
