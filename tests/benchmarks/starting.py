"""Start-up times and idle memory, beside importing every dependency."""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import megabytes, row
from tests.support.processes import SCRIPTS, deployment

_EVERYTHING = (
    "import aiohttp, aiosqlite, alembic, anthropic, apscheduler, asyncpg, botbuilder.core, mcp, "
    "pydantic, slack_bolt.async_app, sqlalchemy; print(open('/proc/self/status').read())"
)


def _best(command):
    def once():
        started = time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return time.perf_counter() - started, output

    return min(once() for _ in range(5))


async def _serving(folder):
    async with deployment(folder, surface="slack-socket") as site:
        trials = []
        for _ in range(5):
            started = time.perf_counter()
            process = await site.serve()
            seconds = time.perf_counter() - started
            await site.chat.connect(process.url)
            await site.chat.say("bea", "help")
            await site.quiet()
            trials.append((seconds, megabytes("VmRSS", process.popen.pid)))
            await process.kill()
    return min(trials)


def measure(_data):
    importing, status = _best([sys.executable, "-c", _EVERYTHING])
    imported = int(status.partition("VmRSS:")[2].split()[0]) / 1024
    with tempfile.TemporaryDirectory() as folder:
        ready, idle = asyncio.run(_serving(Path(folder)))
    return [
        row("okayed --help", _best([SCRIPTS / "okayed", "--help"])[0], importing, "s", "0.3 s"),
        row("serve, until ready", ready, importing, "s", "1 s"),
        row("Idle memory with Slack", idle, imported, "MB", "110 MB"),
    ]
