"""Running a team's functions, plain or async, without blocking the event loop."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from typing import Any, Self, TypeVar

from okayed.adapters.targets.python.results import WrongResult
from okayed.bot.domain import limits
from okayed.bot.domain.refusals import Cause, Refusal

log = logging.getLogger(__name__)
Value = TypeVar("Value")


class Runner:
    """One thread for one job.

    A connection then stays on the thread that opened it, and a function that hangs holds up
    nothing else.
    """

    def __init__(self, label: str) -> None:
        self._label = label
        self._thread = ThreadPoolExecutor(1, "okayed-python")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(wait=False)

    async def call(self, function: Callable[..., Value | Awaitable[Value]], *given: Any) -> Value:
        result = await asyncio.get_running_loop().run_in_executor(self._thread, function, *given)
        return await result if inspect.isawaitable(result) else result

    async def consult(self, name: str, question: Awaitable[Value]) -> Value | Refusal:
        """For what writes nothing, so that a fault or a long silence can count as a refusal."""
        try:
            async with asyncio.timeout(limits.READ_SECONDS):
                return await question
        except WrongResult as mistake:
            log.error("a Python target's result is wrong: %s", mistake, extra={"operation": name})
            reason = f"The code for {name} has a mistake that an operator must mend. {mistake}"
            return Refusal(reason, Cause.UNAVAILABLE, ())
        except Exception:
            log.exception("a Python target raised", extra={"operation": name})
            reason = (
                f"I couldn't check that with {self._label}. An operator can see why in the log."
            )
            return Refusal(reason, Cause.UNAVAILABLE, ())

    @asynccontextmanager
    async def inside(
        self, context: AbstractContextManager[Value] | AbstractAsyncContextManager[Value]
    ) -> AsyncIterator[Value]:
        if isinstance(context, AbstractAsyncContextManager):
            async with context as value:
                yield value
            return
        value = await self.call(context.__enter__)
        try:
            yield value
        except BaseException as error:
            await self.call(context.__exit__, type(error), error, error.__traceback__)
            raise
        await self.call(context.__exit__, None, None, None)
