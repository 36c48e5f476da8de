"""What a scenario may do on any chat surface, as a person would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Shown:
    """One message, dialog or private notice, as it reads now."""

    id: str
    text: str
    """All that a person can read on it, unescaped, with notification and confirmation text."""
    buttons: tuple[str, ...] = ()
    thread: str = ""
    """Pass it to `say` to reply to this message."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """A form's values, by label."""
    pictures: int = 0
    file: tuple[str, bytes] | None = None
    """The name and content of a file that the bot sent."""
    raw: object = None
    """The platform's own payload at the time, so that an old button can still be pressed."""


class Surface(Protocol):
    """The far side of one chat platform. People and channels are made on first mention.

    Each kind has an async context manager that starts it, such as `slack_surface("http")`.
    A person named "ann" has the display name "Ann".
    """

    env: Mapping[str, str]
    """The variables that turn this platform on in the bot and point it here."""

    async def connect(self, *urls: str) -> None:
        """Learn where bots listen, and wait until one can be reached. Events go to each in turn."""

    def chat_id(self, who: str) -> str: ...

    def channel_id(self, channel: str) -> str: ...

    def make_guest(self, who: str) -> None: ...

    def add_guest(self, who: str, channel: str) -> None:
        """Make someone a guest, and put them in a channel."""

    def share(self, channel: str) -> None:
        """Open a channel to another organisation."""

    def fail(self, times: int, *, status: int) -> None:
        """Answer the next posts and updates with this status. A 429 asks for no real wait."""

    def lose_reply(self, *, channel: str | None = None, who: str = "") -> None:
        """Show the next post there that has buttons, and answer with an error. Not for the demo."""

    def delete(self, shown: Shown) -> None:
        """As an administrator can. Not for the demo."""

    async def say(
        self,
        who: str,
        text: str,
        *,
        channel: str | None = None,
        thread: str = "",
        files: Sequence[tuple[str, bytes]] = (),
    ) -> str:
        """Mention the bot in a channel, or message it. Returns the thread, once acknowledged."""

    async def resend(self) -> None:
        """Deliver the last event again, as the platform does when an acknowledgement is late."""

    async def click(self, who: str, shown: Shown, label: str, *, row: str = "") -> None:
        """Press the button whose label starts so, and confirm. Returns once acknowledged.

        "Approve" never matches "Approve all". `row` is text from the heading of a list's row.
        """

    async def submit(self, who: str, form: Shown, values: Mapping[str, str]) -> None:
        """Type into inputs whose labels hold the given words, leave the rest, and submit."""

    def channel(self, channel: str) -> list[Shown]:
        """What everyone there sees, threads included, oldest first."""

    def direct(self, who: str) -> list[Shown]:
        """The lasting messages in a person's own chat with the bot, oldest first."""

    def private(self, who: str) -> list[Shown]:
        """All that this person alone was shown: `direct`, notices and dialogs, oldest first."""
