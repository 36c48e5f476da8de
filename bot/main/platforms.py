"""The chat platforms that there are. Each is a package in adapters/chat, and a line here."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from okayed.adapters.chat.context import PlatformContext
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import CHAT_ID, platform_of
from okayed.bot.domain.wording import listed

if TYPE_CHECKING:
    from okayed.adapters.chat.platform import Platform


@dataclass(frozen=True)
class PlatformEntry:
    variables: tuple[str, ...]
    """The environment variables, any one of which turns the platform on."""
    person: str
    channel: str
    """How a channel's id is written, for error messages. `person` is the same for a person's."""


PLATFORMS = {
    "slack": PlatformEntry(("SLACK_BOT_TOKEN",), "slack:TEAM:USER", "slack:TEAM:CHANNEL"),
    "teams": PlatformEntry(
        ("MICROSOFT_APP_ID", "OKAYED_TEAMS_DEVELOPMENT"),
        "teams:TENANT:OBJECT_ID",
        "teams:TENANT:CHANNEL",
    ),
}
_DEMO = "web"
"""The demo's platform. No variable turns it on, but commands accept its settings and people."""


def open_platform(name: str, context: PlatformContext) -> "Platform":
    # Imported by name, so that a site loads only the libraries that it uses.
    module = importlib.import_module(f"okayed.adapters.chat.{name}.opening")
    platform: Platform = module.open_platform(context)
    return platform


def check_person(chat_id: str) -> None:
    if not _is_known(chat_id):
        forms = listed([entry.person for entry in PLATFORMS.values()], joiner="or")
        raise OkayedError(f"'{chat_id}' is not a chat id. Write {forms}.")


def check_channel(channel: str, *, key: str) -> None:
    if not _is_known(channel):
        forms = listed([entry.channel for entry in PLATFORMS.values()], joiner="or")
        raise OkayedError(f"{key}: write {forms}")


def _is_known(chat_id: str) -> bool:
    return bool(CHAT_ID.fullmatch(chat_id)) and platform_of(chat_id) in (*PLATFORMS, _DEMO)
