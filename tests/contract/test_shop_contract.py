"""The shop keeps the target contract on both databases, and the contract can fail."""

from dataclasses import replace

import pytest

from okayed.adapters.targets.contract import TargetContract
from okayed.adapters.targets.shop.opening import open_shop
from tests.support.shop import ShopHarness, fill_shop, shop_context


class TestShop(TargetContract):
    @pytest.fixture
    async def harness(self, tmp_path, database_url):
        async with open_shop(shop_context(tmp_path, url=database_url)) as shop:
            await fill_shop(shop)
            yield ShopHarness(shop)


@pytest.mark.parametrize(
    ("reversal", "complaint"), [(None, "has no reversal"), ("cancel_order", "has no sample")]
)
async def test_the_contract_fails_an_untested_shop_operation(tmp_path, reversal, complaint):
    async with open_shop(shop_context(tmp_path)) as shop:
        harness = ShopHarness(shop)
        offered = harness.target.operations
        extra = replace(offered["purchase_order"], name="scrap", reversal=reversal)
        harness.target.operations = {"scrap": extra, **offered}

        with pytest.raises(AssertionError, match=f"scrap {complaint}"):
            await TargetContract().test_only_marks_and_reversals_have_no_reversal(harness)
            await TargetContract().test_every_change_is_undone_by_its_reversal(harness)
