"""A notebook server on loopback, with the manual's settings for it."""

import pytest

from tests.support.called_targets import NOTEBOOK_SETTINGS, Driver, opened, table_in
from tests.support.mcp_notebook import Notebook, served


@pytest.fixture
def notebook(tmp_path):
    return Notebook(tmp_path / "notes.json").reset()


@pytest.fixture
async def personal(notebook):
    """The table of a running server that takes people's own tokens."""
    async with served(notebook) as url:
        yield table_in(NOTEBOOK_SETTINGS, url=url)


@pytest.fixture
async def notes(tmp_path, personal):
    async with opened("mcp", tmp_path, personal) as halves:
        yield await Driver(halves).link("ann", "bob", "vic")
