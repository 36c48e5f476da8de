"""The Bolt app: hands each event to the bot, and acknowledges it only once it is stored."""

import asyncio
import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_sdk.web.async_client import AsyncWebClient

from okayed.adapters.chat.background import Background
from okayed.adapters.chat.slack import payloads
from okayed.adapters.chat.slack.answers import ClickAnswer
from okayed.adapters.chat.slack.api import Installation, library_log
from okayed.adapters.chat.slack.chat import SlackChat
from okayed.adapters.chat.slack.ids import qualified
from okayed.adapters.chat.slack.text import Json
from okayed.bot.ports.chat import Click, Receiver

_ANY = re.compile("")


def bolt_app(chat: SlackChat, receiver: Receiver, background: Background) -> AsyncApp:
    app = AsyncApp(
        # Bolt gives the logger of this name its own level, so it must not be ours.
        name=library_log().name,
        logger=library_log(),
        client=AsyncWebClient(base_url=chat.api.client.base_url, logger=library_log()),
        authorize=_Deferred(),  # type: ignore[no-untyped-call]
        # Otherwise Bolt acknowledges first, and polls for the acknowledgement besides.
        process_before_response=True,
        # The route checks the signature itself, before anything parses the body.
        request_verification_enabled=False,
        ignoring_self_events_enabled=False,
        attaching_function_token_enabled=False,
        attaching_conversation_kwargs_enabled=False,
    )
    listeners = _Listeners(chat, receiver, background)
    app.event(_ANY)(listeners.event)
    app.action(_ANY)(listeners.press)
    app.view(_ANY)(listeners.submission)
    app.command(_ANY)(listeners.command)
    return app


class _Deferred(AsyncAuthorize):
    """Leaves the workspace to the listeners: in an outage Bolt's own check would acknowledge."""

    async def __call__(self, **_: Any) -> AuthorizeResult:
        return AuthorizeResult(enterprise_id=None, team_id=None)


class _Listeners:
    """Bolt answers 500, or leaves the envelope unacknowledged, when one of these raises."""

    def __init__(self, chat: SlackChat, receiver: Receiver, background: Background) -> None:
        self._chat = chat
        self._receiver = receiver
        self._background = background

    async def event(self, body: Json) -> None:
        event = body["event"]
        if not (here := await self._if_ours(body)):
            return
        if event["type"] == "app_home_opened" and event.get("tab") == "home":
            await self._receiver.home_opened(qualified(team=here.team, slack_id=event["user"]))
        elif event["type"] in ("app_mention", "message") and (
            message := payloads.message(event, here)
        ):
            if message.in_reply:
                self._chat.note_reply(message.place)
            await self._receiver.message(message)

    async def command(self, body: Json, ack: AsyncAck) -> None:
        if here := await self._if_ours(body):
            await self._receiver.message(payloads.command(body, here))
        await ack()

    async def press(self, body: Json, ack: AsyncAck) -> None:
        arrived = asyncio.get_running_loop().time()
        if (here := await self._if_ours(body)) and (click := payloads.press(body, here)):
            answer = await self._store(click, arrived)
            if view := payloads.open_modal(body):
                self._background.start(answer.in_modal(view))
            else:
                self._background.start(answer.to_press(trigger=body.get("trigger_id", "")))
        await ack()

    async def submission(self, body: Json, ack: AsyncAck) -> None:
        arrived = asyncio.get_running_loop().time()
        if (here := await self._if_ours(body)) and (click := payloads.submission(body, here)):
            answer = await self._store(click, arrived)
            await ack(**await answer.to_submission(body["view"], self._background))
        else:
            await ack()

    async def _if_ours(self, body: Json) -> Installation | None:
        here = await self._chat.api.installation()
        return here if payloads.workspace(body) == here.team else None

    async def _store(self, click: Click, arrived: float) -> ClickAnswer:
        self._chat.note_reply(click.place)
        # Shielded, so that giving up on showing an answer never interrupts the work behind it.
        response = asyncio.shield(await self._receiver.click(click))
        return ClickAnswer(self._chat, click, response, arrived)
