"""Real MCP servers keep the target contract, on stdio and on HTTP."""

import pytest

from okayed.adapters.targets.contract import TargetContract
from tests.support.called_targets import NOTEBOOK_SETTINGS, NotebookHarness, opened, table_in
from tests.support.mcp_notebook import Notebook, command, served

TABLE = table_in(NOTEBOOK_SETTINGS, url=None)
TABLE["writes"]["publish"] = {"mark_only": True, "needs": "editor"}


class TestMcpOverHttp(TargetContract):
    @pytest.fixture
    async def harness(self, tmp_path):
        notebook = Notebook(tmp_path / "notes.json").reset()
        async with served(notebook) as url, opened("mcp", tmp_path, TABLE | {"url": url}) as halves:
            yield await NotebookHarness(halves, notebook).link("ann", "vic")


async def test_mcp_over_stdio_keeps_the_whole_contract(tmp_path):
    """In one test, since each person's process takes a second to start."""
    notebook = Notebook(tmp_path / "notes.json").reset()
    login = TABLE["login"] | {"token_variable": "NOTEBOOK_TOKEN"}
    table = TABLE | {"command": command(notebook), "login": login}
    async with opened("mcp", tmp_path, table) as halves:
        harness = await NotebookHarness(halves, notebook).link("ann", "vic")
        for name, promise in vars(TargetContract).items():
            if name.startswith("test_"):
                await promise(TargetContract(), harness)

    assert {note["by"] for note in notebook["notes"].values()} == {"ann"}
