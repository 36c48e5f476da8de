"""Talking with people, on any platform."""

from collections.abc import Awaitable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

from okayed.bot.domain.cards import Action, Card, Response
from okayed.bot.domain.places import Place


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    locator: str
    """Whatever the adapter needs in order to download it."""
    size: int | None = None


@dataclass(frozen=True, slots=True)
class OutgoingFile:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Message:
    key: str
    """An id that is the same however often, and as whichever event, the message is delivered."""
    sender: str
    place: Place
    """Where a reply belongs. In a channel that is the message's thread."""
    text: str
    """The text as typed, less the bot's own mention. Another person's mention is their chat id."""
    in_reply: bool = False
    """Whether it was written inside a thread that already existed."""
    attachments: tuple[Attachment, ...] = ()
    kind: Literal["message"] = "message"


@dataclass(frozen=True, slots=True)
class Posted:
    """A message that the bot has posted."""

    handle: str
    """Whatever the adapter needs in order to update it."""
    place: Place
    """Where a reply to it will come from: the real channel, and the thread it is in or begins."""


@dataclass(frozen=True, slots=True)
class Copy:
    """A message as the platform has it, and the key that it was posted with."""

    key: str
    posted: Posted


@dataclass(frozen=True, slots=True)
class Click:
    """A press of a button, or a submitted form. A refresh or a fetched URL never makes one."""

    key: str
    sender: str
    place: Place
    """Where the button was. It is the sender's direct chat if that was Home, or is unknown."""
    action: Action
    ref: str
    values: dict[str, str] | None = None
    """A submitted form's inputs by name, with "" for a blank one."""
    from_home: bool = False
    copy: Copy | None = None
    """The message that was pressed. It may be left out once that has been updated."""
    consent: str = ""
    """Whatever the adapter needs in order to upload a file that the sender has agreed to take."""
    kind: Literal["click"] = "click"


class Membership(Enum):
    """What someone is to the workspace or tenant that okayed serves."""

    FULL = auto()
    GUEST = auto()
    BOT = auto()
    DEACTIVATED = auto()
    ELSEWHERE = auto()
    """They belong to another workspace or tenant."""
    UNKNOWN = auto()
    """The platform finds no such person."""


class Receiver(Protocol):
    """The bot, as an adapter sees it. Acknowledge to the platform only after these return."""

    async def message(self, message: Message) -> None:
        """Store the message, unless it is a repeat. Replies come later, through `Chat`."""

    async def click(self, click: Click) -> Awaitable[Response]:
        """Store the click and start on it.

        The adapter shows the result to the sender alone, however long it takes. It never raises.
        """

    async def home_opened(self, chat_id: str) -> None:
        """Note that someone opened Home, and return at once.

        The view comes later, through `Chat.show_home`.
        """


class ChatUnavailable(Exception):
    """An outage or a rate limit: the same call may work later."""

    def __init__(self, reason: str, *, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class ChatRefused(Exception):
    """The platform will never take this call: the bot is not in that channel, say."""


class CardRefused(ChatRefused):
    """The platform will not take this card, and might take a smaller one."""


class MessageGone(ChatRefused):
    """Someone deleted the message that was to be updated."""


class Chat(Protocol):
    """A chat platform.

    Each method tries once, within a time limit, and fails with one of the errors above.
    """

    @property
    def platform(self) -> str: ...

    async def post(self, place: Place, card: Card, *, key: str = "") -> Posted:
        """Post a card.

        Where the platform's reply can be lost, `key` travels in the message and comes back in its
        clicks.
        """

    async def find(self, place: Place, key: str) -> Posted | None:
        """Return the message recently posted with this key.

        Return None if there is none, or if the platform will not say.
        """

    async def update(self, handle: str, card: Card) -> None: ...

    async def whisper(self, place: Place, chat_id: str, text: str) -> None:
        """Tell one person something, near `place` if the platform can do that privately."""

    async def send_file(self, click: Click, file: OutgoingFile) -> None:
        """Answer a click with a file, in the direct chat of whoever clicked.

        A platform may first ask them to accept it. Their yes arrives as the same click, with
        `consent`, so the bot checks their rights afresh and nobody has to keep the file meanwhile.
        """

    async def show_home(self, chat_id: str, card: Card) -> None:
        """Show a card in a person's Home view. Do nothing on a platform that has no such view."""

    async def member_name(self, chat_id: str) -> str | None:
        """Return a full member's name.

        Return None for a guest, a bot, someone who has left, or anyone from another workspace or
        tenant.
        """

    async def memberships(self, chat_ids: Collection[str]) -> dict[str, Membership]:
        """Return each of these people's membership. The answer may be a few minutes old."""

    async def members(self, channel: str) -> set[str]:
        """Return the chat ids of the people in a channel."""

    async def has_outsiders(self, channel: str, *, allow_guests: bool = False) -> bool:
        """Whether another organisation can read a channel, or a guest where none is allowed."""

    async def download(self, attachment: Attachment, *, most_bytes: int) -> bytes:
        """Download a file, from the platform's own hosts only.

        A ChatRefused from here is worded for the file's sender.
        """
