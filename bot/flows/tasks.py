"""Tracking running tasks by key, so that none starts twice and shutdown can wait for them."""

import asyncio
import logging
from collections.abc import Coroutine, KeysView
from typing import Any, TypeVar

from okayed.bot.database.errors import DatabaseUnavailable

log = logging.getLogger(__name__)
Result = TypeVar("Result")


def report(error: BaseException, *, doing: str) -> None:
    """Log a fault, with its traceback unless it is only an outage of the database."""
    if isinstance(error, DatabaseUnavailable):
        log.error("%s", error, extra={"doing": doing})
    else:
        log.error("unexpected fault", exc_info=error, extra={"doing": doing})


class Tasks:
    def __init__(self) -> None:
        self._running: dict[str, asyncio.Task[Any]] = {}

    def keys(self) -> KeysView[str]:
        return self._running.keys()

    def __contains__(self, key: str) -> bool:
        return key in self._running

    def start(self, key: str, work: Coroutine[Any, Any, Result]) -> "asyncio.Task[Result]":
        """Run `work` as a task. If the key already has a task, drop `work` and return that."""
        if key in self._running:
            work.close()
        else:
            self._running[key] = asyncio.create_task(work, name=key)
            self._running[key].add_done_callback(self._finished)
        return self._running[key]

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        del self._running[task.get_name()]
        if not task.cancelled() and (error := task.exception()):
            report(error, doing=task.get_name())

    async def drain(self, seconds: float) -> None:
        """Wait for what is running, and cancel what outlasts the wait. Its lease then lapses."""
        if self._running:
            _, late = await asyncio.wait(self._running.values(), timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
