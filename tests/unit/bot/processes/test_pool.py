"""Each job gets a fresh process with no secrets, which is gone once it is late or idle."""

import asyncio
import json
import os
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from okayed.bot.processes.pool import WorkerDied, WorkerPool
from tests.support.waiting import eventually

JOB = """
import json, os
from okayed.bot.processes.serving import receive, send, serve

seen = []

def job(message):
    seen.append(message.decode())
    send(json.dumps([os.getpid(), os.getppid(), seen, dict(os.environ)]).encode())
    if message == b"wait":
        receive()
    assert message != b"fail"

serve(job)
"""


@pytest.fixture(autouse=True)
def job_module(tmp_path, monkeypatch):
    (tmp_path / "job.py").write_text(JOB)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-secret")


@asynccontextmanager
async def open_pool(idle_seconds):
    pool = WorkerPool("job", at_once=1, seconds=60, memory=2**30, idle_seconds=idle_seconds)
    try:
        yield pool
    finally:
        await pool.close()


async def ask(worker, message):
    await worker.send(message)
    return json.loads(await worker.receive())


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


async def test_a_job_sees_no_secret_and_nothing_of_the_one_before():
    async with open_pool(60) as pool:
        async with pool.worker() as worker:
            first, parent, _, environ = await ask(worker, b"one")
        async with pool.worker() as worker:
            second, same_parent, seen, _ = await ask(worker, b"two")

    assert "SLACK_BOT_TOKEN" not in environ
    assert (seen, same_parent) == (["two"], parent) and first != second != os.getpid()
    assert not is_running(parent)


async def test_an_idle_worker_ends():
    async with open_pool(0.01) as pool:
        async with pool.worker() as worker:
            _, parent, _, _ = await ask(worker, b"one")

        await eventually(lambda: not is_running(parent))


async def test_an_abandoned_or_failed_job_leaves_no_process_and_frees_its_place():
    async with open_pool(60) as pool:
        with pytest.raises(asyncio.CancelledError):
            async with pool.worker() as worker:
                child, parent, _, _ = await ask(worker, b"wait")
                raise asyncio.CancelledError
        await eventually(lambda: not is_running(child) and not is_running(parent))

        with pytest.raises(WorkerDied):
            async with pool.worker() as worker:
                await ask(worker, b"fail")
                await worker.receive()
