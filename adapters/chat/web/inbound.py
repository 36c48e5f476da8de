"""Turning what the page sends into the bot's messages and clicks."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from okayed.adapters.chat.web.guard import HEADERS, guarded
from okayed.adapters.chat.web.history import ChatHistory, Post
from okayed.adapters.chat.web.live import LiveViews
from okayed.adapters.chat.web.page import encode
from okayed.adapters.chat.web.uploads import MESSAGE_BYTES, Uploads
from okayed.adapters.chat.web.workspace import Workspace, chat_id
from okayed.bot.domain.cards import Action, Card, Response
from okayed.bot.domain.errors import describe
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import Attachment, Click, Message, Receiver

_MENTION = re.compile(r"(?<!\S)@([\w-]+)")


class _Event(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    key: str = Field(pattern=r"^[A-Za-z0-9-]{8,64}$")
    """Made by the page, so that an event sent twice counts once."""
    person: str
    channel: str = ""
    thread: str = ""

    def place(self, thread: str) -> Place:
        if self.channel:
            return Place(channel=chat_id(self.channel), thread=thread)
        return Place(person=chat_id(self.person), thread=thread)


class _Said(_Event):
    # Far past the bot's own limit, whose refusal says more.
    text: str = Field(max_length=100_000)


class _Pressed(_Event):
    action: Action
    ref: str = Field(max_length=200)
    values: dict[str, str] | None = None
    from_home: bool = False


Event = TypeVar("Event", bound=_Event)


class Inbound:
    """One bot's end of the page's API."""

    def __init__(
        self, receiver: Receiver, workspace: Workspace, history: ChatHistory, uploads: Uploads
    ) -> None:
        self._receiver = receiver
        self._workspace = workspace
        self._history = history
        self._uploads = uploads
        self._views = LiveViews(history)
        self._answering: set[asyncio.Task[None]] = set()
        self._stopped = False

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/demo/live", self._open(self._live), allow_head=False),
            web.post("/demo/messages", self._open(self._message)),
            web.post("/demo/clicks", self._open(self._click)),
            web.post("/demo/home", self._open(self._home)),
        ]

    async def stop(self) -> None:
        self._stopped = True
        await asyncio.gather(*self._answering)
        await self._views.close()

    def _open(self, handler: Handler) -> Handler:
        async def unless_stopped(request: web.Request) -> web.StreamResponse:
            if self._stopped:
                raise web.HTTPServiceUnavailable(text="The demo is stopping.")
            return await handler(request)

        return guarded(unless_stopped)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        return await self._views.serve(request, self._member(request.query.get("person", "")))

    async def _home(self, request: web.Request) -> web.Response:
        event = self._parse(_Event, await request.read())
        await self._receiver.home_opened(chat_id(event.person))
        return web.Response(status=204, headers=HEADERS)

    async def _message(self, request: web.Request) -> web.Response:
        """A form with the message as JSON in `message`, and any number of `file`s."""
        try:
            form = await request.clone(client_max_size=MESSAGE_BYTES).post()
        except ValueError:
            raise web.HTTPBadRequest(text="The message's form could not be read.") from None
        files = [field for field in form.values() if isinstance(field, web.FileField)]
        try:
            said = self._parse(_Said, str(form.get("message", "")))
            attachments = tuple([await self._keep(field) for field in files])
        finally:
            for field in files:
                field.file.close()
        post = self._history.get(f"said-{said.key}") or self._show(said, attachments)
        thread = said.thread or (post.id if said.channel else "")
        await self._receiver.message(
            Message(
                key=chat_id(said.key),
                sender=chat_id(said.person),
                place=said.place(thread),
                text=_MENTION.sub(self._mentioned, said.text).strip(),
                in_reply=bool(said.thread),
                attachments=attachments,
            )
        )
        return web.json_response({"id": post.id, "thread": thread}, headers=HEADERS)

    async def _keep(self, field: web.FileField) -> Attachment:
        return self._uploads.keep(field.filename, await asyncio.to_thread(field.file.read))

    def _show(self, said: _Said, attachments: tuple[Attachment, ...]) -> Post:
        return self._history.put(
            Post(
                id=f"said-{said.key}",
                card=Card.saying(said.text),
                author=said.person,
                channel=said.channel,
                viewer="" if said.channel else said.person,
                thread=said.thread,
                files=tuple(attachment.name for attachment in attachments),
            )
        )

    def _mentioned(self, mention: re.Match[str]) -> str:
        name = mention[1].lower()
        if name in self._workspace.people:
            return chat_id(name)
        return "" if name == "okayed" else mention[0]

    async def _click(self, request: web.Request) -> web.StreamResponse:
        """The headers acknowledge the click. The body, whenever it comes, is the private answer."""
        pressed = self._parse(_Pressed, await request.read())
        answer = await self._receiver.click(
            Click(
                key=chat_id(pressed.key),
                sender=chat_id(pressed.person),
                place=pressed.place(pressed.thread),
                action=pressed.action,
                ref=pressed.ref,
                values=pressed.values,
                from_home=pressed.from_home,
            )
        )
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "application/json"})
        answering = asyncio.create_task(_send_answer(request, response, answer))
        self._answering.add(answering)
        answering.add_done_callback(self._answering.discard)
        await answering
        return response

    def _parse(self, model: type[Event], body: str | bytes) -> Event:
        try:
            event = model.model_validate_json(body)
        except ValidationError as error:
            raise web.HTTPBadRequest(text=f"That was not sent: {describe(error)}.") from None
        self._member(event.person)
        if event.channel and event.channel not in self._workspace.channels:
            raise web.HTTPNotFound(text="There is no such channel.")
        if event.thread:
            root = self._history.get(event.thread)
            if not root or root.channel != event.channel or root.viewer not in ("", event.person):
                raise web.HTTPNotFound(text="There is no such thread here.")
        return event

    def _member(self, name: str) -> str:
        if name not in self._workspace.people:
            raise web.HTTPNotFound(text="There is no such person.")
        return name


async def _send_answer(
    request: web.Request, response: web.StreamResponse, answer: Awaitable[Response]
) -> None:
    # The page hangs up when it switches to another person. The click still runs its course.
    with suppress(ConnectionError):
        await response.prepare(request)
    shown = await answer
    with suppress(ConnectionError):
        await response.write_eof(encode({type(shown).__name__.lower(): shown} if shown else {}))
