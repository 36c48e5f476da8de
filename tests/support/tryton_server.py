"""A real Tryton on loopback, and a line to it that a test can count, cut or slow."""

import asyncio
import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web

from tests.support.waiting import eventually

SEED = Path(__file__).with_name("tryton_seed.py")
ON_ONE_SERVER = [pytest.mark.xdist_group("tryton"), pytest.mark.timeout(400)]
"""Whichever test comes first also waits for the database to be built."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_tryton(environment, folder):
    """Gives its url, and the ids, users and keys that the seed made."""
    programs, port = Path(environment) / "bin", free_port()
    (folder / "erp.sqlite").touch()
    (folder / "password").write_text(os.urandom(16).hex(), "utf-8")
    env = {
        "PATH": os.environ["PATH"],
        "TRYTONPASSFILE": str(folder / "password"),
        "TRYTOND_DATABASE__URI": "sqlite://",
        "TRYTOND_DATABASE__PATH": str(folder),
        "TRYTOND_WEB__LISTEN": f"127.0.0.1:{port}",
    }

    def run(program, *arguments):
        command = [programs / program, *arguments]
        done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(
        "trytond-admin",
        "-d",
        "erp",
        "-u",
        "okayed",
        "--activate-dependencies",
        "--email",
        "a@b.example",
    )
    seeded = json.loads(run("python", "-I", SEED))
    with (folder / "server.log").open("wb") as log:
        server = subprocess.Popen([programs / "trytond", "-d", "erp"], env=env, stderr=log)
    try:
        asyncio.run(eventually(lambda: _listening(server, port), seconds=120))
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", **seeded)
    finally:
        server.kill()
        server.wait()


def _listening(server, port):
    assert server.poll() is None, "Tryton stopped; see server.log"
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Line:
    """Passes requests on to Tryton. It can hold up a write, or lose the reply to one."""

    def __init__(self, session, upstream):
        self._session, self._upstream = session, upstream
        self.url = ""
        self.calls = []
        self.lose_replies = 0
        self.writes_pass = asyncio.Event()
        self.writes_pass.set()
        self.writes_done = 0

    async def forward(self, request):
        body = await request.read()
        self.calls.append(request.path.rpartition("/")[2])
        writing = b'"record":' in body
        if writing:
            await self.writes_pass.wait()
        headers = {
            k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")
        }
        async with self._session.post(
            self._upstream + request.path, data=body, headers=headers
        ) as got:
            reply = web.Response(status=got.status, body=await got.read())
        self.writes_done += writing
        if writing and self.lose_replies:
            self.lose_replies -= 1
            request.transport.close()
        return reply


@asynccontextmanager
async def line_to(upstream):
    async with aiohttp.ClientSession() as session:
        line, app = Line(session, upstream), web.Application()
        app.router.add_post("/{path:.*}", line.forward)
        runner = web.AppRunner(app)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        line.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield line
        finally:
            line.writes_pass.set()
            await runner.cleanup()
