"""One installation: its settings, its environment and its clock."""

import os
from dataclasses import dataclass
from pathlib import Path

from okayed.bot.domain.clock import Clock, utc_now
from okayed.bot.main.platforms import check_channel
from okayed.bot.settings import Environment, Settings, load_environment, load_settings

FileStamp = tuple[int, ...] | None
"""A value that changes whenever a file is written or replaced. It is None for a missing file."""


@dataclass(frozen=True)
class Site:
    settings: Settings
    config: Path
    stamp: FileStamp
    """The file's stamp from before it was read, so that no later change goes unnoticed."""
    environ: dict[str, str]
    environment: Environment
    clock: Clock

    @property
    def folder(self) -> Path:
        return self.config.parent

    @classmethod
    def load(
        cls, config: Path, environ: dict[str, str] | None = None, clock: Clock = utc_now
    ) -> "Site":
        environ = dict(os.environ) if environ is None else environ
        stamp = stamp_of(config)
        settings = checked_settings(config)
        return cls(settings, config.absolute(), stamp, environ, load_environment(environ), clock)


def checked_settings(config: Path) -> Settings:
    """Load the settings, and check that each channel's id belongs to a known platform."""
    settings = load_settings(config)
    for name, channel in settings.channels.items():
        check_channel(channel.id, key=f"{config}: channels.{name}.id")
    return settings


def stamp_of(path: Path) -> FileStamp:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
