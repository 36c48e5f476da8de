"""Showing the result of a click to the person who clicked, and to nobody else.

Teams opens a dialog only in its answer to the click, within seconds, and its emulator opens
none. So dialogs and forms go to the person's own chat, where they can take as long as they need.
"""

import asyncio
import logging
from collections.abc import Awaitable

from okayed.adapters.chat.background import Background
from okayed.adapters.chat.retrying import retry_chat
from okayed.adapters.chat.teams.conversations import Conversations
from okayed.adapters.chat.teams.render import private_message
from okayed.bot.domain.cards import Dialog, Form, Notice, Response
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import CardRefused, ChatRefused, ChatUnavailable

log = logging.getLogger(__name__)

ANSWER_SECONDS = 2.5
"""Teams tells the person that a click failed after as little as five seconds."""

RECEIVED = "Received."
WORKING = "Working on it. The result will be on the card, or in your own chat with me."
SEE_CHAT = "I sent it to your own chat with me."
SEE_BELOW = "It is at the end of this chat."
_WAIT = "Working on it. There is no need to press again."
_TAKEN = "Received. The card shows the outcome."
_UNREACHABLE = "I could not message you. Open a chat with me, say hello, then press again."
_TOO_LARGE = "That is too large for Teams to show."
_FORM_TOO_LARGE = "This form is too large for Teams. Nothing changed. Ask for fewer lines at once."

_BANNER_CHARACTERS = 250
_RETRY_SECONDS = (0.5, 2, 5)  # Someone is waiting, and can press again after that.
_LONGEST_WAIT_SECONDS = 10


class Answers:
    def __init__(self, conversations: Conversations, showing: Background) -> None:
        self._conversations = conversations
        self._showing = showing

    def start(
        self, pending: Awaitable[Response], *, person: str, in_own_chat: bool, dialog: str | None
    ) -> asyncio.Future[str]:
        """Start showing a result. `dialog` is the handle of the dialog that was pressed, if any.

        Returns the words for the invoke's answer. Cancel them once it is too late for that.
        """
        words: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        result = asyncio.ensure_future(pending)
        self._showing.start(
            self._replace(result, words, person, dialog)
            if dialog
            else self._show(result, words, person, in_own_chat)
        )
        return words

    async def _show(
        self,
        result: asyncio.Future[Response],
        words: asyncio.Future[str],
        person: str,
        in_own_chat: bool,
    ) -> None:
        response = await asyncio.shield(result)
        if response is None:
            _say(words, RECEIVED)
        elif isinstance(response, Notice) and _fits_a_banner(response) and not words.done():
            _say(words, response.text)
        elif await self._deliver(response, person):
            _say(words, SEE_BELOW if in_own_chat else SEE_CHAT)
        else:
            _say(words, _UNREACHABLE)

    async def _replace(
        self, result: asyncio.Future[Response], words: asyncio.Future[str], person: str, dialog: str
    ) -> None:
        if not (await asyncio.wait([result], timeout=ANSWER_SECONDS))[0]:
            # So that a slow form cannot be submitted a second time.
            await self._deliver(Notice(_WAIT), person, dialog)
        response = await asyncio.shield(result) or Notice(_TAKEN)
        shown = await self._deliver(response, person, dialog) or await self._deliver(
            response, person
        )
        _say(words, RECEIVED if shown else _UNREACHABLE)

    async def _deliver(
        self, response: Notice | Dialog | Form, person: str, replacing: str | None = None
    ) -> bool:
        """Send a response, or a notice in its place if it is too large. False if neither went."""

        async def send() -> None:
            message = await private_message(response)
            if replacing:
                await self._conversations.replace(replacing, message)
            else:
                await self._conversations.send(Place(person=person), message)

        try:
            await retry_chat(send, pauses=_RETRY_SECONDS, longest_pause=_LONGEST_WAIT_SECONDS)
            return True
        except CardRefused:
            if isinstance(response, Form):
                # Sent beside the form, which still holds what was typed.
                return await self._deliver(Notice(response.error or _FORM_TOO_LARGE), person)
            if response != Notice(_TOO_LARGE):
                return await self._deliver(Notice(_TOO_LARGE), person, replacing)
        except (ChatRefused, ChatUnavailable):
            pass
        log.warning("Could not show %s the answer to a click", person)
        return False


def _fits_a_banner(notice: Notice) -> bool:
    """An invoke's answer shows as one short strip under the card."""
    return len(notice.text) <= _BANNER_CHARACTERS and "\n" not in notice.text


def _say(words: asyncio.Future[str], text: str) -> None:
    if not words.done():
        words.set_result(text)
