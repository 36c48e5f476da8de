"""Opening a server from its settings. The SDK is imported only once they have passed."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.mcp.declaration import McpSettings
from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.write import OpenTarget

if TYPE_CHECKING:
    from okayed.adapters.targets.mcp.server import Dial

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    declaration = context.options(McpSettings)
    _stop_at([f"targets.{context.name}.{key}: {what}" for key, what in declaration.mistakes()])
    vault = context.vault() if declaration.login else None
    token = declaration.token_env and _variable(context, "token_env", declaration.token_env).strip()

    from okayed.adapters.targets.mcp import access, catalogue, health, server, target, writer

    label = declaration.label or context.name
    connections = server.McpServer(await _dial(context, declaration))
    tools = catalogue.ToolCatalogue(declaration, label)
    assert context.pins
    reach = access.Access(
        context.name, label, declaration, tools, context.pins, connections, vault, token
    )
    async with AsyncExitStack() as stack:
        stack.push_async_callback(connections.close)
        # Forms then have their fields, though the server is down or lists nothing without a token.
        await reach.check_pins({})
        listing = await health.survey(reach)
        if not isinstance(listing, Exception):
            _stop_at(health.mistakes_against(reach, listing))
        elif not declaration.login:
            log.warning("no tools listed", extra={"target": context.name, "error": repr(listing)})
            stack.callback(asyncio.create_task(health.await_return(reach)).cancel)
        yield OpenTarget(target.McpTarget(reach), writer.McpWriter(reach))


def _stop_at(mistakes: list[str]) -> None:
    if mistakes:
        raise OkayedError(f"{'; '.join(mistakes[:5])}.")


def _variable(context: TargetContext, key: str, name: str) -> str:
    if not context.environ.get(name):
        raise OkayedError(f"targets.{context.name}.{key} names {name}, which is not set. Set it.")
    return context.environ[name]


async def _dial(context: TargetContext, declaration: McpSettings) -> "Dial":
    import httpx2

    from okayed.adapters.targets.mcp.server import over_http, over_stdio

    if declaration.url:
        return over_http(declaration.url, await asyncio.to_thread(httpx2.create_ssl_context))
    assert declaration.command
    written, *arguments = declaration.command
    place = str(context.folder.absolute() / written) if "/" in written else written
    if not (program := shutil.which(place, path=context.environ.get("PATH"))):
        key = f"targets.{context.name}.command"
        raise OkayedError(f"{key}: there is no program {written}. Install it, or give its path.")
    env = {name: _variable(context, "env", name) for name in declaration.env}
    variable = declaration.login.token_variable if declaration.login else None
    return over_stdio([program, *arguments], context.folder, env, variable)
