"""Trying a call to a chat platform again, to ride out a short outage or a rate limit."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from okayed.bot.ports.chat import ChatUnavailable

Result = TypeVar("Result")


async def retry_chat(
    attempt: Callable[[], Awaitable[Result]], *, pauses: Sequence[float], longest_pause: float
) -> Result:
    """Try once more after each pause, in seconds, and then let ChatUnavailable through.

    A wait that the platform asks for takes the place of the pause, up to `longest_pause`.
    """
    for pause in pauses:
        try:
            return await attempt()
        except ChatUnavailable as error:
            asked = pause if error.retry_after is None else error.retry_after
            await asyncio.sleep(min(asked, longest_pause))
    return await attempt()
