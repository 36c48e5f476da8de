"""What every target is opened with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from okayed.bot.domain.clock import Clock
from okayed.bot.domain.errors import OkayedError, describe
from okayed.bot.ports.memory import Memory
from okayed.bot.ports.pins import Pins

if TYPE_CHECKING:
    from aiohttp import web

Options = TypeVar("Options", bound=BaseModel)


@dataclass(frozen=True)
class TargetContext:
    """Each kind has `open_target(context)`, an async context manager that gives an OpenTarget.

    Bad settings raise OkayedError. An outage does not stop the start.
    """

    name: str
    table: Mapping[str, Any]
    """The target's table in the settings, without `kind`."""
    folder: Path
    """Relative paths start here."""
    environ: Mapping[str, str]
    clock: Clock
    timezone: ZoneInfo
    vault: Callable[[], Memory]
    """This target's encrypted memory. Raises OkayedError when there is no secret key."""
    routes: "list[web.RouteDef]" = field(default_factory=list)
    """Pages that the target wants served, such as an OAuth callback."""
    pins: Pins | None = None
    """None for a command that opens no store."""

    def options(self, model: type[Options]) -> Options:
        try:
            return model.model_validate(self.table)
        except ValidationError as error:
            raise OkayedError(describe(error, under=("targets", self.name))) from None
