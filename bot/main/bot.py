"""Putting a bot together from a site's settings."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.models.anthropic import open_model
from okayed.bot.database import files
from okayed.bot.database.transactions import Database
from okayed.bot.domain.people import BUILT_IN
from okayed.bot.flows.assistant.spend_cap import MeteredModel
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import Feature
from okayed.bot.flows.jobs.sweeps import check_sweeps
from okayed.bot.flows.schedules.target import OwnTarget
from okayed.bot.gate.check_settings import rulebook_for
from okayed.bot.gate.gate import Gate, Live, Policy
from okayed.bot.gate.schedule_writer import ScheduleWriter
from okayed.bot.main.buying import buying_for
from okayed.bot.main.platforms import PLATFORMS, open_platform
from okayed.bot.main.site import Site
from okayed.bot.main.targets import open_target, target_context
from okayed.bot.ports.memory import Memory
from okayed.bot.settings import STORE_FILE
from okayed.store.key_values import StoredMemory
from okayed.store.opening import open_store
from okayed.store.pins import StoredPins

if TYPE_CHECKING:
    from aiohttp import web

    from okayed.adapters.chat.platform import Platform


@dataclass(frozen=True)
class Parts:
    """An open bot, with the platforms and routes that a server needs in order to run it."""

    bot: Bot
    platforms: "list[Platform]"
    routes: "list[web.RouteDef]" = field(default_factory=list)
    """The pages that targets want served."""


@asynccontextmanager
async def open_bot(site: Site) -> AsyncIterator[Bot]:
    """Open a bot with no chat platform, for commands. A running server posts what it queues."""
    async with open_parts(site, chat=False) as parts:
        yield parts.bot


@asynccontextmanager
async def open_parts(
    site: Site, *, chat: bool, extra: "Sequence[Platform]" = (), features: Sequence[Feature] = ()
) -> AsyncIterator[Parts]:
    """Open all that a site uses. `extra` and `features` add to what its settings turn on."""
    async with AsyncExitStack() as stack:
        url = site.environment.database_url
        store = await stack.enter_async_context(
            open_store(url, folder=site.folder, environ=site.environ)
        )
        _forbid_second_store(site)
        routes: list[web.RouteDef] = []
        gate = await _open_gate(site, store, routes, stack)
        platforms = []
        for platform in (*extra, *(_open_platforms(site, store) if chat else ())):
            stack.push_async_callback(platform.close)
            platforms.append(platform)
        model = None
        if site.environ.get("ANTHROPIC_API_KEY"):
            model = MeteredModel(await stack.enter_async_context(open_model(site.environ)), gate)
        chats = {platform.platform: platform for platform in platforms}
        features = (*buying_for(site.settings, gate.targets, model), *features)
        hooks = {name: [f.hooks for f in features if name in f.targets] for name in gate.targets}
        bot = Bot(replace(gate, hooks=hooks), chats, model, features)
        bot = _with_own_target(bot)
        stack.push_async_callback(bot.selects.close)
        check_sweeps(bot, site.settings)
        yield Parts(bot, platforms, routes)


def _with_own_target(bot: Bot) -> Bot:
    """Add okayed's own target, which reads through the very bot that it is part of."""
    if BUILT_IN in bot.targets:
        return bot
    targets, writers = dict(bot.gate.targets), dict(bot.gate._writers)  # noqa: SLF001
    bot = replace(bot, gate=replace(bot.gate, targets=targets, _writers=writers))
    own = targets[BUILT_IN] = OwnTarget(bot)
    writers[BUILT_IN] = ScheduleWriter(bot.gate, own.check)
    return bot


def _forbid_second_store(site: Site) -> None:
    """Keep a shell that lacks this site's DATABASE_URL from making a new store in its folder."""
    # A folder that cannot be written, as in many containers, cannot get a new store either.
    with suppress(OSError):
        files.expect(site.folder / STORE_FILE)


async def _open_gate(
    site: Site, store: Database, routes: "list[web.RouteDef]", stack: AsyncExitStack
) -> Gate:
    opened = {}
    for name, target in site.settings.targets.items():
        vault, pins = partial(_vault, site, store, name), StoredPins(store, name, site.clock)
        context = target_context(site, name, vault, pins)
        opened[name] = await stack.enter_async_context(open_target(target.kind, context))
        routes += context.routes
    targets = {name: halves.target for name, halves in opened.items()}
    return Gate(
        store=store,
        targets=targets,
        _writers={name: halves.writer for name, halves in opened.items()},
        live=Live(Policy(site.settings, rulebook_for(site.settings, targets))),
        clock=site.clock,
        lease=timedelta(seconds=site.environment.okayed_lease_seconds),
    )


def _vault(site: Site, store: Database, target: str) -> Memory:
    from okayed.store.vault import Vault

    return Vault(StoredMemory(store, f"vault/{target}"), site.environment.okayed_secret_key)


def _open_platforms(site: Site, store: Database) -> "list[Platform]":
    environ = {name: value for name, value in site.environ.items() if value.strip()}
    return [
        open_platform(
            name, PlatformContext(environ, site.environment.host, StoredMemory(store, name))
        )
        for name, entry in PLATFORMS.items()
        if any(variable in environ for variable in entry.variables)
    ]
