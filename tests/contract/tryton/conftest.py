import os

import pytest

from tests.support.tryton import TrytonHarness, open_office, open_tryton
from tests.support.tryton_server import running_tryton


@pytest.fixture(scope="session")
def tryton(tmp_path_factory):
    if not (environment := os.environ.get("OKAYED_TEST_TRYTON")):
        pytest.skip("OKAYED_TEST_TRYTON does not name a folder made by .ci/tryton")
    with running_tryton(environment, tmp_path_factory.mktemp("tryton")) as server:
        yield server


@pytest.fixture
async def office(tryton):
    async with open_office(tryton) as opened:
        yield opened


@pytest.fixture
async def harness(tryton, office):
    async with open_tryton(tryton) as opened:
        yield TrytonHarness(opened, office)
