"""Charts and pictures, uploaded as the bot's own unshared files."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from okayed.adapters.chat.chart import png
from okayed.adapters.chat.slack.api import Api, call
from okayed.adapters.chat.slack.blocks import Uploads
from okayed.adapters.chat.slack.recent import Recent
from okayed.bot.domain.cards import Card, Chart, Picture
from okayed.bot.ports.chat import CardRefused

log = logging.getLogger(__name__)

Sent = TypeVar("Sent")

# The longest that a message waits for an upload which hangs.
_UPLOAD_SECONDS = 3
# Slack refuses a block that names a file until it has processed the file.
_PROCESSING_SECONDS = 1


class Pictures:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._files: Recent[str] = Recent(seconds=3_600)

    async def upload(self, card: Card) -> Uploads:
        """Leaves out whatever fails."""
        missing = _pictures(card) - self.uploaded(card).keys()
        await asyncio.gather(*map(self._upload, missing))
        return self.uploaded(card)

    def uploaded(self, card: Card) -> Uploads:
        return {part: file for part in _pictures(card) if (file := self._files.get(_key(part)))}

    async def _upload(self, part: Chart | Picture) -> None:
        try:
            if isinstance(part, Chart):
                name, content = "chart.png", await asyncio.to_thread(png, part)
            else:
                name, content = "picture.jpg", part.jpeg
            async with asyncio.timeout(_UPLOAD_SECONDS):
                reply = await call(self._api.client.files_upload_v2(filename=name, file=content))
            self._files.put(_key(part), reply["files"][0]["id"])
        except Exception as error:  # Nothing about a picture is worth losing its card for.
            log.warning("A picture was not uploaded to Slack: %s", type(error).__name__)


def _pictures(card: Card) -> set[Chart | Picture]:
    return {part for part in card.parts if isinstance(part, Chart | Picture)}


def _key(part: Chart | Picture) -> bytes:
    return hashlib.sha256(part.jpeg if isinstance(part, Picture) else repr(part).encode()).digest()


async def send_with(uploads: Uploads, send: Callable[[Uploads], Awaitable[Sent]]) -> Sent:
    """Send with the pictures if Slack will take them, and otherwise without."""
    if uploads:
        with suppress(CardRefused):
            return await send(uploads)
        await asyncio.sleep(_PROCESSING_SECONDS)
        with suppress(CardRefused):
            return await send(uploads)
    return await send({})
