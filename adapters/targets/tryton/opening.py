"""Opening a Tryton from its settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date

from pydantic import BaseModel, ConfigDict, Field

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.erp.addresses import Address
from okayed.adapters.targets.erp.http import json_client
from okayed.adapters.targets.tryton.server import Keys, TrytonServer
from okayed.adapters.targets.tryton.target import TrytonTarget
from okayed.adapters.targets.tryton.writer import TrytonWriter
from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.write import OpenTarget


class _Options(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    url: Address
    database: str = Field(pattern=r"^[\w-][\w.-]*$")
    currency: str | None = Field(default=None, pattern="^[A-Z]{3}$")
    key_env: dict[str, str] = {}
    """For logins that nobody links in chat: the variable that holds each one's key."""
    timeout_seconds: float = Field(default=60, gt=0)
    page_size: int = Field(default=200, ge=1, le=1_000)
    """Tryton's cost for each record rises with the size of its page."""


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    options, given = context.options(_Options), {}
    for login, variable in options.key_env.items():
        given[login] = context.environ.get(variable, "").strip()
        if not (given[login].isascii() and given[login].isalnum()):
            raise OkayedError(
                f"targets.{context.name}.key_env names {variable}, which holds no key. "
                f"Set it to {login}'s application key for okayed."
            )
    keys, url = Keys(context.vault(), given), options.url
    address = f"{url}/{options.database}"

    def today() -> date:
        return context.clock().astimezone(context.timezone).date()

    async with json_client(address, label="Tryton", seconds=options.timeout_seconds) as http:
        server = TrytonServer(context.name, url, options.database, http, keys, options.page_size)
        target = TrytonTarget(server, context.clock, today, currency=options.currency)
        yield OpenTarget(target, TrytonWriter(server, today))
