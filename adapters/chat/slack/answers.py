"""Showing the answer to a click to whoever clicked, within Slack's deadlines."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from okayed.adapters.chat.background import Background
from okayed.adapters.chat.retrying import retry_chat
from okayed.adapters.chat.slack.api import call
from okayed.adapters.chat.slack.blocks import Uploads
from okayed.adapters.chat.slack.chat import SlackChat
from okayed.adapters.chat.slack.modals import ModalOrigin, card_of, modal
from okayed.adapters.chat.slack.text import Json
from okayed.bot.cards.paging import pages
from okayed.bot.domain.cards import Card, Dialog, Form, Notice, Response, Text
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable, Click

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# A trigger, like a submission's acknowledgement, must reach Slack within 3 seconds.
_OPENING_SECONDS = 1.8
_SUBMISSION_SECONDS = 2.0
# An update that overtook a submission's acknowledgement would be overwritten by it.
_HEAD_START_SECONDS = 1

# A private answer is in no outbox, so it rides out a short outage here.
_RETRY_SECONDS = (1, 4, 10)
_LONGEST_RETRY_SECONDS = 60

_WAITING = Dialog("okayed", Card.saying("One moment…"))
_DONE = "The card shows where this stands now. You can close this."
_PRESS_AGAIN = "I could not show the form. Press the button again."


@dataclass(frozen=True)
class ClickAnswer:
    """The answer to one click, which may not be ready yet."""

    chat: SlackChat
    click: Click
    response: asyncio.Future[Response]
    arrived: float
    """When the click came, by the loop's clock."""

    async def to_press(self, *, trigger: str) -> None:
        """For a button on a message or on Home."""
        if self.click.action.opens_dialog and not await self._ready(_OPENING_SECONDS):
            view = await self._open(_WAITING, trigger)
            await (self.in_modal(view) if view else self.privately())
            return
        shown = await self.response
        if isinstance(shown, Dialog | Form) and (view := await self._open(shown, trigger)):
            await self._add_pictures(shown, view)
        else:
            await self.privately()

    async def in_modal(self, view: Json) -> None:
        """Replace what an open modal shows."""
        shown = await self.response
        if not isinstance(shown, Dialog | Form):
            title = view.get("title", {}).get("text", "okayed")
            shown = Dialog(title, Card.saying(shown.text if shown else _DONE))
        try:
            updated = await _patiently(lambda: self._update(shown, view["id"], {}))
        except (ChatRefused, ChatUnavailable):
            await self.privately()
        else:
            await self._add_pictures(shown, updated)

    async def to_submission(self, view: Json, background: Background) -> Json:
        """What to acknowledge with. The modal stays open until it is known not to be sent back."""
        if not await self._ready(_SUBMISSION_SECONDS):
            background.start(self._after_acknowledging(view))
            return {"response_action": "update", "view": self._modal(_WAITING, {})}
        if isinstance(shown := self.response.result(), Dialog | Form):
            return {"response_action": "update", "view": self._modal(shown, {})}
        background.start(self.privately())
        return {}

    async def privately(self) -> None:
        """Without a modal: as a whisper, or in the person's own chat."""
        shown, sender = await self.response, self.click.sender
        if isinstance(shown, Dialog) or (isinstance(shown, Form) and shown.error):
            for card in [shown.card] if isinstance(shown, Dialog) else _typed_into(shown):
                await _patiently(partial(self.chat.post, Place(person=sender), card))
        elif shown:
            text = shown.text if isinstance(shown, Notice) else _PRESS_AGAIN
            await _patiently(lambda: self.chat.whisper(self.click.place, sender, text))

    async def _after_acknowledging(self, view: Json) -> None:
        await asyncio.sleep(_HEAD_START_SECONDS)
        await self.in_modal(view)

    async def _ready(self, seconds: float) -> bool:
        left = self.arrived + seconds - asyncio.get_running_loop().time()
        done, _ = await asyncio.wait([self.response], timeout=max(left, 0))
        return bool(done)

    def _modal(self, shown: Dialog | Form, uploads: Uploads) -> Json:
        return modal(shown, ModalOrigin(self.click.place, self.click.from_home), uploads)

    async def _open(self, shown: Dialog | Form, trigger: str) -> Json | None:
        view = self._modal(shown, {})
        try:
            reply = await call(self.chat.api.client.views_open(trigger_id=trigger, view=view))
        except (ChatRefused, ChatUnavailable) as error:
            log.warning("Slack did not open a dialog: %s", error)
            return None
        return {"id": "", **reply.get("view", {})}

    async def _update(
        self,
        shown: Dialog | Form,
        view_id: str,
        uploads: Uploads,
        *,
        unless_past: str | None = None,
    ) -> Json:
        view = self._modal(shown, uploads)
        reply = await call(
            self.chat.api.client.views_update(view_id=view_id, view=view, hash=unless_past)
        )
        return {"id": view_id, **reply.get("view", {})}

    async def _add_pictures(self, shown: Dialog | Form, view: Json) -> None:
        """The words are already up. The hash keeps this from undoing a turn of the page."""
        show = partial(self._update, shown, view["id"], unless_past=view.get("hash"))
        await self.chat.pictures.add(card_of(shown), show)


def _typed_into(form: Form) -> list[Card]:
    """A form that was sent back and cannot be shown, as words to copy from."""
    error = Text(f"{form.error} {_PRESS_AGAIN} This is what it held.", tone="bad")
    held = (Text(field.value, field.label) for field in form.inputs if field.value)
    return [Card(parts=page) for page in pages((error, *held))]


async def _patiently(attempt: Callable[[], Awaitable[Result]]) -> Result:
    return await retry_chat(attempt, pauses=_RETRY_SECONDS, longest_pause=_LONGEST_RETRY_SECONDS)
