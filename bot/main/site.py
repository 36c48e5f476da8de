"""One installation: its settings, its environment and its clock."""

import os
from dataclasses import dataclass
from pathlib import Path

from okayed.bot.domain.clock import Clock, utc_now
from okayed.bot.main.platforms import check_channel
from okayed.bot.settings import Environment, Settings, load_environment, load_settings

FileStamp = tuple[int, ...] | None
"""Differs whenever a file is written or replaced. None if there is no file."""


@dataclass(frozen=True)
class Site:
    settings: Settings
    config: Path
    stamp: FileStamp
    """Taken before the settings were read, so that no later change to them goes unnoticed."""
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
