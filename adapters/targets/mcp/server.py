"""Connections to one server, one for each credential. This is all that touches the SDK."""

import asyncio
import json
import math
import os
import ssl
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, cast

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client import Transport
from mcp.client.oauth import AuthorizationRequiredError
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, CallToolResult, TextContent

from okayed.adapters.targets.mcp.tools import Json, RemoteTool, ToolReply
from okayed.bot.domain.refusals import TargetUnreachable

# Long enough for a package runner to start a server on a busy machine.
_CONNECT_SECONDS = 20
_LIST_SECONDS = 10
# Starting a process for each call would cost a second; keeping one for each person, their memory.
_IDLE_SECONDS = 300

Dial = Callable[[str | None], AbstractAsyncContextManager[Client]]
"""Opens a client with a token, or with none."""


class Denied(AuthorizationRequiredError):
    """HTTP 401 or 403, so the server did not act. The SDK fails only that request."""

    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status}")
        self.token_is_bad = status == 401


def over_stdio(
    command: Sequence[str], folder: Path, env: Mapping[str, str], token_variable: str | None
) -> Dial:
    @asynccontextmanager
    async def dial(token: str | None) -> AsyncIterator[Client]:
        own = {token_variable: token} if token_variable and token else {}
        process = StdioServerParameters(
            command=command[0], args=list(command[1:]), env={**env, **own}, cwd=folder
        )
        # A server's own log may hold tokens and business rows, which ours must not.
        async with (
            await anyio.open_file(os.devnull, "w") as nowhere,
            _client(stdio_client(process, cast(TextIO, nowhere.wrapped))) as client,
        ):
            yield client

    return dial


def over_http(url: str, trust: ssl.SSLContext) -> Dial:
    async def notice_denial(response: httpx2.Response) -> None:
        # Anything but a request may be turned away while a call is already being acted on.
        sent = response.request
        if response.status_code in (401, 403) and "method" in json.loads(sent.content or "{}"):
            raise Denied(response.status_code)

    @asynccontextmanager
    async def dial(token: str | None) -> AsyncIterator[Client]:
        async with (
            httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {token}"} if token else {},
                verify=trust,
                timeout=httpx2.Timeout(_CONNECT_SECONDS, read=None),
                event_hooks={"response": [notice_denial]},
            ) as http,
            _client(
                streamable_http_client(url, http_client=http, keep_open_on_network_error=True)
            ) as client,
        ):
            yield client

    return dial


def _client(transport: Transport) -> Client:
    return Client(transport, cache=None, validate_tool_results=False)


def _fault(error: BaseException) -> Denied | TargetUnreachable:
    """Only the kind of fault is kept, since its text may quote a token or a row."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Denied | TargetUnreachable):
        return error
    return TargetUnreachable(type(error).__name__)


@dataclass(frozen=True)
class McpSession:
    """A connection that answered a moment ago, with the tools that it offered then."""

    _client: Client
    tools: Mapping[str, RemoteTool]

    async def call(self, tool: str, arguments: Json, *, seconds: float) -> ToolReply:
        """Send one request. Raises Denied, or TargetUnreachable if it may have been acted on."""
        try:
            # Not Client.call_tool, which sends again when asked to or when a schema has changed.
            async with asyncio.timeout(seconds):
                result = await self._client.session.call_tool(
                    tool, arguments, allow_input_required=True
                )
        except Exception as error:
            if isinstance(error, MCPError) and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
                return ToolReply(error.message, failed=True)
            raise _fault(error) from None
        if not isinstance(result, CallToolResult):
            return ToolReply("The tool asks for more input, which okayed can't give.", failed=True)
        parts = (
            part.text if isinstance(part, TextContent) else f"[{part.type} left out]"
            for part in result.content
        )
        return ToolReply("\n".join(parts), result.structured_content, result.is_error)


class _Connection:
    """Lives in a task of its own, because the SDK must be entered and left in the same one."""

    def __init__(self, opening: AbstractAsyncContextManager[Client]) -> None:
        self._scope = anyio.CancelScope(deadline=anyio.current_time() + _CONNECT_SECONDS)
        self._settled = asyncio.Event()
        self._state: Client | Denied | TargetUnreachable = TargetUnreachable("no answer in time")
        self._users, self._retired = 0, False
        self.task = asyncio.create_task(self._hold(opening))

    @property
    def usable(self) -> bool:
        return not (self._retired or self._scope.cancel_called or self.task.done())

    @property
    def is_established(self) -> bool:
        return isinstance(self._state, Client)

    async def _hold(self, opening: AbstractAsyncContextManager[Client]) -> None:
        try:
            with self._scope:
                async with opening as self._state:
                    self._settled.set()
                    self._set_deadline()
                    await anyio.sleep_forever()
        except Exception as error:
            self._state = _fault(error)
        finally:
            self._settled.set()

    def _set_deadline(self) -> None:
        if self._settled.is_set() and not self.task.done():
            idle = math.inf if self._users else 0 if self._retired else _IDLE_SECONDS
            self._scope.deadline = anyio.current_time() + idle

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._users += 1
        self._set_deadline()
        try:
            yield
        finally:
            self._users -= 1
            self._set_deadline()

    def retire(self) -> None:
        """Close once idle. Closing at once could cut off someone's write."""
        self._retired = True
        self._set_deadline()

    def close(self) -> None:
        self._scope.cancel()

    async def session(self) -> McpSession:
        await self._settled.wait()
        try:
            if not isinstance(client := self._state, Client):
                raise client
            return McpSession(client, await _list_tools(client))
        except Exception as error:
            self.retire()
            raise _fault(error) from None


async def _list_tools(client: Client) -> dict[str, RemoteTool]:
    tools, cursor = {}, None
    async with asyncio.timeout(_LIST_SECONDS):
        while True:
            page = await client.list_tools(cursor=cursor)
            for one in page.tools:
                tool = RemoteTool(
                    one.name, one.description or "", one.input_schema, one.output_schema
                )
                tools[tool.name] = tool
            if not (cursor := page.next_cursor):
                return tools


class McpServer:
    def __init__(self, dial: Dial) -> None:
        self._dial = dial
        self._current: dict[str | None, _Connection] = {}
        self._open: set[_Connection] = set()

    @asynccontextmanager
    async def session(self, token: str | None) -> AsyncIterator[McpSession]:
        """Entering calls no tool. It raises Denied or TargetUnreachable."""
        while True:
            connection = self._connection(token)
            kept = connection.is_established
            with connection.in_use():
                try:
                    session = await connection.session()
                except TargetUnreachable:
                    if kept:
                        continue  # The server may have been restarted since.
                    raise
                yield session
                return

    def _connection(self, token: str | None) -> _Connection:
        if (connection := self._current.get(token)) and connection.usable:
            return connection
        fresh = self._current[token] = _Connection(self._dial(token))
        self._open.add(fresh)

        def drop(_: object) -> None:
            self._open.discard(fresh)
            if self._current.get(token) is fresh:
                del self._current[token]

        fresh.task.add_done_callback(drop)
        return fresh

    def hang_up(self, token: str | None) -> None:
        if connection := self._current.get(token):
            connection.retire()

    async def close(self) -> None:
        for connection in self._open:
            connection.close()
        await asyncio.gather(*(connection.task for connection in self._open))
