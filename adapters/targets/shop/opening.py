"""Opening a shop from its settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import BaseModel, ConfigDict, Field

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.shop import migrations
from okayed.adapters.targets.shop.database import Shop
from okayed.bot.database.opening import connect, migrate
from okayed.bot.domain.errors import OkayedError

__all__ = ["Shop", "open_shop"]


class _Options(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    currency: str = Field(default="USD", pattern="^[A-Z]{3}$")
    url: str | None = None
    url_env: str | None = None


def _address(context: TargetContext, options: _Options) -> tuple[str, str]:
    """The database's URL, and the name of the setting that gave it."""
    table = f"targets.{context.name}"
    if options.url_env is None:
        return options.url or f"sqlite:///{context.name}.db", f"{table}.url"
    if options.url is not None:
        raise OkayedError(f"{table} has both url and url_env. Remove one.")
    if not context.environ.get(options.url_env):
        raise OkayedError(f"{table}.url_env names {options.url_env}, which is not set. Set it.")
    return context.environ[options.url_env], options.url_env


@asynccontextmanager
async def open_shop(context: TargetContext) -> AsyncIterator[Shop]:
    options = context.options(_Options)
    url, key = _address(context, options)
    schema = f"shop_{context.name}"
    database = connect(url, folder=context.folder, schema=schema, key=key, environ=context.environ)
    try:
        await migrate(database, migrations, name="shop's database")
        yield Shop(context.name, database, options.currency, context.clock, context.timezone)
    finally:
        await database.close()
