"""Keeping each open page up to date, over a websocket that carries one person's view."""

import asyncio
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web

from okayed.adapters.chat.web.history import ChatHistory
from okayed.adapters.chat.web.page import encode


class LiveViews:
    def __init__(self, history: ChatHistory) -> None:
        self._history = history
        self._sockets: set[web.WebSocketResponse] = set()

    async def serve(self, request: web.Request, person: str) -> web.WebSocketResponse:
        # A second is ample for a goodbye on loopback, and a frozen tab must not delay Ctrl-C.
        socket = web.WebSocketResponse(timeout=1, compress=False)
        await socket.prepare(request)
        self._sockets.add(socket)
        sending = asyncio.create_task(self._send_changes(socket, person))
        try:
            await socket.receive()  # The page says nothing here but goodbye.
        finally:
            sending.cancel()
            self._sockets.discard(socket)
        return socket

    async def close(self) -> None:
        await asyncio.gather(*(each.close(code=WSCloseCode.GOING_AWAY) for each in self._sockets))

    async def _send_changes(self, socket: web.WebSocketResponse, person: str) -> None:
        with suppress(ConnectionError):
            async for posts in self._history.follow(person):
                await socket.send_frame(encode(posts), WSMsgType.TEXT)
