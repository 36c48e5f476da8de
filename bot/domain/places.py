"""Where a message is, or should go."""

from dataclasses import dataclass

from okayed.bot.domain.people import platform_of


@dataclass(frozen=True, slots=True)
class Place:
    channel: str = ""
    """The channel's chat id. It may be empty for a direct chat, which the adapter then opens."""
    thread: str = ""
    person: str = ""
    """The other person's chat id in a one-to-one chat with the bot, and otherwise empty."""

    @property
    def conversation(self) -> str:
        return self.person or self.channel

    @property
    def platform(self) -> str:
        return platform_of(self.conversation)
