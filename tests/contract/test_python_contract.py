"""The manual's Python example keeps the target contract, at most once and exactly once."""

import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from okayed.adapters.targets.contract import Sample, TargetContract
from okayed.bot.domain.refusals import Refusal
from tests.support.called_targets import Driver, make_helpdesk, opened
from tests.support.manual import examples

HELPDESK, LEDGER, ITS_TEST = examples("python.md", "python")
WITH_RECEIPTS = """
from okayed.adapters.targets.python.api import Mark

system = System("the helpdesk", role=role, receipts=Ledger())


@system.change("open tickets")
class OpenTicket(Change):
    "Open a ticket."

    subject: str

    async def allowed(self, login):
        return role(login) == "agent"

    async def preview(self):
        [[staff]] = sql("SELECT count(*) FROM staff")
        return Summary("Open a ticket", "it is open.", facts={"Staff": staff})

    def commit(self, approved):
        insert = "INSERT INTO tickets (subject) VALUES (?)"
        row = approved.transaction.execute(insert, [self.subject])
        if self.subject == "raise":
            raise OSError
        return Refusal("No.") if self.subject == "refuse" else Done(memo={"id": row.lastrowid})

    def preview_undo(self, done):
        return Summary("Delete the ticket", "it is gone.")

    def undo(self, approved, done):
        approved.transaction.execute("DELETE FROM tickets WHERE id = ?", [done.memo["id"]])


@system.change("write to customers")
class Apologise(Mark):
    "Apologise to a customer."

    subject: str

    def allowed(self, login):
        return role(login) == "agent"

    def preview(self):
        return Summary("Apologise", "nothing is sent.", text_to_copy=self.subject)
"""


def test_the_manuals_python_example_passes_the_manuals_contract_test(tmp_path):
    (tmp_path / "helpdesk.py").write_text(HELPDESK)
    (tmp_path / "test_helpdesk.py").write_text(ITS_TEST)

    command = [sys.executable, "-m", "pytest", "-q"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    promises = sum(name.startswith("test_") for name in dir(TargetContract))
    assert f"\n{promises} passed" in run.stdout, run.stdout + run.stderr


class Tickets(Driver):
    blind = "gus"

    async def sample(self, operation):
        async def hire():
            self.sql("INSERT INTO staff VALUES (hex(randomblob(8)), 'guest')")

        return Sample({"subject": "No coffee"}, invalid={"subject": 7}, spoil=hire)

    @asynccontextmanager
    async def revoked(self):
        self.sql("DELETE FROM staff WHERE login = 'ann'")
        yield
        self.sql("INSERT INTO staff VALUES ('ann', 'agent')")

    async def snapshot(self):
        return self.sql("SELECT * FROM tickets")


class TestPythonWithReceipts(TargetContract):
    @pytest.fixture
    async def harness(self, tmp_path, monkeypatch):
        sql = make_helpdesk(tmp_path, monkeypatch)
        (tmp_path / "kept.py").write_text(HELPDESK + LEDGER + WITH_RECEIPTS)
        async with opened("python", tmp_path, {"source": "kept.py"}) as halves:
            harness = Tickets(halves)
            harness.sql = sql
            assert halves.writer.keeps_receipts
            yield harness

    async def test_a_commit_that_refuses_or_raises_is_rolled_back(self, harness):
        before = await harness.snapshot()

        refused = await harness.approved_change("open_ticket", {"subject": "refuse"})
        assert await harness.writer.commit(refused) == Refusal("No.")
        with pytest.raises(OSError):
            await harness.writer.commit(
                await harness.approved_change("open_ticket", {"subject": "raise"})
            )

        assert await harness.snapshot() == before
        assert [receipt async for receipt in harness.writer.receipts(None)] == []
