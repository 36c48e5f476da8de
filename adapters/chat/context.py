"""What every chat platform is opened with."""

from collections.abc import Mapping
from dataclasses import dataclass

from okayed.bot.ports.memory import Memory


@dataclass(frozen=True)
class PlatformContext:
    """Each platform has `open_platform(context) -> Platform`, called on the running loop.

    It is called only when the platform's main variable is set, makes no request, and raises
    OkayedError when the other variables are missing or unsafe.
    """

    environ: Mapping[str, str]
    """Blank variables are left out."""
    host: str
    """The address that the server listens on."""
    memory: Memory
