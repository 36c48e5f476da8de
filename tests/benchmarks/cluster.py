"""A PostgreSQL server of a benchmark's own, which it may crash and restart."""

import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

_SCRIPT = Path(__file__).parents[2] / ".ci" / "postgres"


@contextmanager
def postgres():
    """Yields its URL, and a function that restarts it as after a crash."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def control(action):
            subprocess.run([_SCRIPT, action, folder, str(port)], check=True)

        control("start")
        try:
            yield f"postgres://postgres@127.0.0.1:{port}/postgres", lambda: control("restart")
        finally:
            control("stop")
