"""Slack as a platform: the chat port, and the two ways in which events arrive."""

import time
from functools import partial

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from okayed.adapters.chat.background import Background
from okayed.adapters.chat.slack.api import Api, library_log
from okayed.adapters.chat.slack.chat import SlackChat
from okayed.adapters.chat.slack.diagnosis import diagnose
from okayed.adapters.chat.slack.listeners import bolt_app
from okayed.adapters.chat.slack.screening import check_payload
from okayed.adapters.chat.slack.socket_mode import Socket
from okayed.bot.ports.chat import Receiver
from okayed.bot.ports.health import Finding
from okayed.manifests.slack import EVENTS_PATH


class SlackPlatform(SlackChat):
    def __init__(self, api: Api, *, app_token: str | None, signing_secret: str | None) -> None:
        super().__init__(api)
        self._app_token = app_token
        self._signing_secret = signing_secret
        self._socket: Socket | None = None
        self._stopped = False
        self._connecting = Background()
        self._answering = Background()

    def routes(self, receiver: Receiver) -> list[web.RouteDef]:
        if not self._signing_secret:
            return []
        app = bolt_app(self, receiver, self._answering)
        verifier = SignatureVerifier(self._signing_secret)
        return [web.post(EVENTS_PATH, partial(self._take_request, app, verifier))]

    async def listen(self, receiver: Receiver) -> None:
        self._connecting.start(self._learn_workspace())
        if self._app_token:
            app = bolt_app(self, receiver, self._answering)
            self._socket = Socket(self._app_token, library_log(), self.api.client)
            self._socket.socket_mode_request_listeners.append(partial(self._take_envelope, app))
            self._connecting.start(self._socket.connect())

    async def stop_listening(self) -> None:
        self._stopped = True
        await self._connecting.cancel()
        await self._answering.finish()
        if socket := self._socket:
            self._socket = None
            await socket.close()  # type: ignore[no-untyped-call]

    async def diagnose(self, channels: list[str]) -> list[Finding]:
        return await diagnose(self, channels, app_token=self._app_token)

    async def close(self) -> None:
        await self.stop_listening()
        await self.api.session.close()

    async def _learn_workspace(self) -> None:
        """So that the first event need not wait for it."""
        await self.api.installation()

    async def _take_request(
        self, app: AsyncApp, verifier: SignatureVerifier, request: web.Request
    ) -> web.Response:
        timestamp = request.headers.get("X-Slack-Request-Timestamp")
        signature = request.headers.get("X-Slack-Signature")
        if not verifier.is_valid(await request.read(), timestamp, signature):
            return web.Response(status=401, text="The signature is missing, wrong or stale.")
        if self._stopped:
            return web.Response(status=503)
        try:
            check_payload(await request.text())
            parsed = await to_bolt_request(request)
        except ValueError:
            return web.Response(status=400, text="The body is malformed, or is past a limit.")
        return await to_aiohttp_response(await app.async_dispatch(parsed))

    async def _take_envelope(
        self, app: AsyncApp, socket: AsyncBaseSocketModeClient, envelope: SocketModeRequest
    ) -> None:
        async def dispatch() -> None:
            started = time.time()
            response = await run_async_bolt_app(app, envelope)
            await send_async_response(socket, envelope, response, started)

        if not self._stopped:
            self._answering.start(dispatch())
