"""Charts and pictures, uploaded as the bot's own unshared files."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable

from okayed.adapters.chat.chart import png
from okayed.adapters.chat.recent import Recent
from okayed.adapters.chat.slack.api import Api, call
from okayed.adapters.chat.slack.blocks import Uploads
from okayed.bot.domain.cards import Card, Chart, Picture
from okayed.bot.ports.chat import CardRefused, ChatRefused, ChatUnavailable

log = logging.getLogger(__name__)

# The longest that a conversation's next message waits for an upload which hangs.
_UPLOAD_SECONDS = 5
# Slack refuses a block that names a file until it has processed the file.
_PROCESSING_SECONDS = (0, 1, 2)


class Pictures:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._files: Recent[str] = Recent(seconds=3_600)

    async def add(self, card: Card, show: Callable[[Uploads], Awaitable[object]]) -> None:
        """Show a card again with its pictures. Its words are already up, and stay if this fails."""
        parts = {part for part in card.parts if isinstance(part, Chart | Picture)}
        await asyncio.gather(*(self._upload(p) for p in parts if not self._files.get(_key(p))))
        if not (uploads := {part: file for part in parts if (file := self._files.get(_key(part)))}):
            return
        for pause in _PROCESSING_SECONDS:
            await asyncio.sleep(pause)
            try:
                await show(uploads)
            except CardRefused:
                continue
            except (ChatRefused, ChatUnavailable):
                break
            return
        log.warning("Slack did not show an uploaded picture")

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


def _key(part: Chart | Picture) -> bytes:
    return hashlib.sha256(part.jpeg if isinstance(part, Picture) else repr(part).encode()).digest()
