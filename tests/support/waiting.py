"""Waiting for something that another task or process does."""

import asyncio
import inspect


async def eventually(look, *, seconds=30, every=0.01):
    """Return the first true result of `look`, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            found = look()
            if inspect.isawaitable(found):
                found = await found
            if found:
                return found
            await asyncio.sleep(every)
