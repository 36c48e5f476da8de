"""Opening a shop from its settings."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.shop.database import Address, Shop
from okayed.adapters.targets.shop.target import ShopTarget
from okayed.adapters.targets.shop.writer import ShopWriter
from okayed.adapters.targets.sql.addresses import address
from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.opening import connect
from okayed.bot.domain.clock import Clock
from okayed.bot.ports.write import OpenTarget
from okayed.bot.settings import Currency

__all__ = ["Shop", "as_target", "open_shop", "open_target"]


class _Options(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    currency: Currency = "USD"
    url: str | None = None
    url_env: str | None = None


def _address(context: TargetContext, options: _Options) -> tuple[str, str]:
    """The database's URL, and the name of the setting that gave it."""
    url, key = address(context, url=options.url, url_env=options.url_env)
    return url or f"sqlite:///{context.name}.db", key


def shop_address(context: TargetContext) -> str:
    return _address(context, context.options(_Options))[0]


def shop_schema(name: str) -> str:
    return f"shop_{name}"


@asynccontextmanager
async def connected(
    name: str, at: Address, currency: str, clock: Clock, timezone: ZoneInfo
) -> AsyncIterator[Shop]:
    schema = shop_schema(name)
    database = connect(at.url, folder=at.folder, schema=schema, key=at.setting, environ=at.environ)
    shop = Shop(name, at, database, currency, clock, timezone)
    try:
        yield shop
    finally:
        await shop.workers.close()
        await database.close()


def _connected(context: TargetContext) -> AbstractAsyncContextManager[Shop]:
    options = context.options(_Options)
    environ = {name: v for name, v in context.environ.items() if name.startswith(("PG", "DYNO"))}
    at = Address(*_address(context, options), context.folder.absolute(), environ)
    return connected(context.name, at, options.currency, context.clock, context.timezone)


@asynccontextmanager
async def open_shop(context: TargetContext) -> AsyncIterator[Shop]:
    """For the operator's commands, which need the database now."""
    async with _connected(context) as shop:
        await shop.migrate()
        yield shop


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    async with _connected(context) as shop:
        with suppress(DatabaseUnavailable):
            await shop.migrate()
        yield as_target(shop)


def as_target(shop: Shop) -> OpenTarget:
    return OpenTarget(ShopTarget(shop), ShopWriter(shop))
