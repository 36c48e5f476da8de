"""Who and what is in the browser chat. The page builds itself from this."""

from dataclasses import dataclass, field

PREFIX = "web:demo:"


def chat_id(name: str) -> str:
    """People and channels are both named so."""
    return PREFIX + name


def name_of(chat_id: str) -> str:
    return chat_id.removeprefix(PREFIX)


@dataclass(frozen=True, slots=True)
class Member:
    display_name: str
    about: str = ""
    """One line on what they may do."""
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SampleFile:
    """A file that the page offers to send."""

    label: str
    name: str
    content: bytes


@dataclass
class Workspace:
    title: str = ""
    timezone: str = "UTC"
    """For the times beside posts, so that they agree with the times on cards."""
    people: dict[str, Member] = field(default_factory=dict)
    """By name. The page opens as the first."""
    channels: dict[str, str] = field(default_factory=dict)
    """Each channel's topic, by name. Everyone is in every channel."""
    welcome: str = ""
    """Shown at the top of the first channel."""
    note: str = ""
    """Shown under the box that people type in."""
    samples: tuple[SampleFile, ...] = ()
