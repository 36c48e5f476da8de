"""Each test runs on the double, and on a real site if one is named."""

import pytest

from tests.support.erpnext import SITES, open_erp


@pytest.fixture(params=SITES)
def site(request):
    return request.param


@pytest.fixture
def scripted():
    return True


@pytest.fixture
async def erp(site, scripted):
    async with open_erp(site, scripted=scripted) as opened:
        yield opened


@pytest.fixture
async def harness(erp):
    return await erp.open()
