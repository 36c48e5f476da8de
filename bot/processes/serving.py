"""The worker's side: forking a process for each job, and holding it to its limits.

Messages go over standard input and output, each after its length.
"""

import gc
import os
import resource
import signal
import struct
import sys
from collections.abc import Callable

LENGTH = struct.Struct("!I")
OUT_OF_MEMORY = 3
"""The exit status after a job raises MemoryError."""
_SPARE_SECONDS = 5
"""The bot stops a job that is late. This long after, the job stops itself, in case the bot died."""


def send(message: bytes) -> None:
    sys.stdout.buffer.write(LENGTH.pack(len(message)) + message)
    sys.stdout.buffer.flush()


def receive() -> bytes:
    """Return the next message. This raises an error once the bot has closed the pipe."""
    (length,) = LENGTH.unpack(sys.stdin.buffer.read(LENGTH.size))
    return sys.stdin.buffer.read(length)


def serve(job: Callable[[bytes], None]) -> None:
    """Run `job` on the first message of each job, each time in a new process, until one fails.

    This process never reads a message, so nothing of one job is left for the next.
    """
    seconds, memory = float(sys.argv[1]), int(sys.argv[2])
    gc.freeze()  # Otherwise each child's collector would copy every page that it shares.
    while child := os.fork():
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            os._exit(status if status > 0 else 128 - status)  # A signal, as a shell gives it.
    status = 1
    try:
        _limit(resource.RLIMIT_CORE, 0)
        if sys.platform == "linux":
            _limit(resource.RLIMIT_DATA, memory)
        first = receive()
        signal.setitimer(signal.ITIMER_REAL, seconds + _SPARE_SECONDS)
        job(first)
        status = 0
    except MemoryError:
        status = OUT_OF_MEMORY
    finally:
        os._exit(status)


def _limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(hard, most)
    resource.setrlimit(kind, (most, most))
