"""Tuning Python's garbage collector and threads, for a short command and for the server."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def tuned_for_a_command() -> Iterator[None]:
    """Collect rarely, and not at exit.

    Importing makes objects that last. By default the collector would walk them over and over,
    for a fifth of a short command's time.
    """
    gc.set_threshold(100_000)
    # The forecast's matrices are small, and spare threads only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        yield
    finally:
        gc.freeze()


def tune_for_server_start() -> None:
    """Stop collecting until `settle_collector`, since nearly all that a start makes is kept."""
    gc.disable()
    # A sweep computes in a thread. By default it could keep each click waiting 5 ms at every step.
    sys.setswitchinterval(0.0005)


def settle_collector() -> None:
    """Collect only what is made from now on.

    Otherwise each full collection walks every imported module, and holds up every click.
    """
    gc.freeze()
    # The middle generation is collected often, so that each of its pauses stays short.
    gc.set_threshold(10_000, 1, 200)
    gc.enable()
