"""The bot's side of worker processes: starting them, talking to them and stopping them.

A worker is given none of the bot's environment but its paths, and does one job. It is forked
from a parent that has only imported its libraries, which saves each job most of a start-up.
"""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from okayed.bot.processes.serving import LENGTH, OUT_OF_MEMORY

_INHERITED = ("PATH", "PYTHON", "LD_LIBRARY_PATH", "HOME", "TMP", "OMP_")


class WorkerDied(Exception):
    """The worker ended in the middle of its job, with this exit status."""

    def __init__(self, status: int) -> None:
        super().__init__(f"exit status {status}")
        # The system kills a process when the whole machine runs short.
        self.ran_out_of_memory = status in (OUT_OF_MEMORY, 128 + signal.SIGKILL)


class Worker:
    """The pipes to one job's process."""

    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    async def send(self, message: bytes) -> None:
        try:
            self._input.write(LENGTH.pack(len(message)) + message)
            await self._input.drain()
        except ConnectionError:
            raise WorkerDied(await self._process.wait()) from None

    async def receive(self) -> bytes:
        try:
            (length,) = LENGTH.unpack(await self._output.readexactly(LENGTH.size))
            return await self._output.readexactly(length)
        except asyncio.IncompleteReadError:
            raise WorkerDied(await self._process.wait()) from None


class WorkerPool:
    """Runs jobs in a module that calls `serving.serve`. It starts nothing until the first job."""

    def __init__(
        self,
        module: str,
        *,
        at_once: int,
        seconds: float,
        memory: int,
        idle_seconds: float = 0,
        niceness: int = 10,
    ) -> None:
        """Each job may take `seconds`, and `memory` bytes.

        After a job, its parent process is kept for `idle_seconds`, in case another comes. Workers
        run at a priority that is lower than the bot's by `niceness`.
        """
        self._command = (sys.executable, "-P", "-m", module, str(seconds), str(memory))
        self._seconds, self._idle_seconds = seconds, idle_seconds
        self._niceness = niceness
        self._slots = asyncio.Semaphore(at_once)
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._stopping: set[asyncio.Task[object]] = set()

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        """Lend a fresh worker for one job, whose last message must be received inside the block.

        Any exception kills the worker. Past the time limit, that exception is TimeoutError.
        """
        async with self._slots, asyncio.timeout(self._seconds):
            process = self._take_idle() or await self._start()
            try:
                yield Worker(process)
            except BaseException:
                # The whole group, since the job runs in a child of this process.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await self._stop(process)
                raise
        if self._idle_seconds:
            later = asyncio.get_running_loop().call_later
            self._idle[process] = later(self._idle_seconds, self._stop, process)
        else:
            await self._stop(process)

    async def close(self) -> None:
        for process in list(self._idle):
            self._stop(process)
        await asyncio.gather(*self._stopping)

    def _take_idle(self) -> Process | None:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.returncode is None:
                return process
            self._stop(process)
        return None

    async def _start(self) -> Process:
        environ = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
        process = await asyncio.create_subprocess_exec(
            *self._command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=environ,
            process_group=0,
        )
        # Clicks come first. This is set from here, since importing is much of a worker's work.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + self._niceness)
        return process

    def _stop(self, process: Process) -> "asyncio.Task[object]":
        """Close a process's input, which ends it, and return the task that waits for that."""
        if timer := self._idle.pop(process, None):
            timer.cancel()
        task: asyncio.Task[object] = asyncio.create_task(process.communicate(b""))
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)
        return task
