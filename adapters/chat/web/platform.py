"""The browser chat as a chat platform."""

from collections.abc import Collection
from dataclasses import replace

from aiohttp import web

from okayed.adapters.chat.web.history import ChatHistory, Post
from okayed.adapters.chat.web.inbound import Inbound
from okayed.adapters.chat.web.page import page_routes
from okayed.adapters.chat.web.uploads import Uploads
from okayed.adapters.chat.web.workspace import Workspace, chat_id, name_of
from okayed.bot.domain.cards import Card
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import (
    Attachment,
    ChatRefused,
    Click,
    Membership,
    OutgoingFile,
    Posted,
    Receiver,
)
from okayed.bot.ports.health import Finding


class WebPlatform:
    """Anyone at this machine can act as any of its people, so it must never front a real target."""

    platform = "web"

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.history = ChatHistory()
        self._uploads = Uploads()
        self._inbound: Inbound | None = None

    def routes(self, receiver: Receiver) -> list[web.RouteDef]:
        self._inbound = Inbound(receiver, self.workspace, self.history, self._uploads)
        return [*page_routes(self.workspace), *self._inbound.routes()]

    async def listen(self, receiver: Receiver) -> None:
        """Everything arrives through the routes."""

    async def stop_listening(self) -> None:
        if self._inbound:
            await self._inbound.stop()

    async def close(self) -> None:
        """It holds nothing but memory."""

    async def diagnose(self, channels: list[str]) -> list[Finding]:
        return [
            Finding("ok", channel, "The browser chat has this channel.")
            if name_of(channel) in self.workspace.channels
            else Finding("error", channel, "The browser chat has no such channel.", "Mend its id.")
            for channel in channels
        ]

    async def post(self, place: Place, card: Card, *, key: str = "") -> Posted:
        post = self.history.put(self._placed(place, card))
        return Posted(post.id, replace(place, thread=place.thread or post.id))

    async def find(self, place: Place, key: str) -> None:
        """No reply is lost within one process, and no post outlives a crash."""

    async def update(self, handle: str, card: Card) -> None:
        if not (post := self.history.get(handle)):
            raise ChatRefused("There is no such message.")
        self.history.put(replace(post, card=card))

    async def whisper(self, place: Place, chat_id: str, text: str) -> None:
        if place.person not in ("", chat_id):
            place = Place(person=chat_id)
        post = self._placed(place, Card.saying(text))
        self.history.put(replace(post, kind="whisper", viewer=self._person(chat_id)))

    async def send_file(self, click: Click, file: OutgoingFile) -> None:
        self.history.put(Post(card=Card(), viewer=self._person(click.sender), download=file))

    async def show_home(self, chat_id: str, card: Card) -> None:
        viewer = self._person(chat_id)
        self.history.put(Post(id=f"home-{viewer}", kind="home", viewer=viewer, card=card))

    async def member_name(self, chat_id: str) -> str | None:
        member = self.workspace.people.get(name_of(chat_id))
        return member.display_name if member else None

    async def memberships(self, chat_ids: Collection[str]) -> dict[str, Membership]:
        return {
            person: Membership.FULL if await self.member_name(person) else Membership.UNKNOWN
            for person in chat_ids
        }

    async def members(self, channel: str) -> set[str]:
        return {chat_id(name) for name in self.workspace.people}

    async def has_outsiders(self, channel: str, *, allow_guests: bool = False) -> bool:
        return False

    async def download(self, attachment: Attachment, *, most_bytes: int) -> bytes:
        return self._uploads.read(attachment, most_bytes=most_bytes)

    def _placed(self, place: Place, card: Card) -> Post:
        if place.person:
            return Post(card=card, viewer=self._person(place.person), thread=place.thread)
        if name_of(place.channel) not in self.workspace.channels:
            raise ChatRefused(f"There is no channel {place.channel}.")
        return Post(card=card, channel=name_of(place.channel), thread=place.thread)

    def _person(self, chat_id: str) -> str:
        if name_of(chat_id) not in self.workspace.people:
            raise ChatRefused(f"There is no person {chat_id}.")
        return name_of(chat_id)
